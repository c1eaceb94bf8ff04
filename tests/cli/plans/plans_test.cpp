#include <sys/stat.h>

#include <catch2/catch.hpp>
#include <filesystem>

#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "support/sandbox.hpp"
#include "watch/os/file.hpp"
#include "watch/store/store.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Shelf : Sandbox {
  Shelf() {
    project_policy("plans: {directory: docs/plans}");
    json({"plans", "create", "cache", "--file", "-"}, "# Cache\n- [ ] one\n- [ ] two\n");
  }

  Json cache() const { return json({"plans", "get", "cache"})["plan"]; }
  void edit(const std::string& text) const { write("docs/plans/cache.md", text); }
};

Json error_of(const Outcome& outcome) {
  return parse_json(outcome.err, "standard error")["error"];
}

std::vector<std::string> names_in(const Json& list) {
  std::vector<std::string> names;
  for (const Json& plan : list["plans"]) {
    names.push_back(text_member(plan, "name"));
  }
  return names;
}

TEST_CASE_METHOD(Shelf, "a shared plan is a Markdown file with a version, a status and progress") {
  CHECK(read("docs/plans/cache.md") == run({"plans", "get", "cache"}).out);
  const Json plan = cache();
  CHECK(plan["version"] == 1);
  CHECK(plan["status"] == "draft");
  CHECK(plan["title"] == "Cache");
  CHECK(plan["progress"] == Json{{"done", 0}, {"total", 2}});
  CHECK_THAT(run({"plans", "list"}).out, Contains("cache") && Contains("0/2"));
  CHECK(json({"plans", "list"})["schema_version"] == "1");
}

TEST_CASE_METHOD(Shelf, "a change needs the current version or --force") {
  CHECK(run({"plans", "update", "cache", "--file", "-"}, "x").status == 1);
  CHECK(run({"plans", "delete", "cache"}).status == 1);
  CHECK(run({"plans", "create", "cache", "--file", "-"}, "x").status == 3);
  edit("edited unseen\n");
  for (std::vector<std::string> words : {std::vector<std::string>{"update", "cache", "--file", "-"},
                                         {"delete", "cache"},
                                         {"approve", "cache"},
                                         {"status", "cache", "ready"}}) {
    words.insert(words.begin(), "plans");
    words.insert(words.end(), {"--expected-version", "1", "--json"});
    const Outcome stale = run(words, "x");
    CHECK(stale.status == 3);
    CHECK(error_of(stale)["code"] == "conflict");
    CHECK(error_of(stale)["current_version"] == 2);
  }
  CHECK(read("docs/plans/cache.md") == "edited unseen\n");
  CHECK(json({"plans", "update", "cache", "--file", "-", "--force"}, "forced")["plan"]["version"] == 3);
  CHECK(error_of(run({"plans", "update", "cach", "--file", "-", "--force", "--json"}, "x"))["code"] ==
        "not_found");
}

TEST_CASE_METHOD(Shelf, "of many processes that update one version, exactly one wins") {
  std::vector<Process> racers;
  racers.reserve(12);
  for (int racer = 0; racer < 12; ++racer) {
    racers.push_back(start({"plans", "update", "cache", "--file", "-", "--expected-version", "1"},
                           fmt::format("racer {}", racer)));
  }
  std::vector<std::string> winners;
  for (size_t racer = 0; racer < racers.size(); ++racer) {
    if (const int status = racers[racer].wait().status; status != 3) {
      CHECK(status == 0);
      winners.push_back(fmt::format("racer {}", racer));
    }
  }
  CHECK(winners == std::vector{read("docs/plans/cache.md")});
}

TEST_CASE_METHOD(Shelf, "versions go on after a delete, and every one can be restored") {
  const std::string first = read("docs/plans/cache.md");
  json({"plans", "approve", "cache"});
  json({"plans", "delete", "cache", "--force"});
  CHECK_FALSE(exists("docs/plans/cache.md"));
  CHECK_THAT(run({"plans", "get", "cache"}).err, Contains("plans restore cache --version 1"));
  CHECK(json({"plans", "create", "cache", "--file", "-"}, std::string("\xFF\0raw", 5))["plan"]["version"] ==
        2);
  const Json restored = json({"plans", "restore", "cache", "--version", "1"})["plan"];
  CHECK(restored["version"] == 3);
  CHECK(restored["status"] == "draft");
  CHECK(read("docs/plans/cache.md") == first);
  CHECK(run({"plans", "get", "cache", "--version", "2"}).out == std::string("\xFF\0raw", 5));
  CHECK(json({"plans", "history", "cache"})["revisions"].size() == 3);
  CHECK(events("plan.deleted").size() == 1);
}

TEST_CASE_METHOD(Shelf, "a plan that its agent overwrites can be restored, with no watcher") {
  const std::string plan = plan_file("a");
  for (const char* text : {"first\n", "second\n"}) {
    REQUIRE(try_write("a", "plan", plan).status == 0);
    write(plan, text);
  }
  json({"plans", "restore", "--session", "a", "--version", "1"});
  CHECK(read(plan) == "first\n");
  CHECK(run({"plans", "get", "--session", "a", "--version", "2"}).out == "second\n");
}

TEST_CASE_METHOD(Shelf, "approval belongs to the text, and the diff starts from it") {
  CHECK(run({"plans", "status", "cache", "approved"}).status == 1);
  json({"plans", "approve", "cache", "--expected-version", "1"});
  edit("# Cache\n- [x] one\n- [ ] two\n");
  CHECK(cache()["status"] == "approved");
  edit("# Cache\n- [x] one\n- [ ] three\n");
  CHECK(cache()["status"] == "draft");
  CHECK_THAT(run({"plans", "diff", "cache"}).out,
             Contains("-- [ ] one\n") && Contains("+- [ ] three\n") && !Contains("\x1b"));
  CHECK_THAT(run({"plans", "diff", "cache", "--from", "2", "--to", "3"}).out,
             Contains(" - [x] one\n-- [ ] two\n"));
  edit("# Cache\n- [x] one\n- [ ] two\n");
  CHECK(cache()["status"] == "approved");
  edit("# Cache\n- [x] one\n- [x] two\n");
  CHECK(cache()["status"] == "done");
}

TEST_CASE_METHOD(Shelf, "a plan reads the same however an editor encodes it, and keeps its bytes") {
  const std::string encoding = GENERATE("utf-8-sig", "utf-16", "utf-16-be", "cp1252");
  INFO(encoding);
  const std::string plan = plan_file("a");
  const auto save = [&](const std::string& text) {
    const std::string encode =
        "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read().decode().encode(sys.argv[1]))";
    const Outcome encoded = spawn({"python3", "-c", encode, encoding}, text).wait();
    REQUIRE(encoded.status == 0);
    write(plan, encoded.out);
  };
  save(" \r\n");
  CHECK(context("a", "build")["handoff"] == false);

  write(plan, "# Café\n- [ ] one\n- [ ] crème\n");
  json({"plans", "approve", "--session", "a"});
  const std::string ticked = "# Café\n- [x] one\n- [ ] crème\n";
  save(ticked);
  const Json seen = json({"plans", "get", "--session", "a"})["plan"];
  CHECK(seen["title"] == "Café");
  CHECK(seen["status"] == "approved");
  CHECK(seen["progress"] == Json{{"done", 1}, {"total", 2}});
  CHECK(seen["content"] == ticked);
  CHECK(run({"plans", "get", "--session", "a"}).out == read(plan));
  CHECK_THAT(run({"plans", "diff", "--session", "a"}).out, Contains(" # Café\n-- [ ] one\n+- [x] one\n"));
  hook(request("compact", "a", "build"));
  CHECK_THAT(json_text(context("a", "build")), Contains("crème"));
}

TEST_CASE_METHOD(Shelf, "an edit returns a plan that was marked done to draft") {
  CHECK(json({"plans", "status", "cache", "done"})["plan"]["status"] == "done");
  edit("# More\n");
  CHECK(json({"plans", "status", "cache"})["plan"]["status"] == "draft");
  CHECK(events("plan.status").size() == 2);
}

TEST_CASE_METHOD(Shelf, "on a terminal a diff is coloured, and a plan cannot send escapes") {
  edit("# Cache\n\x1b]0;title\a\n");
  const std::string run_in_terminal = "import pty, sys; pty.spawn(sys.argv[1:])";
  const std::string shown =
      spawn({"python3", "-c", run_in_terminal, binary_path(), "plans", "diff", "cache"}).wait().out;
  CHECK_THAT(shown, Contains("\x1b[31m-- [ ] one") && Contains("\x1b[32m+\\x1b]0;title\\x07"));
}

TEST_CASE_METHOD(Shelf, "export is exact, and replaces a file only by force") {
  CHECK(json({"plans", "export", "cache", "--output", "out/deep/copy.md"})["export"]["bytes_written"] ==
        read("docs/plans/cache.md").size());
  write("out/deep/copy.md", "mine");
  CHECK(run({"plans", "export", "cache", "--output", "out/deep/copy.md"}).status == 1);
  CHECK(read("out/deep/copy.md") == "mine");
  json({"plans", "export", "cache", "--output", "out/deep/copy.md", "--force"});
  CHECK(read("out/deep/copy.md") == read("docs/plans/cache.md"));
  CHECK_THAT(run({"plans", "export", "cache", "--output", "-", "--json"}).err, Contains("plans get --json"));
}

TEST_CASE_METHOD(Shelf, "bad names and inputs are refused, and nothing outside the plans is touched") {
  write("README.md", "keep");
  mkfifo(path("pipe").c_str(), 0600);
  for (const char* name : {"../x", "Upper", "a.md", "a b", ""}) {
    CHECK(error_of(run({"plans", "create", name, "--file", "-", "--json"}, "x"))["code"] ==
          "invalid_argument");
  }
  CHECK(run({"plans", "delete", "../../README", "--force"}).status == 1);
  CHECK(run({"plans", "delete", "./README.md", "--force"}).status == 1);
  CHECK(read("README.md") == "keep");
  CHECK_THAT(run({"plans", "create", "x", "--file", "pipe"}).err, Contains("not a regular file"));
  CHECK_THAT(run({"plans", "create", "x", "--file", "-"}, "").err, Contains("empty"));
  CHECK_THAT(run({"plans", "create", "x", "--file", "-"}, std::string(k_max_plan_size + 1, 'x')).err,
             Contains("10 MiB"));
  CHECK_FALSE(exists("docs/plans/x.md"));
}

TEST_CASE_METHOD(Shelf, "a file that cannot be a plan is a warning, and is never written through") {
  write("secret", "keep");
  std::filesystem::create_symlink(path("secret"), path("docs/plans/link.md"));
  mkfifo(path("docs/plans/pipe.md").c_str(), 0600);
  const Json list = json({"plans", "list"});
  CHECK(names_in(list) == std::vector<std::string>{"cache"});
  CHECK(list["warnings"].size() == 2);
  CHECK(run({"plans", "update", "link", "--file", "-", "--force"}, "x").status == 1);
  CHECK(read("secret") == "keep");
}

TEST_CASE_METHOD(Shelf, "a recorded plan can be read while another process holds the store's lock") {
  REQUIRE(shell("touch -d yesterday docs/plans/cache.md").status == 0);
  Database holder(file_uri(store()), true);
  holder.run("UPDATE plans SET stamp = 'out of date'");
  const Transaction lock(holder);
  CHECK(cache()["version"] == 1);
}

TEST_CASE("projects that share a plans directory list their own plans") {
  Sandbox box;
  box.json({"plans", "create", "first", "--file", "-"}, "x");
  box.write("~/.opencode/plan/nobodys.md", "x");
  box.cwd = box.path("~/second");
  make_directories(box.cwd + "/.git");
  box.write(box.plan_file("b"), "x");
  CHECK(names_in(box.json({"plans", "list"})) == std::vector<std::string>{"1700000000000-b", "nobodys"});
  CHECK(names_in(box.json({"plans", "list", "--all"})) ==
        std::vector<std::string>{"1700000000000-b", "first", "nobodys"});
}

TEST_CASE_METHOD(Shelf, "status shows sessions, plans, denials and the watcher") {
  write(plan_file("a"), "- [x] one\n- [ ] two\n- [ ] three\n");
  try_write("a", "plan", "src/\x1b[2Ja.c");
  CHECK_THAT(run({"status"}).out, Contains("planning") && Contains("1/3") && Contains("cache") &&
                                      Contains("src/\\x1b[2Ja.c") && Contains("Watcher"));
  const Json status = json({"status"});
  CHECK(status["sessions"][0]["mode"] == "planning");
  CHECK(status["plans"].size() == 2);
  CHECK(status["watcher"]["running"] == false);
}

TEST_CASE_METHOD(Shelf, "a name that several plans have is refused, and the list tells them apart") {
  project_policy("plans: {directory: docs/plans, access: directory}");
  write("docs/plans/a/plan.md", "# A\n");
  write("docs/plans/b/plan.md", "# B\n");
  CHECK_THAT(run({"plans", "list"}).out, Contains("a/plan ") && Contains("b/plan "));
  const Outcome refused = run({"plans", "delete", "plan", "--force"});
  CHECK(refused.status == 1);
  CHECK_THAT(refused.err, Contains("Say which: a/plan, b/plan"));
  json({"plans", "delete", "a/plan", "--force"});
  CHECK(run({"plans", "get", "plan"}).out == "# B\n");

  project_policy("plans: {directory: moved}");
  json({"plans", "create", "cache", "--file", "-"}, "# New\n");
  CHECK_THAT(run({"plans", "list"}).out, Contains("\ncache ") && Contains(path("docs/plans/cache.md")));
  CHECK_THAT(run({"plans", "get", path("docs/plans/cache.md")}).out, Contains("# Cache"));
}

TEST_CASE("a command on another project's plan says whose it is") {
  Sandbox box;
  box.json({"plans", "create", "refactor", "--file", "-"}, "x");
  CHECK(box.run({"plans", "status", "refactor"}).err.empty());
  box.cwd = box.path("~/second");
  make_directories(box.cwd + "/.git");
  CHECK_THAT(box.run({"plans", "create", "refactor", "--file", "-"}, "y").err, Contains(box.project));
  CHECK_THAT(box.run({"plans", "approve", "refactor"}).err, Contains("another project, " + box.project));
}

TEST_CASE_METHOD(Shelf, "a restored plan has its labels, and a new one under its name has none") {
  const std::string text = read("docs/plans/cache.md");
  json({"plans", "update", "cache", "--file", "-", "--force", "--author", "Ann"}, text);
  json({"plans", "delete", "cache", "--force"});
  CHECK(run({"plans", "restore", "cache", "--version", "1", "--expected-version", "7"}).status == 3);
  CHECK(json({"plans", "restore", "cache", "--version", "1", "--expected-version", "1"})["plan"]["author"] ==
        "Ann");

  json({"plans", "approve", "cache"});
  std::filesystem::remove(path("docs/plans/cache.md"));
  const Json created = json({"plans", "create", "cache", "--file", "-"}, text)["plan"];
  CHECK(created["version"] == 3);
  CHECK(created["status"] == "draft");
  CHECK(created["author"].is_null());
  CHECK(created["approved_version"].is_null());
}

TEST_CASE_METHOD(Shelf, "the history of a plan that has outgrown the limit says why it has ended") {
  edit(std::string(k_max_plan_size + 1, 'x'));
  CHECK_THAT(run({"plans", "history", "cache"}).err, Contains("10 MiB"));
}

}  // namespace
}  // namespace planguard::test
