#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "policy/plans/intent.hpp"

// The files that a plan speaks of. This is a reading of prose, so it informs and never denies.
namespace planguard {

constexpr size_t k_max_mentions = 50'000;

struct Mention {
  /// A `stem` is a file's name without its ending, as in "update README and NavBar".
  enum class Kind { file, folder, glob, stem };

  struct Place {
    /// From 1.
    int line = 0;
    Intent intent = Intent::none;
  };

  /// From the project's root, or the tail of such a path, as a bare file name is. Without a final slash.
  std::string path;
  Kind kind = Kind::file;
  /// It is known to start at the root.
  bool anchored = false;
  /// Otherwise it may be no path at all, like "and/or" or "user.name", or a folder without its slash. It
  /// counts only where it names something that exists.
  bool certain = true;
  /// The most that the plan says of it.
  Intent intent = Intent::none;
  /// It is listed among the plan's files or follows a verb such as "create", so it is a file even if there is
  /// none yet.
  bool outright = false;
  /// The plan asks for a change to it, and does not only say that "reports are written to `out/a.json`".
  bool asked = false;
  /// It stands under a heading `Files`, or on such a line.
  bool listed = false;
  /// Where the plan asks for a change to it, or allows one.
  std::vector<Place> places;
  /// The heading of the first task that does so, in plans whose tasks are headings.
  std::string task_title;
};

/// Each path once, in the plan's order. `root` is the project's. If the plan has a list of its files, what
/// lies outside that and its tasks is context or a prohibition. Throws `Error` past `k_max_mentions`.
std::vector<Mention> mentioned_files(std::string_view markdown, std::string_view root);

class MentionIndex {
 public:
  explicit MentionIndex(const std::vector<Mention>& mentions);

  struct Match {
    /// In that list.
    size_t place = 0;
    /// It names the file itself, and not a folder above it or a pattern.
    bool is_exact = false;
  };

  /// The mentions that name `path`, a file from the root. The closest comes first: the file itself, then a
  /// tail of its path, its stem, a glob, and folders from the innermost.
  std::vector<Match> naming(std::string_view path) const;

 private:
  struct Pattern {
    size_t place;
    std::vector<std::string> segments;
  };
  struct Literal {
    size_t place;
    bool anchored;
  };

  void add_tails(std::vector<Match>& matches, std::string_view path, bool is_exact) const;

  std::map<std::string, Literal, std::less<>> m_literals;
  std::map<std::string, size_t, std::less<>> m_stems;
  std::vector<Pattern> m_patterns;
};

}  // namespace planguard
