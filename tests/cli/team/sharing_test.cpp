#include "cli/team/clones.hpp"
#include "policy/base/text.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

TEST_CASE("a teammate's comment and yes reach a held session by a pull", "[clones]") {
  const Author ana(team_policy("{share: true, approvers: [Bo@example.com]}"));
  const Clone bo("bo", ana.remote);
  CHECK(ana.rule() == "gate");
  CHECK_THAT(ana.verdict()["reason"].text(), Contains("a yes from bo@example.com"));
  CHECK_THAT(ana.context("s", "build")["notice"].text(), Contains("a yes from bo@example.com"));
  CHECK_THAT(ana.run({"status"}).out, Contains("a yes from bo@example.com") && !Contains("plans approve"));

  CHECK_THAT(bo.says({"comment", "cache", "Why a minute?", "--quote", "a minute"}),
             Contains("git add docs/plans/.planguard-reviews/cache"));
  CHECK_THAT(bo.says({"approve", "cache", "Mind the locks"}),
             Contains("git add docs/plans/.planguard-reviews/cache"));
  CHECK(bo.must("git log --oneline | wc -l; git diff --cached --name-only") == "1\n");
  CHECK_THAT(bo.read(bo.record("approve")),
             Contains("\"by\": \"bo@example.com\"") && Contains(bo.plan()["essence"].text()));
  bo.push();
  CHECK(ana.rule() == "gate");
  ana.pull();

  CHECK(ana.run({"check", "--session", "s", "src/a.c"}).status == 0);
  CHECK(ana.rule() == "unrestricted");
  CHECK(ana.rule("lib/b.c") == "outside-plan");
  CHECK_THAT(ana.context("s", "build")["context"].text(),
             Contains("Mind the locks") && Contains("Why a minute?"));
  CHECK(ana.plan()["approved_by"] == "bo@example.com");
  CHECK(ana.events("handoff").size() == 1);
  const Json comment = ana.json({"plans", "comments", "cache"})["comments"][0];
  CHECK(comment["author"] == "bo@example.com");
  CHECK(comment["line"] == 6);
  ana.json({"plans", "verify", "cache", "--strict"});

  CHECK_THAT(ana.run({"plans", "uncomment", "cache", "1"}).err, Contains("only its author"));
  ana.says({"resolve", "cache", "1", "It is configurable"});
  ana.push();
  bo.pull();
  CHECK_THAT(bo.says({"comments", "cache"}),
             Contains("resolved") && Contains("ana@example.com: It is configurable"));
  bo.says({"uncomment", "cache", "1"});
  bo.push();
  ana.pull();
  CHECK(ana.json({"plans", "comments", "cache"})["comments"].empty());
  CHECK(Clone("cy", ana.remote).json({"plans", "comments", "cache"})["comments"].empty());
}

TEST_CASE("without a team key nothing is written into the repository, and no record counts", "[clones]") {
  const Author ana(team_policy(""));
  const Clone bo("bo", ana.remote);
  bo.project_policy(team_policy("{share: true}"));
  bo.says({"approve", "cache"});
  bo.must("git checkout -q .planguard.yaml");
  bo.push();
  ana.pull();
  CHECK(ana.rule() == "gate");
  ana.says({"comment", "cache", "Fine"});
  ana.says({"approve", "cache"});
  CHECK(ana.rule() == "unrestricted");
  CHECK(ana.must("git status --porcelain --ignored").empty());
  CHECK(ana.plan()["team"].is_null());
}

TEST_CASE("a yes that the rules do not count is shown with the reason, and opens nothing", "[clones]") {
  const auto [team, reason] = GENERATE(
      table<std::string, std::string>({{"{approvers: [bo@example.com]}", "not in team.approvers"},
                                       {"{share: true, self_approval: false}", "team.self_approval is off"},
                                       {"{share: true, signers: signers}", "not signed"}}));
  const Author ana(team_policy(team));
  ana.write("signers", "");
  CHECK_THAT(ana.says({"approve", "cache"}), Contains(reason));
  CHECK(ana.rule() == "gate");
  CHECK(ana.events("handoff").empty());
  CHECK_THAT(ana.run({"status"}).out, Contains(reason));
  CHECK_THAT(ana.json({"plans", "history", "cache"})["decisions"].back()["why_not"].text(), Contains(reason));
}

TEST_CASE("without self-approval, a reviewer's yes counts until their own agent takes the plan", "[clones]") {
  const Author ana(team_policy("{share: true, self_approval: false}"));
  const Clone bo("bo", ana.remote);
  CHECK(bo.try_write("s", "build", "src/a.c").status == 0);
  ana.says({"approve", "cache"});
  ana.push();
  bo.pull();
  CHECK(bo.status() == "draft");
  CHECK(bo.json({"status"})["board"].front()["waits"] == true);
  CHECK_THAT(bo.says({"approve", "cache"}),
             Contains("version 1, approved") && Contains("bo@example.com approved this text.\n"));
  bo.push();
  ana.pull();
  CHECK(ana.rule() == "unrestricted");
  if (GENERATE(true, false)) {
    bo.build();
  } else {
    bo.hook(
        bo.request("context", "s", "build", {{"prompt", "Implement docs/plans/cache.md"}, {"turn", "1"}}));
  }
  CHECK(bo.rule() == "gate");
  CHECK(bo.events("handoff").empty());
  CHECK_THAT(bo.remarks(), Contains("team.self_approval is off") && Contains("a yes from a teammate"));
}

TEST_CASE("stricter rules take back a handoff, and looser ones count the yes again", "[clones]") {
  const Author ana(team_policy(GENERATE("", "{share: true}")));
  ana.says({"approve", "cache"});
  ana.write(k_team_plan, std::string(k_team_text) + "\nBuild's own remark.\n");
  CHECK(ana.rule() == "unrestricted");
  ana.project_policy(team_policy("{approvers: [bo@example.com]}"));
  CHECK(ana.rule() == "gate");
  ana.write(k_team_plan, k_team_text);
  CHECK(ana.rule() == "gate");
  ana.project_policy(team_policy(""));
  CHECK(ana.rule() == "unrestricted");
  CHECK(ana.status() == "approved");
}

TEST_CASE("a reject stands until its author, or an approver who has seen it, approves", "[clones]") {
  const Author ana(team_policy("{share: true, approvers: [bo@example.com]}"));
  const Clone bo("bo", ana.remote);
  const Clone cy("cy", ana.remote);
  cy.says({"reject", "cache", "Too slow"});
  bo.says({"approve", "cache"});
  bo.push();
  ana.pull();
  CHECK(ana.rule() == "unrestricted");
  cy.push();
  ana.pull();
  CHECK(ana.rule() == "gate");
  CHECK_THAT(ana.context("s", "build")["context"].text(), Contains("Too slow"));
  CHECK_THAT(ana.remarks(), Contains("cy@example.com asked for changes") && Contains("that it had not seen"));

  ana.must(fmt::format("mv {} ~/away", ana.record("reject")));
  ana.says({"approve", "cache"});
  CHECK(ana.rule() == "gate");
  ana.must("git checkout -q .; git clean -fdq");

  const Clone& answerer = GENERATE(true, false) ? bo : cy;
  answerer.pull();
  CHECK(contains(answerer.says({"approve", "cache"}),
                 "ends the request for changes by cy@example.com (\"Too slow\")") == (&answerer == &bo));
  answerer.push();
  ana.pull();
  CHECK(ana.rule() == "unrestricted");
}

TEST_CASE("a pulled reject holds a fork, and a shell that no hook has preceded", "[clones]") {
  const Author ana(team_policy("{share: true}"));
  ana.says({"approve", "cache"});
  ana.push();
  CHECK(ana.rule() == "unrestricted");
  const auto fork_writes = [&] {
    return ana
        .hook(ana.request(
            "tool", "fork", "build",
            {{"session", {{"forked_from", "s"}}}, {"tool", "write"}, {"input", {{"path", "src/a.c"}}}}))
        .json()["rule"];
  };
  CHECK(fork_writes() == "unrestricted");
  const Clone bo("bo", ana.remote);
  bo.says({"reject", "cache"});
  bo.push();
  ana.pull();
  ana.run({"exec", "--session", "s", "--", "touch", "src/new.c"});
  CHECK_FALSE(ana.exists("src/new.c"));
  CHECK(fork_writes() == "gate");
}

TEST_CASE("a reject holds where its record cannot be written, and where its plan is gone", "[clones]") {
  const Author ana(team_policy("{share: true}"));
  const Clone bo("bo", ana.remote);
  bo.says({"approve", "cache"});
  bo.push();
  ana.pull();
  CHECK(ana.rule() == "unrestricted");
  if (GENERATE(true, false)) {
    ana.must(fmt::format("rm -r {0}; touch {0}", k_team_records));
    CHECK_THAT(ana.says({"reject", "cache"}), Contains("your team does not see it"));
  } else {
    bo.says({"reject", "cache"});
    remove_file(bo.path(k_team_plan));
    bo.push();
    ana.pull();
  }
  CHECK(ana.rule() == "gate");
}

TEST_CASE("Build's edit does not choose the wider of two approvals, and done outlasts its record",
          "[clones]") {
  const Author ana(team_policy("{share: true}"));
  const Clone bo("bo", ana.remote);
  bo.says({"approve", "cache"});
  const std::string narrow = replace_all(k_team_text, "[src/]", "[src/a.c]");
  ana.write(k_team_plan, narrow);
  ana.says({"approve", "cache"});
  bo.push();
  ana.push();
  ana.write(k_team_plan, narrow + "A note.\n");
  CHECK(ana.rule("src/b.c") == "outside-plan");

  ana.write(k_team_plan, narrow);
  ana.says({"status", "cache", "done"});
  ana.must("git stash -qu");
  CHECK(ana.status() == "done");
}

TEST_CASE("a plan whose text is on the protected branch is approved", "[clones]") {
  const Author ana(team_policy("{approved_on: origin/main, approvers: [nobody@example.com]}"), false);
  ana.must("git checkout -qb plan");
  ana.write(k_team_plan, k_team_text);
  ana.build();
  ana.commit();
  ana.must("git push -q origin plan; git tag origin/main; git branch -f main");
  CHECK(ana.rule() == "gate");
  CHECK_THAT(ana.verdict()["reason"].text(), Contains("its merge to origin/main"));

  const Clone bo("bo", ana.remote);
  bo.must("git merge -q --squash origin/plan");
  bo.push();
  CHECK(ana.rule() == "gate");
  ana.must("git fetch -q; git pack-refs --all");
  CHECK(ana.rule() == "unrestricted");
  CHECK(ana.plan()["approved_via"] == "git");
  CHECK(ana.must("git status --porcelain").empty());

  ana.write(k_team_plan, replace_all(k_team_text, "[src/]", "[\"**\"]"));
  CHECK(ana.rule("lib/b.c") == "outside-plan");
  CHECK(ana.plan()["changed_since_approval"] == true);

  SECTION("a reject holds, also once the merged text is back") {
    ana.says({"reject", "cache", "Stop"});
    ana.write(k_team_plan, k_team_text);
    CHECK(ana.rule() == "gate");
  }
  SECTION("a revert on the branch takes the approval back") {
    bo.must(fmt::format("git rm -q {}", k_team_plan));
    bo.push();
    ana.must("git fetch -q");
    CHECK(ana.rule() == "gate");
  }
}

TEST_CASE("a yes from git opens the user's own gate only if their policy shares", "[clones]") {
  const Author ana(team_policy(GENERATE("{share: true}", "{approved_on: origin/main}"), "{}"));
  const Clone bo("bo", ana.remote);
  bo.says({"approve", "cache"});
  bo.push();
  ana.user_policy("handoff: {require: approved, gate: planned}");
  ana.pull();
  CHECK(ana.rule() == "gate");
  CHECK_THAT(ana.remarks(), Contains("team: {share: true}"));
  ana.user_policy("handoff: {require: approved, gate: planned}\nteam: {share: true}");
  CHECK(ana.rule() == "unrestricted");
}

TEST_CASE("a project cannot replace what the user's policy asks of a yes", "[clones]") {
  const Author ana(
      team_policy("{approvers: [ana@example.com], self_approval: true, signers: other, approved_on: main}"),
      false);
  ana.user_policy(
      "team: {approvers: [bo@example.com], self_approval: false, signers: ~/mine, approved_on: origin/main}");
  CHECK_THAT(ana.run({"policy", "show"}).out, Contains("bo@example.com") && Contains("mine") &&
                                                  Contains("origin/main") && !Contains("ana@example.com"));
  for (const char* wrong : {"{approvers: [Bo]}", "{approved_on: --all}", "{approved_on: origin/HEAD}",
                            "{approved_on: \"main~1\"}"}) {
    ana.project_policy(team_policy(wrong));
    CHECK_THAT(ana.run({"policy", "show"}).err, Contains("`team.approve"));
  }
}

TEST_CASE("a finished plan is done in every clone", "[clones]") {
  const Author ana(team_policy("{share: true}"));
  const Clone bo("bo", ana.remote);
  ana.says({"approve", "cache"});
  CHECK(ana.rule() == "unrestricted");
  CHECK(bo.status() == "draft");
  if (GENERATE(true, false)) {
    ana.write(k_team_plan, replace_all(k_team_text, "[ ]", "[x]"));
  } else {
    ana.says({"status", "cache", "done"});
  }
  ana.push();
  bo.pull();
  CHECK(ana.status() == "done");
  CHECK(bo.status() == "done");
  CHECK(Clone("cy", ana.remote).status() == "done");

  bo.says({"approve", "cache"});
  bo.push();
  ana.pull();
  CHECK(ana.status() == "approved");
  CHECK(Clone("cy", ana.remote).status() == "approved");
}

TEST_CASE("records follow a rename that a squash hides", "[clones]") {
  const Author ana(team_policy("{share: true}"), false);
  ana.write(k_team_plan, k_team_text);
  ana.says({"reject", "cache", "Too slow"});
  ana.must(fmt::format("mv {} docs/plans/faster.md; echo More >> docs/plans/faster.md", k_team_plan));
  ana.push();
  const Clone bo("bo", ana.remote);
  CHECK(bo.plan("faster")["rejection"] == "Too slow");
  bo.write("docs/plans/other.md", k_team_text);
  bo.commit();
  CHECK(bo.plan("other")["rejection"].is_null());
}

TEST_CASE("a yes in one worktree holds for the same text in another", "[clones]") {
  Author ana(team_policy("{approvers: [ana@example.com]}"));
  ana.must("git worktree add -q ../second");
  ana.cwd = ana.home + "/second";
  ana.build("t");
  CHECK(ana.rule("src/a.c", "t") == "gate");
  ana.cwd = ana.project;
  ana.says({"approve", "cache"});
  ana.cwd = ana.home + "/second";
  CHECK(ana.rule("src/a.c", "t") == "unrestricted");
}

TEST_CASE("a team's yes covers a plan of several files, and follows it into the archive", "[clones]") {
  const Author ana(
      "plans: {directory: changes, layout: folder}\nhandoff: {require: approved, gate: planned}\nteam: "
      "{share: true, self_approval: false}\n",
      false);
  ana.write("changes/cache/proposal.md", "# Add a cache\n\nKeep answers for a minute.\n");
  ana.write("changes/cache/tasks.md", "- [ ] Change `src/a.c`\n");
  ana.build();
  ana.push();
  const Clone bo("bo", ana.remote);
  bo.says({"approve", "cache"});
  bo.push();
  CHECK(ana.rule() == "gate");
  ana.pull();
  CHECK(ana.rule() == "unrestricted");
  ana.must(
      "git checkout -qb work; echo 'int b;' > src/a.c; mkdir changes/archive; git mv changes/cache "
      "changes/archive/2026-01-31-cache");
  ana.commit();
  CHECK(ana.json({"ci", "--base", "origin/main", "--strict"})["plans"][0]["standing"] == "approved");
  ana.write("changes/archive/2026-01-31-cache/proposal.md", "# Add a cache\n\nKeep answers for ever.\n");
  ana.commit();
  CHECK(ana.run({"ci", "--base", "origin/main"}).status == 2);
}

TEST_CASE("doctor finds a missing identity, key, signers file or branch", "[clones]") {
  const Author ana(team_policy("{share: true, signers: signers, approved_on: origin/trunk}"));
  const auto doctor = [&] { return ana.run({"doctor"}).out; };
  ana.must("git config --global --unset user.email");
  CHECK_THAT(doctor(), Contains("git config user.email") && Contains("no branch origin/trunk") &&
                           Contains("team.signers names"));
  CHECK_THAT(ana.run({"plans", "approve", "cache"}).err, Contains("git config user.email"));
  CHECK_THAT(ana.says({"reject", "cache"}),
             Contains("changes requested") && Contains("Your team does not see"));

  ana.must("git config --global user.email ana@example.com; git push -q origin main:trunk");
  ana.write("signers", "");
  CHECK_THAT(doctor(), Contains("git config user.signingKey") && !Contains("no branch"));
  const std::string line = ana.make_key();
  CHECK_THAT(doctor(), Contains("does not list your key"));
  ana.write("signers", line);
  ana.write(".gitignore", ".planguard-*\n");
  CHECK_THAT(doctor(), Contains("Your signature counts") && Contains("git ignores"));
}

}  // namespace
}  // namespace planguard::test
