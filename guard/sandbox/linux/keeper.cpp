#include "guard/sandbox/keeper.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "guard/sandbox/linux/change_listener.hpp"
#include "guard/sandbox/linux/descriptors.hpp"
#include "guard/sandbox/linux/relay.hpp"
#include "guard/sandbox/linux/signals.hpp"

namespace planguard {
namespace {

bool g_within_line = false;

template <typename Value>
bool send_value(const Fd& pipe, const Value& value) {
  return write(pipe.get(), &value, sizeof value) == sizeof value;
}

template <typename Value>
bool receive_value(const Fd& pipe, Value& value) {
  return read(pipe.get(), &value, sizeof value) == sizeof value;
}

/// The process that the caller started. The keeper ends as the command did, or reports that and stays.
[[noreturn]] void stand_in(pid_t keeper, const CaughtSignals& signals, const Fd& to_keeper,
                           const Fd& report) {
  let_go_of_inherited_descriptors();
  std::array<pollfd, 2> sources{{{report.get(), POLLIN, 0}, {signals.descriptor(), POLLIN, 0}}};
  while (poll(sources.data(), sources.size(), -1) <= 0 || sources[0].revents == 0) {
    const auto signal = sources[1].revents != 0 ? signals.take() : std::nullopt;
    if (signal && signal->ssi_signo != SIGPIPE) {
      send_value(to_keeper, *signal);
    }
  }
  int status = W_EXITCODE(126, 0);
  if (!receive_value(report, status)) {
    waitpid(keeper, &status, 0);
  }
  end_as(status);
}

class Keeper {
 public:
  Keeper(const KeeperDuties& duties, const CaughtSignals& signals, Fd from_caller, Fd report)
      : m_duties(duties),
        m_signals(signals),
        m_from_caller(std::move(from_caller)),
        m_report(std::move(report)),
        m_relays(Relay::for_outputs(duties)) {}

  /// Returns only in the command's process.
  int start() {
    auto channel = m_duties.permits ? std::optional<DescriptorChannel>(std::in_place) : std::nullopt;
    // Orphans come to the keeper, so it knows when the last has ended, and may read their calls.
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
    const pid_t keeper = getpid();
    m_command = fork();
    if (m_command < 0) {
      throw system_failure("start", "the command");
    }
    if (m_command > 0) {
      m_listener = channel ? receive_listener(*channel) : Fd();
      keep();
    }
    std::ranges::for_each(m_relays, &Relay::connect_command);
    m_signals.release_below(keeper);
    return channel ? hold_changes_for_keeper(*channel) : 0;
  }

 private:
  [[noreturn]] void keep() {
    // A host ends a command by killing its process group, and there is work to do after that.
    setpgid(0, 0);
    std::signal(SIGTTOU, SIG_IGN);
    std::ranges::for_each(m_relays, &Relay::connect_keeper);
    let_go_of_inherited_descriptors(STDERR_FILENO);
    while (m_command > 0) {
      serve();
    }
    std::ranges::for_each(m_relays, &Relay::drain);
    g_within_line = std::ranges::any_of(m_relays, &Relay::is_within_error_line);
    const bool children_remain = m_has_children;
    attempt([&] {
      m_duties.on_end({WIFEXITED(m_status) ? WEXITSTATUS(m_status) : 128 + WTERMSIG(m_status),
                       children_remain, isatty(STDERR_FILENO) == 1});
    });
    if (children_remain) {
      let_go_of_inherited_descriptors();
      send_value(m_report, m_status);
      for (reap(); m_has_children;) {
        serve();
      }
      std::ranges::for_each(m_relays, &Relay::drain);
      attempt(m_duties.on_last_child);
    }
    end_as(m_status);
  }

  /// An exception must not carry the keeper into the code that runs the command.
  static void attempt(const std::function<void()>& duty) {
    try {
      duty();
    } catch (const std::exception& error) {
      write_keepers_line(std::string("planguard: ") + error.what());
    }
  }

  void serve() {
    std::vector<pollfd> sources = {{m_signals.descriptor(), POLLIN, 0},
                                   {m_from_caller.get(), POLLIN, 0},
                                   {m_listener.get(), POLLIN, 0},
                                   {m_duties.news, POLLIN, 0}};
    const size_t first_relay = sources.size();
    std::ranges::transform(m_relays, std::back_inserter(sources), &Relay::awaited);
    if (poll(sources.data(), sources.size(), -1) <= 0) {
      return;
    }
    if (sources[3].revents != 0) {
      attempt(m_duties.on_news);
    }
    for (size_t index = 0; index < m_relays.size(); ++index) {
      if (sources[first_relay + index].revents != 0) {
        m_relays[index].step();
      }
    }
    if ((sources[2].revents & POLLIN) != 0) {
      answer_held_change(m_listener.get(), m_duties.permits);
    } else if (sources[2].revents != 0) {
      m_listener = Fd();
    }
    if (sources[1].revents != 0) {
      hear_caller();
    }
    if (sources[0].revents != 0 && m_signals.take()) {
      reap();
    }
  }

  void hear_caller() {
    signalfd_siginfo signal{};
    if (!receive_value(m_from_caller, signal)) {
      m_from_caller = Fd();
      signal.ssi_signo = SIGKILL;
    }
    if (m_command > 0) {
      pass_on(signal, m_command);
    }
  }

  void reap() {
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
      if (ended == m_command) {
        m_command = 0;
        m_status = status;
      }
    }
    m_has_children = ended == 0;
  }

  const KeeperDuties& m_duties;
  const CaughtSignals& m_signals;
  Fd m_from_caller;
  Fd m_report;
  Fd m_listener;
  std::vector<Relay> m_relays;
  /// 0 once it has ended.
  pid_t m_command = 0;
  int m_status = 0;
  bool m_has_children = true;
};

}  // namespace

void write_keepers_line(std::string_view line) {
  write_all(STDERR_FILENO, (std::exchange(g_within_line, false) ? "\n" : "") + std::string(line) + '\n');
}

int continue_under_keeper(const KeeperDuties& duties) {
  const CaughtSignals signals;
  auto [from_caller, to_keeper] = open_pipe();
  auto [from_keeper, to_caller] = open_pipe();
  const pid_t keeper = fork();
  if (keeper < 0) {
    throw system_failure("start", "the command");
  }
  if (keeper > 0) {
    from_caller = Fd();
    to_caller = Fd();
    stand_in(keeper, signals, to_keeper, from_keeper);
  }
  to_keeper = Fd();
  from_keeper = Fd();
  return Keeper(duties, signals, std::move(from_caller), std::move(to_caller)).start();
}

}  // namespace planguard
