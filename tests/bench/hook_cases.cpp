// What one hook call costs.
#include "bench/cases.hpp"
#include "bench/scratch.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard::bench {
namespace {

void hook_against_empty_program(Effort effort) {
  Scratch scratch;
  scratch.age(effort.size(10'000), effort.size(100'000));
  const std::vector<Job> jobs{
      scratch.empty_program(), scratch.write_call("plan", scratch.plan_file(), 4096, true),
      scratch.write_call("plan", "src/a.c", 4096, false), scratch.write_call("build", "src/a.c", 4096, true)};
  for (const bool watched : {false, true}) {
    if (watched) {
      scratch.start_watcher();
    }
    const std::string what = watched ? "hook, watcher on: " : "hook, no watcher: ";
    const auto times = race(jobs, effort.rounds(1000));
    report(what + "Plan writes 4 KB of plan / empty program", times[1], times[0], Goal::at_most, 3);
    report(what + "Plan is denied 4 KB / empty program", times[2], times[0], Goal::at_most, 3);
    report(what + "Build writes 4 KB / empty program", times[3], times[0], Goal::at_most, 3);
  }
}

void hook_against_release(Effort effort) {
  const auto released = environment_variable("PLANGUARD_RELEASED");
  if (!released) {
    return report_skipped("release: a verdict / 1.1.0's",
                          "the binary that `./dev bench` builds from git's history");
  }
  std::array<Scratch, 2> scratch{Scratch(), Scratch(*released)};
  constexpr std::array k_calls{"Plan writes its plan", "Plan is denied", "Build writes",
                               "Build writes under its plan"};
  std::vector<Job> jobs;
  for (Scratch& one : scratch) {
    one.age(effort.size(10'000), effort.size(100'000));
    one.write(one.plan_file("ses_builder"), "# Plan\n\n- [ ] Build it\n" + sample_text(8000));
    jobs.insert(
        jobs.end(),
        {one.write_call("plan", one.plan_file(), 4096, true), one.write_call("plan", "src/a.c", 4096, false),
         one.write_call("build", "src/a.c", 4096, true), one.write_call("builder", "src/a.c", 4096, true)});
  }
  for (const bool watched : {false, true}) {
    for (Scratch& one : scratch) {
      watched ? one.start_watcher() : void();
    }
    const auto times = race(jobs, effort.rounds(1000));
    for (size_t call = 0; call < k_calls.size(); ++call) {
      report(fmt::format("release, {}: {} / 1.1.0", watched ? "watcher on" : "no watcher", k_calls.at(call)),
             times[call], times[call + k_calls.size()], Goal::at_most, 0.9);
    }
  }
}

void hook_against_safety_net(Effort effort) {
  const std::string what = "safety-net: cc-safety-net / planguard";
  const std::string script = PLANGUARD_SOURCE "/tests/node_modules/cc-safety-net/dist/bin/cc-safety-net.js";
  if (find_program("node").empty() || !path_exists(script)) {
    return report_skipped(what, "Node.js and the packages that `./dev bench` installs");
  }
  Scratch scratch;
  scratch.age(effort.size(10'000), effort.size(100'000));
  const Json payload = {
      {"session_id", "5b1f0c1e-7d1a-4c57-9d4e-0a6f3f1c2b7e"},
      {"transcript_path", scratch.write("transcript.jsonl", "")},
      {"cwd", scratch.project},
      {"permission_mode", "acceptEdits"},
      {"hook_event_name", "PreToolUse"},
      {"tool_name", "Write"},
      {"tool_input", {{"file_path", scratch.project + "/src/a.c"}, {"content", sample_text(4096)}}}};
  const Job ours = scratch.planguard({"hook", "--host", "claude"}, json_text(payload));
  Job theirs = ours;
  theirs.argv = {find_program("node"), script, "hook", "--coding-cli"};
  if (!output_of(ours).empty() || !output_of(theirs).empty()) {
    throw Error(ErrorCode::internal, "the write was meant to pass both hooks in silence");
  }
  scratch.start_watcher();
  const auto in_bursts = race({theirs, ours}, effort.rounds(10), 20);
  report(what + ", 20 calls in a row", in_bursts[0], in_bursts[1], Goal::at_least, 40);
  // Node's 75 ms leave the processor's caches cold for whatever runs next.
  const auto by_turns = race({theirs, ours}, effort.rounds(100));
  report(what + ", by turns", by_turns[0], by_turns[1], Goal::at_least, 40);
}

const Benchmark k_hook("hook", hook_against_empty_program);
const Benchmark k_release("release", hook_against_release);
const Benchmark k_safety_net("safety-net", hook_against_safety_net);

}  // namespace
}  // namespace planguard::bench
