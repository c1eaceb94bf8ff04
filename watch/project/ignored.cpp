#include "watch/project/ignored.hpp"

#include <algorithm>
#include <span>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/glob/wildcard.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file_info.hpp"
#include "watch/project/git.hpp"
#include "watch/project/worktree.hpp"

namespace planguard {
namespace {

/// Git skips a larger one too.
constexpr size_t k_largest_ignore_file = 100 * k_mebibyte;

/// Empty for a file that git would not read.
std::string stamp_of_readable(const std::string& file, bool follows_link) {
  try {
    const auto info = follows_link ? file_info(file) : entry_info(file);
    return info && info->kind == FileKind::regular
               ? fmt::format("{} {} {}", info->identity.inode, info->size, info->changed_ns)
               : "";
  } catch (const Error&) {
    return "";
  }
}

std::string_view without_final_spaces(std::string_view line) {
  size_t end = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] != ' ') {
      at += line[at] == '\\' ? 1 : 0;
      end = at + 1;
    }
  }
  return line.substr(0, end);
}

/// One without a slash matches at any depth, and a final "**" needs a name to match.
std::vector<std::string> segments_of_pattern(std::string_view pattern) {
  if (!contains(pattern, "/")) {
    return {"**", pattern == "**" ? "*" : std::string(pattern)};
  }
  std::vector<std::string> segments;
  for (const std::string_view segment : split(pattern.substr(pattern.starts_with('/') ? 1 : 0), '/')) {
    const bool spans = segment.size() > 1 && segment.find_first_not_of('*') == std::string_view::npos;
    segments.emplace_back(spans ? "**" : segment);
  }
  if (segments.back() == "**") {
    segments.emplace_back("*");
  }
  return segments;
}

/// On a mismatch, only the latest "**" needs to take more.
bool matches_whole(const std::vector<std::string>& segments, std::span<const std::string_view> names) {
  size_t at = 0;
  size_t after_span = 0;
  size_t span_end = 0;
  for (size_t read = 0; read < names.size();) {
    if (at < segments.size() && segments[at] == "**") {
      after_span = ++at;
      span_end = read;
    } else if (at < segments.size() && name_matches(segments[at], names[read])) {
      ++at;
      ++read;
    } else if (after_span > 0) {
      at = after_span;
      read = ++span_end;
    } else {
      return false;
    }
  }
  return at == segments.size();
}

}  // namespace

GitIgnores::GitIgnores(std::string top, Locator locator)
    : m_top(std::move(top)), m_locator(std::move(locator)) {}

void GitIgnores::read_settings() {
  const auto worktree = std::exchange(m_has_settings, true) ? std::nullopt : worktree_at(m_top);
  if (!worktree) {
    return;
  }
  m_index = join_path(worktree->git_dir, "index");
  m_outer_files = {join_path(worktree->common_dir, "info/exclude"), join_path(config_home(), "git/ignore")};
  std::string settings;
  try {
    settings = Git(m_top).run({"config", "-z", "--get-regexp", R"(^core\.(excludesfile|ignorecase)$)"}).out;
  } catch (const Error&) {
    return;  // Without git, its defaults hold.
  }
  for (const std::string_view setting : split(settings, '\0')) {
    const size_t end = setting.find('\n');
    const std::string_view value = end == std::string_view::npos ? "true" : setting.substr(end + 1);
    if (setting.starts_with("core.excludesfile")) {
      m_outer_files.back() = join_path(m_top, expand_home(value, home_directory()));
    } else if (setting.starts_with("core.ignorecase")) {
      m_folds_case = is_one_of(lowercase(value), {"true", "yes", "on", "1"});
    }
  }
}

const std::vector<GitIgnores::Pattern>& GitIgnores::patterns_in(const std::string& file) {
  Reading<Pattern>& reading = m_files[file];
  if (std::exchange(reading.round, m_round) == m_round) {
    return reading.items;
  }
  const std::string stamp = stamp_of_readable(file, std::ranges::count(m_outer_files, file) > 0);
  if (std::exchange(reading.stamp, stamp) == stamp) {
    return reading.items;
  }
  reading.items.clear();
  std::string text;
  try {
    text = stamp.empty() ? "" : read_file(file, k_largest_ignore_file).value_or("");
  } catch (const Error&) {
    return reading.items;  // Git, too, goes on without a file that it cannot read.
  }
  for (std::string_view line : split_lines(std::string_view(text).substr(mark_length(text)))) {
    line = line.starts_with('#') ? "" : without_final_spaces(line);
    Pattern pattern{.takes_back = line.starts_with('!'), .only_folders = line.ends_with('/')};
    line.remove_prefix(pattern.takes_back ? 1 : 0);
    line.remove_suffix(pattern.only_folders ? 1 : 0);
    if (!line.empty()) {
      pattern.segments = segments_of_pattern(m_folds_case ? lowercase(line) : line);
      reading.items.push_back(std::move(pattern));
    }
  }
  std::ranges::reverse(reading.items);
  return reading.items;
}

/// The last line that matches decides, in the nearest file that has one.
bool GitIgnores::matches_itself(std::string_view path, bool is_folder) {
  read_settings();
  const std::string spelled = m_folds_case ? lowercase(path) : std::string(path);
  const std::vector<std::string_view> names = split(spelled, '/');
  const auto deciding = [&](const std::string& file, size_t depth) -> const Pattern* {
    const std::vector<Pattern>& patterns = patterns_in(file);
    const auto found = std::ranges::find_if(patterns, [&](const Pattern& pattern) {
      return (is_folder || !pattern.only_folders) &&
             matches_whole(pattern.segments, std::span(names).subspan(depth));
    });
    return found == patterns.end() ? nullptr : &*found;
  };
  const Pattern* pattern = nullptr;
  for (size_t depth = names.size(); pattern == nullptr && depth-- > 0;) {
    const std::string folder(path.substr(0, depth == 0 ? 0 : names[depth].data() - spelled.data() - 1));
    pattern = deciding(m_locator ? m_locator(folder)
                                 : fmt::format("{}/{}{}.gitignore", m_top, folder, depth == 0 ? "" : "/"),
                       depth);
  }
  for (auto file = m_outer_files.begin(); pattern == nullptr && file != m_outer_files.end(); ++file) {
    pattern = deciding(*file, 0);
  }
  return pattern != nullptr && !pattern->takes_back;
}

std::string_view GitIgnores::matched_folder_above(std::string_view path) {
  for (size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
    if (matches_itself(path.substr(0, slash), true)) {
      return path.substr(0, slash);
    }
  }
  return {};
}

bool GitIgnores::matches(std::string_view path, bool is_folder) {
  return !matched_folder_above(path).empty() || matches_itself(path, is_folder);
}

bool GitIgnores::tracks(std::string_view path) {
  read_settings();
  std::vector<std::string>& files = m_tracked.items;
  if (m_tracked.round != m_round && !m_index.empty()) {
    if (std::string stamp = stamp_of_readable(m_index, true); stamp != m_tracked.stamp) {
      const std::string listing = Git(m_top).output({"ls-files", "-z", "--recurse-submodules"});
      const std::vector<std::string_view> names = split(listing, '\0');
      files.assign(names.begin(), names.end());
      std::ranges::sort(files);
      m_tracked.stamp = std::move(stamp);
    }
    m_tracked.round = m_round;
  }
  const std::string folder = std::string(path) + '/';
  const auto below = std::ranges::lower_bound(files, folder);
  return std::binary_search(files.begin(), files.end(), path) ||
         (below != files.end() && below->starts_with(folder));
}

bool GitIgnores::ignores(std::string_view path, bool is_folder) {
  return matches(path, is_folder) && !tracks(path);
}

}  // namespace planguard
