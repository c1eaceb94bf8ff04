#include "watch/project/worktree.hpp"

#include <catch2/catch.hpp>

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

/// Runs `script` in a new repository with one commit.
void in_new_repository(Sandbox& box, const std::string& script) {
  box.write(box.home + "/.gitconfig",
            "[user]\nname=t\nemail=t@example.org\n[protocol \"file\"]\nallow=always\n");
  const Outcome outcome = box.shell("set -e; git init -qb main; git commit -qm one --allow-empty; " + script);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
}

std::vector<std::string> tops_beside(const std::string& path) {
  std::vector<std::string> tops;
  for (const Worktree& worktree : worktrees_of(worktree_of(path).value())) {
    tops.push_back(worktree.top);
  }
  return tops;
}

TEST_CASE("a path's worktree is the one that git names") {
  Sandbox box;
  in_new_repository(
      box,
      "git worktree add -q .claude/worktrees/in; git worktree add -qb side '../side by side'; "
      "git clone -q --bare . ../bare.git; git -C ../bare.git worktree add -q ../of-bare; "
      "git submodule -q add ../bare.git lib; git -C lib worktree add -q ../../of-lib; mkdir -p src/deep");
  for (const char* folder :
       {".", "src/deep", ".claude/worktrees/in", "../side by side", "../of-bare", "lib", "../of-lib"}) {
    box.cwd = box.path(folder);
    const Worktree found = worktree_of(box.cwd + "/not/yet/there.c").value();
    CHECK(fmt::format("{}\n{}\n{}\n{}\n", found.top, found.git_dir, found.common_dir, branch_of(found)) ==
          box.shell("git rev-parse --path-format=absolute --show-toplevel --git-dir --git-common-dir "
                    "--abbrev-ref HEAD")
              .out);
  }
  const std::vector all{box.project, box.project + "/.claude/worktrees/in", box.home + "/side by side"};
  CHECK(tops_beside(all[0]) == all);
  CHECK(tops_beside(all[2]) == all);
  CHECK(repository_name(worktree_of(all[1]).value()) == "project");
  CHECK(worktree_of(box.home + "/of-lib").value().main_checkout == box.project + "/lib");
  CHECK(worktree_of(box.home + "/of-bare").value().main_checkout.empty());
  CHECK(repository_name(worktree_of(box.home + "/of-bare").value()) == "bare");
}

TEST_CASE("what only looks like git makes no worktree") {
  const Sandbox box;
  box.write("a/.git", "something else");
  CHECK_FALSE(worktree_at(box.project));
  CHECK_FALSE(worktree_at(box.path("a")));
}

TEST_CASE("a deleted worktree is not listed, and a nested one moves with its checkout") {
  Sandbox box;
  in_new_repository(
      box,
      "git worktree add -q ../gone; rm -r ../gone; git worktree add -q --detach in; mv ../project ../moved");
  const Worktree nested = worktree_of(box.home + "/moved/in").value();
  CHECK(nested.main_checkout == box.home + "/moved");
  CHECK(branch_of(nested).empty());
  CHECK(tops_beside(nested.top) == std::vector{nested.main_checkout, nested.top});
}

}  // namespace
}  // namespace planguard::test
