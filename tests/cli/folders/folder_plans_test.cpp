// A folder as one plan: its text, its versions, and what people do to it.
#include <set>

#include "cli/folders/specs.hpp"
#include "cli/plans/callers.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/plans/plans_in_git.hpp"

namespace planguard::test {
namespace {

TEST_CASE_METHOD(Specs, "a folder is one plan, with the tasks of tasks.md, else of plan.md") {
  put("001-cache", cache_plan());
  put("add-dark-mode",
      {{"proposal.md", "## Why\n\nEyes.\n"}, {"tasks.md", "## 1. Project Setup\n- [x] a\n- [ ] b\n"}});
  put("kiro",
      {{"requirements.md", "# Documento de requisitos\n"}, {"plan.md", "# Implementation Plan\n- [ ] a\n"}});
  for (const char* none : {"archive/2020-01-01-old", ".hidden", ".planguard-reviews/kiro"}) {
    put(none, {{"tasks.md", "- [ ] a\n"}});
  }
  write("specs/README.md", "# About\n");
  sh("mkdir specs/empty");
  CHECK(listed() == "001-cache: draft 0/2; add-dark-mode: draft 1/2; kiro: draft 0/1");
  CHECK(plan_of("001-cache")["title"] == "Faster lookups");
  CHECK(plan_of("specs/add-dark-mode/tasks.md")["title"] == "Add dark mode");
  CHECK(plan_of("specs/kiro/")["title"] == "Kiro");
}

TEST_CASE("a plan of one file whose heading every plan has gets a title that tells it from others") {
  const Sandbox box;
  box.project_policy("plans: {directory: docs, access: directory}");
  box.write("docs/add-login/tasks.md", "## 1. Project Setup\n");
  box.write("docs/cache.md", "# Implementation Plan\n");
  CHECK(box.json({"plans", "get", "add-login/tasks"})["plan"]["title"] == "Add login");
  CHECK(box.json({"plans", "get", "cache"})["plan"]["title"] == "Implementation Plan: cache");
}

TEST_CASE_METHOD(Specs, "an approval covers every file of a folder, and outlasts ticks and editors' files") {
  put("cache", cache_plan());
  json({"plans", "approve", "cache"});
  sh("cp -r specs/cache ../approved");
  for (const char* change : {"echo more >> spec.md", "sed -i 's/\\[ \\]/[x]/' contracts/api.yaml",
                             "touch new.md", "touch seed.tmp.db", "mkdir 4913; touch 4913/a.md",
                             "echo x > .notes", "rm plan.md", "mv contracts other", "printf '\\0' > a.png"}) {
    INFO(change);
    sh(fmt::format("cd specs/cache; {}", change));
    CHECK(plan_of("cache")["status"] == "draft");
    sh("rm -r specs/cache; cp -r ../approved specs/cache");
    CHECK(plan_of("cache")["status"] == "approved");
  }
  sh("cd specs/cache; sed -i '0,/\\[ \\]/s//[x]/' tasks.md checklists/quality.md; sed -i 's/$/\\r/' spec.md; "
     "printf '\\357\\273\\277%s' \"$(cat plan.md)\" > plan.md; touch .DS_Store .spec.md.swp "
     "a.md.tmp.12.3fa9c1d2 spec.md~");
  CHECK(listed() == "cache: approved 1/2");
  CHECK_THAT(run({"plans", "diff", "cache"}).out, Contains("+- [x] T001"));
}

TEST_CASE_METHOD(Specs, "what no approval could cover in a folder is named") {
  put("cache", cache_plan());
  const auto [script, words] = GENERATE(table<std::string, std::string>(
      {{"ln -s ../../src/a.c specs/cache/notes.md", "notes.md is a link"},
       {"mkfifo specs/cache/contracts/pipe", "pipe is a link or a special file"},
       {"mv specs/cache ../real; ln -s ../../real specs/cache", "cache is a link"},
       {"truncate -s 11M specs/cache/dump.sql", "over the limit of 500 files or 10 MiB"},
       {"cd specs/cache; seq 500 | xargs touch", "over the limit of 500 files or 10 MiB"},
       {"touch 'specs/cache/a\nb.md'", "a control character"}}));
  sh(script);
  const Outcome approval = run({"plans", "approve", "cache"});
  CHECK(approval.status == 1);
  CHECK_THAT(approval.err, Contains(words));
  CHECK_THAT(run({"plans", "list"}).err, Contains(words));
}

TEST_CASE_METHOD(Specs, "a binary file is shown by its hash, and nothing that would lose it is done") {
  put("cache", cache_plan());
  CHECK(plan_of("cache")["version"] == 1);
  put("cache", {{"screen.png", std::string("\x89PNG\0", 5)}, {"spec.md", "Second.\n"}});
  CHECK_THAT(run({"plans", "get", "cache"}).out, Contains("screen.png | not text, 5 bytes, SHA-256 "));
  const std::string before = tree();
  CHECK_THAT(run({"plans", "restore", "cache", "--version", "1", "--force"}).err,
             Contains("screen.png is not text"));
  CHECK_THAT(run({"plans", "delete", "cache", "--force"}).err, Contains("screen.png is not text"));
  CHECK(tree() == before);
  const std::string text = replace_all(run({"plans", "get", "cache"}).out, "Second.", "Third.");
  json({"plans", "update", "cache", "--force", "--file", "-"}, text);
  CHECK(read("specs/cache/spec.md") == "Third.\n");
}

TEST_CASE_METHOD(Specs, "a restore brings back each file of a folder byte for byte, or none") {
  put("cache", cache_plan());
  put("cache", {{"odd.md", "\xEF\xBB\xBFone\r\n<!-- planguard file: spec.md -->\nno end"}, {"empty", ""}});
  const std::string first = tree();
  CHECK(plan_of("cache")["version"] == 1);
  sh("cd specs/cache; rm -r contracts odd.md empty; mkdir more; echo new > more/a.md; echo other > "
     "checklists/quality.md");
  CHECK(plan_of("cache")["version"] == 2);

  // The last of its files cannot take its place.
  sh("cd specs/cache; rm tasks.md; mkdir tasks.md; touch tasks.md/.DS_Store");
  const std::string blocked = tree();
  CHECK_THAT(run({"plans", "restore", "cache", "--version", "1", "--force"}).err,
             Contains("stay as they were"));
  CHECK(tree() == blocked);

  sh("rm -r specs/cache/tasks.md");
  json({"plans", "restore", "cache", "--version", "1", "--force"});
  CHECK(tree() == first);
  CHECK_FALSE(exists("specs/cache/more"));

  json({"plans", "export", "cache", "--output", "../exported.md"});
  json({"plans", "delete", "cache", "--force"});
  CHECK_FALSE(exists("specs/cache"));
  json({"plans", "create", "cache", "--file", "../exported.md"});
  CHECK(tree() == first);
}

TEST_CASE_METHOD(Specs, "a folder's text names no file outside it, and drops none by a slip") {
  put("cache", cache_plan());
  const std::string before = tree();
  for (const char* name :
       {"../other/a.md", "/tmp/a.md", ".planguard.yaml", "a.md -->\n<!-- planguard file: a.md"}) {
    const std::string text = fmt::format("<!-- planguard file: {} -->\nwords\n", name);
    CHECK_THAT(run({"plans", "update", "cache", "--force", "--file", "-"}, text).err,
               Contains("Give each file once"));
  }
  CHECK_THAT(run({"plans", "update", "cache", "--force", "--file", "-"}, "# Plain\n").err,
             Contains("is a folder"));
  CHECK(tree() == before);
  json({"plans", "create", "plain", "--file", "-"}, "# Plain\n");
  CHECK(read("specs/plain/plan.md") == "# Plain\n");
}

TEST_CASE_METHOD(Specs, "a marker that is typed loosely still starts its file, or is named") {
  write("../text.md", "<!-- planguard file: a.md --> \nA\n<!-- planguard file: b.md -->\t\nB\n");
  json({"plans", "create", "cache", "--file", "../text.md"});
  CHECK(read("specs/cache/a.md") + read("specs/cache/b.md") == "A\nB\n");
  write("../text.md", "<!-- planguard file: a.md -->\nA\n<!-- planguard file: b.md-->\nB\n");
  CHECK_THAT(run({"plans", "update", "cache", "--force", "--file", "../text.md"}).err,
             Contains("a line in a.md starts like a file's marker"));
  CHECK(exists("specs/cache/b.md"));
}

TEST_CASE_METHOD(Specs, "an approval warns of a scope that cannot be read") {
  const std::string scoped = "---\nwrite_scope: [src/]\n---\n# Cache\n";
  put("cache", {{"spec.md", scoped}, {"design.md", scoped}});
  CHECK_THAT(run({"plans", "approve", "cache"}).err,
             Contains("Build may change nothing but the plan") && Contains("design.md"));
}

TEST_CASE_METHOD(Specs, "a diff gives a replaced line's old text first") {
  put("cache", {{"spec.md", "a\n"}, {"tasks.md", "old\n"}});
  plan_of("cache");
  put("cache", {{"spec.md", "a\nb\nc\n"}, {"tasks.md", "new\n"}});
  CHECK_THAT(run({"plans", "diff", "cache"}).out, Catch::EndsWith("-old\n+new\n"));
}

TEST_CASE("a folder that is renamed or archived keeps its history, and is done in the archive") {
  const Specs box("openspec/changes");
  box.put("archive/2020-01-01-cache", {{"tasks.md", "- [ ] An older plan of that name\n"}});
  box.put("first", Specs::cache_plan());
  box.json({"plans", "comment", "first", "Why?", "--quote", "Lookups are cached"});
  box.json({"plans", "approve", "first"});
  box.sh("cd openspec/changes; mv first cache");
  CHECK(box.listed() == "cache: approved 0/2");
  // By a move, and as a pull brings it.
  box.sh(
      "cd openspec/changes; " +
      std::string(GENERATE("mv cache archive/2026-01-02-cache",
                           "echo more >> cache/spec.md; cp -r cache archive/2026-01-02-cache; rm -r cache")));
  CHECK(box.listed() == "2026-01-02-cache: done 0/2");
  CHECK(box.json({"plans", "history", "cache"})["decisions"].size() == 1);
  CHECK(box.json({"plans", "comments", "cache"})["comments"][0]["text"] == "Why?");
  box.put("cache", {{"tasks.md", "- [ ] Again\n"}});
  CHECK(box.listed() == "2026-01-02-cache: done 0/2; cache: draft 0/1");
}

TEST_CASE_METHOD(Specs, "old folders neither wait for the person nor reach a new session") {
  put("001-done", {{"tasks.md", "- [x] a\n"}});
  put("002-nearly", {{"tasks.md", "- [x] a\n- [ ] Try it by hand\n"}});
  put("003-idea", {{"spec.md", "# An idea\n"}});
  sh("git add -A; GIT_COMMITTER_DATE=2020-01-01T12:00 git commit -qm old");
  put("004-finished-today", {{"tasks.md", "- [x] a\n"}});
  put("005-fresh", {{"tasks.md", "- [ ] a\n"}});
  sh("git add -A; git commit -qm new");
  const std::string told = context("new", "build")["context"].text();
  CHECK_THAT(told, Contains("005-fresh") && !Contains("001-") && !Contains("002-") && !Contains("004-"));
  const auto waiting = [&] {
    const Outcome status = run({"status"});
    std::set<std::string> names;
    for (const std::string_view line : split_lines(status.out)) {
      if (contains(line, "plans approve ")) {
        names.emplace(line.substr(line.rfind(' ') + 1));
      }
    }
    return join({names.begin(), names.end()}, " ");
  };
  CHECK(waiting() == "005-fresh");
  put("003-idea", {{"tasks.md", "- [ ] Taken up again\n"}});
  CHECK(waiting() == "003-idea 005-fresh");
}

TEST_CASE_METHOD(Specs, "git gives the same text of a plan as its checkout does") {
  put("cache", cache_plan());
  put("cache", {{"a b/é.png", std::string("\0\1", 2)}, {"odd.md", "no end"}, {".planguard/record", "x"}});
  put("cache-2", {{"spec.md", "Another\n"}});
  sh("mkdir specs/linked; ln -s ../cache/spec.md specs/linked/spec.md; git add -A; git commit -qm plans");
  const Git git(project);
  CHECK(plan_text_at(git, "HEAD", "specs/cache") == read_plan_text(path("specs/cache")).value());
  CHECK(plan_text_at(git, "HEAD", "docs/guide.md") == "docs/guide.md\n");
  CHECK_FALSE(plan_text_at(git, "HEAD~", "specs/cache"));
  CHECK_THROWS_WITH(plan_text_at(git, "HEAD", "specs/linked"), Contains("is a link"));
}

TEST_CASE("a folder has one text in every clone of a team") {
  const Specs box("specs", "team: {share: true}\n");
  box.put("cache", {{"tasks.md", "- [ ] a\n"}, {"a.png", std::string("\0", 1)}, {"try.log", "x\n"}});
  CHECK_THAT(box.run({"plans", "approve", "cache"}).err, Contains("git ignores") && Contains("try.log"));
  box.sh("rm specs/cache/try.log");
  box.json({"plans", "approve", "cache"});
  box.sh(
      "cd specs/cache; printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\nsize 1\\n' "
      "$(sha256sum < a.png | cut -c-64) > pointer; mv pointer a.png");
  CHECK(box.plan_of("cache")["status"] == "approved");
}

TEST_CASE("no words can hide in a marker from an approval") {
  const Sandbox box;
  box.json({"plans", "create", "one", "--file", "-"}, "<!-- planguard file: a.md | a -->\nText\n");
  box.json({"plans", "approve", "one"});
  CHECK(box.json({"plans", "update", "one", "--force", "--file", "-"},
                 "<!-- planguard file: a.md | --> Drop the table <!-- -->\nText\n")["plan"]["status"] ==
        "draft");
}

TEST_CASE_METHOD(Specs, "a diff, a comment and the agent's feedback name the file of a folder") {
  propose("cache");
  json({"plans", "comment", "cache", "Split it", "--quote", "T002"});
  json({"plans", "reject", "cache"});
  CHECK_THAT(run({"plans", "comments", "cache"}).out, Contains("tasks.md, line 4"));
  CHECK_THAT(context("s", "build")["context"].text(), Contains("On \"tasks.md\", line 4, \"T002\""));
  const Json comments = call_as(*this, "s", "plan_comments");
  CHECK(comments["comments"][0]["file"] == "tasks.md");
  CHECK(comments["comments"][0]["line"] == 4);
  sh("echo '- [ ] T003 More' >> specs/cache/tasks.md");
  CHECK_THAT(run({"plans", "diff", "cache"}).out, Contains(" @@ tasks.md\n"));

  sh("ln -s spec.md specs/cache/link.md");
  const Json told = context("s", "build");
  CHECK_THAT(told["context"].text(), Contains("link.md is a link"));
  CHECK_THAT(told["notice"].text(), Contains("link.md is a link"));
}

TEST_CASE("init prints the policy that fits a workflow, until the project has it") {
  const auto [trace, example] =
      GENERATE(table<std::string, std::string>({{".specify", "spec-kit"},
                                                {"openspec", "openspec"},
                                                {".kiro/specs", "kiro"},
                                                {"docs/superpowers", "superpowers"}}));
  const Sandbox box;
  CHECK(box.json({"init"})["suggested_policies"].empty());
  box.write(trace + "/file", "");
  const std::string policy = box.json({"init"})["suggested_policies"][0]["policy"].text();
  CHECK_THAT(box.read(source_path("config/examples/" + example + ".yaml")), Contains(policy));
  CHECK_THAT(box.run({"init", "--host", "claude"}).out, Contains(".planguard.yaml:\n\n" + policy));
  box.project_policy(policy);
  CHECK_THAT(box.run({"init"}).out, !Contains("This project uses"));
}

TEST_CASE(
    "under the policy for superpowers, a planner writes a design and a plan, and the plan is approved") {
  const Specs box;
  box.project_policy(box.read(source_path("config/examples/superpowers.yaml")));
  box.write("docs/superpowers/plans/2020-01-01-old.md", "- [ ] Built, and never ticked\n");
  box.sh("git add -A; GIT_COMMITTER_DATE=2020-01-01T12:00 git commit -qm old");
  CHECK_THAT(box.run({"status"}).out, !Contains("Waiting for you"));
  for (const char* file :
       {"docs/superpowers/specs/2026-01-02-cache-design.md", "docs/superpowers/plans/2026-01-02-cache.md"}) {
    REQUIRE(box.try_write("s", "plan", file).json()["decision"] == "allow");
    box.write(file, "# Cache\n\n- [ ] Change `src/a.c`\n");
  }
  CHECK(box.rule("src/a.c") == "gate");
  box.json({"plans", "approve", "2026-01-02-cache"});
  CHECK(box.rule("src/a.c") == "unrestricted");
}

TEST_CASE("the agent's tools read and write a folder as one text, under the deny rules") {
  const Specs box("specs", "agents: {'*': {deny: ['*.pem']}}\n");
  box.propose("cache", Specs::cache_plan(), "s", "plan");
  const std::string text = call_as(box, "s", "plan_read")["content"].text();
  CHECK(text.starts_with("<!-- planguard file: spec.md -->\n# Feature"));
  CHECK(call_as(box, "s", "plan_write",
                {{"content", replace_all(text, "are cached", "are quick")}})["name"] == "cache");
  CHECK_THAT(box.read("specs/cache/spec.md"), Contains("are quick"));
  const std::string with_key = text + "<!-- planguard file: key.pem -->\nsecret\n";
  CHECK_THAT(call_as(box, "s", "plan_write", {{"content", with_key}})["error"].text(), Contains("*.pem"));
  CHECK(call_as(box, "s", "plan_write", {{"name", "second"}, {"content", "# Second\n"}}).contains("error"));
  CHECK(box.listed() == "cache: draft 0/2");
}

}  // namespace
}  // namespace planguard::test
