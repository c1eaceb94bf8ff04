#include "cli/memory/teammate.hpp"
#include "policy/base/text.hpp"
#include "watch/store/store.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(Teammate, "worktrees share a worklog, which outlasts a removal and a move", "[worklog]") {
  start_repository();
  must("git worktree add -q ../side");
  cwd = path("../side");
  worklog({"todo", "add", "from the worktree"});
  worklog({"log", "logged there"});
  cwd = project;
  CHECK(worklog({"todo", "add", "from the checkout"})["todo"]["id"] == "002");
  worklog({"export"});
  must("git worktree remove ../side; cp -a . ../copy");

  const std::string moved = project + "-moved";
  must("mv " + project + " " + moved);
  cwd = project = moved;
  CHECK(listed("todo") == Texts{"001 from the worktree", "002 from the checkout"});
  worklog({"todo", "add", "after the move"});
  worklog({"export"});
  CHECK_THAT(context("s", "build")["context"].text(),
             Contains("from the worktree") && Contains("logged there"));

  cwd = path("../copy");
  CHECK(listed("todo").empty());
}

/// With no worklog.
Database format_1_store(const Sandbox& box) {
  box.write(box.store(), box.read(source_path("tests/fixtures/store/format-1.db")));
  Database store(file_uri(box.store()), true);
  store.run("DELETE FROM worklog");
  return store;
}

TEST_CASE_METHOD(Teammate, "the migration joins the worklogs of worktrees, and loses nothing", "[worklog]") {
  start_repository();
  const std::string side = std::string(trim(must("git worktree add -q ../a-side; cd ../a-side; pwd -P")));
  {
    Database store = format_1_store(*this);
    const auto put = [&](const std::string& root, const std::string& kind, int64_t number, Json entry) {
      entry["id"] = std::to_string(number);
      entry["created"] = "2026-03-02";
      store.run("INSERT INTO worklog VALUES(?, ?, ?, ?, ?, NULL)", root, kind, number,
                int64_t{entry["status"] == "open" || entry["status"] == "accepted"}, json_text(entry));
    };
    put(project, "todo", 1, {{"title", "both"}, {"status", "open"}, {"notes", "old | main's"}});
    put(side, "todo", 1, {{"title", "both"}, {"status", "done"}, {"notes", "old | side's"}});
    put(project, "todo", 2, {{"title", "main's"}, {"status", "open"}});
    put(side, "todo", 2, {{"title", "side's"}, {"status", "open"}});
    put(project, "decision", 1, {{"title", "main's"}, {"status", "accepted"}});
    put(side, "decision", 1, {{"title", "new"}, {"status", "accepted"}});
    put(side, "decision", 2, {{"title", "old"}, {"status", "superseded"}, {"superseded_by", "ADR-001"}});
  }
  CHECK(worklog({"todo", "add", "later"})["todo"]["id"] == "004");
  cwd = side;
  CHECK(listed("todo") == Texts{"004 later", "002 main's", "003 side's", "001 both"});
  CHECK(worklog({"todo", "show", "1"})["todo"]["notes"] == "old | main's | side's");
  CHECK(worklog({"todo", "show", "3"})["todo"]["first_id"] == "002");
  CHECK(worklog({"decision", "show", "2"})["decision"]["superseded_by"] == "ADR-003");
}

TEST_CASE_METHOD(Teammate, "what format 1 had imported and exported is still known after the migration",
                 "[worklog]") {
  const std::string todos =
      R"({"todos": [{"id": "001", "title": "t", "priority": "low", "created": "2026-03-02"}]})";
  write(".worklog/todos.json", todos);
  write(".opencode/state/checkpoint.json", R"({"task": {"title": "Imported"}})");
  {
    Database store = format_1_store(*this);
    Json entry = {
        {"id", "001"}, {"title", "t"}, {"status", "open"}, {"created", "2026-03-02"}, {"priority", "low"}};
    const Json shared = {{path(".worklog"), entry}};
    entry["priority"] = "high";
    store.run("INSERT INTO worklog VALUES(?, 'todo', 1, 1, ?, ?)", project, json_text(entry),
              json_text(shared));
    store.run("INSERT INTO exports VALUES(?, ?)", path(".worklog/todos.json"), fingerprint(todos));
    store.run(
        "INSERT INTO notes VALUES('ses_1', 'imported-checkpoint', ?)",
        fingerprint(
            R"({"title":"Imported","objective":"","status":"in_progress","summary":"","current_plan":[],)"
            R"("completed_steps":[],"next_steps":[],"blockers":[],"files_touched":[],"notes":[]})"));
  }
  CHECK(worklog({"import"})["unchanged"] == 1);
  worklog({"export"});
  CHECK_THAT(read(".worklog/todos.json"), Contains("high"));
  CHECK(json({"checkpoint", "import", "--session", "ses_1"})["checkpoint_imported"] == false);
}

}  // namespace
}  // namespace planguard::test
