#include <algorithm>
#include <cstdio>
#include <map>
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

void report_faults(const std::string& what, int faults, int trials) {
  std::printf("%-64s %8d of %7d  %s\n", what.c_str(), faults, trials,
              faults == 0 && trials > 0 ? "met" : "MISSED");
  std::fflush(stdout);
}

namespace {

std::map<std::string_view, void (*)(Effort)>& benchmarks() {
  static std::map<std::string_view, void (*)(Effort)> by_name;
  return by_name;
}

void run(std::vector<std::string_view> names) {
  const Effort effort{std::erase(names, "--quick") > 0};
  std::string known;
  for (const auto& [name, benchmark] : benchmarks()) {
    known.append(name).append(", ");
  }
  for (const std::string_view name : names) {
    if (!benchmarks().contains(name)) {
      throw std::invalid_argument("there is no benchmark " + std::string(name) + ". Name " + known +
                                  "or watcher");
    }
  }
  for (const auto& [name, benchmark] : benchmarks()) {
    if (names.empty() || std::ranges::count(names, name) > 0) {
      benchmark(effort);
    }
  }
}

}  // namespace

Benchmark::Benchmark(const char* name, void (*run)(Effort)) noexcept {
  benchmarks()[name] = run;
}

}  // namespace planguard::bench

int main(int argc, char** argv) try {
  planguard::bench::run({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench: %s\n", error.what());
  return 1;
}
