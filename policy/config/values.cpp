#include "policy/config/values.hpp"

#include <algorithm>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/spelling.hpp"
#include "policy/base/text.hpp"

namespace planguard {

using Kind = YamlNode::Kind;

void PolicyValue::fail(std::string_view message) const {
  throw policy_error(m_file->name, m_node->line, m_node->column, message);
}

void PolicyValue::fail_type(std::string_view wanted) const {
  const std::string start =
      fmt::format("{} must be {}", m_key.empty() ? "the policy" : fmt::format("`{}`", m_key), wanted);
  switch (m_node->kind) {
    case Kind::null:
      fail(start + (m_node->text == "~"
                        ? ", but YAML reads a bare ~ as nothing. For your home folder write \"~\""
                        : ", but it is empty. Give it a value, in quotes if it starts with #"));
    case Kind::text:
      fail(fmt::format("{}, not \"{}\"{}", start, m_node->text,
                       contains(m_node->text, ":") ? ". Put a space after each colon" : ""));
    case Kind::list:
      fail(start + ", not a list. Put text that starts with [ in quotes");
    case Kind::map:
      if (m_node->children.size() == 2 && m_node->children[1].kind == Kind::null) {
        fail(fmt::format("{}. Put text that starts with {{ in quotes: \"{{{}}}\"", start,
                         m_node->children[0].text));
      }
  }
  fail(start + ", not a map. Check its indentation, and put text that holds \": \" in quotes");
}

std::string PolicyValue::text() const {
  if (m_node->kind != Kind::text) {
    fail_type("text");
  }
  if (m_node->text.find('\0') != std::string::npos) {
    fail(fmt::format("`{}` holds a NUL character. Remove it", m_key));
  }
  return m_node->text;
}

bool PolicyValue::boolean() const {
  const std::string word = lowercase(trim(m_node->text));
  if (m_node->kind != Kind::text || !is_one_of(word, {"true", "yes", "on", "false", "no", "off"})) {
    fail_type("true or false");
  }
  return is_one_of(word, {"true", "yes", "on"});
}

size_t PolicyValue::choice(std::span<const std::string_view> names) const {
  const auto found = std::find(names.begin(), names.end(), lowercase(trim(m_node->text)));
  if (m_node->kind == Kind::text && found != names.end()) {
    return found - names.begin();
  }
  const std::vector<std::string> valid(names.begin(), names.end());
  const auto nearest = m_node->kind == Kind::text ? nearest_spelling(m_node->text, valid) : std::nullopt;
  if (nearest) {
    fail(fmt::format(R"(`{}` cannot be "{}". Did you mean "{}"?)", m_key, m_node->text, *nearest));
  }
  fail_type(join(valid, " or "));
}

std::vector<PolicyValue> PolicyValue::items() const {
  if (m_node->kind == Kind::map || (is_null() && m_node->text == "~")) {
    fail_type("a list");
  }
  if (m_node->kind == Kind::text) {
    if (contains(m_node->text, "\n") && trim(m_node->text).find_first_of(" \n") != std::string_view::npos) {
      fail(fmt::format(
          "`{}` would be one item, since | and > join lines. Leave that out, and start each line with \"- \"",
          m_key));
    }
    if (contains(m_node->text, ", ") || contains(m_node->text, " *") || m_node->text.starts_with('-')) {
      fail(fmt::format(R"(`{}` would be the one item "{}". Write a list as ["one", "two"])", m_key,
                       m_node->text));
    }
    return {*this};
  }
  std::vector<PolicyValue> items;
  items.reserve(m_node->children.size());
  for (const YamlNode& child : m_node->children) {
    items.emplace_back(*m_file, *m_surroundings, child, m_key);
  }
  return items;
}

std::vector<std::string> PolicyValue::texts() const {
  std::vector<std::string> texts;
  for (const PolicyValue& item : items()) {
    texts.push_back(item.text());
  }
  return texts;
}

std::vector<PolicyValue::Entry> PolicyValue::entries() const {
  if (m_node->kind != Kind::map && !is_null()) {
    fail_type("a map of `key: value` lines");
  }
  std::vector<Entry> entries;
  for (size_t at = 0; at + 1 < m_node->children.size(); at += 2) {
    const YamlNode& name = m_node->children[at];
    const std::string key = m_key.empty() ? name.text : fmt::format("{}.{}", m_key, name.text);
    entries.push_back({name.text,
                       {*m_file, *m_surroundings, name, key},
                       {*m_file, *m_surroundings, m_node->children[at + 1], key}});
  }
  return entries;
}

std::string PolicyValue::expanded() const {
  const std::string whole = text();
  if (whole.starts_with("$HOME")) {
    fail(fmt::format("a variable needs braces. Write ${{HOME}}{}, or ~{}", whole.substr(5), whole.substr(5)));
  }
  std::string out;
  std::string_view rest = whole;
  for (size_t at = 0; (at = rest.find("${")) != std::string_view::npos;) {
    const size_t end = rest.find('}', at);
    if (end == std::string_view::npos) {
      fail(fmt::format("\"{}\" has a ${{ that is never closed. Write ${{NAME}}", whole));
    }
    const std::string name(rest.substr(at + 2, end - at - 2));
    const auto value = m_surroundings->variable(name);
    if (!value) {
      fail(fmt::format(
          "the variable ${{{}}} in `{}` is not set. Set it where the host starts, or write the path out",
          name, m_key));
    }
    out.append(rest.substr(0, at)).append(*value);
    rest.remove_prefix(end + 1);
    if (out.size() > k_max_path) {
      fail(fmt::format("`{}` expands to more than the limit of {} bytes", m_key, k_max_path));
    }
  }
  return out.append(rest);
}

std::pair<std::string_view, std::string_view> PolicyValue::split_path(const std::string& text) const {
  const std::string_view path = trim(text);
  if (path.empty() || contains(path, "\n")) {
    fail(fmt::format("`{}` must be one path. Write \".\" for the project root", m_key));
  }
  if (contains(path, "\\")) {
    fail(fmt::format("\"{}\" has a backslash. Write {}", path, replace_all(path, "\\", "/")));
  }
  if (path.starts_with('~') && path != "~" && !path.starts_with("~/")) {
    fail(fmt::format("\"{}\" would be a folder whose name starts with ~. Write ~/{} or a full path", path,
                     path.substr(1)));
  }
  if (path.starts_with('$') || path.starts_with('%')) {
    fail(fmt::format("\"{}\" is not expanded. Write a variable as ${{NAME}}", path));
  }
  if (path.starts_with('~')) {
    return {m_surroundings->home, path.substr(1)};
  }
  return {path.starts_with('/') ? std::string_view() : folder(), path};
}

std::string PolicyValue::path_from(const std::string& text) const {
  const auto [start, rest] = split_path(text);
  return normal_path(fmt::format("{}/{}", start, rest));
}

std::string PolicyValue::path_with_project(const std::string& text) const {
  const Surroundings& around = *m_surroundings;
  const bool at_top = around.top.empty() || folder() == around.top;
  const std::string_view name = at_top && !around.top_name.empty() ? around.top_name : file_name_of(folder());
  const auto [start, rest] = split_path(text);
  return normal_path(fmt::format("{}/{}", start, replace_all(rest, "{project}", name)));
}

void PolicyValue::Entry::fail_unknown(const std::vector<std::string>& valid) const {
  const auto nearest = nearest_spelling(name, valid);
  key.fail(fmt::format(
      "unknown key `{}`. {}", key.key(),
      nearest ? fmt::format("Did you mean `{}`?", *nearest) : "The keys here are " + join(valid, ", ")));
}

}  // namespace planguard
