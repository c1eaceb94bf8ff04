#pragma once

#include <map>
#include <string>
#include <vector>

#include "policy/rules/write_rules.hpp"
#include "watch/project/project.hpp"

namespace planguard {

/// What `self_protect` keeps from every agent: the policies, a team's records and signers, the store, the
/// binary, and what makes a host load it.
class ProtectedFiles {
 public:
  /// `host` is a `--host` name, or empty.
  ProtectedFiles(const Project& project, std::string_view host);

  /// `policies` are the files that hold for the target besides the project's own.
  bool include(const WriteTarget& target, const std::vector<std::string>& policies) const;
  /// Whether `path` is one of `listed` or in the store's folder, and not only named like one.
  bool lists(const std::string& path) const;
  /// The single files, in this project and the user's own.
  std::vector<std::string> listed() const;

 private:
  bool include(const std::string& path) const;
  bool include_in_any_case(const std::string& path) const;

  /// Endings of paths that count in any folder, since a host or a later session may start there. The second
  /// kind only while the file loads planguard.
  std::vector<std::string_view> m_names;
  std::vector<std::string_view> m_settings_names;
  /// Free of links.
  std::vector<std::string> m_files;
  std::string m_data_directory;
  bool m_folds_case;
  /// A host's general settings, which are protected only while they are what loads planguard.
  std::vector<std::string> m_general_settings;
  /// Where each of those `policies` leads.
  mutable std::map<std::string, std::string> m_real_policies;
};

}  // namespace planguard
