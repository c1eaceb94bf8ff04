#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// Whether git ignores a path, which need not exist. It reads the ignore files itself, since a shell asks
/// about each file that a command makes; git is asked once for its settings, and for its index. Paths start
/// at the top, and end without a slash.
class GitIgnores {
 public:
  /// Names the `.gitignore` of a folder, for a caller whose files do not all lie in the worktree.
  using Locator = std::function<std::string(const std::string& folder)>;

  /// Where `top` is no worktree, nothing is tracked, and only the `.gitignore` files count.
  explicit GitIgnores(std::string top, Locator locator = {});

  /// A pattern matches it or a folder above it, and git tracks nothing there. Throws if git cannot list what
  /// it tracks.
  bool ignores(std::string_view path, bool is_folder);
  /// By the patterns alone, as `git check-ignore --no-index` has it.
  bool matches(std::string_view path, bool is_folder);
  /// The outermost folder above `path` that a pattern matches, or empty. "data/*" does not match `data`.
  std::string_view matched_folder_above(std::string_view path);
  /// The file, or any file below the folder. Throws as `ignores` does.
  bool tracks(std::string_view path);

  /// Answers are from the files as they were first read. After this, each is checked for changes once more.
  void refresh() { ++m_round; }

 private:
  struct Pattern {
    std::vector<std::string> segments;
    bool takes_back = false;
    bool only_folders = false;
  };
  template <typename Item>
  struct Reading {
    std::string stamp;
    size_t round = 0;
    std::vector<Item> items;
  };

  void read_settings();
  const std::vector<Pattern>& patterns_in(const std::string& file);
  bool matches_itself(std::string_view path, bool is_folder);

  std::string m_top;
  Locator m_locator;
  size_t m_round = 1;
  bool m_has_settings = false;
  bool m_folds_case = false;
  /// Empty without a repository.
  std::string m_index;
  /// The repository's and the user's, the stronger first.
  std::vector<std::string> m_outer_files;
  std::map<std::string, Reading<Pattern>> m_files;
  /// Sorted.
  Reading<std::string> m_tracked;
};

}  // namespace planguard
