#include "bench/timer.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <random>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/argv.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/file_info.hpp"

namespace planguard::bench {
namespace {

/// Returns the milliseconds from its start to its end.
double run_job(const Job& job, const std::string& output_file) {
  if (job.prepare) {
    job.prepare();
  }
  const std::vector<std::string> environment = {"HOME=" + job.home, "PATH=/usr/bin:/bin"};
  const auto argv = argv_of(job.argv);
  const auto envp = argv_of(environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, (job.home + "/project").c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, job.input_file.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

  pid_t child = 0;
  int status = -1;
  const auto start = std::chrono::steady_clock::now();
  if (posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), envp.data()) == 0) {
    waitpid(child, &status, 0);
  }
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  posix_spawn_file_actions_destroy(&actions);
  if (!WIFEXITED(status) || WEXITSTATUS(status) != job.status) {
    throw Error(ErrorCode::internal, fmt::format("`{} < {}` ended with {}, not {}", join(job.argv, " "),
                                                 job.input_file, WEXITSTATUS(status), job.status));
  }
  return taken.count();
}

}  // namespace

std::string output_of(const Job& job) {
  const std::string file = job.home + "/output";
  run_job(job, file);
  std::string output = read_file(file, 4 * k_max_hook_input).value_or("");
  if (!contains(output, job.prints)) {
    throw Error(ErrorCode::internal, fmt::format("`{}` did not print {} but {}", join(job.argv, " "),
                                                 job.prints, output.substr(0, 400)));
  }
  return output;
}

std::vector<double> race(const std::vector<Job>& jobs, int rounds, int burst) {
  for (const Job& job : jobs) {
    output_of(job);
  }
  std::vector<size_t> order(jobs.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 random(1);
  std::vector<std::vector<double>> times(jobs.size());
  for (int round = 0; round < rounds; ++round) {
    std::ranges::shuffle(order, random);
    for (const size_t index : order) {
      for (int repeat = 0; repeat < burst; ++repeat) {
        times[index].push_back(run_job(jobs[index], "/dev/null"));
      }
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& samples : times) {
    std::ranges::sort(samples);
    medians.push_back(samples[samples.size() / 2]);
  }
  return medians;
}

double peak_memory_bytes(Job job) {
  job.argv.insert(job.argv.begin(), BENCH_TOOLS "/bench_peak_memory");
  job.prints.clear();
  return std::stod(output_of(job)) * 1024;
}

std::string find_program(const std::string& name) {
  return find_on_path(name).value_or("");
}

}  // namespace planguard::bench
