#include <algorithm>
#include <fstream>
#include <random>

#include "bench/cases.hpp"
#include "bench/scratch.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"

namespace planguard::bench {

namespace {

std::string build_event(const Scratch& scratch, const char* event, const std::string& session = "ses_plan") {
  return json_text(
      {{"event", event}, {"session", {{"id", session}}}, {"agent", "build"}, {"cwd", scratch.project}});
}

void verify_against_git_status(Effort effort) {
  constexpr int k_planned = 30;
  Scratch scratch;
  const int count = effort.size(50'000);
  const auto append_to = [&](int number) {
    std::ofstream(scratch.project + '/' + numbered_source(number), std::ios::app) << "int x;\n";
  };
  write_numbered_sources(scratch, count);
  scratch.write(".gitconfig", "[user]\nname=b\nemail=b@example.org\n[gc]\nauto=0\n");
  scratch.git({"add", "-A"});
  scratch.git({"commit", "-qm", "one"});

  // The costliest way: a commit since the handoff, and a bare name that has to be looked up.
  std::string plan = "# Plan\n- [ ] Change `file1.c`\n";
  for (int step = 0; step < k_planned; ++step) {
    plan += fmt::format("- [ ] Change `{}`\n", numbered_source(step * count / k_planned));
  }
  const std::string file = scratch.plan_file();
  write_atomically(file, plan);
  output_of(scratch.planguard({"hook"}, build_event(scratch, "context")));
  for (int step = 0; step < k_planned; ++step) {
    append_to(step * count / k_planned);
    if (step == k_planned / 2) {
      scratch.git({"commit", "-qam", "two"});
    }
  }
  Job ours = scratch.planguard({"plans", "verify", std::string(file_name_of(file))});
  ours.prints = fmt::format("{} changed as planned", k_planned);
  // Each turn ends with new drift, so that the line is made and recorded.
  int turn = 0;
  Job turn_end = scratch.planguard({"hook"}, build_event(scratch, "idle"));
  turn_end.prints = "unplanned: stray";
  turn_end.prepare = [&] {
    remove_file(fmt::format("{}/stray{}", scratch.project, turn));
    scratch.write(fmt::format("project/stray{}", ++turn), "x");
  };
  const Job status{{find_program("git"), "status"}, scratch.home};
  const auto times = race({ours, turn_end, status}, effort.rounds(21));
  report(fmt::format("plans verify: {} files / git status", count), times[0], times[2], Goal::at_most, 1.5);
  report("        the line at a turn's end", times[1], times[2], Goal::at_most, 1.5);
}

/// Half of it in files that are small enough to keep, which is the costly kind.
void handoff_with_untracked_data(Effort effort) {
  constexpr double k_hook_deadline_ms = 2000;
  Scratch scratch;
  const int small_files = effort.size(2000);
  std::mt19937_64 random(small_files);
  const auto write_noise = [&](const std::string& name, size_t bytes) {
    std::vector<uint64_t> words(bytes / sizeof(uint64_t));
    std::ranges::generate(words, std::ref(random));
    std::ofstream(scratch.project + '/' + name)
        .write(reinterpret_cast<const char*>(words.data()), static_cast<std::streamsize>(bytes));
  };
  for (int number = 0; number < small_files; ++number) {
    write_noise(fmt::format("sample{}.bin", number), 250'000);
    if (number % 100 == 0) {
      write_noise(fmt::format("dump{}.bin", number), 25'000'000);
    }
  }
  double slowest = 0;
  for (int round = 0; round < effort.rounds(7); ++round) {
    const std::string session = fmt::format("ses_{}", round);
    write_atomically(scratch.plan_file(session), "# Plan\n- [ ] Change `a.c`\n");
    remove_tree(scratch.home + "/.local/share/planguard/kept");
    const Job handoff = scratch.planguard({"hook"}, build_event(scratch, "context", session));
    const Instant start = instant_now();
    output_of(handoff);
    slowest = std::max(slowest, std::chrono::duration<double, std::milli>(instant_now() - start).count());
    // It fails unless the handoff took its snapshot.
    output_of(scratch.planguard({"plans", "revert", "--session", session, "--all", "--dry-run"}));
  }
  report(fmt::format("slowest handoff, {} MB untracked / a hook's deadline", small_files / 2), slowest,
         k_hook_deadline_ms, Goal::at_most, 1);
}

const Benchmark k_verify("verify", verify_against_git_status);
const Benchmark k_baseline("baseline", handoff_with_untracked_data);

}  // namespace
}  // namespace planguard::bench
