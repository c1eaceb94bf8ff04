#include <fstream>

#include "bench/cases.hpp"
#include "bench/scratch.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard::bench {

namespace {

void verify_against_git_status(Effort effort) {
  constexpr int k_files_in_folder = 50;
  constexpr int k_planned = 30;
  Scratch scratch;
  const int count = effort.size(50'000);
  const auto name = [](int number) {
    return fmt::format("src/module{}/part{}/file{}.c", number / 1000, number / k_files_in_folder % 20,
                       number);
  };
  const auto append_to = [&](int number) {
    std::ofstream(scratch.project + '/' + name(number), std::ios::app) << "int x;\n";
  };
  for (int number = 0; number < count; ++number) {
    if (number % k_files_in_folder == 0) {
      make_directories(scratch.project + '/' + std::string(parent_of(name(number))));
    }
    append_to(number);
  }
  scratch.write(".gitconfig", "[user]\nname=b\nemail=b@example.org\n[gc]\nauto=0\n");
  scratch.git({"add", "-A"});
  scratch.git({"commit", "-qm", "one"});

  // The costliest way: a commit since the handoff, and a bare name that has to be looked up.
  std::string plan = "# Plan\n- [ ] Change `file1.c`\n";
  for (int step = 0; step < k_planned; ++step) {
    plan += fmt::format("- [ ] Change `{}`\n", name(step * count / k_planned));
  }
  const std::string file = scratch.plan_file();
  write_atomically(file, plan);
  const Json build = {
      {"event", "context"}, {"session", {{"id", "ses_plan"}}}, {"agent", "build"}, {"cwd", scratch.project}};
  output_of(scratch.planguard({"hook"}, json_text(build)));
  for (int step = 0; step < k_planned; ++step) {
    append_to(step * count / k_planned);
    if (step == k_planned / 2) {
      scratch.git({"commit", "-qam", "two"});
    }
  }
  Job ours = scratch.planguard({"plans", "verify", "--strict", std::string(file_name_of(file))});
  ours.prints = fmt::format("{} planned, 1 untouched", k_planned);
  const auto times = race({ours, {{find_program("git"), "status"}, scratch.home}}, effort.rounds(21));
  report(fmt::format("plans verify: {} files / git status", count), times[0], times[1], Goal::at_most, 2);
}

const Benchmark k_verify("verify", verify_against_git_status);

}  // namespace
}  // namespace planguard::bench
