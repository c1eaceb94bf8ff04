#include "policy/glob/glob.hpp"

#include <algorithm>
#include <cctype>

#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/glob/wildcard.hpp"

namespace planguard {
namespace {

Error bad_pattern(std::string_view pattern, std::string_view problem) {
  return {ErrorCode::invalid_policy, fmt::format("the pattern \"{}\" {}", pattern, problem)};
}

bool is_wildcard(char letter) {
  return letter == '*' || letter == '?' || letter == '[';
}

/// The stretches of a segment that stand for themselves. There is just one if it has no wildcard.
std::vector<std::string> literal_runs(std::string_view segment) {
  std::vector<std::string> runs(1);
  for (size_t length = 0; !segment.empty(); segment.remove_prefix(length)) {
    length = item_length(segment);
    if (is_wildcard(segment[0])) {
      runs.emplace_back();
    } else {
      runs.back() += segment[length - 1];
    }
  }
  return runs;
}

void check_spelling(std::string_view pattern) {
  if (trim(pattern).empty()) {
    throw Error(ErrorCode::invalid_policy, "a pattern is empty. Remove it, or write \"**\" for every file");
  }
  if (pattern.size() > k_max_path) {
    throw Error(ErrorCode::invalid_policy,
                fmt::format("a pattern is longer than the limit of {} bytes", k_max_path));
  }
  if (pattern.starts_with('!')) {
    throw bad_pattern(pattern,
                      "starts with \"!\", which only `deny` takes. Deny what this should leave out, or write "
                      "\\! for the character itself");
  }
  if (contains(pattern, "\n")) {
    throw Error(ErrorCode::invalid_policy,
                "a pattern runs over several lines. Start each with \"- \", to make them a list");
  }
  if (contains(replace_all(pattern, "\\#", ""), "# ")) {
    throw bad_pattern(pattern,
                      "includes a comment. Put a space before the #, or write \\# for the character itself");
  }
  for (std::string_view rest : split(pattern, '/')) {
    for (size_t length = 0; !rest.empty(); rest.remove_prefix(length)) {
      length = item_length(rest);
      if (rest[0] == '\\' && (length == 0 || std::isalnum(static_cast<unsigned char>(rest[1])) != 0)) {
        throw bad_pattern(pattern, fmt::format("has a backslash between folders. Write \"{}\"",
                                               replace_all(pattern, "\\", "/")));
      }
      if (length == 0) {
        throw bad_pattern(pattern, "has a \"[\" that is never closed. Write \\[ for the character itself");
      }
      if (rest[0] == '{' && rest.find(',') < rest.find('}') && contains(rest, "}")) {
        throw bad_pattern(pattern,
                          "has {a,b}, which gitignore patterns lack. List each alternative on its own");
      }
    }
  }
}

}  // namespace

void BytePairs::add(std::string_view text) {
  constexpr int k_lower_case = 0x20;
  m_is_ascii = m_is_ascii && std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  for (size_t at = 1; at < text.size(); ++at) {
    const auto bit = static_cast<uint8_t>((text[at - 1] | k_lower_case) * 37 + (text[at] | k_lower_case));
    m_bits[bit >> 6] |= uint64_t{1} << (bit & 63);
  }
}

Glob::Glob(std::string_view pattern, List list, std::string_view root, std::string_view home)
    : m_text(pattern) {
  while (pattern.ends_with(' ') && !pattern.ends_with("\\ ")) {
    pattern.remove_suffix(1);
  }
  check_spelling(pattern);
  const std::string_view body = pattern.substr(0, pattern.find_last_not_of('/') + 1);
  m_at_home = body == "~" || body.starts_with("~/");
  const bool is_name = !m_at_home && !contains(body, "/") && !is_one_of(body, {"", ".", ".."});
  const bool floats = is_name && (list == List::deny || literal_runs(body).size() > 1);

  m_bases.emplace_back(m_at_home ? home : root);
  if (pattern.starts_with('/') && root != "/") {
    m_bases.emplace_back("/");
  }
  read_segments(pattern.substr(m_at_home ? 1 : 0), floats);
  // "*" and "**" name no file in particular: they mean the project.
  m_anywhere = list == List::deny && (floats || body.starts_with("**/")) &&
               body.find_first_not_of("*/") != std::string_view::npos;
}

void Glob::read_segments(std::string_view relative, bool floats) {
  if (floats) {
    m_segments.emplace_back("**");
  }
  std::vector<std::string> literals;
  for (const std::string_view segment : split(relative, '/')) {
    if (segment.empty() || segment == ".") {
      continue;
    }
    const std::vector<std::string> runs = literal_runs(segment);
    literals.insert(literals.end(), runs.begin(), runs.end());
    if (m_segments.empty() && runs.size() == 1) {
      for (std::string& base : m_bases) {
        base = normal_path(fmt::format("{}/{}", base, runs[0]));
      }
    } else if (segment == "..") {
      throw bad_pattern(m_text,
                        "has \"..\" after a wildcard, where it can match nothing. Write the path without it");
    } else {
      const bool spans = segment.size() > 1 && segment.find_first_not_of('*') == std::string_view::npos;
      m_segments.emplace_back(spans ? "**" : segment);
    }
  }
  // A folder's match covers all below it, so one more name is all that these two endings ask for.
  if (!m_segments.empty() && m_segments.back() == "**") {
    m_segments.back() = "*";
  }
  if (relative.ends_with('/')) {
    m_segments.emplace_back("*");
  }
  if (std::find(literals.begin(), literals.end(), "..") == literals.end()) {
    for (const std::string& literal : literals) {
      m_pairs.add(literal);
    }
  }
}

bool Glob::matches(std::string_view path, std::string_view spared) const {
  return m_folds_case ? matches_as_spelled(folded(path), folded(spared)) : matches_as_spelled(path, spared);
}

bool Glob::matches_as_spelled(std::string_view path, std::string_view spared) const {
  return std::any_of(m_bases.begin(), m_bases.end(), [&](std::string_view base) {
    // The folders that hold the project itself never count: their names are not the project's business.
    if (m_anywhere && !is_within(path, base)) {
      while (!is_within(path, base)) {
        base = parent_of(base);
      }
      base = is_within(spared, base) ? spared : base;
    }
    return is_within(path, base) && segments_match(m_segments, path_below(path, base));
  });
}

void Glob::add_base(std::string base) {
  if (std::find(m_bases.begin(), m_bases.end(), base) == m_bases.end()) {
    m_bases.push_back(std::move(base));
    m_pairs = {};
  }
}

void Glob::keep_within(std::string_view folder) {
  std::erase_if(m_bases, [&](const std::string& base) { return !is_within(base, folder); });
}

void Glob::fold_case() {
  m_folds_case = true;
  for (std::string& base : m_bases) {
    base = folded(base);
  }
  for (std::string& segment : m_segments) {
    segment = replace_all(folded(segment), "[:upper:]", "[:lower:]");
  }
  if (!m_pairs.is_ascii()) {
    m_pairs = {};
  }
}

void Glob::move_between(std::string_view from, std::string_view to) {
  const auto spelled = [&](std::string_view path) { return m_folds_case ? folded(path) : std::string(path); };
  if (const std::string top = spelled(from);
      !m_at_home && !m_bases.empty() && is_within(m_bases.front(), top)) {
    m_bases.front() = normal_path(join_path(spelled(to), path_below(m_bases.front(), top)));
  }
}

std::vector<std::string> Glob::host_patterns() const {
  std::string tail;
  for (const std::string& segment : m_segments) {
    // "**" may stand for no folder at all, so no slash follows a lone star.
    tail += fmt::format("{}{}", tail.ends_with("/*") ? "" : "/", join(literal_runs(segment), "*"));
    while (contains(tail, "**")) {
      tail = replace_all(tail, "**", "*");
    }
  }
  std::vector<std::string> patterns;
  for (const std::string& base : m_bases) {
    const std::string start = (base == "/" ? "" : base) + tail;
    patterns.push_back(start);
    if (!tail.ends_with('*')) {
      patterns.push_back(start + "/*");
    }
  }
  return patterns;
}

}  // namespace planguard
