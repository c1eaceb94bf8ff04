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
/// Prints a row whose goal is 0.
void report_faults(const std::string& what, int faults, int trials);

/// A constant of this type, in any *_cases.cpp, adds its benchmark to the program.
struct Benchmark {
  Benchmark(const char* name, void (*run)(Effort)) noexcept;
};

}  // namespace planguard::bench
