#include "guard/front/hook/process.hpp"

#include "guard/app/hook/capture.hpp"
#include "guard/app/hook/engine.hpp"
#include "guard/front/hook/dispatch.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/file.hpp"
#include "watch/os/process.hpp"
#include "watch/os/terminal.hpp"

namespace planguard {
namespace {

constexpr std::chrono::milliseconds k_input_patience{1500};
constexpr std::chrono::milliseconds k_deadline{1850};

constexpr size_t k_usual_heap = size_t{128} << 10;

/// Made ahead of need, because a signal handler can do no more than write it out.
const HookReply* volatile g_last_resort = nullptr;

int send(const HookReply& reply) {
  write_all(k_standard_output, reply.out);
  write_all(k_standard_error, reply.err);
  return reply.status;
}

extern "C" void give_up(int /*signal*/) {
  // Exit 2 with text on standard error blocks the call on every host.
  constexpr std::string_view k_before_input =
      "planguard failed before it could read the call. Run `planguard doctor`.\n";
  if (g_last_resort == nullptr) {
    write_all(k_standard_error, k_before_input);
    exit_at_once(2);
  }
  exit_at_once(send(*g_last_resort));
}

HookReply refusal(const Host& host, const Json& payload, const std::exception& error) {
  return host.refuse(payload, fmt::format("planguard could not judge the call: {}.", error.what()));
}

HookReply answer(const Host& host, std::string input) {
  Json payload;
  try {
    payload = parse_json(std::move(input), "the hook's input");
    static const HookReply k_last_resort =
        host.refuse(payload,
                    "planguard crashed, or could not decide within its limit of 2 s. Try again, and run "
                    "`planguard doctor` if it recurs.");
    g_last_resort = &k_last_resort;
    return dispatch(host, payload);
  } catch (const std::exception& error) {
    return refusal(host, payload, error);
  }
}

HookReply read_and_answer(const Host& host) {
  std::string input;
  try {
    input = read_stream(k_standard_input, k_max_hook_input, "the hook's input", k_input_patience);
  } catch (const std::exception& error) {
    return refusal(host, {}, error);
  }
  const CallCapture capture(host.name, input);
  if (!capture.is_on()) {
    return answer(host, std::move(input));
  }
  // Saving the call takes none of the verdict's time.
  set_alarm(k_deadline);
  static const HookReply k_reply = answer(host, std::move(input));
  g_last_resort = &k_reply;
  capture.save_reply(k_reply);
  return k_reply;
}

}  // namespace

int replay_hook(const std::string& folder) {
  CallReplay replay(folder);
  return send(answer(host_named(replay.host), std::move(replay.payload)));
}

int run_waiting_hook(std::string_view host_name) {
  const Host& host = host_named(host_name);
  if (host.waking.find_idle == nullptr) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("a hook cannot start a turn on {}. Leave out --wait", host_name));
  }
  const Json payload =
      parse_json(read_stream(k_standard_input, k_max_hook_input, "the hook's input"), "the hook's input");
  const std::optional<IdleSession> idle = host.waking.find_idle(host, payload);
  const std::optional<StartedTurn> turn = idle ? answer_idle(*idle) : std::nullopt;
  return turn ? send(host.waking.wake(payload, *turn)) : 0;
}

int run_hook(std::string_view host) {
  prepare_heap(k_usual_heap);
  on_crash_or_alarm(give_up);
  survive_closed_pipes();
  survive_file_size_limit();
  set_alarm(k_deadline);
  HookReply reply;
  try {
    reply = read_and_answer(host_named(host));
  } catch (const std::exception& error) {
    reply = {"", fmt::format("planguard: {}\n", printable(error.what())), 2};
  }
  set_alarm({});
  return send(reply);
}

}  // namespace planguard
