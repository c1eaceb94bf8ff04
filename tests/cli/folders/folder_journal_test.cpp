// A change to several files of a folder is all or nothing.
#include "cli/folders/specs.hpp"
#include "cli/store/rigs.hpp"

namespace planguard::test {
namespace {

/// Version 2 of "cache" is on the disk. To restore version 1 is to make, change and remove files.
struct TwoVersions : Specs {
  const Texts restore{"plans", "restore", "cache", "--version", "1", "--force"};
  const Texts remove{"plans", "delete", "cache", "--force"};
  std::string first;
  std::string second;

  TwoVersions() {
    put("cache", cache_plan());
    first = files();
    REQUIRE(version() == 1);
    sh("cd specs/cache; rm -r contracts; mkdir more; echo new > more/a.md; echo other | tee spec.md "
       "tasks.md");
    second = files();
    REQUIRE(version() == 2);
  }

  int64_t version() const { return plan_of("cache")["version"].integer(); }
  std::string files() const {
    return shell("grep -r . specs --exclude='.planguard*' --exclude-dir='.planguard*' | sort").out;
  }
  std::string leftovers() const { return shell("find specs/* -name '.planguard*'").out; }

  /// Leaves spec.md of version 1, and no tasks.md.
  void kill_halfway() const {
    for (int nth = 1; !exists("specs/cache/spec.md") || read("specs/cache/spec.md") == "other\n"; ++nth) {
      version();
      REQUIRE(was_killed_at(*this, k_free_rename, nth, restore));
    }
    REQUIRE_FALSE(exists("specs/cache/tasks.md"));
  }
};

TEST_CASE_METHOD(TwoVersions, "a restore or a delete that is killed at any step changes all files, or none") {
  const bool removes = GENERATE(false, true);
  const std::string wanted = removes ? "" : first;
  const auto start_again = [&] { json({"plans", "restore", "cache", "--version", "2", "--force"}); };
  int taken_back = 0;
  for (const char* call : {k_rename, k_free_rename, "/^unlink", "fsync"}) {
    int64_t before = version();
    for (int nth = 1; was_killed_at(*this, call, nth, removes ? remove : restore); ++nth) {
      INFO(call << ' ' << nth);
      const std::string left = files();
      json({"plans", "list"});
      CHECK(leftovers().empty());
      if (files() == wanted) {
        start_again();
      } else {
        taken_back += left == second ? 0 : 1;
        CHECK(version() == before);
      }
      REQUIRE(files() == second);
      before = version();
    }
    REQUIRE(files() == wanted);
    CHECK(leftovers().empty());
    start_again();
  }
  CHECK(taken_back > 0);
}

TEST_CASE_METHOD(TwoVersions, "taking back a killed restore loses nothing") {
  kill_halfway();
  SECTION("that was saved since") {
    write("specs/cache/spec.md", "mine\n");
    version();
    CHECK(files() == replace_all(second, "spec.md:other", "spec.md:mine"));
  }
  SECTION("that git has checked out since, even with the same bytes") {
    sh("git clean -fdq -e '*.md' -e '*.yaml'; cd specs/cache; cp spec.md ../copy; mv ../copy spec.md");
    const std::string checked_out = read("specs/cache/spec.md");
    version();
    CHECK(read("specs/cache/spec.md") == checked_out);
    CHECK(read("specs/cache/tasks.md") == "other\n");
  }
  SECTION("if it fails at first") {
    const Outcome failed =
        start_with_fault(*this, k_free_rename, "error=EIO", {"plans", "list"}, "specs/cache/tasks.md").wait();
    CHECK_THAT(failed.err, Catch::Contains("is not taken back yet"));
    CHECK(version() == 2);
    CHECK(files() == second);
  }
  SECTION("of a copy of the folder, such as a clone's") {
    sh("cp -a specs/cache specs/copy");
    const std::string both = files();
    plan_of("copy");
    CHECK(files().ends_with(both.substr(both.find("specs/copy"))));
  }
}

TEST_CASE_METHOD(TwoVersions, "Ctrl-C waits for a restore's last file") {
  CHECK(start_with_fault(*this, k_rename, "signal=INT", restore, "specs/cache/spec.md").wait().status != 0);
  CHECK(files() == first);
  CHECK(leftovers().empty());
}

TEST_CASE_METHOD(TwoVersions, "a save in the middle of a restore or a delete stays, and undoes it") {
  // The signal arrives once spec.md is aside, and tasks.md is not yet.
  Process writer = start_with_fault(*this, k_rename, "signal=STOP:when=1", GENERATE_REF(restore, remove),
                                    "specs/cache/spec.md");
  REQUIRE(eventually([&] { return has_stopped(*this); }));
  const std::string file = GENERATE("tasks.md", "spec.md");
  write("specs/cache/" + file, "mine\n");
  resume_traced(*this, writer);
  const Outcome outcome = answer_of(std::move(writer));
  CHECK(read("specs/cache/" + file) == "mine\n");
  CHECK(leftovers().empty());
  if (outcome.status != 0) {
    CHECK_THAT(outcome.err, Catch::Contains(file + " was saved meanwhile"));
    CHECK(files() == replace_all(second, file + ":other", file + ":mine"));
  }
  // A file that is made anew after a delete has taken it is simply a later save.
  CHECK((outcome.status != 0 || files() == "specs/cache/spec.md:mine\n"));
}

}  // namespace
}  // namespace planguard::test
