#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// Whether `name` matches `pattern`, where `*`, `?`, `[a-z]` and `\` work as in gitignore.
bool name_matches(std::string_view pattern, std::string_view name);

/// Whether some leading part of `path` matches the pattern's `segments`, of which "**" spans folders.
bool segments_match(const std::vector<std::string>& segments, std::string_view path);

/// A gitignore pattern, with the differences that docs/policy.md lists.
class Glob {
 public:
  enum class List { allow, deny };

  /// Throws `Error` with the right spelling if the pattern cannot mean anything.
  Glob(std::string_view pattern, List list, std::string_view root, std::string_view home);

  /// `path` is a normal absolute path of a file.
  bool matches(std::string_view path) const;

  const std::string& text() const { return m_text; }
  /// The absolute paths that the pattern starts at, each as far as it has no wildcard.
  const std::vector<std::string>& bases() const { return m_bases; }
  /// Makes the pattern start at `base` too: where one of `bases()` leads through links.
  void add_base(std::string base);
  /// Forgets each base that is not within `folder`.
  void keep_within(std::string_view folder);
  /// The pattern for a host whose only wildcard is a `*` that spans folders. May match more, never less.
  std::vector<std::string> host_patterns() const;

 private:
  std::string m_text;
  std::vector<std::string> m_bases;
  std::vector<std::string> m_segments;
  /// Text that every matching path holds, which rules most paths out cheaply.
  std::string m_literal;
};

}  // namespace planguard
