// A plan's record, through the library: its versions, its marks and its comments.
#include <catch2/catch.hpp>
#include <filesystem>
#include <random>

#include "policy/base/text.hpp"
#include "support/watching.hpp"
#include "watch/plans/comments.hpp"
#include "watch/plans/deciding.hpp"
#include "watch/plans/guarded_writes.hpp"
#include "watch/plans/recording.hpp"
#include "watch/store/projects.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Recorded : Watched {
  Recorded() : file(plan_file("s")), database(connect()) {
    enter();
    database.skip_syncs();
  }

  Plan save(const std::string& text) {
    write(file, text);
    return record_plan(database, file).plan;
  }
  Plan decide(const Decision& verdict) {
    LockedPlan locked(database, file);
    Plan plan = give_verdict(locked, verdict, std::nullopt);
    locked.commit();
    return plan;
  }
  void leave_plan() const { context("s", "build"); }
  std::vector<PlacedComment> comments_in(const std::string& text) {
    return comments_of(database, save(text));
  }

  std::string file;
  Database database;
};

/// Random letters, so that only what versions share can save room.
std::string task_list(int tasks, int letters, std::mt19937& random) {
  std::string text;
  for (int task = 0; task < tasks; ++task) {
    text += "- [ ] ";
    for (int letter = 0; letter < letters; ++letter) {
      text += static_cast<char>('a' + random() % 26);
    }
    text += '\n';
  }
  return text;
}

TEST_CASE_METHOD(Recorded, "200 ticks take at most 20 times the plan, even while the store stays open") {
  std::mt19937 random(1);
  std::string text = task_list(200, 158, random);
  Texts texts{text};
  save(text);
  for (int tick = 0; tick < 200; ++tick) {
    save(text.replace(text.find("[ ]"), 3, "[x]"));
    texts.push_back(text);
  }
  size_t bytes = 0;
  for (const char* suffix : {"", "-wal", "-shm"}) {
    bytes += std::filesystem::file_size(store() + suffix);
  }
  CHECK(bytes <= 20 * text.size());
  CHECK((revisions(file) == texts));
}

TEST_CASE_METHOD(Recorded, "a tick of a large plan is small") {
  std::mt19937 random(2);
  std::string text = task_list(3000, 1000, random);
  save(text);
  const Plan plan = save(text.replace(text.find("[ ]"), 3, "[x]"));
  CHECK(database.number("SELECT length(content) FROM revisions WHERE version = 2") < 3000);
  CHECK((revision_text(database, plan, 2) == text));
  CHECK(revisions_of(database, plan).back().bytes == std::ssize(text));
}

TEST_CASE_METHOD(Recorded, "every version reads back, whatever the edits") {
  std::mt19937 random(3);
  std::string text = "start";
  Texts texts;
  for (int edit = 0; edit < 120; ++edit) {
    const size_t removed = random() % 20 == 0 ? text.size() : random() % 50;
    text.replace(random() % text.size(), removed,
                 task_list(1 + random() % 3, 60, random) + std::string("\xFF\0", 2));
    save(text);
    texts.push_back(text);
  }
  CHECK((revisions(file) == texts));
  CHECK(database.number("SELECT count(DISTINCT base) FROM revisions WHERE base > 0") > 1);
}

TEST_CASE_METHOD(Recorded, "a version that cannot be unpacked is damage, which a repair removes") {
  std::mt19937 random(4);
  const std::string text = task_list(40, 60, random);
  save(text);
  save(text + "more");
  database.run("UPDATE revisions SET content = substr(content, 1, 100) WHERE version = 1");
  CHECK_THAT(run({"plans", "get", "--session", "s", "--version", "2"}).err, Contains("doctor --repair"));
  CHECK_THAT(run({"doctor", "--repair"}).out, Contains("missing from: revisions."));
  CHECK(json({"plans", "get", "--session", "s"})["plan"]["version"] == 3);
}

TEST_CASE_METHOD(Recorded, "a look that another process has overtaken records nothing") {
  write(file, "one");
  const PlanLook look = look_at_plan(database, file);
  save("two");
  CHECK_FALSE(record_look(database, look));
  CHECK(revisions(file) == Texts{"two"});
}

TEST_CASE_METHOD(Recorded, "a failed approval of a plan that nobody owns changes nothing") {
  project_policy("");
  write("~/.opencode/plan/stray.md", "# Stray\n");
  CHECK(run({"plans", "approve", "stray", "--expected-version", "9"}).status == 3);
  CHECK(json({"plans", "get", "stray"})["plan"]["project"].is_null());
}

TEST_CASE_METHOD(Recorded, "what a planner writes is never done") {
  CHECK(save("## Checks\n- [x] No new packages\n## Steps\n1. Write it\n").status == PlanStatus::draft);
  save("- [ ] Check the licence\n");
  CHECK(save("- [x] Check the licence\n").status == PlanStatus::draft);
  leave_plan();
  CHECK(save("- [x] Check the licence\nMore.\n").status == PlanStatus::draft);
}

TEST_CASE_METHOD(Recorded, "the last tick finishes a plan, until a person or a planner says otherwise") {
  save("- [ ] a\n");
  leave_plan();
  CHECK(save("- [x] a\n").status == PlanStatus::done);
  CHECK(save("- [x] a\nBuilt.\n").status == PlanStatus::done);
  SECTION("a person") {
    CHECK(decide({Decision::Kind::approve}).status == PlanStatus::approved);
    CHECK(save("- [X] a\r\nBuilt.").status == PlanStatus::approved);
  }
  SECTION("a planner") {
    context("s", "plan");
    CHECK(record_plan(database, file).plan.status == PlanStatus::done);
    json({"plans", "use", "1700000000000-s", "--session", "s"});
    CHECK(save("- [x] a\nNext, do b.\n").status == PlanStatus::draft);
  }
}

TEST_CASE_METHOD(Recorded, "a session that was left in Plan does not keep an adopted plan from finishing") {
  save("- [ ] a\n");
  json({"plans", "adopt", "1700000000000-s", "--session", "builder"});
  CHECK(save("- [x] a\n").status == PlanStatus::done);
}

TEST_CASE_METHOD(Recorded, "an approval keeps who gave it, its note and its scope through later edits") {
  CHECK_FALSE(save("---\nwrite_scope: [src/]\n---\n- [ ] a\n").changed_since_approval());
  decide({.kind = Decision::Kind::approve, .by = "ann", .via = "web", .note = "Keep it \"small\""});
  leave_plan();
  CHECK_FALSE(save("---\nwrite_scope: [src/]\n---\n- [x] a\n").changed_since_approval());
  save("---\nwrite_scope: ['*']\n---\n- [x] a (skipped)\n");
  const Plan plan = *find_plan(database, file);
  CHECK(plan.status == PlanStatus::done);
  CHECK(plan.changed_since_approval());
  CHECK(plan.approved_by == "ann");
  CHECK(plan.approved_via == "web");
  CHECK(plan.approval_note == "Keep it \"small\"");
  CHECK(plan.binding_scope().patterns == Texts{"src/"});
  CHECK(plan.write_scope.patterns == Texts{"*"});
}

TEST_CASE_METHOD(Recorded, "a scope that cannot be read allows nothing, and a missing one limits nothing") {
  save("---\nwrite_scope: [src/\n---\nText\n");
  const PlanScope scope = find_plan(database, file)->binding_scope();
  CHECK(scope.patterns == Texts{});
  CHECK_THAT(scope.problem, Contains("not valid YAML"));
  save("Text\n");
  CHECK_FALSE(find_plan(database, file)->binding_scope().patterns);
}

TEST_CASE_METHOD(Recorded, "a rejection withdraws the approval for good") {
  save("- [ ] a\n");
  decide({Decision::Kind::approve});
  const Plan rejected = decide({.kind = Decision::Kind::reject, .note = "Too big"});
  CHECK(rejected.status == PlanStatus::draft);
  CHECK(rejected.approved_version == 0);
  CHECK(save("- [x] a\n").is_rejected());
  const Plan revised = save("- [ ] b\n");
  CHECK_FALSE(revised.is_rejected());
  CHECK(revised.rejection == "Too big");
  CHECK(revised.reviewed_version() == 1);
  CHECK(save("- [ ] a\n").status == PlanStatus::draft);
  CHECK(decide({Decision::Kind::approve}).rejection.empty());
}

TEST_CASE_METHOD(Recorded, "no series of edits approves a text that no person approved") {
  const Texts texts{"- [ ] a\n", "- [x] a\n", "- [ ] b\n", "- [x] b\n", "", " \n", "- [ ] a\n- [ ] b\n"};
  save(texts[0]);
  decide({Decision::Kind::approve});
  leave_plan();
  std::mt19937 random(5);
  for (int step = 0; step < 300; ++step) {
    const size_t choice = random() % texts.size();
    if (random() % 5 == 0) {
      std::filesystem::remove(file);
      follow_plan(database, file);
    }
    const Plan plan = save(texts[choice]);
    REQUIRE((plan.status != PlanStatus::approved || choice < 2));
    REQUIRE((plan.status == PlanStatus::approved || choice != 0));
  }
}

TEST_CASE_METHOD(Recorded, "a comment follows its passage, and is outdated while that is gone") {
  const Plan plan = save("# Plan\n- [ ] Café first\n\nUse a small\ncache here.\n");
  add_comment(database, plan, {.text = "task", .line = 2});
  add_comment(database, plan, {.text = "words", .quote = "small\ncache", .suggestion = "table"});
  add_comment(database, plan, {.text = "whole"});

  auto comments = comments_in("# Plan\r\nNew.\r\n\r\n- [x] Café first\r\nUse a small cache\r\nhere.\r\n");
  CHECK(comments[0].anchor.quote == "- [ ] Café first");
  CHECK(comments[0].line == 4);
  CHECK(comments[1].line == 5);
  CHECK(comments[1].suggestion == "table");
  CHECK(comments[1].version == 1);

  comments = comments_in("Use a small\ncache.\n");
  CHECK(comments[0].outdated);
  CHECK(comments[1].last_line == 2);
  CHECK_FALSE(comments[2].outdated);
  CHECK_FALSE(comments_in("- [ ] Café first\n")[0].outdated);
}

TEST_CASE_METHOD(Recorded, "a comment stays with its own of several like passages") {
  const Plan plan = save("## One\nRun the tests.\n## Two\nRun the tests.\n## End\n");
  add_comment(database, plan, {.text = "which?", .quote = "Run the tests.", .line = 4});
  CHECK(comments_in("## Two\nRun the tests.\n## End\n## One\nRun the tests.\n")[0].line == 2);
  CHECK(comments_in("## One\nRun the tests.\n## Two\n")[0].outdated);
}

TEST_CASE_METHOD(Recorded, "a comment on an earlier version is placed in the present one") {
  save("a\nb\n");
  CHECK(add_comment(database, save("new\na\nb\n"), {.text = "x", .line = 2, .version = 1}).line == 3);
}

TEST_CASE_METHOD(Recorded, "comments are answered, resolved and deleted, and no id is used twice") {
  const Plan plan = save("Text\n");
  const int64_t id = add_comment(database, plan, {.text = "why?"}).id;
  change_comment(database, plan, id, {.reply = "because", .resolved = true});
  CHECK(open_comment_count(database, plan.id) == 0);
  change_comment(database, plan, id, {.reply = "no", .by_person = true, .resolved = false});
  const PlacedComment comment = comments_of(database, plan).at(0);
  CHECK_FALSE(comment.resolved);
  CHECK(comment.replies.at(0).text == "because");
  CHECK_FALSE(comment.replies.at(0).by_person);
  CHECK(comment.replies.at(1).by_person);

  delete_comment(database, plan, id);
  CHECK(comments_of(database, plan).empty());
  CHECK_THROWS_WITH(change_comment(database, plan, id, {.resolved = true}), Contains("no comment 1"));
  CHECK(add_comment(database, plan, {.text = "again"}).id == 2);
  CHECK(events("plan.comment").size() == 5);
}

TEST_CASE_METHOD(Recorded, "a bad comment is refused with its cause") {
  const Plan plan = save("a\n\nb");
  const auto refusal = [&](const NewComment& comment, const char* cause) {
    CHECK_THROWS_WITH(add_comment(database, plan, comment), Contains(cause));
  };
  refusal({.text = " "}, "empty");
  refusal({.text = "x", .line = 2}, "blank");
  refusal({.text = "x", .line = 4}, "no line 4");
  refusal({.text = "x", .line = -1}, "no line -1");
  refusal({.text = "x", .quote = "c"}, "does not have");
  refusal({.text = "x", .version = 7}, "no recorded version 7");
  refusal({.suggestion = "x"}, "passage");
  refusal({.text = std::string(k_max_note + 1, 'x')}, "64 KiB");
  CHECK(comments_of(database, plan).empty());
  CHECK(add_comment(database, plan, {.text = "x", .line = 3}).anchor.quote == "b");
}

TEST_CASE_METHOD(Recorded, "a project is loaded under the user's policy that its hook read") {
  write("~/host/planguard/policy.yaml", "handoff: {require: ready}\nwatch: {autostart: false}\n");
  env["XDG_CONFIG_HOME"] = path("~/host");
  context("s", "plan");
  env.erase("XDG_CONFIG_HOME");
  json({"plans", "create", "from-a-terminal", "--file", "-"}, "x");
  CHECK(load_known_project(database, project).policy.handoff_require == HandoffRequirement::ready);
}

}  // namespace
}  // namespace planguard::test
