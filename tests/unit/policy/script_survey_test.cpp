#include "policy/shell/script_survey.hpp"

#include <catch2/catch.hpp>

#include "policy/base/text.hpp"

namespace planguard::test {
namespace {

ScriptSurvey survey_of(std::string_view script) {
  return survey_script(script, {"/tmp", "/dev/null"});
}

TEST_CASE("a script that only reads and runs tools stages no trial") {
  const std::string script =
      GENERATE("make", "cd /home/a/app && pnpm install && pnpm test 2>&1 | grep 'not ok' | tail -5",
               "mkdir -p build && cd build && cmake .. && /usr/bin/make -j4",
               "git status; CI=1 timeout 60 pytest --cov", "find . -name '*.c' | wc -l",
               "'./configure' '--prefix=/tmpl' ", "'/bin/bash' '-c' 'bash -lc '\\''make && make test'\\''' ");
  INFO(script);
  CHECK(survey_of(script).only_runs_tools);
}

TEST_CASE("any other script may") {
  const std::string script = GENERATE(
      "echo x > probe.c; make", "make && timeout 5 /bin/rm b.c", "cp a.c b.c && make && make clean",
      "make; git clean -f", "make; find . -name probe.c -delete", "ls *.c | xargs rm", "make $target",
      "python3 -c 'import os'", "node -e 'go()'", "echo 'import os' | python3", "bash <<X\nmake\nX", "sh try",
      "/tmp/try", "build/try.sh", "cd /tmp && python3 try", "make --file=/tmp/try.mk", "sh -c \"$script\"");
  INFO(script);
  CHECK_FALSE(survey_of(script).only_runs_tools);
}

TEST_CASE("a script's names are whole, and those in its code count") {
  const ScriptSurvey survey = survey_of("python3 -c \"open('src/a b/p.c')\" >log");
  CHECK(join(std::vector(survey.names.begin(), survey.names.end()), " ") ==
        " -c a b log open p.c python3 src");
}

TEST_CASE("a script's tools are the programs that could build") {
  CHECK(join(survey_of("cd app && CC=gcc timeout -k 1 60s /usr/bin/make -j$(nproc) | tail; git log; mkdir x; "
                       "for t in a; do ./run > log; done")
                 .tools,
             " ") == "make run");
}

TEST_CASE("a script stashes only if it puts changes aside") {
  const auto [script, expected] = GENERATE(table<std::string, bool>({{"make; git stash", true},
                                                                     {"git -C . stash -u", true},
                                                                     {"git stash push a.c", true},
                                                                     {"git stash list", false},
                                                                     {"git stash pop", false},
                                                                     {"git commit -m stash", false}}));
  INFO(script);
  CHECK(survey_of(script).stashes == expected);
}

}  // namespace
}  // namespace planguard::test
