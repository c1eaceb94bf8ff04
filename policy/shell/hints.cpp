#include "policy/shell/hints.hpp"

#include <array>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

enum Sign { read_only, no_permission, no_network, foreign_owner, foreign_group, moved_folder };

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
  // A script's status is only that of its last command.
  if (m_write_refused || (status != 0 && m_heard[read_only])) {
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
           "includes none of them, as in `ssh -F /dev/null`";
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

}  // namespace planguard
