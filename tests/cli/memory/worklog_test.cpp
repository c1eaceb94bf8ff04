#include <catch2/catch.hpp>
#include <set>

#include "cli/memory/teammate.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(Teammate, "todos are ranked, noted, closed and archived, and no id returns", "[worklog]") {
  worklog({"todo", "add", "later", "--priority", "low"});
  worklog({"todo", "add", "soon", "--notes", "first"});
  worklog({"todo", "add", "never"});
  worklog({"todo", "priority", "2", "high"});
  CHECK(listed("todo", {}) == Texts{"002 soon", "003 never", "001 later"});
  CHECK(worklog({"todo", "note", "002", "second"})["todo"]["notes"] == "first | second");
  CHECK(worklog({"todo", "done", "2"})["todo"]["closed"].is_string());
  CHECK(worklog({"todo", "drop", "3"})["todo"]["status"] == "dropped");
  CHECK(worklog({"todo", "archive"})["todos"].size() == 2);
  CHECK(worklog({"todo", "add", "next"})["todo"]["id"] == "004");
  CHECK(listed("todo", {"--priority", "low"}) == Texts{"001 later"});
  CHECK_THAT(run({"status"}).out, Contains("Open todos (2)") && Contains("001 [low] later"));

  CHECK_THAT(run({"worklog", "todo", "done", "9"}).err, Contains("there is no todo 009"));
  CHECK_THAT(run({"worklog", "todo", "done", "ADR-1"}).err, Contains("ADR-001 is not a todo"));
  CHECK_THAT(run({"worklog", "todo", "add", " "}).err, Contains("needs a title"));

  write("../elsewhere/.planguard.yaml", "");
  cwd = path("../elsewhere");
  CHECK(listed("todo").empty());
}

TEST_CASE_METHOD(Teammate, "blockers are resolved and decisions superseded, and both stay on record",
                 "[worklog]") {
  worklog({"blocker", "add", "No key", "--needs", "A key"});
  CHECK(worklog({"blocker", "resolve", "blocker-1", "Got one"})["blocker"]["resolution"] == "Got one");
  CHECK(listed("blocker", {}).empty());
  CHECK(listed("blocker") == Texts{"BLOCKER-001 No key"});

  worklog({"decision", "add", "Redis"});
  worklog({"decision", "supersede", "1", "A map", "--context", "One server"});
  CHECK(worklog({"decision", "show", "ADR-001"})["decision"]["superseded_by"] == "ADR-002");
  CHECK_THAT(run({"worklog", "decision", "supersede", "2", "--by", "1"}).err, Contains("already superseded"));
  CHECK(run({"worklog", "decision", "add", "Files", "--supersedes", "9"}).status == 1);
  CHECK(listed("decision") == Texts{"ADR-002 A map", "ADR-001 Redis"});
}

TEST_CASE_METHOD(Teammate, "an entry's texts can be edited, here or in its file, and it stays one entry",
                 "[worklog]") {
  worklog({"decision", "add", "Use Reddis", "--context", "Slow menus", "--alternatives", "None"});
  const Json edited =
      worklog({"decision", "edit", "1", "--title", "Use Redis", "--alternatives", ""})["decision"];
  CHECK(edited["context"] == "Slow menus");
  CHECK(edited["alternatives"].text().empty());
  CHECK_THAT(run({"worklog", "decision", "edit", "1"}).err, Contains("say what to change: --title"));
  CHECK_THAT(run({"worklog", "decision", "edit", "1", "--title", " "}).err, Contains("needs a title"));

  worklog({"export"});
  must("sed -i 's/Use Redis/Use Valkey/' .worklog/decisions.md");
  CHECK(worklog({"import"})["updated"] == 1);
  CHECK(listed("decision") == Texts{"ADR-001 Use Valkey"});
}

TEST_CASE_METHOD(Teammate, "exports to new folders keep no copy of the worklog", "[worklog]") {
  const std::string notes(30'000, 'n');
  worklog({"todo", "add", "long", "--notes", notes});
  const size_t before = read(store()).size();
  for (int i = 0; i < 30; ++i) {
    worklog({"export", "backup-" + std::to_string(i)});
  }
  CHECK(read(store()).size() + read(store() + "-wal").size() < before + notes.size());
}

TEST_CASE_METHOD(Teammate, "todos that are added at once get different ids", "[worklog]") {
  std::vector<Process> processes;
  processes.reserve(8);
  for (int i = 0; i < 8; ++i) {
    processes.push_back(start({"worklog", "todo", "add", "same", "--json"}));
  }
  std::set<std::string> ids;
  for (Process& process : processes) {
    ids.insert(process.wait().json()["todo"]["id"].text());
  }
  CHECK(ids.size() == 8);
}

TEST_CASE_METHOD(Teammate, "an import keeps both users of a reused id, and can be repeated", "[worklog]") {
  const std::string source = source_path("tests/fixtures/memory/worklog");
  copy_files_from(source);
  CHECK(worklog({"import"})["added"] == 7);
  CHECK(listed("todo") == Texts{"001 Cache the café menu", "003 Set up the build", "002 Drop the old flag"});
  CHECK(worklog({"decision", "show", "2"})["decision"]["alternatives"] == "- Redis\n- Files");
  CHECK(worklog({"todo", "add", "new"})["todo"]["id"] == "004");

  worklog({"todo", "done", "1"});
  CHECK(worklog({"import"})["unchanged"] == 7);
  CHECK(listed("todo", {}) == Texts{"004 new"});
  CHECK(read(".worklog/todos.json") == read(source + "/todos.json"));
}

TEST_CASE_METHOD(Teammate, "an import names a damaged file and takes the others", "[worklog]") {
  CHECK_THAT(run({"worklog", "import"}).err, Contains(".worklog has no todos.json"));
  copy_files_from(source_path("tests/fixtures/memory/worklog"));
  write(".worklog/todos.json", "{\"todos\": [\n<<<<<<< HEAD\n");
  const Outcome outcome = run({"worklog", "import"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("could not read todos.json"));
  CHECK(listed("blocker").size() == 2);
}

TEST_CASE_METHOD(Teammate, "an export overwrites only what it wrote, unless forced", "[worklog]") {
  worklog({"todo", "add", "one"});
  worklog({"export"});
  worklog({"todo", "add", "two"});
  worklog({"export"});
  CHECK_THAT(read(".worklog/todos.json"), Contains("two"));

  write(".worklog/decisions.md", "Edited by hand\n");
  worklog({"todo", "add", "three"});
  const Outcome refused = run({"worklog", "export"});
  CHECK(refused.status == 1);
  CHECK_THAT(refused.err, Contains("decisions.md") && Contains("--force"));
  CHECK(read(".worklog/decisions.md") == "Edited by hand\n");
  CHECK_THAT(read(".worklog/todos.json"), !Contains("three"));
  worklog({"export", "--force"});
  CHECK_THAT(read(".worklog/todos.json"), Contains("three"));
}

TEST_CASE("an export is rebuilt exactly from an empty store", "[worklog]") {
  const Teammate first;
  const Teammate second;
  first.copy_files_from(source_path("tests/fixtures/memory/worklog"));
  first.worklog({"import"});
  first.worklog({"blocker", "add", "Two\n## BLOCKER-009 — 2026-01-01 [OPEN]\n**What:** forged"});
  first.worklog({"export", "--force"});
  CHECK(first.worklog({"import"})["unchanged"] == 8);

  second.worklog({"import", first.path(".worklog")});
  second.worklog({"export"});
  for (const std::string name : k_files) {
    CHECK(second.read(".worklog/" + name) == first.read(".worklog/" + name));
  }
  CHECK(second.listed("blocker").size() == 3);
}

TEST_CASE("teammates who chose the same ids exchange their entries without duplicates", "[worklog]") {
  const Teammate first;
  const Teammate second;
  first.worklog({"todo", "add", "first's"});
  second.worklog({"todo", "add", "second's"});
  const auto send = [](const Teammate& from, const Teammate& to) {
    from.worklog({"export"});
    to.worklog({"import", from.path(".worklog")});
  };
  send(first, second);
  second.worklog({"todo", "done", "2"});
  send(second, first);
  send(first, second);
  CHECK(first.listed("todo") == Texts{"002 second's", "001 first's"});
  CHECK(first.listed("todo", {}) == Texts{"002 second's"});
  CHECK(second.listed("todo") == Texts{"001 second's", "002 first's"});
}

TEST_CASE_METHOD(Teammate, "a copy in another folder does not make the unchanged files look edited",
                 "[worklog]") {
  worklog({"todo", "add", "measure", "--priority", "low"});
  worklog({"export"});
  worklog({"todo", "priority", "1", "high"});
  worklog({"export", "backup"});
  CHECK(worklog({"import", "backup"})["unchanged"] == 1);
  CHECK(worklog({"import"})["unchanged"] == 1);
  CHECK(worklog({"todo", "list"})["todos"][0]["priority"] == "high");
}

TEST_CASE("an import says so when a teammate has reopened what is closed here", "[worklog]") {
  const Teammate first;
  const Teammate second;
  first.worklog({"todo", "add", "measure"});
  first.worklog({"todo", "done", "1"});
  first.worklog({"export"});
  second.worklog({"import", first.path(".worklog")});
  second.worklog({"todo", "reopen", "1"});
  second.worklog({"export"});
  first.copy_files_from(second.path(".worklog"));
  CHECK_THAT(first.run({"worklog", "import"}).err,
             Contains("001 is open again in the files, but stays done"));
}

}  // namespace
}  // namespace planguard::test
