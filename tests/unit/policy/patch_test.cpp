#include "policy/rules/patch.hpp"

#include <catch2/catch.hpp>

#include "policy/base/text.hpp"

namespace planguard::test {
namespace {

std::string paths_in(const std::string& text, PatchDialect dialect) {
  const PatchReading reading = read_patch(text, dialect);
  return reading.problem.empty() ? join(reading.paths, ",") : "error";
}

std::string framed(const std::string& body) {
  return fmt::format("*** Begin Patch\n{}\n*** End Patch\n", body);
}

TEST_CASE("each dialect finds the paths that its host would touch") {
  const std::string add = "*** Add File: P\n+x";
  const auto [text, codex, v1, v2] = GENERATE_COPY(table<std::string, std::string, std::string, std::string>({
      {framed("*** Update File: P\n*** Move to: a.c\n@@\n-a\n+b\n*** Delete File: d"), "P,a.c,d", "P,a.c,d",
       "P,a.c,d"},
      {framed(add + "\n  *** Delete File: a.c"), "P,a.c", "P", "P,a.c"},
      {framed(add + "\n\u00A0*** Delete File: a.c"), "P,a.c", "P", "P,a.c"},
      {framed(add + "\n\uFEFF*** Delete File: a.c"), "error", "P", "P,a.c"},
      {framed(add + "\n\xC2\x85*** Delete File: a.c"), "P,a.c", "P", "error"},
      {framed("*** Update File: P\n@@\n-a\n+b\n *** Delete File: a.c"), "P", "P", "P"},
      {framed("*** Add File: P\n+*** Delete File: a.c"), "P", "P", "P"},
      {framed(add + "\n*** Delete File:a.c"), "error", "P,a.c", "error"},
      {framed("*** Update File: P\n*** End of File\n*** Move to: a.c\n@@\n-a\n+b"), "P,a.c", "P", "P,a.c"},
      {framed("*** Add File:  /P \n+x"), " /P", "/P", "/P"},
      {replace_all(framed(add), "\n", "\r\n"), "P", "P", "P"},
      {"\n  " + framed(add) + " \n", "P", "P", "P"},
      {"<<'EOF'\n" + framed(add) + "EOF\n", "P", "P", "P"},
      {"Here you go:\n" + framed(add), "error", "P", "error"},
      {framed(add) + "*** Delete File: a.c", "error", "P", "error"},
      {framed(add + "\nstray"), "error", "P", "error"},
      {"*** Begin Patch\n" + add, "error", "error", "error"},
      {framed(""), "error", "error", "error"},
      {"", "error", "error", "error"},
  }));
  INFO(text);
  CHECK(paths_in(text, PatchDialect::codex) == codex);
  CHECK(paths_in(text, PatchDialect::opencode_v1) == v1);
  CHECK(paths_in(text, PatchDialect::opencode_v2) == v2);
}

TEST_CASE("only Codex acts on a patch's environment") {
  const std::string text = framed("*** Environment ID: remote\n*** Delete File: a");
  CHECK(read_patch(text, PatchDialect::codex).foreign);
  CHECK_FALSE(read_patch(text, PatchDialect::opencode_v2).foreign);
}

TEST_CASE("a patch's problem is told by line, never by quoting it") {
  CHECK(read_patch(framed("*** Add File: P\nsecret"), PatchDialect::codex).problem ==
        "line 3 is neither a header nor part of a file");
}

}  // namespace
}  // namespace planguard::test
