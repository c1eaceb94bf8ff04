// Whose folder it is, what the gate makes of it, and the work on it.
#include "cli/folders/specs.hpp"
#include "support/watching.hpp"

namespace planguard::test {
namespace {

TEST_CASE("a session that starts a folder has planned, in whatever mode, and one approval frees it") {
  const std::string gate = GENERATE("planned", "all");
  const std::string agent = GENERATE("build", "plan");
  const Specs box(".kiro/specs", fmt::format("handoff: {{require: approved, gate: {}}}\n", gate));
  box.put("other", {{"tasks.md", "- [ ] Another's\n"}});
  box.propose("cache", Specs::cache_plan(), "s", agent);
  CHECK(box.rule(box.in("other", "tasks.md"), "s", agent) == (agent == "plan" ? "other-plan" : "gate"));
  CHECK(box.rule(box.in("second", "tasks.md"), "s", agent) == (agent == "plan" ? "plan-mode" : "gate"));
  CHECK(box.rule(box.in("cache", ".planguard-record")) == "gate");
  CHECK(box.rule("src/a.c") == "gate");
  CHECK_THAT(box.context("s", "build")["context"].text(),
             Contains("Your plan is the folder " + box.path(".kiro/specs/cache")));

  box.json({"plans", "approve", "cache"});
  CHECK(box.rule("src/a.c") == "unrestricted");
  CHECK(box.events("handoff").size() == 1);
  box.write(box.in("cache", "spec.md"), "Rewritten.\n");
  CHECK_THAT(box.context("s", "build")["context"].text(), Contains("Its approval has lapsed"));
}

TEST_CASE_METHOD(Specs, "a session takes the folder that its command made, and none that came by git") {
  sh("git switch -qc theirs");
  put("theirs", cache_plan());
  sh("git add -A; git commit -qm theirs; git switch -q main");
  run_in_build("git merge -q theirs");
  CHECK(rule("src/a.c") == "unrestricted");

  put("persons", {{"spec.md", "A draft\n"}});
  sh("sleep 0.05");  // Past the tick of file times.
  run_in_build("make --version", "bystander");
  sh("cd specs/persons; echo Saved > new; mv new spec.md");
  CHECK(rule("src/a.c", "bystander") == "unrestricted");
  run_in_build("mkdir specs/mine; echo 'schema: x' > specs/mine/.openspec.yaml");
  CHECK(rule("src/a.c", "bystander") == "unrestricted");
  CHECK(rule("src/a.c") == "gate");
  CHECK(run({"plans", "approve", "mine"}).err.find("is blank") != std::string::npos);
  propose("mine");
  json({"plans", "approve", "--session", "s"});
  CHECK(rule("src/a.c") == "unrestricted");
}

TEST_CASE_METHOD(Specs, "a later session that names a folder, or goes on writing it, is held by it") {
  propose("001-cache");
  int count = 0;
  for (const char* prompt :
       {"/opsx:apply 001-cache", "Do specs/001-cache/tasks.md", "see @specs/001-cache/."}) {
    const std::string session = std::to_string(++count);
    hook(request("context", session, "build", {{"prompt", prompt}, {"turn", "1"}}));
    CHECK(rule("src/a.c", session) == "gate");
  }
  CHECK(rule("src/a.c", "next") == "unrestricted");
  propose("001-cache", {{"research.md", "Findings\n"}}, "next");
  CHECK(rule("src/a.c", "next") == "gate");
}

TEST_CASE_METHOD(Specs,
                 "a later step of spec-kit means the folder that its pointer, or else the branch, names") {
  put("001-cache", cache_plan());
  put("002-other", cache_plan());
  sh(GENERATE("git switch -qc 001-cache",
              "git switch -qc 002-other; mkdir .specify; echo '{\"feature_directory\":\"specs/001-cache\"}' "
              "> .specify/feature.json"));
  const auto rule_after = [&](const std::string& prompt, const std::string& agent, const std::string& file) {
    hook(request("context", plain_word(prompt), agent, {{"prompt", prompt}, {"turn", "1"}}));
    return rule(file, plain_word(prompt), agent);
  };
  CHECK(rule_after("/speckit.plan Use Redis", "plan", "specs/001-cache/plan.md") == "plan-file");
  CHECK(rule_after("/speckit.implement", "build", "src/a.c") == "gate");
  CHECK(rule_after("/speckit.specify More", "plan", "specs/001-cache/plan.md") == "other-plan");
}

TEST_CASE_METHOD(Specs, "a session is told of others' edits to its folder, and not of its own") {
  propose("cache");
  json({"plans", "approve", "cache"});
  context("s", "build");
  propose("cache", {{"tasks.md", replace_all(cache_plan()["tasks.md"], "[ ] T001", "[x] T001")}});
  CHECK_THAT(context("s", "build")["context"].text(), !Contains("Someone else"));
  put("cache", {{"spec.md", "The person's.\n"}});
  CHECK_THAT(context("s", "build")["context"].text(), Contains("Someone else"));
}

TEST_CASE_METHOD(Specs, "the boxes that a held session ticks in plan.md do not finish its plan") {
  propose("cache", {{"plan.md", "- [ ] The constitution is met\n"}});
  propose("cache", {{"plan.md", "- [x] The constitution is met\n"}});
  CHECK(listed() == "cache: draft 1/1");
  CHECK(rule(in("cache", "tasks.md")) == "plan-file");
}

TEST_CASE_METHOD(Specs, "a yes to the requirements does not cover the design and the tasks that follow") {
  propose("cache", {{"requirements.md", "Lookups are quick.\n"}});
  json({"plans", "approve", "cache"});
  CHECK_THAT(context("s", "build")["context"].text(), Contains("It has no tasks.md yet"));
  propose("cache", {{"plan.md", "Drop the table.\n\n- [ ] The rules are met\n"}});
  CHECK(rule("src/a.c") == "gate");
  propose("cache", {{"plan.md", "Drop the table.\n\n- [x] The rules are met\n"}});
  propose("cache", {{"tasks.md", "- [ ] Drop it\n"}});
  CHECK(rule("src/a.c") == "gate");
  json({"plans", "approve", "cache"});
  propose("cache", {{"research.md", "Notes from the build.\n"}});
  CHECK(rule("src/a.c") == "unrestricted");
}

TEST_CASE_METHOD(Specs, "a second folder is not built under the yes to the first") {
  propose("first");
  json({"plans", "approve", "first"});
  GENERATE(false, true) ? run_in_build("mkdir specs/second") : propose("second");
  CHECK(rule("src/a.c") == "gate");
  json({"plans", "use", "first", "--session", "s"});
  CHECK(rule("src/a.c") == "unrestricted");
}

TEST_CASE_METHOD(Specs, "a folder that Build has made unreadable can be rejected") {
  propose("cache");
  json({"plans", "approve", "cache"});
  sh("ln -s spec.md specs/cache/link.md");
  json({"plans", "reject", "--session", "s"});
  CHECK(rule("src/a.c") == "gate");
  sh("rm specs/cache/link.md");
  CHECK(rule("src/a.c") == "gate");
}

TEST_CASE_METHOD(Specs, "a subagent's new folder holds its session, and a fork shares its origin's folder") {
  context("s", "build");
  const Json write_spec = {
      {"tool", "write"}, {"input", {{"path", "specs/cache/spec.md"}}}, {"session", {{"parent", "s"}}}};
  CHECK(hook(request("tool", "child", "general", write_spec)).json()["decision"] == "allow");
  put("cache", cache_plan());
  CHECK(rule("src/a.c") == "gate");
  hook(request("context", "fork", "build", {{"session", {{"forked_from", "s"}}}}));
  CHECK(rule("src/a.c", "fork") == "gate");
  CHECK(listed() == "cache: draft 0/2");
  json({"plans", "approve", "cache"});
  CHECK(rule("src/a.c", "fork") == "unrestricted");
}

TEST_CASE("writing the text of a folder that was approved and removed opens no gate") {
  const Specs box("specs", "handoff: {require: approved, gate: all}\n");
  box.put("cache", Specs::cache_plan());
  box.json({"plans", "approve", "cache"});
  box.sh("rm -r specs/cache");
  box.propose(GENERATE("cache", "copy"));
  CHECK(box.rule("src/a.c") == "gate");
}

TEST_CASE("a folder is built within its scope, verified, reverted and archived, and the next is held again") {
  const Specs box("openspec/changes");
  Specs::Files files = Specs::cache_plan();
  files["spec.md"] = "---\nwrite_scope: [src/, openspec/specs/]\nchecks: ['test -e src/a.c']\n---\n# Cache\n";
  files["specs/lookups/spec.md"] = "## ADDED Requirements\n";
  box.propose("cache", files);
  box.json({"plans", "approve", "cache"});
  CHECK(box.rule("docs/guide.md") == "outside-plan");
  CHECK(box.rule(box.in("cache", "tasks.md")) == "unrestricted");
  CHECK(box.rule(box.in("next", "proposal.md")) == "outside-plan");
  CHECK_THAT(box.context("s", "build")["context"].text(), Contains("plans verify --run"));

  box.sh("echo 1 >> src/a.c; echo 1 >> src/b.c; echo 1 > src/stray.c");
  box.tick_all("cache");
  CHECK(box.lists() == "planned: src/a.c src/b.c; unplanned: src/stray.c");
  CHECK(box.revert({"--unplanned"}).status == 0);
  box.run_in_build(
      "cd openspec; mkdir -p specs/lookups changes/archive; cp changes/cache/specs/lookups/spec.md "
      "specs/lookups; mv changes/cache changes/archive/2026-01-02-cache");
  CHECK(box.lists() == "planned: openspec/specs/lookups/spec.md src/a.c src/b.c");
  CHECK(box.verify({"cache", "--strict", "--run"}).status == 0);

  box.propose("next");
  CHECK(box.rule("src/a.c") == "gate");
  CHECK(box.listed() == "2026-01-02-cache: done 2/2; next: draft 0/2");
}

TEST_CASE("with no gate, finishing a folder and starting another does not shed a scope") {
  const Specs box("specs", "");
  box.propose("cache", {{"tasks.md", "---\nwrite_scope: [src/]\n---\n- [ ] Change `src/a.c`\n"}});
  CHECK(box.rule("docs/guide.md") == "outside-plan");
  box.tick_all("cache");
  CHECK(box.rule("specs/wider/tasks.md") == "outside-plan");
  box.run_in_build("mkdir specs/wider; echo '- [ ] All' > specs/wider/tasks.md");
  CHECK(box.rule("docs/guide.md") == "outside-plan");
}

TEST_CASE("the watcher records a burst of saves to a folder's files, and follows it into the archive") {
  const Watched box;
  box.project_policy("plans: {directory: specs, layout: folder}\n");
  box.write("specs/archive/2020-01-01-old/tasks.md", "- [ ] Old\n");
  const Process watcher = box.start_watcher();
  const auto last_text = [&](const std::string& plan) {
    const Texts texts = box.revisions(plan);
    return texts.empty() ? "" : texts.back();
  };
  for (const char* round : {"first", "second"}) {
    for (int file = 0; file < 12; ++file) {
      const std::string name = fmt::format("specs/cache/{}{}.md", file % 3 == 0 ? "deep/er/" : "", file);
      file % 2 == 0 ? box.write(name, round) : box.save_by_rename(name, round);
    }
    CHECK(eventually([&] {
      const std::string text = last_text("specs/cache");
      return occurrences(text, round) == 12 && occurrences(text, "planguard file") == 12;
    }));
  }
  const size_t versions = box.revisions("specs/cache").size();
  REQUIRE(box.shell("mv specs/cache specs/archive/2026-01-02-cache").status == 0);
  CHECK(eventually([&] { return box.revisions("specs/archive/2026-01-02-cache").size() == versions; }));
  CHECK(box.revisions("specs/archive/2020-01-01-old").empty());
}

}  // namespace
}  // namespace planguard::test
