#include "policy/rules/patch.hpp"

#include "fuzz/fuzz.hpp"
#include "policy/base/text.hpp"

namespace planguard::fuzz {
namespace {

void examine_in(PatchDialect dialect, std::string_view input) {
  const PatchReading reading = read_patch(input, dialect);
  expect(!reading.problem.empty() || !reading.paths.empty(), "a patch is refused or names a file");
  for (const std::string& path : reading.paths) {
    expect(!contains(path, "\n") && contains(input, path), "a path is part of one line");
  }

  const auto read_with = [&](std::string_view last) {
    return read_patch(fmt::format("*** Begin Patch\n{}\n{}\n*** End Patch", input, last), dialect);
  };
  // OpenCode v1 stops at the first End.
  if (const PatchReading longer = read_with("*** Delete File: last");
      longer.problem.empty() && !contains(input, "End Patch")) {
    expect(longer.paths.back() == "last", "nothing hides a later header");
  }
  expect(read_with("*** Add File: p\n+*** Delete File: q").paths == read_with("*** Add File: p\n+q").paths,
         "a line of content is no header");
}

}  // namespace

void examine(std::string_view input) {
  for (const auto dialect : {PatchDialect::codex, PatchDialect::opencode_v1, PatchDialect::opencode_v2}) {
    examine_in(dialect, input);
  }
}

}  // namespace planguard::fuzz
