#include "policy/shell/trial_files.hpp"

#include <catch2/catch.hpp>

#include "policy/base/text.hpp"

namespace planguard::test {
namespace {

TEST_CASE("a trial file is one that a script names and also removes") {
  const auto [script, expected] = GENERATE(table<std::string, std::string>(
      {{"echo x>probe.c; make; rm -f probe.c", "/p/probe.c"},
       {"cp a.c src/b.c && make && /bin/rm ./src/b.c 2>/dev/null", "/p/src/b.c"},
       {"(cd build && true); tee ../probe.c; cd -; unlink ../probe.c", "/p/probe.c"},
       {"timeout 9 sh -c \"touch probe.c; make; rm probe.c\"", "/p/probe.c"},
       {"bash <<X\ntouch probe.c\nrm probe.*\nX", "/p/probe.c"},
       {"trap 'rm -r try/' EXIT; touch try/a.c", "/p/try"},
       {"mv a.c a.c.off; make; mv a.c.off a.c", "/p/a.c /p/a.c.off"},
       {"rm -rf build* && cmake -B build", "/p/build"},
       {"touch /tmp/a.c; rm /tmp/a.c", "/tmp/a.c"},
       {"rm -rf dist {a,b} *.o / && make", ""},
       {"make 2>&1 || rm -f core 2>/dev/null", ""},
       {"pushd build; rm -f CMakeCache.txt; make", ""},
       {"touch $TMPDIR/a ~/a; rm $TMPDIR/a ~/a", ""},
       {"rm", ""}}));
  INFO(script);
  CHECK(join(trial_files_of(script, "/p"), " ") == expected);
}

}  // namespace
}  // namespace planguard::test
