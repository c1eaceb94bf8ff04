#include "guard/hosts/codex/shell.hpp"

#include <catch2/catch.hpp>

namespace planguard {
namespace {

TEST_CASE("A patch typed into Codex's shell is read with its directory") {
  const auto [command, directory] = GENERATE(table<std::string, std::string>({
      {"apply_patch <<'EOF'\nbody\nEOF\n", ""},
      {"applypatch<<END\nbody\nEND", ""},
      {"cd src && apply_patch << \"P\"\nbody\nP", "src"},
      {"cd '/my project'&& apply_patch <<'EOF'\nbody\nEOF", "/my project"},
  }));
  const ShellPatch found = patch_in_command(command).value_or(ShellPatch());
  CHECK(found.directory == directory);
  CHECK(found.patch == "body");
}

TEST_CASE("A command that could do more than patch is no patch") {
  const std::string command =
      GENERATE("apply_patch <<'EOF'\nbody\nEOF\nrm a", "apply_patch <<'EOF'\nbody\nEOF\nrm a\nEOF",
               "apply_patch <<'EOF'\nEOF\nrm a\nEOF", "apply_patch <<'EOF' > a\nbody\nEOF",
               "apply_patch <<'EOF'; rm a\nbody\nEOF", "apply_patch <<EOF\n$(rm a)\nEOF",
               "apply_patch <<EOF\n`rm a`\nEOF", "apply_patch <<-EOF\nbody\n-EOF",
               "apply_patch <<'E'OF\nbody\nE", "apply_patch <<''\nbody\n", "apply_patch_2 <<'EOF'\nbody\nEOF",
               "cd \"$(rm a)\" && apply_patch <<'EOF'\nbody\nEOF", "cd ~ && apply_patch <<'EOF'\nbody\nEOF",
               "cd - && apply_patch <<'EOF'\nbody\nEOF", "cd a; apply_patch <<'EOF'\nbody\nEOF", "cd 'a",
               "apply_patch", "");
  CHECK(!patch_in_command(command));
}

}  // namespace
}  // namespace planguard
