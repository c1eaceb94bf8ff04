#pragma once

#include <string>
#include <vector>

#include "policy/rules/write_rules.hpp"
#include "watch/project/project.hpp"

namespace planguard {

/// What `self_protect` keeps from every agent: the policies, the store, the binary, and what makes a host
/// load it.
class ProtectedFiles {
 public:
  /// `host` is a `--host` name, or empty.
  ProtectedFiles(const Project& project, std::string_view host);

  bool include(const WriteTarget& target) const;
  /// The single files, in this project and the user's own.
  std::vector<std::string> listed() const;

 private:
  bool include(const std::string& path) const;

  /// Free of links.
  std::vector<std::string> m_files;
  std::string m_data_directory;
  /// A host's general settings, which are protected only while they are what loads planguard.
  std::vector<std::string> m_general_settings;
};

}  // namespace planguard
