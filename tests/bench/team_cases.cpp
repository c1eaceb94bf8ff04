// What a team's records add to a verdict, and what `ci` adds to git.
#include <fstream>
#include <map>

#include "bench/cases.hpp"
#include "bench/scratch.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/status_from_marks.hpp"
#include "watch/plans/team/record.hpp"

namespace planguard::bench {
namespace {

constexpr std::string_view k_gated_policy =
    "plans: {directory: docs/plans}\nagents: {\"*\": {deny: [.env]}}\nhandoff: {require: approved, gate: "
    "planned}\n";
constexpr std::string_view k_team_key =
    "team: {share: true, approvers: [b@example.org], approved_on: origin/main}\n";

void add_file(const std::string& path, const std::string& text) {
  make_directories(std::string(parent_of(path)));
  std::ofstream(path, std::ios::app) << text;
}

void start_repository(Scratch& scratch, std::string_view team) {
  scratch.write(".gitconfig", "[user]\nname=b\nemail=b@example.org\n[gc]\nauto=0\n");
  scratch.write("project/.planguard.yaml", fmt::format("{}{}", k_gated_policy, team));
  scratch.git({"add", "-A"});
  scratch.git({"commit", "-qm", "one"});
  scratch.git({"update-ref", "refs/remotes/origin/main", "HEAD"});
}

/// Build's write under an approved plan. The records are spread over `plans` plans, of which its own is one.
Job write_among_records(Scratch& scratch, int records, int plans) {
  const std::string text = "# Plan\n\n- [ ] Build it\n" + sample_text(8000);
  const std::string essence = digest_of(text).essence;
  start_repository(scratch, records > 0 ? k_team_key : "");
  const std::string own = scratch.write(scratch.plan_file("ses_build"), text);
  const std::string directory(parent_of(own));
  const std::string own_name(file_name_of(own).substr(0, file_name_of(own).size() - 3));
  std::map<std::string, std::vector<std::string>> last_vote;
  for (int number = 0; number < records; ++number) {
    const std::string plan = number % plans == 0 ? own_name : fmt::format("plan-{}", number % plans);
    if (number > 0 && number < plans) {
      add_file(fmt::format("{}/{}.md", directory, plan), fmt::format("# Plan {}\n", number));
    }
    const std::string record =
        record_text({.kind = number / plans % 20 == 1 ? TeamRecord::Kind::comment : TeamRecord::Kind::approve,
                     .plan = plan,
                     .by = "b@example.org",
                     .via = "cli",
                     .time = now_ms(),
                     .essence = essence,
                     .text = fmt::format("Remark {}", number),
                     .seen = last_vote[plan]});
    if (const TeamRecord read = read_record(record); read.is_vote()) {
      last_vote[plan] = {read.id};
    }
    add_file(fmt::format("{}/{}/{}/{}", directory, k_records_folder, plan, read_record(record).file_name()),
             record);
  }
  output_of(scratch.planguard({"plans", "approve", own_name}));
  Job job = scratch.write_call("build", "src/a.c", 4096, true);
  job.prints = "\"unrestricted\"";
  scratch.start_watcher();
  return job;
}

void verdict_among_records(Effort effort) {
  const int records = effort.size(10'000);
  std::vector<Scratch> scratch(3);
  const auto times =
      race({write_among_records(scratch[0], 0, 1), write_among_records(scratch[1], records, records / 10),
            write_among_records(scratch[2], records, 1)},
           effort.rounds(1000));
  report(fmt::format("team: a write among {} records / without a team", records), times[1], times[0],
         Goal::at_most, 1.1);
  report("team: the same, all on its own plan / without a team", times[2], times[0], Goal::at_most, 1.1);
}

void ci_against_git_diff(Effort effort) {
  constexpr int k_planned = 30;
  constexpr double k_allowance_ms = 100;
  Scratch scratch;
  const int count = effort.size(50'000);
  write_numbered_sources(scratch, count);
  start_repository(scratch, k_team_key);
  // A bare name has to be looked up among all the files.
  std::string plan = "# Plan\n- [ ] Change `file1.c`\n";
  for (int step = 0; step < k_planned; ++step) {
    plan += fmt::format("- [ ] Change `{}`\n", numbered_source(step * count / k_planned));
    add_file(join_path(scratch.project, numbered_source(step * count / k_planned)), "int y;\n");
    if (step % 10 == 0) {
      scratch.git({"commit", "-qam", "more"});
    }
  }
  scratch.write("project/docs/plans/work.md", plan);
  output_of(scratch.planguard({"plans", "approve", "work"}));
  scratch.git({"add", "-A"});
  scratch.git({"commit", "-qm", "last"});
  Job ours = scratch.planguard({"ci", "--base", "origin/main", "--strict", "--markdown"});
  ours.prints = fmt::format("Files: {} changed", k_planned);
  const auto times =
      race({ours, {{find_program("git"), "diff", "--stat", "origin/main...HEAD"}, scratch.home}},
           effort.rounds(21));
  report(fmt::format("ci: {} files / twice git diff --stat ({:.1f} ms) + 100 ms", count, times[1]), times[0],
         2 * times[1] + k_allowance_ms, Goal::at_most, 1);
}

const Benchmark k_team("team", verdict_among_records);
const Benchmark k_ci("ci", ci_against_git_diff);

}  // namespace
}  // namespace planguard::bench
