#pragma once

#include <functional>
#include <string_view>

#include "guard/sandbox/held_change.hpp"

namespace planguard {

/// Which of the command's streams some text came by.
enum class Outlet { output, errors, both };

struct Ending {
  /// As a shell would report it.
  int status = 0;
  /// Some that the command started run on.
  bool children_remain = false;
  /// Its errors went there, unheard.
  bool on_terminal = false;
};

/// The work of a keeper: a process beside the command that none of the command's limits bind.
struct KeeperDuties {
  /// If set, sees the command's output on its way. A terminal's does not pass through the keeper.
  std::function<void(Outlet, std::string_view)> overhear;
  /// If set, each change that the command or its children make to a file waits for it. A refused one fails
  /// with EACCES. Set-uid programs then gain nothing.
  std::function<bool(const HeldChange&)> permits;
  /// If `news` is a descriptor, `on_news` is called whenever it is readable.
  int news = -1;
  std::function<void()> on_news;
  /// The command's caller is still waiting, and reads what is written to standard error.
  std::function<void(const Ending&)> on_end;
  /// If children remained, the last of them has ended too.
  std::function<void()> on_last_child;
};

/// In the keeper: writes a line to standard error, after ending any that the command left open.
void write_keepers_line(std::string_view line);

/// Returns in a new process, which is to become the command. This one passes signals on to it and ends as it
/// does. The keeper stands between the two, and stays for as long as any of the command's children.
/// Returns the errno if the system refuses to hold changes for `permits`, else 0.
int continue_under_keeper(const KeeperDuties& duties);

}  // namespace planguard
