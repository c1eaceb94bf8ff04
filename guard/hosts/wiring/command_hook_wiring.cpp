#include "guard/hosts/wiring/command_hook_wiring.hpp"

#include <algorithm>

#include "guard/hosts/wiring/git.hpp"
#include "guard/hosts/wiring/settings.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

using Level = Finding::Level;

/// A handler is a command for a shell or a program with `args`.
std::vector<std::string> command_line(const Json& handler) {
  const Json& args = member(handler, "args");
  if (!args.is_array()) {
    return {"/bin/sh", "-c", text_member(handler, "command")};
  }
  std::vector<std::string> words = {text_member(handler, "command")};
  for (const Json& word : args) {
    words.push_back(word.is_string() ? word.text() : json_text(word));
  }
  return words;
}

const Json& groups_of(const Json& settings, const std::string& event) {
  return member(member(settings, "hooks"), event);
}

std::optional<HandlerPlace> find_command(const Json& settings, const std::string& event,
                                         std::string_view words) {
  const Json& groups = groups_of(settings, event);
  for (size_t group = 0; groups.is_array() && group < groups.size(); ++group) {
    const Json& handlers = member(groups[group], "hooks");
    for (size_t handler = 0; handlers.is_array() && handler < handlers.size(); ++handler) {
      if (contains(join(command_line(handlers[handler]), " "), words)) {
        return HandlerPlace{group, handler};
      }
    }
  }
  return std::nullopt;
}

bool matches_everything(const Json& group) {
  return is_one_of(text_member(group, "matcher"), {"", "*", ".*"});
}

void erase_handler(Json& settings, const std::string& event, HandlerPlace place) {
  Json& group = settings["hooks"][event][place.group];
  group["hooks"].erase(place.handler);
  if (group["hooks"].empty()) {
    const Json emptied = group;
    erase_items_at(settings, {"hooks", event}, [&](const Json& item) { return item == emptied; });
  }
}

void require_readable_by_host(const HookFile& file) {
  std::string text = Changes().read(file.path).value_or("");
  if (file.rejects_mark && mark_length(text) > 0) {
    throw Error(
        ErrorCode::invalid_argument,
        file.path + " starts with a byte-order mark, so the host ignores all of it. Save it as plain UTF-8.");
  }
  text.erase(0, mark_length(text));
  try {
    if (file.needs_strict_json && !trim(text).empty()) {
      parse_json(std::move(text), file.path);
    }
  } catch (const Error& error) {
    throw Error(
        error.code(),
        fmt::format("{}. The host ignores all of such a file. It takes no comments and no trailing commas.",
                    error.what()));
  }
}

Finding try_handler(const Json& handler, const HookFile& file, const Site& site, const Probe& probe,
                    const ForbiddenWrite& write) {
  Json payload = {{"session_id", "doctor"},
                  {"cwd", probe.project()},
                  {"hook_event_name", file.events.front()},
                  {"tool_name", write.tool}};
  payload.update(write.fields);
  return finding_of_trial(probe.run(command_line(handler), json_text(payload), write.environment), file.path,
                          init_command(file.host, site));
}

}  // namespace

Finding finding_of_trial(const Captured& result, const std::string& path, const std::string& cure) {
  if (result.status == 0 && contains(result.out, "\"deny\"")) {
    return {Level::ok, fmt::format("The hook in {} denies a planning agent's write to a source file.", path)};
  }
  return {Level::problem,
          fmt::format(
              "The hook in {} gives no denial ({}). planguard has moved, or its path is not quoted. Run: {}",
              path, summary_of(result), cure)};
}

std::optional<HandlerPlace> find_handler(const Json& settings, std::string_view host,
                                         const std::string& event) {
  return find_command(settings, event, fmt::format(" hook --host {}", host));
}

std::optional<HandlerPlace> find_waiting_handler(const Json& settings, std::string_view host,
                                                 const std::string& event) {
  return find_command(settings, event, fmt::format(" hook --wait --host {}", host));
}

bool has_hooks(const HookFile& file) {
  // A damaged file is an error only if it may be planguard's concern.
  const std::string text = Changes().read(file.path).value_or("");
  if (!contains(text, "--host")) {
    return false;
  }
  const Json settings = read_settings(file.path);
  return std::ranges::any_of(file.events, [&](const std::string& event) {
    return find_handler(settings, file.host, event).has_value();
  });
}

void put_hooks(Json& settings, const HookFile& file, const Json& handler, const Json& strict_handler) {
  for (const std::string& event : file.events) {
    const Json& wanted = event == file.events.front() ? strict_handler : handler;
    const std::optional<HandlerPlace> place = find_handler(settings, file.host, event);
    if (place && matches_everything(groups_of(settings, event)[place->group])) {
      settings["hooks"][event][place->group]["hooks"][place->handler] = wanted;
      continue;
    }
    if (place) {
      erase_handler(settings, event, *place);
    }
    list_at(settings, {"hooks", event}).push_back({{"hooks", Json::array({wanted})}});
  }
}

void put_waiting_hook(Json& settings, const HookFile& file, const std::string& event, const Json& handler) {
  if (const std::optional<HandlerPlace> place = find_waiting_handler(settings, file.host, event)) {
    settings["hooks"][event][place->group]["hooks"][place->handler] = handler;
  } else {
    list_at(settings, {"hooks", event}).push_back({{"hooks", Json::array({handler})}});
  }
}

void erase_hooks(Json& settings, const HookFile& file) {
  for (const std::string& event : file.waiting_events) {
    while (const std::optional<HandlerPlace> place = find_waiting_handler(settings, file.host, event)) {
      erase_handler(settings, event, *place);
    }
  }
  for (const std::string& event : file.events) {
    while (const std::optional<HandlerPlace> place = find_handler(settings, file.host, event)) {
      erase_handler(settings, event, *place);
    }
  }
}

std::string hook_command(std::string_view host, const Site& site) {
  return fmt::format("{} hook --host {}", shell_quoted(site.binary), host);
}

void prepare_hook_file(const HookFile& file, const Site& site, Changes& changes) {
  require_readable_by_host(file);
  if (!site.global && is_committed(file.path)) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} is committed, and a hook with this machine's paths would fail for your "
                            "teammates. Wire it for yourself instead: {} --global",
                            file.path, init_command(file.host, site)));
  }
  if (!site.global) {
    exclude_from_git(changes, file.path);
  }
}

Findings examine_hooks(const HookFile& file, const Site& site, const Probe& probe,
                       const ForbiddenWrite& write) {
  // Its command came with the repository, so it is not one to run.
  if (!site.global && is_committed(file.path)) {
    return {{Level::problem, fmt::format("{} is committed with planguard's hook in it, which works on one "
                                         "machine only. Run: {} --remove, then wire it with --global",
                                         file.path, init_command(file.host, site))}};
  }
  require_readable_by_host(file);
  Findings findings;
  const Json settings = read_settings(file.path);
  for (const std::string& event : file.events) {
    const std::optional<HandlerPlace> place = find_handler(settings, file.host, event);
    if (!place || !matches_everything(groups_of(settings, event)[place->group])) {
      findings.push_back(
          {std::ranges::count(file.approval_events, event) > 0 ? Level::warning : Level::problem,
           fmt::format("The {} hook in {}{}. Run: {}", event, file.path,
                       place ? " has a matcher that lets calls by" : " is missing",
                       init_command(file.host, site))});
    } else if (event == file.events.front()) {
      const Json& handler = groups_of(settings, event)[place->group]["hooks"][place->handler];
      findings.push_back(try_handler(handler, file, site, probe, write));
    }
  }
  if (std::ranges::any_of(file.waiting_events, [&](const std::string& event) {
        return !find_waiting_handler(settings, file.host, event);
      })) {
    findings.push_back(
        {Level::warning, fmt::format("{} lacks the hook by which an approval starts a turn. Run: {}",
                                     file.path, init_command(file.host, site))});
  }
  return findings;
}

void add_servers(std::vector<McpServer>& servers, const Json& definitions, std::string_view before,
                 std::string_view after) {
  if (!definitions.is_object()) {
    return;
  }
  for (const auto& [name, definition] : definitions.items()) {
    if (name != k_server_name && std::ranges::find(servers, name, &McpServer::name) == servers.end()) {
      std::string plain = name;
      std::ranges::replace_if(
          plain, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
      servers.push_back({name, fmt::format("{}{}{}", before, plain, after)});
    }
  }
}

}  // namespace planguard
