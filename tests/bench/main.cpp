#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include "bench/cases.hpp"

namespace planguard::bench {

void report(const std::string& what, double measured, double yardstick, Goal goal, double reach,
            const char* unit) {
  const double ratio = measured / yardstick;
  const bool met = goal == Goal::at_most ? ratio <= reach : ratio >= reach;
  std::printf("%-64s %8.2f / %8.2f %-2s = %6.2fx  %s %5.2f  %s\n", what.c_str(), measured, yardstick, unit,
              ratio, goal == Goal::at_most ? "<=" : ">=", reach, met ? "met" : "MISSED");
  std::fflush(stdout);
}

void report_skipped(const std::string& what, const std::string& missing) {
  std::printf("%-64s SKIPPED: it needs %s\n", what.c_str(), missing.c_str());
}

namespace {

struct Benchmark {
  std::string_view name;
  void (*run)(Effort);
};

constexpr auto k_benchmarks = std::to_array<Benchmark>({
    {"hook", hook_against_empty_program},
    {"safety-net", hook_against_safety_net},
    {"history", longer_history},
    {"transcript", longer_transcript},
    {"input", larger_input},
    {"check", check_against_git},
    {"exec", exec_against_bubblewrap},
});

void run(std::vector<std::string_view> names) {
  const Effort effort{std::erase(names, "--quick") > 0};
  for (const std::string_view name : names) {
    if (std::ranges::count(k_benchmarks, name, &Benchmark::name) == 0) {
      throw std::invalid_argument("there is no benchmark " + std::string(name) +
                                  ". tests/bench/run.sh --help lists them");
    }
  }
  for (const Benchmark& benchmark : k_benchmarks) {
    if (names.empty() || std::ranges::count(names, benchmark.name) > 0) {
      benchmark.run(effort);
    }
  }
}

}  // namespace
}  // namespace planguard::bench

int main(int argc, char** argv) try {
  planguard::bench::run({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench: %s\n", error.what());
  return 1;
}
