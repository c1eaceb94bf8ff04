// Only the portable back end has these tests.
#include <catch2/catch.hpp>

#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

TEST_CASE("with no DISPLAY, as on macOS, the review page is given to `open`") {
  Sandbox box;
  box.write("~/bin/open", "#!/bin/sh\necho \"$1\" > ~/opened\n");
  REQUIRE(box.shell("chmod +x ~/bin/open").status == 0);
  box.env["PATH"] = box.home + "/bin:/usr/bin:/bin";
  const Process server = box.start({"review"});
  CHECK(eventually([&] { return box.read("~/opened").starts_with("http://127.0.0.1:"); }));
}

}  // namespace
}  // namespace planguard::test
