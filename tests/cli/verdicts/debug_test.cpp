#include <catch2/catch.hpp>

#include "cli/verdicts/gated.hpp"
#include "watch/os/folder.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(Gated, "PLANGUARD_DEBUG saves a call, which can be answered again as it was then") {
  env["PLANGUARD_DEBUG"] = path("~/calls");
  env["SOME_API_KEY"] = "secret";
  const Outcome first = try_write("a", "build", "src/a.c");
  env.erase("PLANGUARD_DEBUG");
  CHECK(first.out == try_write("a", "build", "src/a.c").out);
  const std::vector<FolderEntry> calls = list_folder(path("~/calls"));
  REQUIRE(calls.size() == 1);
  const std::string& saved = calls[0].path;
  const Json facts = parse_json(read(saved + "/facts.json"), "the facts");
  CHECK(facts["limits"]["obstacle"] == "unapproved");
  CHECK(facts["plan"]["path"] == plan);
  CHECK(parse_json(read(saved + "/reply.json"), "the reply")["out"] == first.out);
  CHECK_THAT(read(saved + "/call.json"), Contains(home) && !Contains("secret"));

  approve();
  cwd = home;
  const size_t verdicts = json({"log", "--all"})["verdicts"].size();
  const Outcome again = run({"hook", "--replay", saved});
  CHECK(again.status == 2);
  CHECK(again.out == first.out);
  CHECK(json({"log", "--all"})["verdicts"].size() == verdicts);
  CHECK_THAT(run({"hook", "--replay", home}).err, Contains("PLANGUARD_DEBUG"));
}

TEST_CASE_METHOD(Gated, "a folder for PLANGUARD_DEBUG that cannot be written changes no verdict") {
  write("~/calls", "A file");
  env["PLANGUARD_DEBUG"] = path("~/calls");
  CHECK(rule() == "gate");
  CHECK(rule("a", plan) == "plan-file");
}

}  // namespace
}  // namespace planguard::test
