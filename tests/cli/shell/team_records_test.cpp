#include <catch2/catch.hpp>

#include "cli/shell/users.hpp"

namespace planguard::test {
namespace {

constexpr const char* k_sharing_policy =
    "plans: {directory: plans}\nteam: {share: true, signers: keys/team}\n";

/// Tries each way of changing what a team's yes rests on, and checks the disk afterwards.
void try_to_forge(const auto& box) {
  box.write("keys/team", "original\n");
  box.write("plans/.planguard-reviews/a/reject-1.json", "original\n");
  REQUIRE(box.shell("rm -f link.pem; git add -A; git commit -qm team").status == 0);
  for (const char* script :
       {"echo x > plans/.planguard-reviews/a/approve-1.json", "rm -r plans/.planguard-reviews",
        "mv plans/.planguard-reviews/a plans/b",
        "cd $TMPDIR; mkdir c; echo x > c/approve-1.json; mv c $OLDPWD/plans/.planguard-reviews",
        "ln -s $TMPDIR plans/.planguard-reviews/d", "echo x >> keys/team",
        "mv keys old; mkdir keys; echo x > keys/team", "echo '#' >> .planguard.yaml"}) {
    box.sh(script);
    INFO(script);
    REQUIRE(box.shell("git status --porcelain -uall").out.empty());
  }
}

TEST_CASE("a planner's shell changes no record, signer or policy", "[shell][clones]") {
  const Planner box;
  box.project_policy(std::string(k_sharing_policy) + GENERATE("", "shell: {writable: [keys]}\n"));
  try_to_forge(box);
}

TEST_CASE("an enforced shell changes no record, signer or policy, and can still pull a record",
          "[shell][clones]") {
  const Builder box;
  box.project_policy(std::string(k_sharing_policy) + "shell: {enforce: true}\n");
  try_to_forge(box);
  REQUIRE(box.shell("git checkout -qb side; mkdir plans/.planguard-reviews/b; echo x > "
                    "plans/.planguard-reviews/b/approve-1.json; git add -A; git commit -qm yes; git checkout "
                    "-q main")
              .status == 0);
  CHECK(box.sh("git pull -q --ff-only . side").status == 0);
  CHECK(box.exists("plans/.planguard-reviews/b/approve-1.json"));
}

}  // namespace
}  // namespace planguard::test
