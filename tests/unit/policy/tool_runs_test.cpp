#include "policy/shell/tool_runs.hpp"

#include <catch2/catch.hpp>

namespace planguard::test {
namespace {

TEST_CASE("a script that only reads and runs tools stages no trial") {
  const std::string script =
      GENERATE("make", "cd /home/a/app && pnpm install && pnpm test 2>&1 | grep 'not ok' | tail -5",
               "mkdir -p build && cd build && cmake .. && /usr/bin/make -j4",
               "git status; CI=1 timeout 60 pytest --cov", "find . -name '*.c' | wc -l",
               "'./configure' '--prefix=/tmpl' ");
  INFO(script);
  CHECK(only_runs_tools(script, {"/tmp"}));
}

TEST_CASE("any other script may") {
  const std::string script =
      GENERATE("echo x > probe.c; make", "cp a.c b.c && make && timeout 5 /bin/rm b.c",
               "touch a.c; make; git clean -f", "make; find . -name probe.c -delete", "ls *.c | xargs rm",
               "make $target", "python3 -c 'import os'", "node -e 'go()'", "echo 'import os' | python3",
               "bash <<X\nmake\nX", "sh /tmp/try.sh", "/tmp/try", "cd /tmp && python3 try.py",
               "make --file=/tmp/try.mk");
  INFO(script);
  CHECK_FALSE(only_runs_tools(script, {"/tmp"}));
}

TEST_CASE("a script's tools are the programs that do more than read") {
  CHECK(tools_in("cd app && CC=gcc /usr/bin/make -j$(nproc) | tail; git log; ./test > log") ==
        std::vector<std::string>{"make", "test"});
}

}  // namespace
}  // namespace planguard::test
