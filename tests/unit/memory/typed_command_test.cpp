#include "guard/front/memory/typed_command.hpp"

#include <catch2/catch.hpp>

#include "support/sandbox.hpp"

namespace planguard {
namespace {

using Catch::Contains;

TEST_CASE("/worklog does what a person types, and keeps their text as it is", "[memory]") {
  const test::Sandbox box;
  box.enter();
  const auto typed = [&](const std::string& text) {
    return run_worklog_command({"claude", "s", box.project}, text);
  };
  CHECK_THAT(typed(""), Contains("nothing open"));
  CHECK(typed(" todo High Quote \"$it\"  --well") == "Added todo 001: Quote \"$it\"  --well");
  CHECK(typed("todo done is better than perfect") == "Added todo 002: done is better than perfect");
  CHECK(typed("todo done 2 shipped") == "Finished todo 002: done is better than perfect");
  CHECK(typed("archive") == "Archived 1 closed todo.");
  CHECK(typed("edit 1 Quote it") == "Edited todo 001: Quote it");
  CHECK(typed("blocker No key") == "Added blocker BLOCKER-001: No key");
  CHECK(typed("decide Use a map") == "Added decision ADR-001: Use a map");
  CHECK_THAT(typed(""), Contains("001 [high] Quote it") && Contains("No key") && Contains("Use a map"));
  CHECK(typed("blocker resolve 1") == "Resolved blocker BLOCKER-001: No key");
  CHECK(typed("docs adr ADR-001") == "Wrote docs/adr-001-use-a-map.md, from ADR-001");

  CHECK_THAT(typed("checkpoint"), Contains("has saved no checkpoint"));
  box.json({"checkpoint", "save", "--session", "s", "--title", "Cache", "--next", "Evict"});
  CHECK_THAT(typed("checkpoint"), Contains("**In progress:** Cache"));
  CHECK_THAT(typed("end Rest"), Contains("### Handoff\n- Rest\n- Evict"));

  CHECK_THAT(typed("todo done 9"), Contains("there is no todo 009"));
  CHECK_THAT(typed("\x1b[2J"), Contains("/worklog has no") && Contains("archive") && !Contains("\x1b"));
}

}  // namespace
}  // namespace planguard
