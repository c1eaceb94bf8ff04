#include <catch2/catch.hpp>

#include "policy/rules/write_rules.hpp"

namespace planguard::test {
namespace {

Verdict within_scope(const std::vector<std::string>& patterns, const WriteTarget& target) {
  const Writer builder{.agent = "build",
                       .scope = std::make_shared<WriteScope>(patterns, "/p/plans/a.md", "/p", "/h")};
  return judge_write(Policy(), builder, target);
}

bool scope_allows(const std::vector<std::string>& patterns, const std::string& file) {
  return within_scope(patterns, {.real = "/p/" + file, .project_names = {"/p/" + file}}).allowed;
}

TEST_CASE("a scope is an allow list for the project's files, apart from the plan") {
  CHECK(scope_allows({"src/", "*.toml"}, "src/deep/a.c"));
  CHECK(scope_allows({"src/", "*.toml"}, "lib/Cargo.toml"));
  CHECK_FALSE(scope_allows({"src/", "*.toml"}, "lib/src/a.c"));
  CHECK_FALSE(scope_allows({"src/", "!src/gen/"}, "src/gen/a.c"));
  CHECK(scope_allows({"app/[id]/page.tsx"}, "app/[id]/page.tsx"));
  CHECK(scope_allows({}, "plans/a.md"));
  CHECK_FALSE(scope_allows({}, "plans/b.md"));
  CHECK(within_scope({}, {"/tmp/notes"}).allowed);
}

TEST_CASE("a link carries no write out of the scope") {
  CHECK(within_scope({"src/"}, {.real = "/p/b", .project_names = {"/p/b", "/p/src/link"}}).rule ==
        Rule::outside_plan);
  CHECK(
      within_scope({"src/"}, {.real = "/p/src/a", .hard_linked = true, .project_names = {"/p/src/a"}}).rule ==
      Rule::link);
}

TEST_CASE("a pattern that cannot be read opens nothing, and the denial names it") {
  CHECK(scope_allows({"*.{c,h}", "docs/"}, "docs/a.md"));
  CHECK_FALSE(scope_allows({"src/", "!*.{c,h}"}, "src/a.c"));
  CHECK_THAT(within_scope({"*.{c,h}"}, {.real = "/p/a.c", .project_names = {"/p/a.c"}}).reason,
             Catch::Contains("List each alternative"));
}

}  // namespace
}  // namespace planguard::test
