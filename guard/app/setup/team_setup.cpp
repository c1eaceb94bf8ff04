#include "guard/app/setup/team_setup.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/status_from_marks.hpp"
#include "watch/plans/team/record_folders.hpp"
#include "watch/plans/team/signatures.hpp"

namespace planguard {
namespace {

Finding examine_identity(const Project& project, const Git& git) {
  const std::string address = require_git_address(git);
  const TeamPolicy& team = project.policy.team;
  const bool is_approver =
      team.approvers.empty() || std::ranges::count(team.approvers, lowercase(address)) > 0;
  return {Finding::Level::ok,
          fmt::format("You are {}. {}", address,
                      !is_approver         ? "That is not in team.approvers, so your yes does not count."
                      : team.self_approval ? "You may approve."
                                           : "You may approve the work of others.")};
}

Finding examine_signers(const Project& project) {
  const std::string& file = project.policy.team.signers;
  const std::string name = short_path(file, project.root, project.home);
  return is_regular_file(file)
             ? Finding{Finding::Level::ok, fmt::format("The signers are in {}.", name)}
             : Finding{Finding::Level::problem,
                       fmt::format("team.signers names {}, and there is no such file, so no yes counts. Make "
                                   "it, with a line \"ADDRESS PUBLIC-KEY\" for each approver.",
                                   name)};
}

/// Signs a record that goes nowhere, and checks it as a teammate would.
Finding examine_key(const Project& project, const Git& git) {
  const TeamPolicy& team = project.policy.team;
  TeamRecord trial{
      .kind = TeamRecord::Kind::comment, .by = require_git_address(git), .essence = digest_of("").essence};
  Signers signers(read_file(team.signers, k_max_policy_size).value_or(""));
  const bool needs_key = team.approvers.empty() ||
                         std::ranges::count(team.approvers, lowercase(trial.by)) > 0 ||
                         signers.check(trial) == Signature::forged;
  if (!needs_key && !has_signing_key(git)) {
    return {Finding::Level::ok, "You are no approver, so you need no key."};
  }
  trial.signature = sign_as_user(git, text_to_sign(trial));
  if (signers.check(read_record(record_text(trial))) == Signature::valid) {
    return {Finding::Level::ok, "Your signature counts."};
  }
  return {needs_key ? Finding::Level::problem : Finding::Level::warning,
          !signers.problem().empty()
              ? signers.problem()
              : fmt::format("{} does not list your key for {}. Add a line with that address and your public "
                            "key, and have it merged.",
                            short_path(team.signers, project.root, project.home), trial.by)};
}

Finding examine_branch(const Project& project, const Git& git) {
  const std::string& branch = project.policy.team.approved_on;
  if (commit_of_branch(git, branch).empty()) {
    return {Finding::Level::problem, missing_branch(branch)};
  }
  const std::string reference = references_for(branch).front();
  if (!reference.starts_with("refs/remotes/") || commit_of_branch(git, reference).empty()) {
    return {Finding::Level::warning, fmt::format("{} is a local branch, so any commit to it approves a plan. "
                                                 "Name the protected one, such as origin/main.",
                                                 branch)};
  }
  return {Finding::Level::ok,
          fmt::format("A plan whose text is on {} counts as approved, as of your last fetch.", branch)};
}

Finding examine_records(const Project& project, const Git& git) {
  const std::string folder = join_path(project.policy.plans_directory, k_records_folder);
  const std::string name = short_path(folder, project.root, project.home);
  if (git.answer({"check-ignore", "--quiet", "--no-index", folder + "/plan/approve-0.json"})) {
    return {Finding::Level::problem,
            fmt::format("git ignores {}, so your team would not get your records. Take it out of .gitignore.",
                        name)};
  }
  return {Finding::Level::ok, fmt::format("Records go to {}. Commit them with the plans.", name)};
}

}  // namespace

Findings examine_team(const Project& project) {
  const TeamPolicy& team = project.policy.team;
  const Git git(project.top);
  const bool is_in_git = project.worktree && is_within(project.policy.plans_directory, project.top);
  Findings findings;
  const auto add = [&](bool applies, const auto& examine) {
    try {
      if (applies) {
        findings.push_back(examine());
      }
    } catch (const Error& error) {
      if (std::ranges::count(findings, error.what(), &Finding::message) == 0) {
        findings.push_back({Finding::Level::problem, error.what()});
      }
    }
  };
  add(team.share || !team.approvers.empty() || !team.signers.empty(),
      [&] { return examine_identity(project, git); });
  add(!team.signers.empty(), [&] { return examine_signers(project); });
  add(!team.signers.empty(), [&] { return examine_key(project, git); });
  add(is_in_git && !team.approved_on.empty(), [&] { return examine_branch(project, git); });
  add(is_in_git && team.share, [&] { return examine_records(project, git); });
  if (team.uses_git() && !is_in_git) {
    // The user's own `share` only says that they trust git, in whatever project.
    const bool is_only_trust =
        team.approved_on.empty() && project.policy.origin_of("team.share").file == project.policy.user_file;
    findings.push_back({is_only_trust ? Finding::Level::ok : Finding::Level::problem,
                        "The plans are not inside a git repository, so no yes travels. Set plans.directory "
                        "to a folder such as docs/plans."});
  }
  if (team.uses_git() && !team.trusts_git) {
    findings.push_back(
        {Finding::Level::warning, fmt::format("{} asks for a yes, so none that came through git counts. To "
                                              "trust git, add `team: {{share: true}}` there.",
                                              short_path(project.policy.user_file, "/", project.home))});
  }
  if (!team.uses_git() && !team.self_approval) {
    findings.push_back(
        {Finding::Level::problem,
         "team.self_approval is off, and no teammate's yes can arrive. Set team.share or team.approved_on."});
  }
  return findings;
}

}  // namespace planguard
