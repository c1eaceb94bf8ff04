#pragma once

#include <chrono>
#include <csignal>
#include <optional>
#include <string>

#include "watch/os/file.hpp"

// This process, and others that it did not start.
namespace planguard {

int own_pid();
int parent_pid();
unsigned own_user_id();

struct ProcessInfo {
  std::string name;
  int parent = 0;
  /// Tells it from an earlier process with its number.
  std::string started;
};

/// Nothing if there is no such process, or if the system does not tell.
std::optional<ProcessInfo> process_info(int pid);

/// A closed pipe then fails the write, not the process.
void survive_closed_pipes();
/// So does a limit on file size.
void survive_file_size_limit();
/// Calls `handler` on a crash, and when the alarm goes off. It may do little but `write_all` and
/// `exit_at_once`.
void on_crash_or_alarm(void (*handler)(int));
/// Zero cancels it.
void set_alarm(std::chrono::microseconds delay);
/// Runs no destructor and flushes nothing.
[[noreturn]] void exit_at_once(int status);

/// Gives the allocator's free pages back to the system.
void release_free_memory();
/// Has the system supply the next `bytes` of the heap in one step, which is cheaper than a fault for each
/// page.
void prepare_heap(size_t bytes);

/// While it lives, Ctrl-C and other requests to end wait.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();

 private:
  sigset_t m_before{};
};

/// Another process. Where the system allows, a signal cannot reach one that was later given its number.
class OtherProcess {
 public:
  explicit OtherProcess(int pid);

  /// SIGTERM, and SIGCONT in case it was suspended.
  void ask_to_end() const;
  void force_to_end() const;
  /// Waits for at most `patience`. Some systems count a process until its parent has reaped it.
  bool has_ended(std::chrono::milliseconds patience) const;

 private:
  void send(int signal) const;

  int m_pid;
  Fd m_handle;
};

}  // namespace planguard
