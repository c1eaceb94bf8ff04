#pragma once

#include <string>
#include <vector>

#include "policy/glob/glob.hpp"

namespace planguard {

/// A plan's `write_scope`: the files in the project that its builder may change.
class WriteScope {
 public:
  /// The patterns are those of an allow list, from `root`, with "!" for an exception. One that cannot be read
  /// covers nothing.
  WriteScope(const std::vector<std::string>& patterns, std::string plan_file, std::string_view root,
             std::string_view home);

  /// `path` is absolute.
  bool covers(std::string_view path) const;
  /// The builder may always tick its boxes.
  const std::string& plan_file() const { return m_plan_file; }
  /// For a denial: "only src/, tests/", and what is wrong with a pattern.
  std::string in_words() const;

 private:
  std::string m_plan_file;
  std::string m_patterns;
  std::vector<Glob> m_globs;
  std::vector<Glob> m_exceptions;
  /// An exception could not be read, and might have meant any file.
  bool m_is_void = false;
  std::string m_problem;
};

}  // namespace planguard
