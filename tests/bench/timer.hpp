#pragma once

#include <functional>
#include <string>
#include <vector>

namespace planguard::bench {

/// A whole process to be timed.
struct Job {
  /// The first is an absolute path.
  std::vector<std::string> argv;
  /// Its HOME, with the project at "project" inside, where it starts.
  std::string home;
  std::string input_file = "/dev/null";
  /// A run that ends otherwise, or whose output lacks the text, did other work than was meant, and stops the
  /// benchmark.
  int status = 0;
  std::string prints;
  /// Called before each run, off the clock.
  std::function<void()> prepare;
};

/// The median milliseconds of each job. Every round runs them all, in a new order, so that a drift in the
/// machine's speed touches each alike. Within a round each runs `burst` times in a row.
std::vector<double> race(const std::vector<Job>& jobs, int rounds, int burst = 1);

/// Runs it once, and returns its standard output.
std::string output_of(const Job& job);

double peak_memory_bytes(Job job);

/// Its absolute path, or empty.
std::string find_program(const std::string& name);

}  // namespace planguard::bench
