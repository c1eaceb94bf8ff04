#include "policy/plans/file_tree.hpp"

#include <algorithm>
#include <utility>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

constexpr size_t k_longest_tree_line = 512;

/// Removes the lines before an entry's name, and returns their width.
size_t skip_branches(std::string_view& text) {
  size_t width = 0;
  for (std::string_view rest = text; !rest.empty(); text = rest, ++width) {
    const char32_t character = take_character(rest);
    const bool draws_box = character >= U'─' && character <= U'╿';
    if (!draws_box && std::u32string_view(U" \t\u00A0|`+-\\").find(character) == std::u32string_view::npos) {
      break;
    }
  }
  return width;
}

/// Whether the rest of the line is a remark, so that the line is no code.
bool is_tree_note(std::string_view rest) {
  const std::string_view note = trim(rest);
  return note.empty() || rest.starts_with("  ") || note.find_first_of("#([") == 0 ||
         is_one_of(note.substr(0, note.find(' ')), {"//", "-", "--", "<-", "<--", "—", "–", "←"});
}

}  // namespace

std::vector<FileTree::Leaf> FileTree::read(const MarkdownLine& line) {
  std::string_view text = line.content.substr(0, k_longest_tree_line);
  const size_t branches = skip_branches(text);
  const std::string_view name = text.substr(0, text.find_first_of(" \t"));
  const std::string_view note = text.substr(name.size());
  if (name.empty() || name.find_first_of("#/") == 0 ||
      name.find_first_of(";\"'=:<>") != std::string_view::npos || (branches == 0 && !is_tree_note(note))) {
    return {};
  }
  const size_t column = line.indent + branches;
  const bool is_child = !m_levels.empty() && column > m_levels.back().column;
  std::vector<Leaf> leaves = std::exchange(m_last, {});
  while (!m_levels.empty() && m_levels.back().column >= column) {
    m_levels.pop_back();
  }
  // Without drawn lines, only a slash tells a folder from a line of code.
  const bool has_parent = !m_levels.empty() && (branches > 0 || m_levels.back().path.ends_with('/'));
  std::string path = has_parent ? m_levels.back().path : "";
  path.append(path.empty() || path.ends_with('/') ? "" : "/").append(name);
  if (path.size() <= k_longest_tree_line) {
    const size_t top = has_parent ? m_levels[0].path.size() + (m_levels[0].path.ends_with('/') ? 0 : 1) : 0;
    const bool has_top =
        has_parent && m_levels[0].column == 0 && top < path.size() && path.find('/') + 1 == top;
    m_last.push_back({path, has_top ? path.substr(top) : "", note, line.number});
    m_levels.push_back({column, std::move(path)});
  }
  return is_child && has_parent ? std::vector<Leaf>() : leaves;
}

std::vector<FileTree::Leaf> FileTree::finish() {
  m_levels.clear();
  return std::exchange(m_last, {});
}

}  // namespace planguard
