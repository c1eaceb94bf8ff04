// The watcher follows worktrees, moves and renames, with no hook call to tell it.
#include <catch2/catch.hpp>
#include <csignal>

#include "policy/base/text.hpp"
#include "support/watching.hpp"

namespace planguard::test {
namespace {

/// A git repository with one committed plan at version 2, and a watcher that was started elsewhere.
struct WatchedRepository : Watched {
  WatchedRepository() {
    write("docs/plans/a.md", "one");
    json({"watch", "--once"});
    write("docs/plans/a.md", "two");
    json({"watch", "--once"});
    script(
        "git init -q -b main && git config user.name t && git config user.email t@example.org && "
        "git add -A && git commit -qm first");
    cwd = "/";
    watcher.emplace(start_watcher());
  }

  void script(const std::string& commands) const {
    const Outcome outcome = shell("cd ~/project && " + commands);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
  }

  bool comes_to_watch(int directories) const {
    return eventually([&] { return health()["directories"] == directories; });
  }

  std::optional<Process> watcher;
};

}  // namespace

TEST_CASE_METHOD(WatchedRepository, "a worktree is covered from its making to its removal", "[watch]") {
  script("git worktree add -q ../side");
  REQUIRE(records("../side/docs/plans/a.md", {"one", "two"}));
  write("../side/docs/plans/b.md", "new");
  REQUIRE(records("../side/docs/plans/b.md", {"new"}));
  CHECK(events().back()["project"] == path("../side"));

  script("git worktree add -q ../other && mkdir ../far && git worktree move ../side ../far/side");
  REQUIRE(records("../far/side/docs/plans/b.md", {"new"}));
  REQUIRE(comes_to_watch(3));

  script("git worktree remove --force ../far/side && git worktree remove ../other");
  CHECK(comes_to_watch(1));
  CHECK(revisions("../far/side/docs/plans/b.md") == Texts{"new"});
}

TEST_CASE_METHOD(WatchedRepository, "a renamed repository keeps its plans' history", "[watch]") {
  const bool running = GENERATE(true, false);
  if (!running) {
    watcher->stop(SIGTERM);
  }
  script("mv ../project ../renamed");
  if (!running) {
    watcher.emplace(start_watcher());
  }
  REQUIRE(records("../renamed/docs/plans/a.md", {"one", "two"}));
  write("../renamed/docs/plans/a.md", "six");
  CHECK(records("../renamed/docs/plans/a.md", {"one", "two", "six"}));
  CHECK(health()["directories"] == 1);
  CHECK(events("plan.deleted").empty());
}

TEST_CASE_METHOD(WatchedRepository, "a repository that was away is covered when it is back", "[watch]") {
  script("mkdir ../far && mv ../project ../far/");
  REQUIRE(comes_to_watch(0));
  REQUIRE(shell("cd ~ && printf six > far/project/docs/plans/a.md && mv far/project .").status == 0);
  CHECK(records("docs/plans/a.md", {"one", "two", "six"}));
  CHECK(events("plan.deleted").empty());
}

TEST_CASE_METHOD(WatchedRepository, "a renamed plan keeps its history", "[watch]") {
  script("git mv docs/plans/a.md docs/plans/b.md");
  REQUIRE(records("docs/plans/b.md", {"one", "two"}));
  write("docs/plans/b.md", "six");
  CHECK(records("docs/plans/b.md", {"one", "two", "six"}));
}

}  // namespace planguard::test
