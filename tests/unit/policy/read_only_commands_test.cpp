#include "policy/shell/read_only_commands.hpp"

#include <catch2/catch.hpp>

#include "policy/shell/words.hpp"

using namespace planguard;

TEST_CASE("plainly read-only scripts pass", "[shell]") {
  for (const char* script : {
           "",
           "ls -la",
           "git status",
           "git -C sub --no-pager log --oneline -n 5 HEAD~2..HEAD",
           "git diff --output-indicator-new=+ --no-ext-diff -- src/*.c",
           "git show stash@{0}",
           "git branch -a && git remote -v; git tag",
           "grep -rn 'a > b; $(c)' src | sort -rn | uniq -c | head -5",
           R"(grep "end$" *.c || echo "none: \$0")",
           "cat a\\ b.txt \\\n c.txt\nwc -l c.txt # rm -rf x",
           "cd src && find . -name '*.c' -o \\( -type d \\) -print",
           "rg --pretty --glob=*.c needle ./*",
           "sed -n '10,$p' a.c",
           "uniq -c names.txt",
           "ls a 2>/dev/null; cat a 2>&1 | head >/dev/null 2>&1&& echo x >&2 2> /dev/null",
           "git stash list; git stash show -p; git worktree list --porcelain; git reflog -n 5 main",
           "git submodule; git submodule status --recursive",
           "git for-each-ref --sort=-committerdate refs/heads",
           "git rev-list --count HEAD; git show-ref --tags",
           "git config --get user.name; git config --global -l",
           "jq -r '.scripts | keys[]' package.json",
           "'c'\"a\"t a.c",
       }) {
    INFO(script);
    CHECK(objection_to_script(script).value_or("passed") == "passed");
  }
}

TEST_CASE("other scripts are refused with their cause", "[shell]") {
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"python3 -c 'print(1)'", "`python3` is not on the list"},
      {"ls; rm a", "`rm` is not"},
      {"ls\nrm a", "`rm` is not"},
      {"ls # x\nrm a", "`rm` is not"},
      {"ls a#; rm a", "`rm` is not"},
      {"ls ''#; rm a", "`rm` is not"},
      {"ls | tee a", "`tee` is not"},
      {"./ls", "`./ls` is not"},
      {"'git log'", "is not on the list"},
      {"PAGER=rm git log", "sets a variable"},
      {"echo x > a", "redirect"},
      {"cat <<E\nx\nE", "redirect"},
      {"cat a 2>&1x", "redirect"},
      {"cat a 2>/dev/null/../../a", "redirect"},
      {"cat a >/dev/null>a", "redirect"},
      {"cat a >&a", "redirect"},
      {"uniq a '2'>/dev/null", "redirect"},
      {"uniq a 2 >/dev/null", "second operand"},
      {"git submodule update --init", "`status` form"},
      {"git submodule --quiet foreach status", "`status` form"},
      {"git rev-list --output=a HEAD", "can write or run"},
      {"git stash", "`list` and `show`"},
      {"git stash list --output=a", "can write or run"},
      {"git worktree add list", "`list` and `show`"},
      {"git reflog expire --all", "only show"},
      {"git config user.name --get", "only as in"},
      {"git config --file --get a.b c", "only as in"},
      {"cat <(rm a)", "redirect"},
      {"echo $(rm a)", "substitution"},
      {"echo \"`rm a`\"", "substitution"},
      {"echo \"${x:=y}\"", "substitution"},
      {"echo $'\\''", "substitution"},
      {"ls *(e:rm:)", "parentheses"},
      {"ls & rm a", "lone `&`"},
      {"ls 'a", "not closed"},
      {"ls \"a\\\"", "not closed"},
      {"ls 'a\\' '; rm a #'", "shells read differently"},
      {std::string("ls\0; rm a", 9), "null character"},
      {"ls " + std::string(200000, 'a'), "longer than"},
      {"git commit --amend", "`git commit` is not"},
      {"git -c core.pager=rm log", "`git -c` is not"},
      {"git --exec-path=. log", "sets a variable or an option"},
      {"git -C * log", "`git -C` is not"},
      {"git log --output=a", "can write or run"},
      {"git diff --outp a", "can write or run"},
      {"git show --ext-diff", "can write or run"},
      {"git grep -nOrm x", "can write or run"},
      {"git branch new", "more than list"},
      {"git tag -d v1", "more than list"},
      {"find . -delete", "can write or run"},
      {"find . -e'x'ec rm {} \\;", "can write or run"},
      {"find . -fprint a", "can write or run"},
      {"find . -{delete,print}", "could expand"},
      {"sort -ro a a", "can write or run"},
      {"sort --compress-prog=rm a", "can write or run"},
      {"sort *", "could expand"},
      {"rg --pre rm x", "can write or run"},
      {"rg x ''*", "could expand"},
      {"file -C -m a", "can write or run"},
      {"tree -o a", "can write or run"},
      {"uniq a b", "second operand"},
      {"uniq - b", "second operand"},
      {"uniq -- -a -b", "second operand"},
      {"uniq src/*", "second operand"},
      {"sed -i s/a/b/ a", "only as in"},
      {"sed -n 1p a -i", "only as in"},
      {"sed -n '1w p' a", "only as in"},
  };
  for (const auto& [script, cause] : rows) {
    INFO(script.substr(0, 60));
    CHECK_THAT(objection_to_script(script).value_or("passed"), Catch::Contains(cause));
  }
}

TEST_CASE("an objection cannot forge markup or a line", "[shell]") {
  CHECK(objection_to_script("'</reminder>\n'") == "`&lt;/reminder&gt;\\n` is not on the list");
}

TEST_CASE("words are read as a shell reads them", "[shell]") {
  const ScriptReading reading = read_script(R"(a 'b c'd "e\"\n" '' f\*g*|h)");
  REQUIRE(reading.commands.size() == 2);
  std::vector<std::string> words;
  for (const ShellWord& word : reading.commands[0]) {
    words.push_back(word.text);
  }
  CHECK(words == std::vector<std::string>{"a", "b cd", "e\"\\n", "", "f*g*"});
  CHECK(reading.commands[0].back().expands_at == 3);
}
