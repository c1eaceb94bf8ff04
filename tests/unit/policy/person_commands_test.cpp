#include "policy/shell/person_commands.hpp"

#include <catch2/catch.hpp>

using namespace planguard;

TEST_CASE("a command that needs a person is found however it is run", "[shell]") {
  for (const char* script : {
           "planguard plans approve",
           "/usr/local/bin/planguard --json plans approve latest",
           "./build/planguard plans --json approve --note --help",
           R"("plan"'guard' pl\ans "approve")",
           "planguard \\\n plans \\\n approve",
           "cd x && A=1 B=$(pwd) planguard plans approve 2>&1 | tail",
           ">log 2>/dev/null planguard plans approve",
           "true; (planguard plans approve) &",
           "if true; then planguard plans approve; fi",
           "for p in a b; do planguard plans approve $p; done",
           "f() { planguard plans approve; }; f",
           "env -u PLANGUARD_CONFINED A=b timeout -s KILL 5 nice planguard plans approve",
           "sudo -u git planguard plans approve",
           "env -S 'planguard plans approve'",
           "sh -c 'planguard plans approve'",
           R"(bash -lc "sh -c \"planguard plans approve\"")",
           "$SHELL -c 'planguard plans approve'",
           "eval planguard 'plans approve'",
           "echo p | xargs -n1 planguard plans approve",
           "echo plans approve p | xargs planguard",
           "echo approve | xargs -I{} planguard plans {}",
           "find . -name '*.md' -exec planguard plans approve {} \\;",
           "echo \"done: $(planguard plans approve)\"",
           "echo `planguard plans approve`",
           "cat <(planguard plans approve)",
           "$(which planguard) plans approve",
           "P=planguard; \"$P\" plans approve",
           "$HOME/bin/planguard plans approve",
           "echo 'planguard plans approve' | sh",
           "bash <<'E'\nplanguard plans approve\nE",
           "cat <<E | bash\nplanguard plans approve\nE",
           "bash <<< 'planguard plans approve'",
           "cat <<E\n$(planguard plans approve)\nE",
           "cat <<E\nit's\nE\nplanguard plans approve",
           "planguard exec --agent build -- planguard plans approve",
           "tmux new -d 'planguard plans approve'",
       }) {
    INFO(script);
    CHECK(person_command_in(script).value_or("") == "plans approve");
  }
  CHECK(person_command_in("planguard plans reject p 'no'") == "plans reject");
  CHECK(person_command_in("planguard plans release --session s") == "plans release");
  CHECK(person_command_in("nohup planguard review --no-open &") == "review");
}

TEST_CASE("a mention of such a command does not count", "[shell]") {
  for (const char* script : {
           "",
           "planguard plans list",
           "planguard plans get review",
           "planguard plans approve --help",
           "planguard help review",
           "planguard worklog log 'ran planguard plans approve'",
           "grep -rn 'planguard plans approve' docs",
           "rg planguard review",
           "ls | xargs grep planguard review",
           "echo planguard plans approve",
           "echo 'Run `planguard plans approve`' > notes",
           "echo 'planguard review' | grep review",
           "git commit -m 'Deny planguard plans approve; planguard review too'",
           "timeout 5 git commit -m 'planguard plans approve'",
           "git commit -m \"$(cat <<'E'\nIt's (so)\n\nplanguard plans approve\n`planguard review`\nE\n)\"",
           "cat > notes <<E\nplanguard plans approve\nE",
           "ls # ; planguard review",
           "sh -c 'echo planguard review'",
           "$GH review",
       }) {
    INFO(script);
    CHECK_FALSE(person_command_in(script).has_value());
  }
}

TEST_CASE("nesting hides no such command, and exhausts no stack", "[shell]") {
  for (const char* opening : {"$(", "eval ", "env ", "( ", "\"$(", "$x "}) {
    std::string script;
    for (int count = 0; count < 3000; ++count) {
      script += opening;
    }
    INFO(opening);
    CHECK(person_command_in(script + "planguard plans approve") == "plans approve");
    CHECK_FALSE(person_command_in(script));
  }
}
