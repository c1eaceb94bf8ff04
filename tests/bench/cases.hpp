#pragma once

#include <string>

namespace planguard::bench {

/// How much work a run does. A quick run only shows that the benchmarks work.
struct Effort {
  bool quick = false;

  int rounds(int full) const { return quick ? 5 : full; }
  int size(int full) const { return quick ? full / 20 : full; }
};

enum class Goal { at_most, at_least };

/// Prints one row: `measured` over `yardstick`, and whether that meets `reach`.
void report(const std::string& what, double measured, double yardstick, Goal goal, double reach,
            const char* unit = "ms");
void report_skipped(const std::string& what, const std::string& missing);

void hook_against_empty_program(Effort effort);
void hook_against_safety_net(Effort effort);
void longer_history(Effort effort);
void longer_transcript(Effort effort);
void larger_input(Effort effort);
void check_against_git(Effort effort);
void exec_against_bubblewrap(Effort effort);

}  // namespace planguard::bench
