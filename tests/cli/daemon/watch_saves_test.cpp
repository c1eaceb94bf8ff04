// What the watcher makes of the ways in which files are saved, with each event source.
#include <sys/stat.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

#include "policy/base/text.hpp"
#include "support/watching.hpp"

namespace planguard::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* k_plan = "docs/plans/a.md";

Texts each_source() {
  return GENERATE(Texts{}, Texts{"--portable", "--timing", "poll=100"});
}

}  // namespace

TEST_CASE("each save by rename is one revision, and no temporary file is any", "[watch]") {
  Watched box(each_source());
  const std::string plan = box.plan_file("s1");
  const Process watcher = box.start_watcher();
  box.write("docs/plans/.a.md.swp", "swap");
  box.write("docs/plans/.#a.md", "lock");
  Texts texts;
  for (const char* text : {"one", "two", "six"}) {
    box.save_by_rename(plan, text);
    texts.emplace_back(text);
    REQUIRE(box.records(plan, texts));
  }
  REQUIRE(box.shell("sed -i s/six/ten/ docs/plans/*.md").status == 0);
  REQUIRE(box.records(plan, {"one", "two", "six", "ten"}));
  const auto events = box.events();
  REQUIRE(events.size() == 4);
  CHECK(events[3]["type"] == "plan.changed");
  CHECK(events[3]["path"] == plan);
  CHECK(events[3]["session"] == "s1");
  CHECK(events[3]["version"] == 4);
  CHECK(contains(box.log(), "recorded version 4 of " + plan));
}

TEST_CASE("moving a plan aside and writing it anew, as vim does, is no deletion", "[watch]") {
  Watched box(each_source());
  box.write(k_plan, "old");
  const Process watcher = box.start_watcher({"--timing", "grace=600000", "--timing", "rescan=20"});
  fs::rename(box.path(k_plan), box.path("docs/plans/a.md~"));
  box.catch_up();
  box.write(k_plan, "");
  box.catch_up();
  box.write(k_plan, "new");
  fs::remove(box.path("docs/plans/a.md~"));
  CHECK(box.records(k_plan, {"old", "new"}));
  CHECK(box.events("plan.deleted").empty());
}

TEST_CASE("hundreds of saves of every kind, under constant scans, leave only whole revisions", "[watch]") {
  Watched box(each_source());
  box.write(k_plan, "begin end");
  const Process watcher = box.start_watcher(
      {"--timing", "grace=600000", "--timing", "rescan=1", "--timing", "poll=1", "--timing", "settle=1"});
  std::mt19937 random(1);
  const auto dawdle = [&] { std::this_thread::sleep_for(std::chrono::microseconds(random() % 1500)); };
  for (int save = 0; save < 400; ++save) {
    if (random() % 2 == 0) {
      fs::rename(box.path(k_plan), box.path("docs/plans/a.md~"));
      dawdle();
    }
    std::ofstream file(box.path(k_plan));
    file << "begin " << save << std::flush;
    dawdle();
    file << " end";
    file.close();
    dawdle();
  }
  REQUIRE(eventually([&] { return box.revisions(k_plan).back() == "begin 399 end"; }));
  const Texts texts = box.revisions(k_plan);
  CHECK(std::ranges::all_of(texts, [](const std::string& text) { return text.ends_with(" end"); }));
  CHECK(box.events().size() == texts.size());
}

TEST_CASE("a plan that stays gone or empty is recorded so, and its versions go on", "[watch]") {
  Watched box(each_source());
  box.write(k_plan, "old");
  const Process watcher = box.start_watcher({"--timing", "grace=50"});
  fs::remove(box.path(k_plan));
  REQUIRE(eventually([&] { return box.events("plan.deleted").size() == 1; }));
  box.save_by_rename(k_plan, "new");
  REQUIRE(box.records(k_plan, {"old", "new"}));
  box.write(k_plan, "");
  CHECK(box.records(k_plan, {"old", "new", ""}));
}

TEST_CASE("a writer that pauses halfway leaves one whole revision", "[watch]") {
  Watched box(each_source());
  const bool opened_before_start = GENERATE(false, true);
  const Texts rescan_often = {"--timing", "rescan=20"};
  box.write("docs/plans/other.md", "other");
  std::optional<Process> watcher;
  if (!opened_before_start) {
    watcher.emplace(box.start_watcher(rescan_often));
  }
  // In a process of its own, so that the watcher cannot inherit the descriptor.
  REQUIRE(mkfifo(box.path("gate").c_str(), 0600) == 0);
  Process writer =
      box.spawn({"/bin/sh", "-c", "exec > docs/plans/a.md; printf half; read x < gate; printf ' whole'"});
  REQUIRE(eventually([&] { return box.read(k_plan) == "half"; }));
  if (opened_before_start) {
    watcher.emplace(box.start_watcher(rescan_often));
  }
  box.catch_up();
  CHECK(box.revisions(k_plan).empty());
  std::ofstream(box.path("gate")) << "go\n";
  writer.wait();
  CHECK(box.records(k_plan, {"half whole"}));
}

TEST_CASE("a plan that is kept open is recorded once it has long been unchanged", "[watch]") {
  Watched box(each_source());
  box.write(k_plan, "first");
  const Process watcher = box.start_watcher({"--timing", "patience=100"});
  std::ofstream held(box.path(k_plan), std::ios::app);
  held << " second" << std::flush;
  CHECK(box.records(k_plan, {"first", "first second"}));
}

TEST_CASE("touch, chmod and a save of the same bytes make no revision", "[watch]") {
  Watched box(each_source());
  box.write(k_plan, "same");
  const Process watcher = box.start_watcher();
  REQUIRE(box.shell("touch docs/plans/a.md && chmod 600 docs/plans/a.md").status == 0);
  box.catch_up();
  box.write(k_plan, "same");
  box.save_by_rename(k_plan, "same");
  box.catch_up();
  CHECK(box.revisions(k_plan) == Texts{"same"});
}

TEST_CASE("a FIFO, a link and a huge file are skipped with one warning each", "[watch]") {
  Watched box(each_source());
  box.write("secret.txt", "secret");
  box.write("huge", "");
  fs::resize_file(box.path("huge"), 1U << 30U);
  fs::create_directories(box.path("docs/plans"));
  const Process watcher = box.start_watcher({"--timing", "rescan=20"});
  REQUIRE(mkfifo(box.path("docs/plans/fifo.md").c_str(), 0600) == 0);
  fs::create_symlink(box.path("secret.txt"), box.path("docs/plans/link.md"));
  fs::rename(box.path("huge"), box.path("docs/plans/huge.md"));
  // A FIFO or a link is never closed after a write, so the watcher looks at it only once it has settled.
  REQUIRE(eventually([&] { return occurrences(box.log(), "warning: skipped: ") >= 3; }));
  box.catch_up();
  box.catch_up();
  for (const std::string name : {"fifo.md", "link.md", "huge.md"}) {
    CAPTURE(name, box.log());
    CHECK(occurrences(box.log(), "warning: skipped: " + box.path("docs/plans/" + name)) == 1);
    CHECK(box.revisions("docs/plans/" + name).empty());
  }
}

TEST_CASE("what changed while the watcher was killed is recorded once at its next start", "[watch]") {
  Watched box(each_source());
  box.write(k_plan, "one");
  box.write("docs/plans/b.md", "doomed");
  box.start_watcher().stop(SIGKILL);
  CHECK(box.health()["running"] == false);
  box.write(k_plan, "two");
  fs::remove(box.path("docs/plans/b.md"));
  const Process watcher = box.start_watcher();
  CHECK(box.records(k_plan, {"one", "two"}));
  CHECK(eventually([&] { return box.events("plan.deleted").size() == 1; }));
  CHECK(box.events().size() == 4);
}

TEST_CASE("a change that an overflowing queue dropped is recorded", "[watch]") {
  Watched box(each_source());
  box.write(k_plan, "one");
  const Process watcher = box.start_watcher();
  suspend(watcher);
  int64_t capacity = 0;
  std::ifstream("/proc/sys/fs/inotify/max_queued_events") >> capacity;
  // Two files in turn, because the kernel merges repeats of one event.
  const Texts noise = {box.path("docs/plans/x.txt"), box.path("docs/plans/y.txt")};
  box.write(noise[0], "");
  box.write(noise[1], "");
  for (int64_t count = 0; count <= capacity; ++count) {
    chmod(noise[count % 2].c_str(), 0600);
  }
  box.write(k_plan, "two");
  kill(watcher.pid(), SIGCONT);
  CHECK(box.records(k_plan, {"one", "two"}));
  CHECK(contains(box.log(), "overflowed") == (box.health()["source"] == "inotify"));
}

TEST_CASE("with no inotify watch or queue left, it warns once and polls", "[watch]") {
  Watched box(each_source());
  const std::string limit = GENERATE("max_inotify_watches", "max_inotify_instances");
  if (!has_user_namespaces(box)) {
    return;
  }
  const Process watcher = box.start_watcher({"--timing", "poll=50"},
                                            {"unshare", "--user", "--map-root-user", "sh", "-c",
                                             "echo 0 > /proc/sys/user/" + limit + " && exec \"$@\"", "sh"});
  box.write(k_plan, "one");
  REQUIRE(box.records(k_plan, {"one"}));
  box.write(k_plan, "two");
  REQUIRE(box.records(k_plan, {"one", "two"}));
  CHECK(occurrences(box.log(), "warning") == 1);
  CHECK(contains(box.log(), "Polling instead"));
  CHECK(box.health()["source"] == "polling");
}

TEST_CASE("the plans directory may be absent, removed, recreated and swapped", "[watch]") {
  Watched box(each_source());
  const Process watcher = box.start_watcher();
  CHECK_FALSE(box.exists("docs"));
  Texts texts;
  const auto save = [&](const std::string& text) {
    box.write(k_plan, text);
    texts.push_back(text);
    REQUIRE(box.records(k_plan, texts));
  };
  save("first");

  SECTION("removed and made again") {
    fs::remove_all(box.path("docs"));
  }
  SECTION("removed while a shell stands in it") {
    box.cwd = box.path("docs/plans");
    const Process shell = box.spawn({"sh", "-c", "echo in; exec sleep 600"});
    box.cwd = box.project;
    REQUIRE(eventually([&] { return !shell.output().out.empty(); }));
    fs::remove_all(box.path("docs/plans"));
    save("beside the shell");
  }
  SECTION("an ancestor is renamed") {
    fs::rename(box.project, box.project + "-old");
    box.project_policy("plans: {directory: docs/plans}\n");
  }
  save("second");
  save("third");
}

TEST_CASE("plans follow git checkout", "[watch]") {
  Watched box(each_source());
  const auto git = [&](const std::string& script) {
    const Outcome outcome =
        box.shell("git() { command git -c user.name=t -c user.email=t@example.com \"$@\"; }; " + script);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
  };
  git("git init -q . && git checkout -q -b bare && git add -A && git commit -qm bare && git checkout -q -b "
      "one");
  box.write(k_plan, "one");
  git("git add -A && git commit -qm one && git checkout -q -b two");
  box.write(k_plan, "two");
  git("git commit -qam two");
  const Process watcher = box.start_watcher();
  git("git checkout -q one");
  REQUIRE(box.records(k_plan, {"two", "one"}));
  git("git checkout -q bare");
  REQUIRE(eventually([&] { return !box.events("plan.deleted").empty(); }));
  CHECK_FALSE(box.exists("docs"));
  git("git checkout -q two");
  REQUIRE(box.records(k_plan, {"two", "one", "two"}));
  box.write(k_plan, "edited");
  CHECK(box.records(k_plan, {"two", "one", "two", "edited"}));
}

}  // namespace planguard::test
