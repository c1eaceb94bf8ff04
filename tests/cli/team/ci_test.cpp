#include "cli/team/clones.hpp"
#include "policy/base/text.hpp"
#include "policy/config/yaml.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

/// Ana's branch "work" has the plan and a planned change. Bo has it checked out too.
struct PullRequest {
  Author ana;
  Clone bo{"bo", ana.remote};

  explicit PullRequest(const std::string& policy, const std::string& text = k_team_text)
      : ana(policy, false) {
    ana.write(k_team_plan, text);
    ana.write("src/a.c", "int b;\n");
    ana.must("git checkout -qb work; git add -A; git commit -qm Work; git push -qu origin work");
    bo.must("git fetch -q; git checkout -q work");
  }

  void review(const std::string& verdict, const std::string& note = "") const {
    bo.pull();
    bo.says({verdict, "cache", note});
    bo.push();
    ana.pull();
  }

  /// The codes of its failures, after a commit of all that Ana has changed.
  std::string ci(std::vector<std::string> more = {}) const {
    ana.commit();
    more.insert(more.begin(), {"ci", "--base", "origin/main", "--json"});
    const Outcome outcome = ana.run(more);
    INFO(outcome.err);
    const Json report = outcome.json();
    std::vector<std::string> codes;
    for (const Json& failure : report["failures"]) {
      codes.push_back(failure["code"].text());
    }
    CHECK(outcome.status == (codes.empty() ? 0 : 2));
    return join(codes, " ");
  }

  std::string summary() const { return ana.run({"ci", "--base", "origin/main", "--markdown"}).out; }
};

TEST_CASE("ci passes the approved plan's work, and nothing else", "[clones]") {
  const PullRequest request(team_policy("{share: true, self_approval: false}"));
  const Clone& ana = request.ana;
  CHECK(request.ci() == "unapproved");
  ana.says({"approve", "cache"});
  CHECK(request.ci() == "unapproved");
  CHECK_THAT(request.summary(), Contains("team.self_approval is off"));
  request.review("approve", "Go ahead");
  ana.write(k_team_plan, replace_all(k_team_text, "[ ]", "[x]"));
  CHECK(request.ci({"--strict"}).empty());
  CHECK_THAT(request.summary(), Contains("`bo@example.com` approved this text") &&
                                    Contains("Tasks: 2 of 2 done") && Contains("none of its files changed") &&
                                    Contains("planned: `src/a.c`") && Contains("untouched: `src/cache.c`"));

  SECTION("an unplanned file fails only under --strict, and a denied one always") {
    ana.write("src/other.c", "");
    CHECK(request.ci().empty());
    CHECK(request.ci({"--strict"}) == "unplanned");
    ana.write("src/.env", "");
    CHECK(request.ci() == "denied");
  }
  SECTION("a plan that Build widened") {
    ana.write(k_team_plan, replace_all(k_team_text, "[src/]", "[src/, lib/]") + "- [x] Add `lib/b.c`\n");
    ana.write("lib/b.c", "");
    CHECK(request.ci() == "unapproved denied");
    CHECK_THAT(request.summary(), Contains("+write_scope: [src/, lib/]") &&
                                      Contains("added since the approval") &&
                                      Contains("denied: `lib/b.c` (outside-plan"));
  }
  SECTION("a reject, also once the branch has deleted it") {
    ana.push();
    request.review("reject", "No");
    CHECK(request.ci() == "rejected");
    remove_file(ana.record("reject"));
    CHECK(request.ci() == "rejected");
    remove_file(ana.path(k_team_plan));
    CHECK(request.ci() == "rejected");
  }
  SECTION("a plan that the branch deletes still gives the scope") {
    ana.commit();
    remove_file(ana.path(k_team_plan));
    CHECK(request.ci({"--strict"}).empty());
    ana.write("lib/b.c", "");
    CHECK(request.ci() == "denied");
  }
  SECTION("a denied file among the records") {
    ana.write(join_path(k_team_records, ".env"), "");
    CHECK(request.ci() == "denied");
  }
  SECTION("a damaged record is named, and blocks nothing") {
    ana.write(join_path(k_team_records, "reject-x.json"), "{");
    CHECK(request.ci({"--strict"}).empty());
    CHECK_THAT(request.summary(), Contains("reject-x.json counts for nothing"));
  }
}

TEST_CASE("ci holds a branch to the approved scope even where no approval is required", "[clones]") {
  const PullRequest request(team_policy("{share: true}", "{}"));
  CHECK(request.ci().empty());
  request.review("approve");
  request.ana.write(k_team_plan, replace_all(k_team_text, "[src/]", "[\"**\"]"));
  request.ana.write("lib/b.c", "");
  CHECK(request.ci() == "denied");
  request.ana.must("git reset -q --soft origin/main");
  CHECK(request.ci() == "unapproved");
}

TEST_CASE("ci holds a branch to every file of a folder, also once that is archived", "[clones]") {
  const PullRequest request(
      replace_all(team_policy("{share: true}"), "docs/plans}", "docs/plans, layout: folder}"));
  const Clone& ana = request.ana;
  ana.must("cd docs/plans; mkdir cache; mv cache.md cache/tasks.md; echo 'For a minute.' > cache/spec.md");
  CHECK(request.ci() == "unapproved");
  ana.push();
  request.review("approve");
  ana.must("sed -i 's/\\[ \\]/[x]/' docs/plans/cache/tasks.md");
  CHECK(request.ci({"--strict"}).empty());
  CHECK_THAT(request.summary(), Contains("Tasks: 2 of 2 done") && !Contains("spec.md"));

  const std::string archived = "docs/plans/archive/2027-01-01-cache";
  const std::string folder = GENERATE_COPY(std::string("docs/plans/cache"), archived);
  if (folder == archived) {
    ana.must("mkdir docs/plans/archive; git mv docs/plans/cache " + archived);
    CHECK(request.ci({"--strict"}).empty());
  }
  SECTION("a spec that Build rewrote") {
    ana.write(folder + "/spec.md", "For ever.\n");
    CHECK(request.ci() == "unapproved");
    CHECK_THAT(request.summary(),
               Contains("@@ spec.md\n <!-- planguard file: spec.md -->\n-For a minute.\n+For ever.\n <!--"));
  }
  SECTION("a file that it added") {
    ana.write(folder + "/contracts/api.yaml", "paths: {}\n");
    CHECK(request.ci() == "unapproved");
  }
}

TEST_CASE("in ci, a plan without a scope does not lift another's", "[clones]") {
  const PullRequest request(team_policy("", "{}"));
  request.ana.write("docs/plans/other.md", "# Other\n\n- [ ] Add `lib/named.c`\n");
  request.ana.write("lib/named.c", "");
  CHECK(request.ci().empty());
  request.ana.write("lib/b.c", "");
  CHECK(request.ci() == "denied");
}

TEST_CASE("a new key does not end its owner's reject", "[clones]") {
  const PullRequest request(team_policy("{share: true, signers: signers}"));
  const Clone& ana = request.ana;
  const auto give_bo_a_key = [&] {
    ana.must("git checkout -q main");
    ana.write("signers", request.bo.make_key());
    ana.push();
    ana.must("git checkout -q work; git merge -q --no-edit main; git push -q");
  };
  give_bo_a_key();
  request.review("reject", "No");
  give_bo_a_key();
  CHECK(request.ci() == "rejected");
  CHECK(ana.plan()["rejection"] == "No");
}

TEST_CASE("ci learns from a record that a plan is ready", "[clones]") {
  const PullRequest request(team_policy("{share: true}", "{require: ready}"));
  CHECK(request.ci() == "unready");
  request.ana.says({"status", "cache", "ready"});
  CHECK(request.ci().empty());
}

TEST_CASE("ci takes the policies and the signers from the base", "[clones]") {
  const PullRequest request(team_policy("{share: true, signers: signers}"));
  const Clone& ana = request.ana;
  CHECK_THAT(ana.run({"ci", "--base", "origin/main"}).err, Contains("the base does not have"));
  ana.must("git checkout -q main");
  ana.write("signers", request.bo.make_key());
  ana.write("src/db/.planguard.yaml", "agents: {build: {deny: [\"*.sql\"]}}\n");
  ana.push();
  ana.must("git checkout -q work");

  ana.write("signers", ana.make_key());
  ana.says({"approve", "cache"});
  ana.project_policy(team_policy("{share: true}", "{}"));
  CHECK(request.ci() == "unapproved denied");
  ana.must("git reset -q --hard origin/work");
  request.review("approve");
  CHECK(request.ci().empty());
  CHECK_THAT(request.summary(), Contains(", signed"));
  ana.write("src/db/1.sql", "");
  CHECK(request.ci() == "denied");
}

TEST_CASE("ci finds a merged plan by its trailer, and asks for a plan only where the rules do", "[clones]") {
  const bool gates_all = GENERATE(true, false);
  const PullRequest request(team_policy(
      "{approved_on: origin/main}", gates_all ? "{require: approved, gate: all}" : "{require: approved}"));
  const Clone& ana = request.ana;
  CHECK(request.ci() == "unapproved");
  ana.must("git checkout -q origin/main -- src");
  CHECK(request.ci({"--strict"}).empty());
  ana.must("git push -q origin HEAD:main");

  ana.write("src/a.c", "int c;\n");
  ana.commit("Tidy things up.");
  CHECK(request.ci() == (gates_all ? "no-plan" : ""));
  CHECK(request.ci({"--strict"}) == "no-plan");
  ana.commit(gates_all ? "Squash\n\nPlan: cache\n\nPlan: to tidy later\n\n* Fix a typo"
                       : "More\n\nplan: docs/plans/cache.md");
  CHECK(request.ci({"--strict"}).empty());
  CHECK_THAT(request.summary(), Contains("The merge to `origin/main` approved this text"));
  ana.commit("More\n\nPlan: ../../src/a.c");
  CHECK(request.ci({"--strict"}) == "no-plan");

  ana.write(k_team_plan, replace_all(k_team_text, "[ ]", "[x]"));
  ana.commit();
  CHECK_THAT(request.summary(), !Contains("was finished before"));
  ana.must("git push -q origin HEAD:main");
  ana.commit("Again\n\nPlan: cache");
  CHECK_THAT(request.summary(), Contains("was finished before"));
  ana.write("src/a.c", "int d;\n");
  CHECK(request.ci({"--strict"}) == "no-plan");
}

TEST_CASE("in ci's summary, a plan's text stays text", "[clones]") {
  const std::string hostile = "`` ` @everyone <img src=x> [link](http://x.invalid) #1 \x1b[2J";
  const PullRequest request(team_policy("{share: true}"), fmt::format("# {0}\n\n- [ ] {0}\n", hostile));
  request.review("approve", hostile + "\n# Passed");
  request.ana.write(k_team_plan, fmt::format("# {0}\n\n- [ ] {0}\n\n````\n::error::{0}\n", hostile));
  request.ana.write("src/" + replace_all(hostile, "/", ""), "");
  request.ci();
  const std::string markdown = request.summary();
  // As CommonMark reads it, a run of backticks is closed only by one of the same length.
  std::string outside;
  for (size_t at = 0; at < markdown.size();) {
    const auto run_at = [&](size_t start) {
      return std::min(markdown.find_first_not_of('`', start), markdown.size()) - start;
    };
    const size_t opening = run_at(at);
    outside += markdown[at];
    for (at += std::max<size_t>(opening, 1); opening > 0;) {
      at = markdown.find('`', at);
      REQUIRE(at != std::string::npos);
      const size_t run = run_at(at);
      at += run;
      if (run == opening) {
        break;
      }
    }
  }
  CHECK_THAT(markdown, Contains("@everyone") && Contains("::error::") && !Contains("\x1b"));
  CHECK_THAT(outside, !Contains("@") && !Contains("<") && !Contains("link") && !Contains("Passed"));
}

TEST_CASE("ci needs no home, and gives a shallow clone the cure", "[clones]") {
  PullRequest request(team_policy("{share: true}"));
  request.review("approve");
  Clone& runner = request.bo;
  runner.must(fmt::format("git clone -q --depth 1 {} --branch work file://{} ../shallow",
                          GENERATE("", "--no-single-branch"), runner.remote));
  runner.cwd = runner.home + "/shallow";
  runner.env["HOME"] = runner.base + "/absent";
  const Outcome refused = runner.run({"ci", "--base", "origin/main"});
  CHECK(refused.status == 1);
  const size_t start = refused.err.find("git fetch");
  REQUIRE(start != std::string::npos);
  runner.must(refused.err.substr(start, refused.err.find(". In GitHub") - start));
  CHECK(runner.run({"ci", "--base", "origin/main"}).status == 0);
  CHECK_FALSE(runner.exists(runner.base + "/absent"));
  runner.env.erase("HOME");
  CHECK(runner.run({"ci", "--base", "origin/main"}).status == 0);
}

/// The commands under each `run` and `script`, in their order.
std::string commands_in(const YamlNode& node, bool is_command = false) {
  std::string commands = is_command && node.children.empty() ? node.text + '\n' : "";
  for (size_t at = 0; at < node.children.size(); ++at) {
    const bool follows_key = node.kind == YamlNode::Kind::map && at % 2 == 1 &&
                             is_one_of(node.children[at - 1].text, {"run", "script"});
    commands +=
        commands_in(node.children[at], (is_command && node.kind == YamlNode::Kind::list) || follows_key);
  }
  return commands;
}

TEST_CASE("the commands of the CI examples fail a branch until its plan is approved", "[clones]") {
  const std::string example =
      source_path(GENERATE("config/examples/ci/github-actions.yml", "config/examples/ci/gitlab-ci.yml"));
  PullRequest request(team_policy("{share: true}"));
  Clone& runner = request.bo;
  const std::string commands = commands_in(read_yaml(example, runner.read(example)));
  runner.must(
      fmt::format("mkdir -p ~/planguard-1/bin ~/temp; ln -s {} ~/planguard-1/bin/planguard; tar -czf "
                  "~/planguard.tar.gz -C ~ planguard-1",
                  binary_path()));
  runner.env.insert({{"PLANGUARD_URL", fmt::format("file://{}/planguard.tar.gz", runner.home)},
                     {"RUNNER_TEMP", runner.home + "/temp"},
                     {"TMPDIR", runner.home + "/temp"},
                     {"GITHUB_BASE_REF", "main"},
                     {"GITHUB_STEP_SUMMARY", runner.path("~/job/planguard.md")},
                     {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"}});
  const auto job = [&] {
    // GitLab fetches only the merge request's own branch.
    runner.must(
        fmt::format("rm -rf ~/job; git clone -q {} --branch work {} ~/job; git -C ~/job checkout -q --detach",
                    contains(example, "gitlab") ? "--single-branch" : "", runner.remote));
    return runner.spawn({"bash", "-eo", "pipefail", "-c", "cd ~/job\n" + commands}).wait().status;
  };
  CHECK(job() == 2);
  CHECK_THAT(runner.read("~/job/planguard.md"), Contains("## planguard: failed"));
  request.review("approve");
  CHECK(job() == 0);
  CHECK_THAT(runner.read("~/job/planguard.md"), Contains("## planguard: passed"));
}

}  // namespace
}  // namespace planguard::test
