// What recording a plan costs, in time, memory and room in the store.
#include <array>
#include <random>

#include "bench/cases.hpp"
#include "bench/scratch.hpp"
#include "policy/base/text.hpp"
#include "watch/os/folder.hpp"
#include "watch/store/store.hpp"

namespace planguard::bench {
namespace {

std::string repeated(std::string_view part, size_t bytes) {
  std::string text;
  while (text.size() + part.size() <= bytes) {
    text += part;
  }
  return text;
}

/// Of made-up words, so that it compresses no better than prose.
std::string task_list(size_t tasks, size_t bytes) {
  std::mt19937 random(1);
  std::string text;
  for (size_t task = 1; task <= tasks; ++task) {
    text += "- [ ]";
    while (text.size() < task * bytes / tasks - 8) {
      text += " " + fingerprint(std::to_string(random() % 5000)).substr(0, 2 + random() % 6);
    }
    text += '\n';
  }
  return text;
}

struct Shape {
  std::string_view name;
  std::string (*text)(size_t bytes);
};

constexpr auto k_shapes = std::to_array<Shape>({
    {"tasks", [](size_t bytes) { return task_list(bytes / 160, bytes); }},
    {"a table of code and links",
     [](size_t bytes) { return "|a|b|\n|-|-|\n" + repeated("| `src/a.c` | [b](docs/b.md) |\n", bytes); }},
    {"nested lists, then blank lines",
     [](size_t bytes) { return repeated("- ", bytes / 2) + "a" + repeated("\n", bytes / 2); }},
    {"open brackets", [](size_t bytes) { return repeated("[", bytes); }},
    {"one line of JSON", [](size_t bytes) { return repeated(R"({"a":[1,"b_c*"],"d":{"e":[]}},)", bytes); }},
});

/// Each run finds a new version to record.
Job recording(Scratch& scratch, std::string text) {
  Job job = scratch.planguard({"watch", "--once"});
  job.prints = "Recorded version";
  job.prepare = [&scratch, text = std::move(text), version = 0]() mutable {
    scratch.write("project/docs/plans/a.md", fmt::format("# Version {}\n\n{}", ++version, text));
  };
  return job;
}

void larger_plans(Effort effort) {
  const size_t bytes = effort.size(1'000'000);
  for (const Shape& shape : k_shapes) {
    Scratch small;
    Scratch large;
    const std::vector<Job> jobs{recording(small, shape.text(bytes)),
                                recording(large, shape.text(10 * bytes))};
    const auto times = race(jobs, effort.rounds(9));
    report(fmt::format("plans: {} KB of {} / a tenth", bytes / 100, shape.name), times[1], times[0],
           Goal::at_most, 12);
    report("       its peak memory / (20 times the plan + 16 MB)", peak_memory_bytes(jobs[1]) / 1e6,
           20 * 10 * static_cast<double>(bytes) / 1e6 + 16, Goal::at_most, 1, "MB");
  }
}

/// With what still lies in the write-ahead log, but without that file's spare room, which has a fixed bound.
double kilobytes_stored(const Scratch& scratch) {
  Database store(file_uri(scratch.home + "/.local/share/planguard/planguard.db"), false);
  return static_cast<double>(store.number("PRAGMA page_count") * store.number("PRAGMA page_size")) / 1000;
}

void ticking_a_plan(Effort /*effort*/) {
  constexpr size_t k_tasks = 200;
  Scratch scratch;
  std::string text = task_list(k_tasks, 33'000);
  Job record = scratch.planguard({"watch", "--once"});
  record.prints = "Recorded version";
  record.prepare = [&] { scratch.write("project/docs/plans/a.md", text); };
  output_of(record);
  const double before = kilobytes_stored(scratch);
  for (size_t tick = 0; tick < k_tasks; ++tick) {
    text[text.find("[ ]") + 1] = 'x';
    output_of(record);
  }
  report("ticks: the store's growth in 200 ticks / the plan", kilobytes_stored(scratch) - before,
         static_cast<double>(text.size()) / 1000, Goal::at_most, 20, "KB");
}

const Benchmark k_plans("plans", larger_plans);
const Benchmark k_ticks("ticks", ticking_a_plan);

}  // namespace
}  // namespace planguard::bench
