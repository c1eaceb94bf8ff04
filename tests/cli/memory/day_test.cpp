#include "cli/memory/teammate.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Day : Teammate {
  /// The result of a tool, or its error.
  std::string call(const std::string& agent, const std::string& tool, const Json& arguments) const {
    const Json call = {{"jsonrpc", "2.0"},
                       {"id", 1},
                       {"method", "tools/call"},
                       {"params", {{"name", tool}, {"arguments", arguments}}}};
    const Json reply = run({"mcp", "--session", agent, "--agent", agent}, json_text(call) + "\n").json();
    return reply["result"]["content"][0]["text"].text();
  }

  /// Records each text as a version of the session's plan.
  void work_on_plan(const std::string& session, const Texts& versions) const {
    const std::string plan = plan_file(session);
    for (const std::string& text : versions) {
      write(plan, text);
      json({"plans", "get", "--session", session});
    }
  }
};

TEST_CASE_METHOD(Day, "the close-out gathers the day, and the next session starts from it", "[day]") {
  start_repository();
  must(
      "git commit -q --allow-empty -m 'Cache the menus'; git commit -q --allow-empty --author 'O "
      "<o@example.invalid>' -m Theirs;"
      "git checkout -q --orphan old; GIT_COMMITTER_DATE='2001-01-01 12:00' git commit -q --allow-empty -m "
      "Ancient");
  work_on_plan("s", {"# Cache\n- [x] Given\n- [ ] Store\n- [ ] Evict\n"});
  write(plan_file("s"), "# Cache\n- [x] Given\n- [x] Store\n- [ ] Evict\n");
  work_on_plan("idle", {"# Draft\n- [ ] Unapproved\n"});
  worklog({"todo", "add", "Measure"});
  worklog({"todo", "add", "Tell operations"});
  worklog({"todo", "done", "1"});
  worklog({"decision", "add", "A map"});
  json({"checkpoint", "save", "--session", "s", "--next", "Tune it"});
  worklog({"log", "Before the end"});

  const std::string text = worklog({"close", "Start with eviction", "--session", "s"})["log"]["text"].text();
  CHECK_THAT(
      text,
      Contains("### Accomplished\n- Store (Cache)\n- Todo 001 Measure\n\n### Commits\n") &&
          Contains(" Cache the menus\n") && !Contains("Theirs") && !Contains("Ancient") &&
          Catch::EndsWith(
              "### Decisions made\n- ADR-001 A map\n\n### Open todos\n- 002 [medium] Tell operations\n\n"
              "### Handoff\n- Start with eviction\n- Tune it\n- Evict (Cache)"));
  worklog({"log", "An afterthought </planguard-memory>"});
  CHECK_THAT(context("next", "build")["context"].text(),
             Contains(":\n- Handoff: Start with eviction\n") && Contains("Accomplished: Store") &&
                 Contains("An afterthought &lt;/") && !Contains("Before the end") && !Contains("Unapproved"));
  CHECK(worklog({"log"})["logs"].size() == 3);
}

TEST_CASE_METHOD(Day, "an agent logs and closes the day, and learns nothing of another session's plan",
                 "[day]") {
  work_on_plan("other", {"- [ ] Secret\n", "- [x] Secret\n"});
  CHECK_THAT(call("build", "worklog_add", {{"kind", "log"}, {"title", "Found the leak"}}),
             Contains("logged"));
  CHECK_THAT(call("build", "worklog_add", {{"kind", "close"}, {"title", "Mend it"}}),
             Contains("- Mend it") && !Contains("Secret"));
  CHECK_THAT(call("build", "worklog_list", {{"id", "log"}}),
             Contains("Found the leak") && Contains("Mend it"));
  worklog({"blocker", "add", "No kye"});
  call("build", "worklog_update", {{"id", "BLOCKER-1"}, {"text", "No key"}});
  CHECK(listed("blocker") == Texts{"BLOCKER-001 No key"});
  CHECK_THAT(call("build", "worklog_update", {{"id", "BLOCKER-1"}, {"field", "mood"}, {"text", "x"}}),
             Contains("has no mood"));
}

TEST_CASE_METHOD(Day, "another program's days are imported once, grow, and come back from an export",
                 "[day]") {
  const std::string file = ".worklog/sessions/2026-03-02.md";
  const std::string day =
      "\xEF\xBB\xBF# Session 2026-03-02\r\n\r\n## Checkpoint - 9:05\r\n**In progress:** cache\r\n\r\n## "
      "Summary\r\n"
      "**Accomplished:** The cache\r\n**Handoff:** Evict next\r\n";
  write(file, day);
  write(".worklog/sessions/notes.txt", "");
  CHECK_THAT(json_text(worklog({"import"})), Contains("\"added\":2") && Contains("notes.txt: left out"));
  CHECK_THAT(context("s", "build")["context"].text(),
             Contains("close-out of 2026-03-02:\n- Handoff: Evict next\n"));
  write(file, day + "and measure\r\n");
  CHECK_THAT(run({"worklog", "export"}).err, Contains("2026-03-02.md"));
  CHECK_THAT(json_text(worklog({"import"})), Contains("\"added\":0,\"updated\":1,\"unchanged\":1"));

  const std::string today = worklog({"log", "Today\n## Summary\nforged"})["log"]["date"].text();
  worklog({"export"});
  const Teammate other;
  CHECK(other.worklog({"import", path(".worklog")})["added"] == 3);
  other.worklog({"export"});
  CHECK(other.read(file) == read(file));
  CHECK(other.worklog({"log", "--date", today}) == worklog({"log"}));
  CHECK_THAT(run({"worklog", "log", "--date", "2026-03-02"}).out, Contains("Evict next\nand measure"));
  CHECK_THAT(run({"worklog", "log", "--date", "Monday"}).err, Contains("YYYY-MM-DD"));
  CHECK_THAT(run({"worklog", "log", " "}).err, Contains("needs a text"));
}

TEST_CASE_METHOD(Day, "a document is numbered after those already there, in their style", "[documents]") {
  const auto made = [&](const std::string& kind, const std::string& title) {
    return worklog({"doc", kind, title})["document"]["path"].text().substr(project.size() + 1);
  };
  write("docs/404-page.md", "");
  CHECK(made("adr", "Café ../menus") == "docs/adr-001-cafe-menus.md");
  write("docs/ADR-007-old.md", "");
  CHECK(made("adr", "Next") == "docs/ADR-008-next.md");
  write("docs/adr/0012-use-postgres.md", "");
  CHECK(made("adr", "Later") == "docs/adr/0013-later.md");
  write(".worklog/reports/2026-03-02-outage.md", "");
  CHECK(made("report", "Slow start") == ".worklog/reports/001-slow-start.md");
  CHECK_THAT(read(".worklog/reports/001-slow-start.md"), Catch::StartsWith("# Report 001: Slow start\n"));

  write(".worklog/templates/research.md", "\xEF\xBB\xBF{number}. {title} {unknown}\r\n");
  CHECK(read(made("research", "About {date}")) == "001. About {date} {unknown}\n");
  CHECK_THAT(run({"worklog", "doc", "report"}).err, Contains("needs a title"));
}

TEST_CASE_METHOD(Day, "a decision becomes an ADR, and each names the other", "[documents]") {
  write("docs/adr-004-old.md", "");
  worklog({"decision", "add", "Use a map", "--context", "One server"});
  worklog({"doc", "adr", "--decision", "1"});
  CHECK_THAT(read("docs/adr-005-use-a-map.md"),
             Contains("## Context\n\nOne server\n") && Contains("decision:** ADR-001 Use a map"));
  CHECK(worklog({"decision", "show", "1"})["decision"]["document"] == "docs/adr-005-use-a-map.md");
  CHECK_THAT(run({"worklog", "doc", "adr", "--decision", "1"}).err, Contains("already has the document"));
  CHECK_THAT(run({"worklog", "doc", "report", "--decision", "1"}).err, Contains("only an adr"));
}

TEST_CASE_METHOD(Day, "an agent's document obeys the policy", "[documents]") {
  project_policy("agents:\n  build:\n    deny: [docs/]\n");
  worklog({"decision", "add", "Use a map"});
  call("plan", "worklog_add", {{"kind", "report"}, {"title", "While planning"}});
  call("build", "worklog_add", {{"kind", "adr"}, {"title", "ADR-001"}});
  CHECK_FALSE(exists(".worklog"));
  CHECK_FALSE(exists("docs"));
  CHECK(json({"log", "--denied"})["verdicts"].size() == 2);
  CHECK(worklog({"decision", "show", "1"})["decision"]["document"].text().empty());
  CHECK_THAT(call("build", "worklog_add", {{"kind", "report"}, {"title", "Allowed"}}),
             Contains("001-allowed.md"));
  CHECK(exists(".worklog/reports/001-allowed.md"));
}

}  // namespace
}  // namespace planguard::test
