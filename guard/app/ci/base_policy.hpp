#pragma once

#include <map>
#include <optional>
#include <string>

#include "guard/app/ci/branch.hpp"
#include "watch/plans/team/signatures.hpp"
#include "watch/project/project.hpp"

namespace planguard {

/// The policies and the signers as the base has them, so that a branch cannot loosen its own rules. No user's
/// policy takes part.
class BasePolicy {
 public:
  /// The project is the nearest folder above `cwd` that has a policy at the base.
  BasePolicy(const Git& git, const Worktree& worktree, const Branch& branch, const std::string& cwd);

  const Project& project() const { return m_project; }
  /// With the rules of every policy above the file, which is one of the branch's changed ones.
  const Policy& policy_for(const std::string& absolute);
  /// Null if the policy names none.
  Signers* signers() { return m_signers ? &*m_signers : nullptr; }

 private:
  void read_files(const Git& git, const Branch& branch, const std::string& cwd);
  void read_signers(const Git& git, const Branch& branch);
  std::vector<PolicyFile> files_above(std::string_view folder) const;

  Project m_project;
  Surroundings m_surroundings;
  /// Both by folder.
  std::map<std::string, PolicyFile, std::less<>> m_files;
  std::map<std::string, Policy, std::less<>> m_policies;
  std::optional<Signers> m_signers;
};

}  // namespace planguard
