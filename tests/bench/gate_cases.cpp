// What the gate and a plan's write scope add to a verdict.
#include "bench/cases.hpp"
#include "bench/scratch.hpp"
#include "policy/base/text.hpp"

namespace planguard::bench {
namespace {

/// A write by a session that has planned and is now in Build.
Job write_after_planning(Scratch& scratch, const std::string& handoff, const std::string& front_matter,
                         const std::string& path, const std::string& rule) {
  scratch.write(
      "project/.planguard.yaml",
      fmt::format("plans: {{directory: docs/plans}}\nagents: {{\"*\": {{deny: [.env]}}}}\nhandoff: {}\n",
                  handoff));
  scratch.write(scratch.plan_file("ses_build"),
                front_matter + "# Plan\n\n- [ ] Build it\n" + sample_text(8000));
  Job job = scratch.write_call("build", path, 4096, rule == "unrestricted");
  job.prints = fmt::format("\"{}\"", rule);
  scratch.start_watcher();
  return job;
}

void gate_and_scope(Effort effort) {
  const std::string written = "{require: written}";
  const std::string scope = "---\nwrite_scope: [src/, tests/, \"docs/*.md\", CMakeLists.txt]\n---\n";
  std::vector<Scratch> scratch(6);
  const std::vector<Job> jobs{
      write_after_planning(scratch[0], written, "", "src/a.c", "unrestricted"),
      write_after_planning(scratch[1], written, "", ".env", "deny-list"),
      write_after_planning(scratch[2], "{require: approved, gate: planned}", "", "src/a.c", "gate"),
      write_after_planning(scratch[3], "{require: written, gate: planned}", "", "src/a.c", "unrestricted"),
      write_after_planning(scratch[4], written, scope, "src/a.c", "unrestricted"),
      write_after_planning(scratch[5], written, scope, "lib/a.c", "outside-plan")};
  const auto times = race(jobs, effort.rounds(1000));
  report("gate: held by the gate / a plain denial", times[2], times[1], Goal::at_most, 1.1);
  report("gate: through the open gate / a plain write", times[3], times[0], Goal::at_most, 1.1);
  report("gate: within the write scope / a plain write", times[4], times[0], Goal::at_most, 1.1);
  report("gate: outside the write scope / a plain denial", times[5], times[1], Goal::at_most, 1.1);
}

/// A folder is looked at file by file, since no change to one shows in the folder itself.
void folder_of_twenty(Effort effort) {
  std::vector<Scratch> scratch(2);
  const Job plain = write_after_planning(scratch[0], "{require: written}", "", "src/a.c", "unrestricted");
  Scratch& specs = scratch[1];
  specs.write("project/.planguard.yaml",
              "plans: {directory: specs, layout: folder}\nagents: {\"*\": {deny: [.env]}}\nhandoff: "
              "{require: written, gate: planned}\n");
  const std::string folder = specs.plan_file("ses_build").substr(specs.home.size() + 1);
  specs.write(folder + "/tasks.md", "- [ ] Build it\n");
  for (int file = 1; file < 20; ++file) {
    specs.write(fmt::format("{}/{}{}.md", folder,
                            file < 8    ? ""
                            : file < 16 ? "contracts/"
                                        : "checklists/",
                            file),
                sample_text(8000));
  }
  Job job = specs.write_call("build", "src/a.c", 4096, true);
  job.prints = "\"unrestricted\"";
  specs.start_watcher();
  const auto times = race({plain, job}, effort.rounds(1000));
  report("folder: a write under a plan of 20 files / a plain write", times[1], times[0], Goal::at_most, 1.2);
}

const Benchmark k_folder("folder", folder_of_twenty);
const Benchmark k_gate("gate", gate_and_scope);

}  // namespace
}  // namespace planguard::bench
