#pragma once

#include <set>
#include <string>
#include <string_view>

namespace planguard {

/// The files that change along with planned ones, and that plans seldom name: their tests, stylesheets,
/// headers and lock files.
class Companions {
 public:
  void add_planned(std::string_view path);
  bool include(std::string_view path) const;

 private:
  bool is_lock_file(std::string_view path) const;
  bool is_test(std::string_view path) const;
  bool is_twin(std::string_view path) const;

  std::set<std::string, std::less<>> m_manifests;
  /// Paths without their endings.
  std::set<std::string, std::less<>> m_stems;
  std::set<std::string, std::less<>> m_c_stems;
  /// What a test of each would be named after, as "user_store" for UserStore.java.
  std::set<std::string, std::less<>> m_subjects;
};

}  // namespace planguard
