#include "guard/hosts/wiring/person_command.hpp"

#include "guard/hosts/wiring/git.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

bool is_users_command(const Site& site, const std::string& path, const Changes& changes) {
  const std::optional<std::string> text = changes.read(path);
  return text && (!contains(*text, k_written_by_init) || (!site.global && is_committed(path)));
}

}  // namespace

void put_person_commands(const Site& site, const CommandFiles& files, Changes& changes) {
  for (const auto& [path, text] : files) {
    if (!is_users_command(site, path, changes)) {
      changes.write(path, text);
      if (!site.global) {
        exclude_from_git(changes, path);
      }
    } else if (changes.read(path) != text) {
      changes.note(fmt::format(
          "{} is your own, and stays. To get planguard's command of that name, rename it and run init again.",
          path));
    }
  }
}

void erase_person_commands(const Site& site, const CommandFiles& files, Changes& changes) {
  for (const auto& [path, text] : files) {
    if (!is_users_command(site, path, changes)) {
      changes.remove(path);
    }
    if (!site.global) {
      stop_excluding_from_git(changes, path);
    }
  }
}

}  // namespace planguard
