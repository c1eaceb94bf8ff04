#include "guard/front/hook/process.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <csignal>

#include "guard/hosts/hosts.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

constexpr std::chrono::milliseconds k_input_patience{1500};
constexpr suseconds_t k_deadline_microseconds = 1850000;

/// Made ahead of need, because a signal handler can do no more than write it out.
const HookReply* volatile g_last_resort = nullptr;

int send(const HookReply& reply) {
  write_all(STDOUT_FILENO, reply.out);
  write_all(STDERR_FILENO, reply.err);
  return reply.status;
}

extern "C" void give_up(int /*signal*/) {
  // Exit 2 with text on standard error blocks the call on every host.
  constexpr std::string_view k_before_input =
      "planguard failed before it could read the call. Run `planguard doctor`.\n";
  if (g_last_resort == nullptr) {
    write_all(STDERR_FILENO, k_before_input);
    _exit(2);
  }
  _exit(send(*g_last_resort));
}

void set_deadline(suseconds_t microseconds) {
  const itimerval timer{{}, {microseconds / 1000000, microseconds % 1000000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

void catch_signals() {
  for (const int fatal : {SIGALRM, SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE}) {
    std::signal(fatal, give_up);
  }
  // A closed pipe or a limit on file size must fail the write, not the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

HookReply answer(const Adapter& adapter) {
  Json payload;
  try {
    payload = parse_json(read_stream(STDIN_FILENO, k_max_hook_input, "the hook's input", k_input_patience),
                         "the hook's input");
    static const HookReply k_last_resort =
        adapter.refuse(payload,
                       "planguard crashed, or could not decide within its limit of 2 s. Try again, and run "
                       "`planguard doctor` if it recurs.");
    g_last_resort = &k_last_resort;
    // A tool of planguard's own is no verdict, and is better slow than half done.
    if (text_member(payload, "event") == "call") {
      set_deadline(0);
    }
    return adapter.answer(adapter.host, payload);
  } catch (const std::exception& error) {
    return adapter.refuse(payload, fmt::format("planguard could not judge the call: {}.", error.what()));
  }
}

}  // namespace

int run_hook(std::string_view host) {
  catch_signals();
  set_deadline(k_deadline_microseconds);
  HookReply reply;
  try {
    reply = answer(adapter_for(host));
  } catch (const std::exception& error) {
    reply = {"", fmt::format("planguard: {}\n", printable(error.what())), 2};
  }
  set_deadline(0);
  return send(reply);
}

}  // namespace planguard
