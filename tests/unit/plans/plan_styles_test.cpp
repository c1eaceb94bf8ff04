#include <catch2/catch.hpp>
#include <fstream>
#include <sstream>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/front_matter.hpp"
#include "policy/plans/markdown.hpp"
#include "policy/plans/mentions.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

std::string plan_in_style(const std::string& style) {
  std::ostringstream text;
  text << std::ifstream(test::source_path("tests/fixtures/plans/" + style + ".md")).rdbuf();
  return text.str();
}

/// The certain ones. "!" marks those that are off limits, and "?" those that are only context.
std::string mentions_in(const std::string& plan) {
  std::vector<std::string> paths;
  for (const Mention& mention : mentioned_files(plan, "/work/shop")) {
    if (mention.certain) {
      paths.push_back((mention.intent == Intent::spare     ? "!"
                       : mention.intent < Intent::possible ? "?"
                                                           : "") +
                      mention.path + (mention.kind == Mention::Kind::folder ? "/" : ""));
    }
  }
  return join(paths, " ");
}

TEST_CASE("plans are read in the styles that agents write") {
  const auto [style, summary, files] = GENERATE(table<std::string, std::string, std::string>(
      {{"spec-kit", "Implementation Plan: Gift cards 2/3",
        "spec.md api/cards/issue.ts !api/cards/ledger.ts api/routes.ts migrations/ "
        "web/app/(store)/cards/[id]/page.tsx tests/cards/issue.test.ts"},
       {"superpowers", "Retry Budget Implementation Plan 1/2",
        "relay/budget.py relay/client.py tests/test_budget.py !relay/wire.py relay/__init__.py"},
       {"kiro", "Implementation Plan 2/4", "src/models/Bookmark.kt BookmarkList.kt"},
       {"cursor", "Dark mode: first pass 1/3",
        "styles/tokens.css ?src/Header.tsx src/theme/light.ts src/theme/dark.ts !src/legacy.css"},
       {"exec-plan", "Cache parsed feeds 1/2",
        "internal/feed/parse.go internal/feed/*_test.go !internal/feed/schema.go !go.mod !cmd/import/"}}));
  const std::string plan = plan_in_style(style);
  for (const std::string& saved : {plan, "\xEF\xBB\xBF" + replace_all(plan, "\n", "\r\n")}) {
    const Outline outline = outline_of(saved);
    CHECK(fmt::format("{} {}/{}", outline.heading, outline.progress().done, outline.progress().total) ==
          summary);
    CHECK(mentions_in(saved) == files);
    CHECK(essence_of(saved) == essence_of(plan));
  }
}

TEST_CASE("Cursor's todos are tasks, and their status is no change of text") {
  const std::string plan = plan_in_style("cursor");
  const Outline outline = outline_of(plan);
  REQUIRE(outline.tasks.size() == 3);
  CHECK(outline.tasks[0].text == "Step 1: move colours to styles/tokens.css");
  CHECK(outline.tasks[1].text == "Add the café switch");
  CHECK(outline.tasks[2].text == "Describe it");
  CHECK(outline.tasks[1].line == 11);
  CHECK(essence_of(replace_all(replace_all(plan, "in_progress", "completed"), "pending", "cancelled")) ==
        essence_of(plan));
  CHECK(essence_of(replace_all(plan, "pending", "drop the database")) != essence_of(plan));
  CHECK(essence_of(replace_all(plan, "Describe", "Skip")) != essence_of(plan));
  CHECK(outline_of("---\ntodos: [{content: é, status: completed}, {content: b}]\n---\n").progress().done ==
        1);
}

TEST_CASE("a write scope is read, or refused, but never overlooked") {
  using Patterns = std::vector<std::string>;
  CHECK(write_scope_of(plan_in_style("cursor")) == Patterns{"styles/", "*.md"});
  CHECK(write_scope_of("\n---\nwrite_scope:\n- a\n# why\n- b\nname: x: y\n---\n") == Patterns{"a", "b"});
  CHECK(write_scope_of("---\nwrite_scope: src/\n---\n") == Patterns{"src/"});
  CHECK(write_scope_of("---\nwrite_scope: []\n---\n") == Patterns{});
  CHECK_FALSE(write_scope_of("# Title\nwrite_scope: [a]\n"));
  for (const std::string yaml : {"write_scope: [*.md]", "write_scope:", "write_scope: [a", "write_scope:[a]",
                                 "write_scope: [a]\nwrite_scope: [b]", "write_scope: {a: b}"}) {
    CHECK_THROWS_WITH(write_scope_of("---\nname: x\n" + yaml + "\n---\n"), Catch::Contains("plan:"));
  }
}

TEST_CASE("files are found however a plan names them") {
  const auto [plan, files] = GENERATE(table<std::string, std::string>(
      {{"## 1. src/a.c (new)", "src/a.c"},
       {"Edit (src/a.c:12), 'b.h', *c.py* and __init__.py.", "src/a.c b.h c.py __init__.py"},
       {"[src/a.c](../../src/a.c) and @lib/b.rs", "src/a.c lib/b.rs"},
       {"`Makefile`, `.env.example`, `src/**`, `**/*.sql`", "Makefile .env.example src/** **/*.sql"},
       {"`/work/shop/a.c`, `/etc/b.conf`, `~/c.toml`, https://example.com/d.html", "a.c"},
       {"```\nsrc/\n  a.c\n  lib/\n    b.c  # new\ntop.c\n```", "src/a.c src/lib/b.c top.c"},
       {"```\n.\n|-- src\n|   `-- a.c\n`-- b.c\n```", "src/a.c b.c"},
       {"```ts\n// src/a.ts\nimport b from './b.js'\nres.json()\n```", "src/a.ts"},
       {"Use Next.js, e.g. `user.name`, v1.2, and/or `GET /api/users`.", ""},
       {"Leave `a.c` alone. Edit b.c without touching c.c.", "!a.c b.c !c.c"},
       {"`a.c` and `b.c` must not be changed", "!a.c !b.c"},
       {"Edit `a.c`, and keep its API unchanged. Do not change the signature in `b.c`.", "a.c b.c"},
       {"Don't edit `a.c` yet.\n\nThen edit `a.c`.", "a.c"},
       {"## Files not to change\n- a.c\n## Files\n- b.c\n- c.c (unchanged)", "!a.c b.c !c.c"},
       {"Must pass unedited: `a.c`", "!a.c"},
       {"Keep the API of `a.c` unchanged.\n\n`b.c`: no change to its callers", "?a.c b.c"},
       {"`a.c` is fine. Follow the pattern in `b.c`, and add `c.c`.", "?a.c ?b.c c.c"},
       {"## Background\n- `a.c` for parsing\n## Design\n- `b.c` for printing", "?a.c b.c"},
       {"Edit `a.c`.\n\n- [ ] Cache it\n  Files: `b.c`, c.c\n- [ ] Describe `d.md`\n\nDo not edit `e.c`",
        "?a.c b.c c.c d.md !e.c"},
       {"Edit `a.c`.\n### Task 1\n**Files:**\n- Create:\n  - b.c\n\nThen edit c.c", "?a.c b.c c.c"},
       {"Edit `a.c`.\n## New files\n- b.c", "a.c b.c"}}));
  CHECK(mentions_in(plan) == files);
}

TEST_CASE("a task is its whole paragraph, and knows the tasks around it") {
  const Outline outline = outline_of(
      "- [ ] Move the\n  cache\n  Files: a.c\n  - note\n    - [x] Inner\n\n  More\n- [ ] Next\n\nProse\n");
  std::vector<std::string> tasks;
  for (const Task& task : outline.tasks) {
    tasks.push_back(fmt::format("{} {}-{} {}", task.depth, task.line, task.last_line, task.text));
  }
  CHECK(join(tasks, "; ") == "0 1-7 Move the cache; 1 5-5 Inner; 0 8-8 Next");
}

TEST_CASE("a plan is done without its optional tasks") {
  const Progress progress = outline_of("- [x] 1. Build\n- [ ]* 2. Property test\n").progress();
  CHECK(progress.done == 1);
  CHECK(progress.total == 1);
}

TEST_CASE("checks are read, or refused, but never overlooked") {
  using Commands = std::vector<std::string>;
  CHECK(checks_of("---\r\nchecks:\r\n  - make test\r\n  - 'a: b'\r\n---\r\n") ==
        Commands{"make test", "a: b"});
  CHECK(checks_of("---\nchecks: make\n---\n") == Commands{"make"});
  CHECK(checks_of("# Plan\nchecks: [make]\n").empty());
  CHECK_THROWS_WITH(checks_of("---\nchecks:\n  - a: b\n---\n"), Catch::Contains("in quotes"));
}

TEST_CASE("a changed path finds its closest mention first") {
  const auto mentions = mentioned_files(
      "`src/`, `src/db`, `a.c`, `app/[id]/*.tsx`, `lib/b.c`, `b.c`, `docs/My Notes.md`", "/work/shop");
  const MentionIndex index(mentions);
  const auto naming = [&](std::string_view path) {
    std::vector<std::string> paths;
    for (const auto& [place, is_exact] : index.naming(path)) {
      paths.push_back(mentions[place].path);
    }
    return join(paths, " ");
  };
  CHECK(naming("src/db/a.c") == "a.c src/db src");
  CHECK(naming("app/[id]/page.tsx") == "app/[id]/*.tsx");
  CHECK(naming("app/i/page.tsx").empty());
  CHECK(naming("other/b.c").empty());
  CHECK(naming("b.c") == "b.c");
  CHECK(naming("docs/My Notes.md") == "docs/My Notes.md");
}

}  // namespace
}  // namespace planguard::test
