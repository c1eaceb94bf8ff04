#include "policy/shell/hints.hpp"

#include <array>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

enum Sign {
  read_only,
  no_permission,
  no_network,
  foreign_owner,
  foreign_group,
  moved_folder,
  partial_clone,
  jujutsu,
  browser_sandbox,
  browser_chatter,
  interrupted,
  no_privileges,
  stash_worked
};

constexpr size_t k_longest_sign = 48;
constexpr int k_first_signal = 128 + 1;
constexpr int k_segmentation_fault = 128 + 11;

/// Without first letters, which some programs put in lower case.
constexpr auto k_signs = std::to_array<std::pair<Sign, std::string_view>>({
    {read_only, "ead-only file system"},
    {read_only, "readonly database"},
    {no_permission, "ermission denied"},
    {no_permission, "peration not permitted"},
    {no_permission, "unable to open database file"},
    {no_permission, "Unable to (re)create"},
    {no_permission, "not create"},
    {no_permission, "not write"},
    {no_network, "etwork is unreachable"},
    {no_network, "not resolve host"},
    {no_network, "n't resolve host"},
    {no_network, "failure in name resolution"},
    {no_network, "onnection refused"},
    {no_network, "n't connect to server"},
    {no_network, "EAI_AGAIN"},
    {no_network, "ENETUNREACH"},
    {no_network, "ECONNREFUSED"},
    {foreign_owner, "Bad owner or permissions"},
    {foreign_group, "alue too large for defined data type"},
    {moved_folder, "ross-device link"},
    {partial_clone, "from promisor remote"},
    {jujutsu, "Failed to snapshot the working copy"},
    {jujutsu, "Failed to lock working copy"},
    {jujutsu, "/.jj/"},
    {browser_chatter, "Failed to adjust OOM score"},
    {browser_sandbox, "No usable sandbox"},
    {browser_sandbox, "SUID sandbox helper"},
    {interrupted, "nterrupted system call"},
    {no_privileges, "no new privileges"},
    {stash_worked, "Saved working directory"},
    {stash_worked, "No local changes to save"},
});

std::string write_hint(const ShellLimits& limits) {
  const std::string temp = limits.temp_folder.empty() ? "the temp folder" : limits.temp_folder;
  return limits.layered
             ? fmt::format(
                   "while planning, .git, the plans, the policy and all outside this worktree are "
                   "read-only. Use {} for files of your own, and put the rest in the plan",
                   temp)
             : fmt::format(
                   "this shell is read-only, but for {}. Send the command's output and caches there, or "
                   "put the step in the plan",
                   temp);
}

}  // namespace

std::string first_few(std::vector<std::string> paths) {
  constexpr size_t k_most_named = 8;
  const size_t more = paths.size() - std::min(paths.size(), k_most_named);
  paths.resize(paths.size() - more);
  return join(paths, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

void HintFinder::hear(std::string_view text, bool only_errors) {
  std::string& tail = m_tails[only_errors ? 1 : 0];
  tail += text;
  for (const auto& [sign, words] : k_signs) {
    if (contains(tail, words)) {
      m_heard.set(sign);
      m_write_refused = m_write_refused || (sign == read_only && only_errors);
    }
  }
  tail.erase(0, tail.size() - std::min(tail.size(), k_longest_sign));
}

std::optional<std::string> HintFinder::hint(int status, bool unheard, const ShellLimits& limits) const {
  if (m_heard[partial_clone] && (m_heard[read_only] || m_heard[no_permission])) {
    return "this is a partial clone, and while planning git cannot store the old contents that it lacks. "
           "Leave out "
           "`-p` and `--stat`, or clone it into the temp folder";
  }
  if (m_heard[jujutsu] && (m_heard[read_only] || m_heard[no_permission])) {
    return "while planning, jj cannot record the working copy. Add `--ignore-working-copy`, and see later "
           "edits "
           "with `git status`";
  }
  // A script's status is only that of its last command. Chromium reports a read-only /proc, and works.
  if ((m_write_refused && !m_heard[browser_chatter]) || (status != 0 && m_heard[read_only])) {
    return write_hint(limits);
  }
  if (status == 0) {
    return std::nullopt;
  }
  if (m_heard[no_network] && limits.network_cut) {
    return "this shell has no network, not even this machine's servers, as `shell.network` is false. Work "
           "with "
           "what is on the disk, or put the step in the plan";
  }
  if (m_heard[foreign_owner] && limits.mounted && limits.ordinary_user) {
    return "in this shell root's files appear to belong to nobody, so ssh distrusts them. Name a config that "
           "includes none of them: `ssh -F ~/.ssh/config`, else `ssh -F /dev/null`. For git, put that in "
           "GIT_SSH_COMMAND";
  }
  if (m_heard[browser_sandbox]) {
    return "Chromium's own sandbox cannot start inside this shell's. Add `--no-sandbox`";
  }
  if (m_heard[foreign_group] && limits.layered) {
    return "the scratch layer cannot change a file of another user or group. Work on a copy in the temp "
           "folder";
  }
  if (m_heard[moved_folder] && limits.layered) {
    return "the scratch layer cannot rename a folder from before this command. Use `mv`, which copies it";
  }
  if ((unheard && status < k_first_signal) || (m_heard[no_permission] && !limits.layered) ||
      (status == k_segmentation_fault && !limits.layered)) {
    return "if that failed to write: " + write_hint(limits);
  }
  return std::nullopt;
}

std::optional<std::string> HintFinder::stash_hint(const ScriptSurvey& script) const {
  // It works in a clone in the temp folder, and may have been told to keep quiet.
  if (!script.stashes || m_heard[stash_worked] || script.names.contains("clone")) {
    return std::nullopt;
  }
  return "while planning, `git stash` does nothing in this project, whose files stay as they are. To try the "
         "last commit, `git clone` the project into the temp folder";
}

std::optional<std::string> HintFinder::enforced_hint(int status) const {
  if (status != 0 && m_heard[interrupted]) {
    return "under `shell.enforce`, a signal can interrupt a call that changes a file, if its handler lacks "
           "SA_RESTART. Nothing was refused: run it again, or have the program retry on EINTR";
  }
  if (status != 0 && m_heard[no_privileges]) {
    return "under `shell.enforce`, no program gains privileges. Ask the user to run this one";
  }
  return std::nullopt;
}

}  // namespace planguard
