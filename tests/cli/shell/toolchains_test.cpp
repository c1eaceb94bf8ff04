#include <catch2/catch.hpp>

#include "cli/shell/machine.hpp"

namespace planguard::test {
namespace {

TEST_CASE("an ordinary user's toolchains work while planning, with a layer and without", "[shell]") {
  if (!kernel_has_landlock()) {
    return;
  }
  const Machine machine{.namespaces = GENERATE(true, false), .ordinary_user = true};
  Sandbox box;
  box.env["TMPDIR"] = box.base + "/temp";
  box.env["PATH"] = "/usr/bin:/bin";
  box.write(box.base + "/temp/note", "");
  box.write("CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.20)\nproject(sum C)\nenable_testing()\n"
            "add_executable(sum sum.c)\nadd_test(NAME sum COMMAND sum)\n");
  box.write("sum.c", "int main(void) { return 0; }\n");
  box.write("test_add.py", "def test_add() -> None:\n    assert 1 + 1 == 2\n");
  box.write("Cargo.toml", "[package]\nname = \"sum\"\nversion = \"0.1.0\"\n");
  box.write("src/main.rs", "fn main() {}\n#[test]\nfn adds() {}\n");
  REQUIRE(box.shell("rm -rf .git; git init -q && cargo generate-lockfile --offline").status == 0);
  const auto planner = [&](const std::string& script) {
    return machine.run(box, {binary_path(), "exec", "--scratch", "--", "sh", "-c", script});
  };
  REQUIRE(planner("true").status == 0);

  const auto before = snapshot(box.project);
  for (const char* script :
       {"cargo test --offline", "python3 -m pytest -q --cov=.", "mypy test_add.py",
        "cmake -S . -B $TMPDIR/b -G Ninja && cd $TMPDIR/b && ninja && ctest --no-tests=error"}) {
    const Outcome outcome = planner(script);
    INFO(script << '\n' << outcome.out << outcome.err);
    CHECK(outcome.status == 0);
  }
  CHECK(snapshot(box.project) == before);
}

}  // namespace
}  // namespace planguard::test
