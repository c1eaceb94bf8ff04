#include "policy/glob/glob.hpp"

#include <catch2/catch.hpp>
#include <random>
#include <set>

#include "policy/base/text.hpp"
#include "policy/glob/wildcard.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

Glob deny(const std::string& pattern) {
  return {pattern, Glob::List::deny, "/h/build/p", "/h"};
}
Glob allow(const std::string& pattern) {
  return {pattern, Glob::List::allow, "/h/build/p", "/h"};
}

bool hits(const Glob& glob, const std::string& path) {
  const std::string absolute = path.starts_with('/') ? path : "/h/build/p/" + path;
  return glob.matches(absolute, BytePairs(absolute));
}

std::string random_path(std::mt19937& random, const std::vector<std::string>& names) {
  std::vector<std::string> parts(1 + random() % 4);
  for (std::string& part : parts) {
    part = names[random() % names.size()];
  }
  return join(parts, "/");
}

TEST_CASE("a folded pattern matches every spelling of a name, and no other name") {
  const auto [pattern, same, other] =
      GENERATE(table<std::string, std::string, std::string>({{".env", "a/.ENV", ".ENVY"},
                                                             {"DB/Old/", "/H/Build/P/db/OLD/1", "x/db/old/1"},
                                                             {"*.[K-M]ey", "a.kEY", "a.hey"},
                                                             {"caf\u00E9/", "CAFE\u0301/a", "cafe/a"},
                                                             {"keys", "\u212Aeys", "\u00E9eys"},
                                                             {"ma\u00DF", "MASS", "mas"}}));
  Glob glob = deny(pattern);
  CHECK_FALSE(hits(glob, same));
  glob.fold_case();
  CHECK(hits(glob, same));
  CHECK_FALSE(hits(glob, other));
}

TEST_CASE("a denied name matches at any depth, and a folder covers all below it") {
  CHECK(hits(deny(".env"), "a/b/.env"));
  CHECK(hits(deny("secrets"), "a/secrets/key"));
  CHECK(hits(deny("secrets/"), "a/secrets/key"));
  CHECK_FALSE(hits(deny("secrets/"), "a/secrets"));
  CHECK_FALSE(hits(deny(".env"), ".env.example"));
  CHECK_FALSE(hits(deny("a/b"), "x/a/b"));
}

TEST_CASE("a denied name holds outside the project, but the folders above the project do not count") {
  CHECK(hits(deny("*.pem"), "/h/other/site.pem"));
  CHECK(hits(deny(".ssh/"), "/h/.ssh/config"));
  CHECK_FALSE(hits(deny("build"), "src/a.c"));
  CHECK_FALSE(hits(deny("**"), "/h/plans/a.md"));
  CHECK_FALSE(hits(allow("*.md"), "/h/other/a.md"));
}

TEST_CASE("in an allow list a plain name starts at the root") {
  CHECK(hits(allow("README.md"), "README.md"));
  CHECK_FALSE(hits(allow("README.md"), "vendor/README.md"));
  CHECK_FALSE(hits(allow("docs/"), "src/docs/a.c"));
  CHECK(hits(allow("*.md"), "vendor/README.md"));
}

TEST_CASE("a pattern may start at home, at the root, or at either end of a slash") {
  CHECK(hits(deny("~/private/"), "/h/private/x"));
  CHECK_FALSE(hits(deny("~/private/"), "/h/private-not/x"));
  CHECK(hits(deny("./.env"), ".env"));
  CHECK_FALSE(hits(deny("./.env"), "a/.env"));
  CHECK(hits(deny("../q/"), "/h/build/q/x"));
  CHECK(hits(deny("/etc/"), "/etc/passwd"));
  CHECK(hits(deny("/etc/"), "etc/site.conf"));
  CHECK(hits(deny("~$*"), "docs/~$draft.docx"));
}

TEST_CASE("wildcards in the project's own path are plain text") {
  const Glob glob("src/", Glob::List::allow, "/h/[a]*", "/h");
  CHECK(glob.matches("/h/[a]*/src/x"));
  CHECK_FALSE(glob.matches("/h/ab/src/x"));
}

TEST_CASE("a pattern that cannot mean what it seems to is refused with the cure") {
  CHECK_THROWS_WITH(deny("!keep"), Catch::Contains("only `deny` takes"));
  CHECK_THROWS_WITH(deny("src\\gen"), Catch::Contains("Write \"src/gen\""));
  CHECK_THROWS_WITH(deny("*.{pem,key}"), Catch::Contains("List each alternative"));
  CHECK_THROWS_WITH(deny("a[b"), Catch::Contains("never closed"));
  CHECK_THROWS_WITH(deny(" "), Catch::Contains("empty"));
}

TEST_CASE("many stars do not make matching exponential") {
  CHECK_FALSE(name_matches(replace_all(std::string(60, 'a'), "a", "*a") + "b", std::string(250, 'a')));
  CHECK_FALSE(hits(deny(replace_all(std::string(60, 'a'), "a", "**/a/") + "b"),
                   replace_all(std::string(250, 'a'), "a", "a/") + "c"));
}

TEST_CASE("a host's patterns cover whatever the glob matches") {
  const auto [pattern, path] = GENERATE(table<std::string, std::string>({{"*.md", "a.md"},
                                                                         {"*.md", "x/y/a.md"},
                                                                         {"a/**/b", "a/b"},
                                                                         {"a/*/b", "a/x/b/c"},
                                                                         {"notes/", "notes/x"},
                                                                         {"[ab].txt", "a.txt"}}));
  REQUIRE(hits(allow(pattern), path));
  bool covered = false;
  for (const std::string& host_pattern : allow(pattern).host_patterns()) {
    covered = covered || name_matches(host_pattern, "/h/build/p/" + path);
  }
  CHECK(covered);
}

TEST_CASE("deny patterns agree with git check-ignore on random input") {
  const std::vector<std::string> pieces{"a",   "b",  "ab",          "a.c",  "*",     "**",      "*.c",
                                        "a*",  "?",  "?b",          "[ab]", "[!a]*", "[a-c].c", "*b*",
                                        "\\*", ".x", "[[:upper:]]", "[]]",  "*.[ch]"};
  const std::vector<std::string> names{"a", "b", "c", "ab", "bb", "a.c", "b.h", ".x", "A", "*", "]"};
  std::mt19937 random(20240607);
  const Sandbox box;
  REQUIRE(box.shell("git init -q .").status == 0);
  size_t matches = 0;
  for (int round = 0; round < 200; ++round) {
    const std::string pattern = fmt::format("{}{}{}", random() % 5 == 0 ? "/" : "",
                                            random_path(random, pieces), random() % 5 == 0 ? "/" : "");
    std::vector<std::string> paths(150);
    for (std::string& path : paths) {
      path = random_path(random, names);
    }
    box.write(".gitignore", pattern + "\n");
    const Outcome git =
        box.spawn({"git", "check-ignore", "--no-index", "--stdin"}, join(paths, "\n") + "\n").wait();
    REQUIRE(git.status <= 1);
    const std::vector<std::string_view> lines = split_lines(git.out);
    const std::set<std::string_view> ignored(lines.begin(), lines.end());
    // A root of "/" leaves out the second, absolute reading of a leading slash.
    const Glob glob(pattern, Glob::List::deny, "/", "/h");
    for (const std::string& path : paths) {
      INFO(pattern << " on " << path);
      REQUIRE(hits(glob, '/' + path) == ignored.contains(path));
    }
    matches += ignored.size();
  }
  CHECK(matches > 500);
}

}  // namespace
}  // namespace planguard::test
