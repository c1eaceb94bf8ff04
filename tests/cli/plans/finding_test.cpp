#include <catch2/catch.hpp>

#include "cli/plans/callers.hpp"
#include "policy/base/path.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Library : Sandbox {
  Library() {
    project_policy("plans: {directory: docs/plans}");
    add("17-add-cache", "# Faster lookups\nUse Redis for the catalogue.\n");
    add("19-purge-cache", "# Purge\nDrop stale REDIS keys.\n");
    add("18-login", "# Sign in\nWith passkeys.\n");
  }

  void add(const std::string& name, const std::string& text) const {
    json({"plans", "create", name, "--file", "-"}, text);
  }

  std::string names(std::vector<std::string> options) const {
    options.insert(options.begin(), {"plans", "list", "--names"});
    return replace_all(run(options).out, "\n", " ");
  }
};

TEST_CASE_METHOD(Library, "the list is narrowed by state, by words and to the latest") {
  json({"plans", "approve", "19-purge-cache"});
  CHECK(names({}) == "17-add-cache 18-login 19-purge-cache ");
  CHECK(names({"--status", "approved"}) == "19-purge-cache ");
  CHECK(names({"--search", "redis"}) == "17-add-cache 19-purge-cache ");
  CHECK(names({"--search", "Faster  redis add-"}) == "17-add-cache ");
  CHECK(names({"--limit", "2"}) == "18-login 19-purge-cache ");
  CHECK(names({"--search", "redis", "--status", "draft", "--limit", "1"}) == "17-add-cache ");
  CHECK(json({"plans", "list", "--search", "%"})["plans"].empty());
  CHECK_THAT(run({"plans", "list", "--search", "nothing"}).err, Contains("shows all 3"));
  CHECK_THAT(run({"plans", "list", "--status", "aproved"}).err, Contains("Did you mean `approved`"));
  CHECK(run({"plans", "list", "--limit", "0"}).status == 1);
}

TEST_CASE_METHOD(Library, "a list that is wider than the terminal folds each row, and cuts nothing") {
  const auto listed_in = [&](int columns) {
    const std::string script = fmt::format("stty cols {}; NO_COLOR=1 \"$0\" plans list", columns);
    return spawn({"python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])", "sh", "-c", script,
                  binary_path()})
        .wait()
        .out;
  };
  CHECK(split_lines(listed_in(120)).size() == 4);
  const std::string narrow = listed_in(50);
  CHECK_THAT(narrow, Contains("17-add-cache") && Contains("Faster lookups"));
  for (const std::string_view line : split_lines(narrow)) {
    CHECK(line.size() <= 50);
  }
}

TEST_CASE_METHOD(Library, "at a terminal a part of a name will do, and so will latest") {
  CHECK_THAT(run_at_terminal(*this, {"plans", "approve", "PURGE"}).out,
             Contains("19-purge-cache: version 1, approved"));
  CHECK_THAT(run_at_terminal(*this, {"plans", "get", "latest"}).out, Contains("passkeys"));
  CHECK_THAT(run_at_terminal(*this, {"plans", "path", "faster look"}).out, Contains("17-add-cache.md"));
  write("docs/plans/17-add-cache.md", "Edited last\n");
  CHECK_THAT(run_at_terminal(*this, {"plans", "get", "latest"}).out, Contains("Edited last"));

  const Outcome ambiguous = run_at_terminal(*this, {"plans", "approve", "cache"});
  CHECK(ambiguous.status == 1);
  CHECK_THAT(ambiguous.out, Contains("17-add-cache") && Contains("19-purge-cache") && !Contains("login"));
  CHECK(run_at_terminal(*this, {"plans", "approve", ""}).status == 1);

  add("cache", "Whole\n");
  add("later", "Later\n");
  CHECK(run_at_terminal(*this, {"plans", "get", "cache"}).out == "Whole\n");
}

TEST_CASE_METHOD(Library, "scripts, update and delete need the whole name") {
  for (const char* name : {"login", "latest"}) {
    const Outcome scripted = run({"plans", "approve", name});
    CHECK(scripted.status == 1);
    CHECK_THAT(scripted.err, Contains("Did you mean 18-login"));
    write("new.md", "New\n");
    CHECK(run_at_terminal(*this, {"plans", "update", name, "--file", "new.md", "--force"}).status == 1);
    CHECK(run_at_terminal(*this, {"plans", "delete", name, "--force"}).status == 1);
  }
  const Json plan = json({"plans", "status", "18-login"})["plan"];
  CHECK(plan["version"] == 1);
  CHECK(plan["status"] == "draft");
}

/// Types its second argument and a tab into the shell that the rest starts, and runs the line.
constexpr const char* k_type_and_complete = R"(
import os, pty, sys
setup, typed, shell = sys.argv[1], sys.argv[2], sys.argv[3:]
child, terminal = pty.fork()
if child == 0:
    os.execvp(shell[0], shell)
def send(keys, until):
    os.write(terminal, keys.encode())
    seen = b''
    while until not in seen:
        seen += os.read(terminal, 4096)
send(setup + '; expr 6000 + 1\n', b'6001')
send(typed + '\t > completed; expr 7000 + 1\n', b'7001')
)";

TEST_CASE_METHOD(Library, "each shell completes the names of plans, and takes them as text") {
  const std::string build(parent_of(binary_path()));
  REQUIRE(spawn({build + "/write_reference", path("~/completions")}).wait().status == 0);
  write("docs/plans/odd $(touch ran) name.md", "Odd\n");
  using Shell = std::vector<std::string>;
  const Shell started =
      GENERATE(Shell{"source ~/completions/planguard", "bash", "--norc"},
               Shell{"fpath=(~/completions $fpath); autoload compinit; compinit -u", "zsh", "-f"},
               Shell{"source ~/completions/planguard.fish", "fish", "--no-config"});
  INFO(started[1]);
  const auto complete = [&](const std::string& typed) {
    std::vector<std::string> argv{"timeout",
                                  "60",
                                  "python3",
                                  "-c",
                                  k_type_and_complete,
                                  fmt::format("export PATH=\"{}:$PATH\"; {}", build, started[0]),
                                  typed};
    argv.insert(argv.end(), started.begin() + 1, started.end());
    REQUIRE(spawn(argv).wait().status == 0);
    return read("completed");
  };
  env["TERM"] = "xterm";
  CHECK_THAT(complete("planguard plans get 18"), Contains("passkeys"));
  CHECK_THAT(complete("planguard plans get purge"), Contains("stale"));
  CHECK(complete("planguard plans get od") == "Odd\n");
  CHECK_FALSE(exists("ran"));
}

}  // namespace
}  // namespace planguard::test
