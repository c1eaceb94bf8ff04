#pragma once

#include <catch2/catch.hpp>

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {

using Catch::Contains;

/// A repository with a few committed files, and the session "s".
struct Work : Sandbox {
  std::string plan;

  Work() {
    write(home + "/.gitconfig", "[user]\nname=t\nemail=t@example.org\n[protocol \"file\"]\nallow=always\n");
    project_policy("agents: {'*': {deny: [.env, db/migrations/]}}");
    write(".gitignore", ".env\n*.log\nbuild/\n");
    sh("git init -qb main; mkdir src docs; for f in src/a.c src/b.c src/cache.py docs/guide.md; do echo $f > "
       "$f; done; git add -A; git commit -qm one");
  }

  void sh(const std::string& script) const {
    const Outcome outcome = shell("set -e; " + script);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
  }
  void hand_off(const std::string& text) {
    plan = plan_file("s");
    write(plan, text);
    REQUIRE(context("s", "build")["handoff"] == true);
  }
  /// A clone of another person's, `../mate`, and the remote `origin` that both share.
  void add_teammate() const {
    sh("git clone -q --bare . ../origin.git; git remote add origin ../origin.git; git fetch -q; git branch "
       "-qu origin/main; "
       "git clone -q ../origin.git ../mate; git -C ../mate config user.email mate@example.org");
  }
  void teammate_pushes(const std::string& script) const {
    sh("cd ../mate; git pull -q; " + script + "; git add -A; git commit -qm theirs; git push -q");
  }
  Outcome revert(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"plans", "revert", "--session", "s", "--json"});
    return run(arguments);
  }
  /// Each file and link of the worktree but the plans, with its mode and contents.
  std::string tree() const {
    return shell(
               "find . -name .git -prune -o -name .opencode -prune -o -type l -printf '%p -> %l\\n' -o -type "
               "f -printf '%p %m ' -exec sh -c 'cksum < \"$1\"' sh {} \\; | sort")
        .out;
  }
  Outcome verify(std::vector<std::string> arguments = {"--session", "s"}) const {
    arguments.insert(arguments.begin(), {"plans", "verify", "--json"});
    return run(arguments);
  }
  /// Such as "planned: a b; denied: c", without the empty lists.
  std::string lists(const std::vector<std::string>& arguments = {"--session", "s"}) const {
    const Outcome outcome = verify(arguments);
    INFO(outcome.err);
    REQUIRE(outcome.status != 1);
    const Json report = outcome.json();
    std::vector<std::string> parts;
    for (const char* key : {"planned", "related", "unplanned", "untouched", "denied", "unproven",
                            "dropped_tasks", "added_tasks"}) {
      std::string part = fmt::format("{}:", key);
      for (const Json& file : report[key]) {
        part += ' ' + std::string(file.text());
      }
      if (!report[key].empty()) {
        parts.push_back(part);
      }
    }
    return join(parts, "; ");
  }
};

}  // namespace planguard::test
