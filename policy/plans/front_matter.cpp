#include "policy/plans/front_matter.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/config/yaml.hpp"
#include "policy/plans/blocks.hpp"
#include "policy/plans/folder_text.hpp"

namespace planguard {
namespace {

/// The key that starts a line, without its quotes; or empty.
std::string_view yaml_key_of(std::string_view line) {
  const size_t colon = line.find(':');
  std::string_view key = trim(line.substr(0, colon));
  if (key.size() > 2 && (key[0] == '"' || key[0] == '\'') && key.back() == key[0]) {
    key = key.substr(1, key.size() - 2);
  }
  const bool is_word = std::all_of(key.begin(), key.end(), [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == ' ' || letter >= 0x80;
  });
  return colon != std::string_view::npos && is_word && !key.starts_with('-') ? key : std::string_view();
}

size_t indent_of(std::string_view line) {
  return line.find_first_not_of(" \t");
}

bool is_yaml_filler(std::string_view line) {
  return trim(line).empty() || trim(line).starts_with('#');
}

/// Tells front matter from Markdown between two rules.
bool starts_as_yaml(std::string_view text) {
  bool after_heading = false;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (!is_yaml_filler(line)) {
      const std::string_view key = yaml_key_of(line);
      return !key.empty() && (!after_heading || key == lowercase(key));
    }
    after_heading = after_heading || !trim(line).empty();
  }
  return false;
}

/// The lines of the first top-level `key` and its value, or empty.
std::string_view yaml_section(std::string_view yaml, std::string_view key) {
  const char* start = nullptr;
  size_t top = std::string_view::npos;
  for (std::string_view rest = yaml; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (is_yaml_filler(line) || indent_of(line) > top || yaml_key_of(line).empty()) {
      continue;
    }
    if (start != nullptr) {
      return {start, line.data()};
    }
    top = indent_of(line);
    start = yaml_key_of(line) == key ? line.data() : nullptr;
  }
  return start == nullptr ? std::string_view() : yaml.substr(start - yaml.data());
}

/// The value in a section that starts at `line` of the plan.
YamlNode section_value(std::string_view section, int line = 1) {
  if (section.size() > k_max_front_matter_key) {
    throw policy_error("plan", line, 1,
                       fmt::format("this key is longer than the limit of {}. Shorten it",
                                   size_in_words(k_max_front_matter_key)));
  }
  YamlNode root = read_yaml("plan", std::string(line - 1, '\n').append(section));
  if (root.kind != YamlNode::Kind::map || root.children.size() != 2) {
    throw policy_error("plan", line, 1, "this is not one key with its value. Put a space after the colon");
  }
  return std::move(root.children[1]);
}

/// For keys that only inform: a plan with a slip in them is still a plan.
YamlNode section_value_or_null(std::string_view section) {
  try {
    return section.empty() ? YamlNode() : section_value(section);
  } catch (const Error&) {
    return {};
  }
}

/// What follows a line's key, unless it is in quotes or a block. Agents put ": " and "#" there, which YAML
/// would refuse or cut off.
std::string_view unquoted_value(std::string_view line) {
  const std::string_view value = trim(line.substr(line.find(':') + 1));
  return value.find_first_of("\"'|>") == 0 ? std::string_view() : value;
}

const YamlNode* yaml_member(const YamlNode& map, std::string_view key) {
  for (size_t at = 0; map.kind == YamlNode::Kind::map && at + 1 < map.children.size(); at += 2) {
    if (map.children[at].text == key) {
      return &map.children[at + 1];
    }
  }
  return nullptr;
}

/// The unquoted text of a "content:" line, or empty.
std::string_view unquoted_content(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" -"), line.size()));
  return line.starts_with("content: ") ? unquoted_value(line) : std::string_view();
}

std::string_view status_word(const YamlNode& status, std::string_view line) {
  const size_t at = line.find(status.text, status.column - 1);
  const bool known = is_one_of(status.text, {"pending", "in_progress", "in-progress", "completed", "done",
                                             "cancelled", "canceled", "blocked", "error"});
  return known && at != std::string_view::npos ? line.substr(at, status.text.size()) : line.substr(0, 0);
}

/// In a plan of several files, any one of them may have the key.
std::string_view front_matter_with(std::string_view markdown, std::string_view key) {
  std::string_view found = front_matter_of(markdown).yaml;
  for (const FileSection& file : sections_of(markdown)) {
    const std::string_view yaml = file.is_markdown() ? front_matter_of(file.body).yaml : "";
    if (!yaml_section(yaml, key).empty() && !std::exchange(found, yaml).empty()) {
      throw policy_error(
          "plan", file.line, 1,
          fmt::format("{} is given in two files, the second being {}. Keep one list", key, file.name));
    }
  }
  return found;
}

/// The list under a key that must not be overlooked. `kind` says what it holds.
std::optional<std::vector<std::string>> texts_under(std::string_view markdown, std::string_view key,
                                                    std::string_view kind) {
  const std::string_view yaml = front_matter_with(markdown, key);
  const std::string_view section = yaml_section(yaml, key);
  if (section.empty()) {
    return std::nullopt;
  }
  const int line = line_number_at(markdown, section.data() - markdown.data());
  if (!yaml_section(yaml.substr(section.data() - yaml.data() + section.size()), key).empty()) {
    throw policy_error("plan", line, 1, fmt::format("{} is given twice. Keep one list", key));
  }
  const YamlNode value = section_value(section, line);
  std::vector<std::string> texts;
  for (const YamlNode& item : value.kind == YamlNode::Kind::list ? value.children : std::vector{value}) {
    if (item.kind != YamlNode::Kind::text) {
      throw policy_error("plan", line, 1, fmt::format("{} takes a list of {}", key, kind));
    }
    texts.push_back(item.text);
  }
  return texts;
}

}  // namespace

FrontMatter front_matter_of(std::string_view markdown) {
  const FrontMatter none{.body = mark_length(markdown)};
  std::string_view rest = markdown.substr(none.body);
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
  if (!rest.starts_with("---") || trim(take_line(rest)) != "---") {
    return none;
  }
  for (const char* const start = rest.data(); !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (indent_of(line) == 0 && is_one_of(trim(line), {"---", "..."})) {
      const std::string_view yaml(start, line.data());
      return starts_as_yaml(yaml) ? FrontMatter{yaml, markdown.size() - rest.size()} : none;
    }
  }
  return none;
}

std::string title_in(const FrontMatter& matter) {
  for (const std::string_view key : {"title", "name"}) {
    const std::string_view section = yaml_section(matter.yaml, key);
    std::string_view rest = section;
    const std::string_view plain = unquoted_value(take_line(rest));
    const std::string title = plain.empty() ? section_value_or_null(section).text : std::string(plain);
    if (!trim(title).empty()) {
      return replace_all(trim(title), "\n", " ");
    }
  }
  return "";
}

std::vector<PlanTodo> todos_in(const FrontMatter& matter) {
  const std::string_view section = yaml_section(matter.yaml, "todos");
  if (section.empty() || section.size() > k_max_front_matter_key) {
    return {};
  }
  std::vector<std::string_view> lines;
  std::string masked(section);
  for (std::string_view rest = section; !rest.empty();) {
    lines.push_back(take_line(rest));
    if (const std::string_view content = unquoted_content(lines.back()); !content.empty()) {
      masked.replace(content.data() - section.data(), content.size(), content.size(), 'x');
    }
  }
  const auto line_of = [&](const YamlNode& node) {
    return lines[std::clamp<size_t>(node.line, 1, lines.size()) - 1];
  };
  std::vector<PlanTodo> todos;
  const YamlNode list = section_value_or_null(masked);
  for (const YamlNode& entry : list.children) {
    if (const YamlNode* content = yaml_member(entry, "content")) {
      const std::string_view plain = unquoted_content(line_of(*content));
      const YamlNode* status = yaml_member(entry, "status");
      todos.push_back(
          {replace_all(trim(plain.empty() ? content->text : plain), "\n", " "),
           status != nullptr ? status_word(*status, line_of(*status)) : line_of(entry).substr(0, 0)});
    }
  }
  return todos;
}

std::optional<std::vector<std::string>> write_scope_of(std::string_view markdown) {
  return texts_under(markdown, "write_scope", "patterns, such as [src/, \"*.md\"]");
}

std::vector<std::string> checks_of(std::string_view markdown) {
  constexpr size_t k_most_checks = 50;
  auto commands = texts_under(markdown, "checks",
                              "commands, such as [\"make test\"]. Put one that holds \": \" in quotes")
                      .value_or(std::vector<std::string>());
  if (commands.size() > k_most_checks) {
    throw Error(
        ErrorCode::limit,
        fmt::format("the plan has more than the limit of {} checks. Put them into a script", k_most_checks));
  }
  for (std::string& command : commands) {
    command = std::string(trim(command));
  }
  std::erase(commands, "");
  return commands;
}

}  // namespace planguard
