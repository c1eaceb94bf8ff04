#include "guard/app/hook/capture.hpp"

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/process.hpp"
#include "watch/store/debugging.hpp"

namespace planguard {
namespace {

const CallCapture* g_capture = nullptr;
bool g_is_replay = false;

template <typename Work>
void without_failing(const Work& work) noexcept {
  try {
    work();
  } catch (const std::exception&) {
    return;  // The folder then lacks that file.
  }
}

Json limits_json(const Visit& visit) {
  const Limits& limits = visit.limits;
  return {{"stage", name_of(limits.stage)},
          {"held", limits.held},
          {"released", limits.released},
          {"obstacle", name_of(limits.obstacle)},
          {"scope", limits.scope ? Json(*limits.scope) : Json()},
          {"under_planner", visit.under_planner},
          {"in_doubt", visit.in_doubt},
          {"has_plans_limits", visit.limited}};
}

std::string saved_file(const std::string& folder, std::string_view name) {
  auto text = read_file(join_path(folder, name), k_max_hook_input);
  if (!text) {
    throw Error(
        ErrorCode::not_found,
        fmt::format("{} has no {}. Name one of the folders that PLANGUARD_DEBUG has made", folder, name));
  }
  return std::move(*text);
}

}  // namespace

CallCapture::CallCapture(std::string_view host, const std::string& payload) noexcept {
  without_failing([&] {
    const auto directory = environment_variable("PLANGUARD_DEBUG");
    if (!directory) {
      return;
    }
    const std::string folder =
        join_path(join_path(working_directory(), expand_home(*directory, home_directory())),
                  fmt::format("{}-{}", now_ms(), own_pid()));
    make_directories(folder, 0700);
    m_folder = folder;
    m_host = host;
    g_capture = this;
    note_variables_in(&m_variables);
    save(".gitignore", "*\n");  // It holds prompts, and may lie in a worktree.
    save("payload.json", payload);
    // Now as well, for a call that never ends.
    user_policy_path();
    save_call();
    copy_store_to(join_path(m_folder, "store"));
  });
}

CallCapture::~CallCapture() {
  g_capture = nullptr;
  note_variables_in(nullptr);
}

void CallCapture::save(std::string_view name, const std::string& text) const {
  write_atomically(join_path(m_folder, name), text, IfExists::replace, 0600);
}

void CallCapture::save_call() const {
  Json variables = Json::object();
  for (const auto& [name, value] : m_variables) {
    variables[name] = value;
  }
  save("call.json", json_text({{"host", m_host}, {"cwd", working_directory()}, {"variables", variables}}, 2));
}

void CallCapture::save_reply(const HookReply& reply) const noexcept {
  without_failing([&] {
    if (is_on()) {
      save_call();
      save("reply.json", json_text({{"status", reply.status}, {"out", reply.out}, {"err", reply.err}}, 2));
    }
  });
}

void CallCapture::save_facts(const Visit& visit) noexcept {
  without_failing([&] {
    if (g_capture == nullptr) {
      return;
    }
    Json facts = {{"session", readable_form(visit.session)},
                  {"ancestors", Json::array()},
                  {"plan", visit.plan ? readable_form(*visit.plan) : Json()},
                  {"store_problem", text_or_null(visit.store_problem)},
                  {"policy_problem", text_or_null(visit.policy_problem)},
                  {"limits", limits_json(visit)}};
    for (const Session& ancestor : visit.ancestors) {
      facts["ancestors"].push_back(readable_form(ancestor));
    }
    g_capture->save("facts.json", json_text(facts, 2));
  });
}

CallReplay::CallReplay(const std::string& folder) : payload(saved_file(folder, "payload.json")) {
  const Json call = parse_json(saved_file(folder, "call.json"), "the saved call");
  host = call["host"].text();
  std::map<std::string, std::string> variables;
  for (const auto& [name, value] : call["variables"].items()) {
    variables[name] = value.text();
  }
  variables["XDG_DATA_HOME"] = m_data.path();
  const std::string saved_store = join_path(join_path(working_directory(), folder), "store");
  assume_surroundings(call["cwd"].text(), variables);
  restore_store_from(saved_store);
  g_is_replay = true;
}

bool CallReplay::is_running() {
  return g_is_replay;
}

}  // namespace planguard
