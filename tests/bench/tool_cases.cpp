// Commands against the tools that do the same job.
#include <algorithm>
#include <array>

#include "bench/cases.hpp"
#include "bench/scratch.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"

namespace planguard::bench {
namespace {

/// In 2,000 folders, and one in twenty under a rule.
std::string sample_paths(int count) {
  constexpr std::array k_endings = {".c", ".h", ".md", ".gen.c"};
  std::string paths;
  for (int number = 0; number < count; ++number) {
    paths += fmt::format("src/module{}/part{}/file{}{}\n", number / 1000, number / 50 % 20, number,
                         number % 20 == 0 ? ".x5" : k_endings.at(number % k_endings.size()));
  }
  return paths;
}

size_t denials_of(Job check) {
  check.argv.emplace_back("--json");
  const std::string report = output_of(check);  // Larger than `parse_json` takes.
  size_t denials = 0;
  for (size_t at = report.find("\"verdicts\"");
       (at = report.find("\"deny\"", at + 1)) != std::string::npos;) {
    ++denials;
  }
  return denials;
}

void check_against_git(Effort effort) {
  Scratch scratch;
  const auto patterns = sample_patterns(200);
  scratch.write("project/.planguard.yaml", policy_denying(patterns));
  scratch.write("project/.gitignore", join(patterns, "\n"));
  const int count = effort.size(100'000);
  const Job ours = scratch.planguard({"check", "--agent", "build", "--stdin"}, sample_paths(count), 2);
  const Job git = {
      {find_program("git"), "check-ignore", "--no-index", "--stdin"}, scratch.home, ours.input_file};
  if (denials_of(ours) != split_lines(output_of(git)).size()) {
    throw Error(ErrorCode::internal, "planguard and git do not select the same number of paths");
  }
  const auto times = race({ours, git}, effort.rounds(11));
  report(fmt::format("check: {} paths, 200 rules / git check-ignore", count), times[0], times[1],
         Goal::at_most, 1);
}

void exec_against_bubblewrap(Effort effort) {
  const std::string what = "exec: added time / bubblewrap's";
  const std::string bubblewrap = find_program("bwrap");
  if (bubblewrap.empty()) {
    return report_skipped(what, "bubblewrap");
  }
  Scratch scratch;
  scratch.plan_file();  // A hook call comes before every confined command.
  const Job bare = scratch.empty_program();
  const std::string& program = bare.argv[0];
  const Job theirs = {{bubblewrap, "--ro-bind", "/", "/", "--dev", "/dev", "--bind", "/tmp", "/tmp", program},
                      scratch.home};
  const auto times = race({bare, scratch.planguard({"exec", "--", program}), theirs}, effort.rounds(500));
  report(what, times[1] - times[0], times[2] - times[0], Goal::at_most, 1.0 / 3);
}

const Benchmark k_check("check", check_against_git);
const Benchmark k_exec("exec", exec_against_bubblewrap);

}  // namespace
}  // namespace planguard::bench
