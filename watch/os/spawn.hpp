#pragma once

#include <array>
#include <optional>

#include "watch/os/command.hpp"
#include "watch/os/file.hpp"

// What the ways of running a program share. Only for this folder.
namespace planguard {

/// For `spawn`'s `group`: a session of its own, or this process's group.
constexpr int k_new_session = 0;
constexpr int k_own_group = -1;

/// `streams` become its standard input and outputs, where a negative one means /dev/null.
int spawn(const Launch& launch, const std::array<int, 3>& streams, int group);

/// An inherited SIG_IGN would discard them.
void keep_statuses_of_children();
ExitStatus wait_for_child(int pid);
/// Nothing while it runs.
std::optional<ExitStatus> status_of_child(int pid);

struct Pipe {
  Fd reading;
  Fd writing;
};

Pipe make_pipe();
/// A file rather than a pipe, so that no size of input can block the writer.
Fd readable_text(std::string_view text);

}  // namespace planguard
