// How the worklog's costs grow with ten times the entries.
#include <array>

#include "bench/cases.hpp"
#include "bench/scratch.hpp"
#include "policy/base/text.hpp"

namespace planguard::bench {
namespace {

/// Imports `count` finished todos and as many days of log, and returns the same import again.
Job repeated_import(Scratch& scratch, int count) {
  Json todos = Json::array();
  for (int number = 1; number <= count; ++number) {
    todos.push_back(
        {{"id", number}, {"title", fmt::format("Todo {}", number)}, {"status", "done"}, {"notes", "a | b"}});
    scratch.write(
        fmt::format("project/.worklog/sessions/{}-01-{:02}.md", 1970 + number / 28, 1 + number % 28),
        "## Checkpoint — 09:00\nWorked\n\n## Summary\n**Handoff:** Go on\n");
  }
  scratch.write("project/.worklog/todos.json", json_text(todos));
  output_of(scratch.planguard({"worklog", "import"}));
  Job job = scratch.planguard({"worklog", "import"});
  job.prints = fmt::format("0 added, 0 updated, {} unchanged", 3 * count);
  return job;
}

void longer_worklog(Effort effort) {
  const int count = effort.size(140);
  std::array<Scratch, 2> scratch;
  const auto imports =
      race({repeated_import(scratch[0], count), repeated_import(scratch[1], 10 * count)}, effort.rounds(10));
  report(fmt::format("worklog: import of {} entries / {}", 30 * count, 3 * count), imports[1], imports[0],
         Goal::at_most, 12);
}

const Benchmark k_worklog("worklog", longer_worklog);

}  // namespace
}  // namespace planguard::bench
