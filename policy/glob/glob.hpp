#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// Which pairs of neighbouring bytes a text holds, roughly. A path that lacks one of a pattern's pairs cannot
/// match it, and that settles nearly every comparison in a few instructions: 1,000 paths against 200 patterns
/// take 10 million with it, and 198 million without.
class BytePairs {
 public:
  BytePairs() = default;
  explicit BytePairs(std::string_view text) { add(text); }

  /// The case of ASCII letters does not count.
  void add(std::string_view text);
  bool is_ascii() const { return m_is_ascii; }
  bool includes(const BytePairs& other) const {
    return ((other.m_bits[0] & ~m_bits[0]) | (other.m_bits[1] & ~m_bits[1]) | (other.m_bits[2] & ~m_bits[2]) |
            (other.m_bits[3] & ~m_bits[3])) == 0;
  }

 private:
  std::array<uint64_t, 4> m_bits{};
  bool m_is_ascii = true;
};

/// A gitignore pattern, with the differences that docs/policy.md lists.
class Glob {
 public:
  enum class List { allow, deny };

  /// Throws `Error` with the right spelling if the pattern cannot mean what it seems to.
  Glob(std::string_view pattern, List list, std::string_view root, std::string_view home);

  /// `path` is a normal absolute path of a file. Outside the project, a denied name is not looked for in
  /// `spared`, a folder that holds the file.
  bool matches(std::string_view path, std::string_view spared = "/") const;
  /// Faster, where one path meets many patterns.
  bool matches(std::string_view path, const BytePairs& pairs, std::string_view spared = "/") const {
    return (pairs.includes(m_pairs) || (m_folds_case && !pairs.is_ascii())) && matches(path, spared);
  }

  /// Whether it says where the file lies, as "db/schema.sql" does and "*.pem" does not.
  bool names_a_place() const { return m_segments.empty() || m_segments.front() != "**"; }
  const std::string& text() const { return m_text; }
  /// The absolute paths that the pattern starts at, each as far as it has no wildcard.
  const std::vector<std::string>& bases() const { return m_bases; }
  /// Makes the pattern start at `base` too: where one of `bases()` leads through links.
  void add_base(std::string base);
  /// Forgets each base that is not within `folder`.
  void keep_within(std::string_view folder);
  /// Makes it match every spelling that a case-folding volume takes for the same file.
  void fold_case();
  /// Makes a pattern that starts in the worktree `from` start at the same place in `to`.
  void move_between(std::string_view from, std::string_view to);
  /// The pattern for a host whose only wildcards are `?` and a `*` that spans folders. May match more, never
  /// less.
  std::vector<std::string> host_patterns() const;

 private:
  void read_segments(std::string_view relative, bool floats);
  bool matches_as_spelled(std::string_view path, std::string_view spared) const;

  BytePairs m_pairs;
  std::string m_text;
  std::vector<std::string> m_bases;
  /// What follows a base.
  std::vector<std::string> m_segments;
  /// A denied name such as ".env" is denied outside the project too.
  bool m_anywhere = false;
  bool m_at_home = false;
  bool m_folds_case = false;
};

}  // namespace planguard
