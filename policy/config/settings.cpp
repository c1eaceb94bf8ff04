#include "policy/config/settings.hpp"

#include <algorithm>
#include <array>

#include "policy/base/path.hpp"
#include "policy/base/spelling.hpp"
#include "policy/base/text.hpp"
#include "policy/config/agent_rules.hpp"
#include "policy/config/values.hpp"

namespace planguard {
namespace {

// In the order of their enumerations.
constexpr std::array<std::string_view, 2> k_layout{"file", "folder"};
constexpr std::array<std::string_view, 2> k_access{"session-file", "directory"};
constexpr std::array<std::string_view, 2> k_creation{"on-request", "always"};
constexpr std::array<std::string_view, 3> k_requirement{"written", "ready", "approved"};
constexpr std::array<std::string_view, 2> k_trigger{"switch", "auto"};
constexpr std::array<std::string_view, 3> k_gate{"off", "planned", "all"};
constexpr std::array<std::string_view, 3> k_confinement{"auto", "require", "off"};

void read_version(Policy& /*policy*/, const PolicyValue& value) {
  const std::string text = value.text();
  const auto version = parse_integer(trim(text.ends_with(".0") ? text.substr(0, text.size() - 2) : text));
  if (version && *version > 1) {
    value.fail(fmt::format(
        "this policy has version {}, and this planguard reads version 1. Upgrade planguard", *version));
  }
  if (version != 1) {
    value.fail(fmt::format("`version` must be 1, not \"{}\"", text));
  }
}

void check_placeholders(const PolicyValue& value, std::string_view text,
                        const std::vector<std::string>& known) {
  for (size_t at = 0; (at = text.find('{', at)) != std::string_view::npos; ++at) {
    const size_t end = text.find('}', at);
    const std::string found(text.substr(at, end == std::string_view::npos ? end : end - at + 1));
    const auto nearest = nearest_spelling(found, known);
    const bool is_variable = at > 0 && text[at - 1] == '$';
    if (nearest != found && !is_variable) {
      value.fail(
          fmt::format("`{}` has no placeholder {}. {}", value.key(), found,
                      nearest ? fmt::format("Did you mean {}?", *nearest) : "It takes " + join(known, ", ")));
    }
  }
}

/// Markdown there is read as instructions by hosts and other tools, so a clone may not steer plans into it.
bool is_sensitive_place(std::string_view folder, std::string_view root, std::string_view home) {
  std::string_view shared = is_within(folder, home) ? home : root;
  while (!is_within(folder, shared)) {
    shared = parent_of(shared);
  }
  return is_within(home, folder) || contains(fmt::format("/{}", path_below(folder, shared)), "/.");
}

void read_directory(Policy& policy, const PolicyValue& value) {
  const Surroundings& around = value.surroundings();
  check_placeholders(value, value.text(), {"{project}"});
  const std::string named = value.path_with_project(value.expanded());
  const std::string real = around.real_path(named);
  if (!value.trusted() && !is_within(real, value.folder()) &&
      !is_within(real, around.real_path(policy.plans_directory)) &&
      is_sensitive_place(real, value.folder(), around.home)) {
    value.fail(fmt::format(
        "a project's policy cannot keep plans in {}, which is your home folder or a hidden one outside the "
        "project. Choose a place such as docs/plans or ~/plans, or set it in your user policy",
        real));
  }
  policy.plans_directory = named;
}

void read_filename(Policy& policy, const PolicyValue& value) {
  const std::string name(trim(value.text()));
  check_placeholders(value, replace_all(name, "$", ""), {"{created}", "{slug}", "{date}", "{session}"});
  if (name.find_first_of("/\\\n") != std::string::npos || name.starts_with('.')) {
    value.fail("`plans.filename` must be a plain, visible file name. Put any folder in `plans.directory`");
  }
  if (!name.ends_with(".md") || name.size() > 100) {
    value.fail(
        "`plans.filename` must end in .md and be at most 100 bytes long, like \"{created}-{slug}.md\"");
  }
  policy.plan_filename = name;
}

void read_planning_agents(Policy& policy, const PolicyValue& value) {
  // A project adds to the user's list, so a clone cannot take an agent out of Plan mode.
  if (value.trusted() && !value.is_null()) {
    policy.planning_agents.clear();
  }
  for (const PolicyValue& item : value.items()) {
    const std::string name = lowercase(trim(item.text()));
    if (name.empty() || name.find_first_of("*,") != std::string::npos) {
      item.fail("`plans.agents` takes agents' names, not patterns. List each: [plan, architect]");
    }
    if (!policy.is_planning_agent(name)) {
      policy.planning_agents.push_back(name);
    }
  }
}

void read_run(Policy& policy, const PolicyValue& value) {
  const std::vector<PolicyValue> items = value.items();
  policy.handoff_run = value.texts();
  if (items.size() == 1 && contains(policy.handoff_run[0], " ") &&
      !value.surroundings().exists(expand_home(policy.handoff_run[0], value.surroundings().home))) {
    value.fail(
        "`handoff.run` never goes through a shell. Write it as a list of words: [notify-send, \"Plan "
        "ready\"]");
  }
  if (!items.empty()) {
    policy.handoff_run[0] = expand_home(policy.handoff_run[0], value.surroundings().home);
  }
}

void read_timeout(Policy& policy, const PolicyValue& value) {
  constexpr int k_day = 86400;
  const auto seconds = parse_integer(trim(value.text()));
  if (!seconds || *seconds < 1 || *seconds > k_day) {
    value.fail(fmt::format("`handoff.timeout` must be a whole number of seconds from 1 to {}", k_day));
  }
  policy.handoff_timeout_seconds = static_cast<int>(*seconds);
}

void read_writable(Policy& policy, const PolicyValue& value) {
  policy.shell_writable.clear();
  for (const PolicyValue& item : value.items()) {
    const std::string path = item.path_from(item.expanded());
    if (contains(item.text(), "*")) {
      item.fail(
          "`shell.writable` takes folders and files, not patterns. Name the folder: all below it is "
          "included");
    }
    if (!value.trusted() && !is_within(value.surroundings().real_path(path), value.folder())) {
      item.fail(fmt::format(
          "a project's policy cannot open \"{}\", which is outside the project. Move it to your user policy",
          item.text()));
    }
    policy.shell_writable.push_back(path);
  }
}

template <auto Field>
SettingValue shown(const Policy& policy) {
  return policy.*Field;
}

template <auto Field>
constexpr Setting flag(std::string_view key, bool user_only = false) {
  return {key, user_only, [](Policy& policy, const PolicyValue& value) { policy.*Field = value.boolean(); },
          shown<Field>};
}

template <auto Field, const auto& Names>
constexpr Setting choice(std::string_view key, bool user_only = false) {
  return {key, user_only,
          [](Policy& policy, const PolicyValue& value) {
            policy.*Field =
                static_cast<std::remove_reference_t<decltype(policy.*Field)>>(value.choice(Names));
          },
          [](const Policy& policy) {
            return SettingValue(std::string(Names[static_cast<size_t>(policy.*Field)]));
          }};
}

/// For an enumeration that runs from the loosest to the strictest.
template <auto Field, const auto& Names>
constexpr Setting strictest_choice(std::string_view key) {
  Setting setting = choice<Field, Names>(key);
  setting.read = [](Policy& policy, const PolicyValue& value) {
    const auto before = policy.*Field;
    choice<Field, Names>("").read(policy, value);
    policy.*Field = std::max(before, policy.*Field);
  };
  setting.merging = Merging::stricter_wins;
  return setting;
}

template <auto Field, bool Strict>
constexpr Setting strictest_flag(std::string_view key) {
  return {key, false,
          [](Policy& policy, const PolicyValue& value) {
            if (value.boolean() == Strict) {
              policy.*Field = Strict;
            }
          },
          shown<Field>, Merging::stricter_wins};
}

void read_tools(Policy& policy, const PolicyValue& value) {
  const std::vector<std::string> more = value.texts();
  policy.read_only_tools.insert(policy.read_only_tools.end(), more.begin(), more.end());
}

/// A clone must not replace what the user asks of a yes.
bool is_settled_by_user(const Policy& policy, const PolicyValue& value) {
  const auto origins = policy.origins.find(value.key());
  return origins != policy.origins.end() && !origins->second.empty() &&
         origins->second.back().file == policy.user_file;
}

void read_approved_on(Policy& policy, const PolicyValue& value) {
  const std::string branch(value.is_null() ? "" : trim(value.text()));
  if (branch.starts_with('-') || contains(branch, "..") || contains(branch, "@{") ||
      file_name_of("/" + branch) == "HEAD" || std::ranges::any_of(branch, [](unsigned char byte) {
        return byte <= ' ' || contains("~^:?*[\\", std::string(1, static_cast<char>(byte)));
      })) {
    value.fail("`team.approved_on` takes the name of one branch, such as origin/main");
  }
  if (policy.team.approved_on.empty() || !is_settled_by_user(policy, value)) {
    policy.team.approved_on = branch;
  }
}

void read_approvers(Policy& policy, const PolicyValue& value) {
  std::vector<std::string> approvers;
  for (const PolicyValue& item : value.items()) {
    const std::string& address = approvers.emplace_back(lowercase(trim(item.text())));
    if (!contains(address, "@") || address.starts_with('@') ||
        address.find_first_of(" ,<>*") != std::string::npos) {
      item.fail(
          "`team.approvers` takes e-mail addresses as git has them, without names or patterns. List each: "
          "[ana@example.com, bo@example.com]");
    }
  }
  if (policy.team.approvers.empty() || !is_settled_by_user(policy, value)) {
    policy.team.approvers = std::move(approvers);
  }
}

void read_signers(Policy& policy, const PolicyValue& value) {
  const std::string file =
      value.is_null() || trim(value.text()).empty() ? "" : value.path_from(value.expanded());
  if (policy.team.signers.empty() || !is_settled_by_user(policy, value)) {
    policy.team.signers = file;
  }
}

void read_self_approval(Policy& policy, const PolicyValue& value) {
  policy.team.self_approval = value.boolean() && policy.team.self_approval;
}

template <auto Field>
constexpr Setting team_setting(std::string_view key, void (*read)(Policy&, const PolicyValue&),
                               Merging merging = Merging::stricter_wins) {
  return {key, false, read, [](const Policy& policy) { return SettingValue(policy.team.*Field); }, merging};
}

constexpr std::array k_settings{
    Setting{"version", false, read_version, nullptr},
    Setting{"plans.directory", false, read_directory, shown<&Policy::plans_directory>},
    Setting{"plans.filename", false, read_filename, shown<&Policy::plan_filename>},
    choice<&Policy::plan_layout, k_layout>("plans.layout"),
    choice<&Policy::plan_access, k_access>("plans.access"),
    choice<&Policy::plan_creation, k_creation>("plans.create"),
    Setting{"plans.agents", false, read_planning_agents, shown<&Policy::planning_agents>, Merging::adds_up},
    Setting{"agents", false, read_agent_rules, nullptr},
    strictest_choice<&Policy::handoff_require, k_requirement>("handoff.require"),
    choice<&Policy::handoff_trigger, k_trigger>("handoff.trigger"),
    strictest_choice<&Policy::handoff_gate, k_gate>("handoff.gate"),
    Setting{"handoff.run", true, read_run, shown<&Policy::handoff_run>},
    Setting{"handoff.timeout", true, read_timeout, shown<&Policy::handoff_timeout_seconds>},
    team_setting<&TeamPolicy::share>(
        "team.share", [](Policy& policy, const PolicyValue& value) { policy.team.share = value.boolean(); },
        Merging::nearest_wins),
    team_setting<&TeamPolicy::approved_on>("team.approved_on", read_approved_on),
    team_setting<&TeamPolicy::approvers>("team.approvers", read_approvers),
    team_setting<&TeamPolicy::self_approval>("team.self_approval", read_self_approval),
    team_setting<&TeamPolicy::signers>("team.signers", read_signers),
    choice<&Policy::shell_confine, k_confinement>("shell.confine", true),
    Setting{"shell.writable", false, read_writable, shown<&Policy::shell_writable>},
    flag<&Policy::shell_scratch>("shell.scratch"),
    strictest_flag<&Policy::shell_network, false>("shell.network"),
    strictest_flag<&Policy::shell_enforce, true>("shell.enforce"),
    Setting{"tools.read_only", false, read_tools, shown<&Policy::read_only_tools>, Merging::adds_up},
    flag<&Policy::watch_autostart>("watch.autostart"),
    flag<&Policy::self_protect>("self_protect", true),
    Setting{"tests", false, read_policy_tests, nullptr},
};

}  // namespace

std::span<const Setting> settings() {
  return k_settings;
}

}  // namespace planguard
