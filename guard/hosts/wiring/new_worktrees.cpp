#include "guard/hosts/wiring/new_worktrees.hpp"

#include <algorithm>

#include "guard/hosts/wiring/git.hpp"
#include "guard/hosts/wiring/json_rewrite.hpp"
#include "guard/hosts/wiring/person_command.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file_info.hpp"

namespace planguard {
namespace {

/// Not post-checkout, which Git LFS claims, and which misses `worktree add --no-checkout` and its reset.
constexpr std::string_view k_git_hook = "post-index-change";
constexpr std::string_view k_inherit = "init --inherit";

std::string list_path(const Worktree& worktree) {
  return join_path(worktree.common_dir, "planguard-wiring.json");
}

std::string own_hook_path(const Worktree& worktree) {
  return fmt::format("{}/hooks/{}", worktree.common_dir, k_git_hook);
}

/// Files were checked out, in a linked worktree, before its first reset has finished.
std::string hook_line(const Site& site) {
  const std::string_view is_unreset = uses_reftable(site.worktree.value())
                                          ? "! git rev-parse -q --verify ORIG_HEAD >/dev/null"
                                          : R"([ ! -f "$GIT_DIR/ORIG_HEAD" ])";
  return fmt::format(R"(if [ "$1" = 1 ] && [ -f "$GIT_DIR/commondir" ] && {}; then {} {} >/dev/null; fi)",
                     is_unreset, shell_quoted(site.binary), k_inherit);
}

std::string hook_text(const Site& site) {
  return fmt::format("#!/bin/sh\n# {}: wires each new worktree as this repository is wired.\n{}\n",
                     k_written_by_init, hook_line(site));
}

bool is_free_or_ours(const std::string& hook, const Changes& changes) {
  const std::optional<std::string> text = changes.read(hook);
  return !text || (contains(*text, k_written_by_init) && split_lines(*text).size() == 3);
}

}  // namespace

Wiring wiring_of(std::string_view host, const Site& site) {
  const Worktree& worktree = site.worktree.value();
  return {.host = std::string(host),
          .folder = site.folder(),
          .origin = std::string(worktree.is_linked() ? file_name_of(worktree.git_dir) : "")};
}

std::vector<Wiring> read_wirings(const Worktree& worktree, const Changes& changes) {
  const std::string path = list_path(worktree);
  const Json list = parse_settings(changes.read(path).value_or(""), path);
  std::vector<Wiring> wirings;
  for (const Json& entry : list["wired"]) {
    wirings.push_back({entry["host"].text(), entry["folder"].text(), entry["origin"].text()});
  }
  return wirings;
}

void write_wirings(const Site& site, const std::vector<Wiring>& wirings, Changes& changes) {
  const Worktree& worktree = site.worktree.value();
  const std::string hook = own_hook_path(worktree);
  if (wirings.empty()) {
    changes.remove(list_path(worktree));
    if (is_free_or_ours(hook, changes)) {
      changes.remove(hook);
    }
    return;
  }
  Json list = Json::array();
  for (const Wiring& wiring : wirings) {
    list.push_back({{"host", wiring.host}, {"folder", wiring.folder}, {"origin", wiring.origin}});
  }
  changes.write(list_path(worktree), json_text({{"wired", list}}, 2) + '\n');
  // Any other folder of hooks is shared: with teammates, or with other repositories.
  if (git_hooks_folder(worktree) == parent_of(hook) && is_free_or_ours(hook, changes)) {
    changes.write_program(hook, hook_text(site));
  }
}

std::optional<std::string> obstacle_to_inheriting(std::string_view host, const Site& site,
                                                  const Changes& changes) {
  const Worktree& worktree = site.worktree.value();
  const std::string hook = join_path(git_hooks_folder(worktree), k_git_hook);
  const std::string text = changes.read(hook).value_or("");
  const bool is_managed = hook == own_hook_path(worktree) && is_free_or_ours(hook, changes);
  const bool is_listed = std::ranges::any_of(read_wirings(worktree, changes), [&](const Wiring& wiring) {
    return wiring.host == host && wiring.folder == site.folder();
  });
  if (!is_listed || (is_managed && text != hook_text(site))) {
    return fmt::format("Run: {}", init_command(host, site));
  }
  if (!contains(text, k_inherit)) {
    return fmt::format(
        "The git hook {} is yours to manage. Run `planguard {}` in each new worktree, or add "
        "this line to that hook, or wire the host with --global:\n{}",
        hook, k_inherit, hook_line(site));
  }
  if (path_exists(hook) && !is_executable(hook)) {
    return fmt::format("Run: chmod +x {}", shell_quoted(hook));
  }
  return std::nullopt;
}

}  // namespace planguard
