#include "guard/app/judge/switch_files.hpp"

#include <algorithm>

#include "guard/hosts/registry/registry.hpp"
#include "guard/hosts/wiring/installer.hpp"
#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

bool may_hold_settings(const std::string& path) {
  const std::string ending = lowercase(std::string_view(path).substr(path.rfind('.') + 1));
  return is_one_of(ending, {"json", "jsonc", "toml"});
}

/// The user's own file may be a link into their dotfiles.
bool is_among(const std::vector<std::string>& files, const std::string& path, bool folds_case) {
  const auto same = [&](std::string_view one, std::string_view other) {
    return folds_case ? folded(one) == folded(other) : one == other;
  };
  return std::ranges::any_of(
      files, [&](const std::string& file) { return same(file, path) || same(real_path(file), path); });
}

bool reads_switches_in(const Installer& host, const std::string& path, bool folds_case) {
  const SwitchFiles files = host.switch_files();
  const std::string spelled = folds_case ? folded(path) : path;
  return is_among(files.of_user, path, folds_case) ||
         std::ranges::any_of(files.in_any_project, [&](std::string_view name) {
           return name.ends_with('/') ? contains(spelled, name) : spelled.ends_with(name);
         });
}

/// A host obeys nothing in a file that it cannot parse.
Switches switches_if_valid(const Installer& host, const std::string& text) {
  try {
    return host.switches_in(text);
  } catch (const Error&) {
    return {};
  }
}

/// "add disableAllHooks", or empty.
std::string harm_between(const Switches& before, const Switches& after) {
  for (const std::string& setting : after.against) {
    if (!before.against.contains(setting)) {
      return "add " + setting;
    }
  }
  for (const std::string& setting : before.needed) {
    if (!after.needed.contains(setting)) {
      return "remove " + setting;
    }
  }
  return "";
}

std::optional<std::string> objection_of_host(const Installer& host, const std::string& file,
                                             const Foresight& foresight) {
  const std::string before = read_file(file, k_max_plan_size).value_or("");
  const std::optional<std::string> after = foresight(file, before);
  if (!after) {
    return fmt::format(
        "A setting in {} can turn planguard off, and planguard cannot tell what this call would leave there. "
        "Write the whole file with your file tool, or ask the user.",
        file);
  }
  const std::string harm = harm_between(switches_if_valid(host, before), switches_if_valid(host, *after));
  if (harm.empty()) {
    return std::nullopt;
  }
  return fmt::format(
      "This change to {} would {}, which can turn planguard off in {}. Leave that setting as it is, and tell "
      "the user if it must change.",
      file, shorten(harm, 300), host.identity().title);
}

}  // namespace

std::optional<std::string> objection_to_switching(const WriteTarget& target, bool folds_case,
                                                  const Foresight& foresight) {
  if (!may_hold_settings(target.real) && std::ranges::none_of(target.aliases, may_hold_settings)) {
    return std::nullopt;
  }
  for (const Host* row : all_hosts().subspan(1)) {
    const auto is_read = [&](const std::string& path) {
      return reads_switches_in(row->installer(), path, folds_case);
    };
    if (is_read(target.real) || std::ranges::any_of(target.aliases, is_read)) {
      if (auto reason = objection_of_host(row->installer(), target.real, foresight)) {
        return reason;
      }
    }
  }
  return std::nullopt;
}

bool is_users_switch_file(const std::string& real, bool folds_case) {
  return may_hold_settings(real) && std::ranges::any_of(all_hosts().subspan(1), [&](const Host* row) {
           return is_among(row->installer().switch_files().of_user, real, folds_case);
         });
}

}  // namespace planguard
