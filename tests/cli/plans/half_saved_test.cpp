// Most programs save by emptying a file and then writing it. The review page may look at any moment.
#include <sys/stat.h>

#include <fstream>

#include "cli/folders/specs.hpp"
#include "cli/store/rigs.hpp"

namespace planguard::test {
namespace {

TEST_CASE("a look in the middle of a save records no empty version") {
  const bool is_folder = GENERATE(false, true);
  const Specs box;
  if (!is_folder) {
    box.project_policy("plans: {directory: specs}\n");
  }
  const std::string file = is_folder ? "specs/cache/tasks.md" : "specs/cache.md";
  box.write(file, "old\n");
  REQUIRE(box.plan_of("cache")["version"] == 1);
  const std::string gate = box.base + "/gate";
  REQUIRE(mkfifo(gate.c_str(), 0600) == 0);
  Process writer = box.spawn({"/bin/sh", "-c", R"(exec > "$1"; read x < "$2"; echo new)", "sh", file, gate});
  REQUIRE(eventually([&] { return box.read(file).empty(); }));

  // The reader is stopped at its first pause, so that the writer can take as long as it needs.
  Process reader = start_with_fault(box, "clock_nanosleep", "signal=STOP:when=1", {"plans", "get", "cache"});
  REQUIRE(eventually([&] { return has_stopped(box) || !is_alive(reader.pid()); }));
  std::ofstream(gate) << "go\n";
  writer.wait();
  resume_traced(box, reader);
  CHECK_THAT(answer_of(std::move(reader)).out, Catch::EndsWith("new\n"));
  CHECK(box.plan_of("cache")["version"] == 2);
}

TEST_CASE_METHOD(Specs, "a folder that changes while it is read is recorded as no mix of the two texts") {
  put("cache", {{"spec.md", "old\n"}, {"tasks.md", "old\n"}});
  // Whichever is read last, the stop comes between the two.
  Process reader = start_with_fault(*this, "openat", "signal=STOP:when=1", {"plans", "list"},
                                    in("cache", GENERATE("spec.md", "tasks.md")));
  REQUIRE(eventually([&] { return has_stopped(*this); }));
  put("cache", {{"spec.md", "newer\n"}, {"tasks.md", "newer\n"}});
  resume_traced(*this, reader);
  answer_of(std::move(reader));
  const std::string first = run({"plans", "get", "cache", "--version", "1"}).out;
  CHECK(occurrences(first, "newer\n") == 2);
}

}  // namespace
}  // namespace planguard::test
