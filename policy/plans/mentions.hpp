#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

// The files that a plan speaks of. This is a reading of prose, so it informs and never denies.
namespace planguard {

constexpr size_t k_max_mentions = 50'000;

struct Mention {
  enum class Kind { file, folder, glob };

  /// From the project's root, or the tail of such a path, as a bare file name is. Without a final slash.
  std::string path;
  Kind kind = Kind::file;
  /// It is known to start at the root.
  bool anchored = false;
  /// Otherwise it may be no path at all, like "and/or" or "user.name", or a folder without its slash. It
  /// counts only where it names something that exists.
  bool certain = true;
  /// The plan says to leave it alone, and nowhere to change it.
  bool off_limits = false;
  /// Where it is first mentioned, from 1.
  int line = 0;
};

/// Each path once, in the plan's order. `root` is the project's. Throws `Error` past `k_max_mentions`.
std::vector<Mention> mentioned_files(std::string_view markdown, std::string_view root);

class MentionIndex {
 public:
  explicit MentionIndex(const std::vector<Mention>& mentions);

  /// The places in that list of the mentions that name `path`, a file from the root, or a folder above it.
  /// The closest comes first: the file itself, then a tail of its path, a glob, and folders from the
  /// innermost.
  std::vector<size_t> naming(std::string_view path) const;

 private:
  struct Pattern {
    size_t place;
    std::vector<std::string> segments;
  };
  struct Literal {
    size_t place;
    bool anchored;
  };

  void add_tails(std::vector<size_t>& places, std::string_view path) const;

  std::map<std::string, Literal, std::less<>> m_literals;
  std::vector<Pattern> m_patterns;
};

}  // namespace planguard
