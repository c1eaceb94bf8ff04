// How a hook call's cost grows with ten times as much of something.
#include <array>
#include <filesystem>

#include "bench/cases.hpp"
#include "bench/scratch.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"

namespace planguard::bench {
namespace {

constexpr double k_unchanged = 1.1;
constexpr double k_linear = 10;
constexpr double k_megabyte = 1e6;

std::string turn_start(const std::string& turn) {
  const Json payload = {{"type", "task_started"}, {"turn_id", turn}, {"collaboration_mode_kind", "plan"}};
  return json_text({{"type", "event_msg"}, {"payload", payload}}) + '\n';
}

/// A patch that Codex sends late in a session whose turns each hold 100 KB.
Job codex_patch(Scratch& scratch, int turns) {
  const Json output = {{"type", "function_call_output"}, {"output", sample_text(4000)}};
  const std::string item = json_text({{"type", "response_item"}, {"payload", output}}) + '\n';
  std::string transcript;
  for (int turn = 1; turn <= turns; ++turn) {
    transcript += turn_start(fmt::format("turn-{}", turn));
    for (int count = 0; count < 25; ++count) {
      transcript += item;
    }
  }
  const Json payload = {
      {"session_id", fmt::format("session-{}", turns)},
      {"turn_id", fmt::format("turn-{}", turns)},
      {"transcript_path", scratch.write(fmt::format("rollout-{}.jsonl", turns), transcript)},
      {"cwd", scratch.project},
      {"hook_event_name", "PreToolUse"},
      {"tool_name", "apply_patch"},
      {"tool_input", {{"command", "*** Begin Patch\n*** Add File: src/b.c\n+text\n*** End Patch"}}}};
  Job job = scratch.planguard({"hook", "--host", "codex"}, json_text(payload));
  job.prints = "docs/plans";  // Denied as a planning agent, which only the transcript tells.
  return job;
}

Job patch_of(Scratch& scratch, int paths) {
  std::string patch = "*** Begin Patch\n";
  for (int number = 0; number < paths; ++number) {
    patch += fmt::format("*** Add File: src/part{}/file{}.c\n+text\n", number % 50, number);
  }
  return scratch.tool_call("build", "patch", {{"patchText", patch + "*** End Patch"}}, true);
}

void report_growth(const std::string& what, const Job& small, const Job& large, Effort effort) {
  const auto times = race({small, large}, effort.rounds(40));
  report(fmt::format("input: ten times the {}", what), times[1], times[0], Goal::at_most, k_linear);
  const double allowance =
      3.0 * static_cast<double>(std::filesystem::file_size(large.input_file)) + 8 * k_megabyte;
  report("       its peak memory / (3 times the payload + 8 MB)", peak_memory_bytes(large) / k_megabyte,
         allowance / k_megabyte, Goal::at_most, 1, "MB");
}

void longer_history(Effort effort) {
  const int sessions = effort.size(10'000);
  const int verdicts = effort.size(100'000);
  std::array<Scratch, 3> scratch;
  scratch[0].age(sessions, verdicts);
  scratch[1].age(10 * sessions, verdicts);
  scratch[2].age(sessions, 10 * verdicts);
  std::vector<Job> jobs;
  jobs.reserve(scratch.size());
  for (Scratch& each : scratch) {
    jobs.push_back(each.write_call("plan", each.plan_file(), 4096, true));
  }
  const auto times = race(jobs, effort.rounds(1000));
  report(fmt::format("history: {} sessions / {}", 10 * sessions, sessions), times[1], times[0], Goal::at_most,
         k_unchanged);
  report(fmt::format("history: {} verdicts / {}", 10 * verdicts, verdicts), times[2], times[0], Goal::at_most,
         k_unchanged);
}

void longer_transcript(Effort effort) {
  const int turns = effort.size(60);
  Scratch scratch;
  const auto times =
      race({codex_patch(scratch, turns), codex_patch(scratch, 10 * turns)}, effort.rounds(1000));
  report(fmt::format("transcript: {} Codex turns of 100 KB / {}", 10 * turns, turns), times[1], times[0],
         Goal::at_most, k_unchanged);
}

void larger_input(Effort effort) {
  Scratch scratch;
  const int bytes = effort.size(2'000'000);
  report_growth(fmt::format("payload ({} KB)", bytes / 100),
                scratch.write_call("build", "src/a.c", bytes, true),
                scratch.write_call("build", "src/a.c", 10 * bytes, true), effort);
  const int paths = effort.size(1000);
  report_growth(fmt::format("patch paths ({})", 10 * paths), patch_of(scratch, paths),
                patch_of(scratch, 10 * paths), effort);

  const int rules = effort.size(200);
  Scratch strict;
  scratch.write("project/.planguard.yaml", policy_denying(sample_patterns(rules)));
  strict.write("project/.planguard.yaml", policy_denying(sample_patterns(10 * rules)));
  report_growth(fmt::format("rules ({})", 10 * rules), scratch.write_call("build", "src/a.c", 4096, true),
                strict.write_call("build", "src/a.c", 4096, true), effort);
}

const Benchmark k_history("history", longer_history);
const Benchmark k_transcript("transcript", longer_transcript);
const Benchmark k_input("input", larger_input);

}  // namespace
}  // namespace planguard::bench
