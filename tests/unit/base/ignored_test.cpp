#include "watch/project/ignored.hpp"

#include <catch2/catch.hpp>
#include <random>
#include <set>

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"
#include "watch/os/file.hpp"

namespace planguard::test {
namespace {

std::string random_ignore_file(std::mt19937& random) {
  static const std::vector<std::string> k_pieces{"a",    "b",     "a.c", "*",    "*", "**",  "***",
                                                 "*.c",  "*.*",   "a*",  "?",    "B", "d e", "[ab]",
                                                 "\\!x", "[!a]*", "\\#", "f\\ ", "[", "a\\", "#"};
  const auto sometimes = [&](int one_in, const char* text) { return random() % one_in == 0 ? text : ""; };
  std::string text = sometimes(8, "\xEF\xBB\xBF");
  for (size_t lines = random() % 6; lines > 0; --lines) {
    text += sometimes(3, "!");
    text += sometimes(5, "/");
    for (size_t more = random() % 5 / 2; more > 0; --more) {
      text += k_pieces[random() % (k_pieces.size() - 3)] + '/';
    }
    text += k_pieces[random() % k_pieces.size()];
    text += sometimes(4, "/");
    text += sometimes(8, "  ");
    text += sometimes(6, "\r");
    text += '\n';
  }
  return text;
}

TEST_CASE("what is ignored agrees with git on random ignore files") {
  Sandbox box;
  box.enter();
  std::vector<std::string> paths;
  for (const std::string folder : {"", "a/", "B/", "a/a/", "a/d e/", "B/a/", "a/a/B/"}) {
    if (!folder.empty()) {
      paths.push_back(folder.substr(0, folder.size() - 1));
    }
    for (const char* name : {"b", "a.c", "A.C", "!x", "#", "f ", ".x"}) {
      box.write(paths.emplace_back(folder + name), "");
    }
  }
  REQUIRE(box.shell("rm -rf .git; git init -q && git add a/a/b a.c && git config core.excludesFile '~/all'")
              .status == 0);
  std::mt19937 random(20261229);
  size_t ignored_in_all = 0;
  for (int round = 0; round < 300; ++round) {
    const bool folds_case = round >= 250;
    if (round == 250) {
      REQUIRE(box.shell("git config core.ignoreCase true").status == 0);
    }
    std::string story;
    for (const char* file : {".gitignore", "a/.gitignore", "a/a/.gitignore", ".git/info/exclude", "../all"}) {
      box.write(file, random_ignore_file(random));
      story += fmt::format("== {}\n{}", file, box.read(file));
    }
    const Outcome git = box.spawn({"git", "check-ignore", "--stdin"}, join(paths, "\n") + "\n").wait();
    REQUIRE(git.status <= 1);
    const std::vector<std::string_view> lines = split_lines(git.out);
    GitIgnores ours(box.project);
    std::set<std::string_view> ignored;
    for (const std::string& path : paths) {
      if (ours.ignores(path, is_directory(box.path(path)))) {
        ignored.insert(path);
      }
    }
    INFO(story << "folds case: " << folds_case);
    REQUIRE(ignored == std::set(lines.begin(), lines.end()));
    ignored_in_all += ignored.size();
  }
  CHECK(ignored_in_all > 300 * paths.size() / 5);
  CHECK(ignored_in_all < 300 * paths.size() * 4 / 5);
}

TEST_CASE("a changed ignore file or index counts after a refresh") {
  Sandbox box;
  box.enter();
  box.write("out/a.o", "");
  box.write("../.config/git/ignore", "*.log\n");
  REQUIRE(box.shell("rm -rf .git; git init -q && ln -s ../.config/git/ignore .gitignore").status == 0);
  GitIgnores git(box.project);
  CHECK(git.ignores("out/a.log", false));
  CHECK_FALSE(git.ignores("out/a.o", false));
  box.write("out/.gitignore", "*\n");
  git.refresh();
  CHECK(git.ignores("out/a.o", false));
  CHECK(git.matched_folder_above("out/a.o").empty());
  CHECK(git.matched_folder_above("out/x/y/a.o") == "out/x");
  REQUIRE(box.shell("git add -f out/a.o").status == 0);
  git.refresh();
  CHECK_FALSE(git.ignores("out/a.o", false));
}

}  // namespace
}  // namespace planguard::test
