#pragma once

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "policy/base/path.hpp"
#include "support/sandbox.hpp"
#include "watch/os/folder.hpp"

namespace planguard::test {

constexpr const char* k_team_plan = "docs/plans/cache.md";
constexpr const char* k_team_records = "docs/plans/.planguard-reviews/cache";
constexpr const char* k_team_text =
    "---\nwrite_scope: [src/]\n---\n# Add a cache\n\nKeep answers for a minute.\n\n- [ ] Change `src/a.c`\n- "
    "[ ] Add `src/cache.c`\n";

inline std::string team_policy(const std::string& team,
                               const std::string& handoff = "{require: approved, gate: planned}") {
  return fmt::format("plans: {{directory: docs/plans}}\nagents: {{\"*\": {{deny: [.env]}}}}\nhandoff: {}\n{}",
                     handoff, team.empty() ? "" : "team: " + team + '\n');
}

/// One person, with a home and a store of their own, and a clone of the team's repository.
struct Clone : Sandbox {
  std::string address;
  std::string remote;

  /// Without a remote, this person makes it.
  Clone(const std::string& name, const std::string& origin)
      : address(name + "@example.com"), remote(origin.empty() ? base + "/remote.git" : origin) {
    write("~/.gitconfig",
          fmt::format("[user]\nname = {}\nemail = {}\n[init]\ndefaultBranch = main\n[pull]\nrebase = "
                      "false\n[gc]\nauto = 0\n[maintenance]\nauto = false\n[core]\nfsync = none\n",
                      name, address));
    must(fmt::format("rmdir .git; {0} git clone -q {1} .",
                     origin.empty() ? "git init -q --bare " + remote + ';' : "", remote));
  }

  /// Runs a script that must succeed, and returns its output.
  std::string must(const std::string& script) const {
    const Outcome outcome = shell("set -e; " + script);
    INFO(script << '\n' << outcome.out << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  }
  void commit(const std::string& message = "Work") const {
    must(fmt::format("git add -A; git commit -q --allow-empty -m '{}'", message));
  }
  void push() const {
    commit();
    must("git pull -q --no-edit; git push -q");
  }
  void pull() const { must("git pull -q --no-edit"); }

  Json plan(const std::string& name = "cache") const { return json({"plans", "get", name})["plan"]; }
  std::string status(const std::string& name = "cache") const { return plan(name)["status"].text(); }
  /// All that it says of the team.
  std::string remarks(const std::string& name = "cache") const { return json_text(plan(name)["team"]); }
  /// Runs `plans ...`, which must succeed, and returns what the person sees.
  std::string says(std::vector<std::string> words) const {
    words.insert(words.begin(), "plans");
    const Outcome outcome = run(words);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out + outcome.err;
  }

  void build(const std::string& session = "s", const std::string& name = "cache") const {
    json({"plans", "use", name, "--session", session});
  }
  Json verdict(const std::string& file = "src/a.c", const std::string& session = "s") const {
    return try_write(session, "build", file).json();
  }
  std::string rule(const std::string& file = "src/a.c", const std::string& session = "s") const {
    return verdict(file, session)["rule"].text();
  }

  /// The path of the plan's first record of a kind.
  std::string record(const std::string& kind) const {
    for (const FolderEntry& entry : list_folder(path(k_team_records))) {
      if (file_name_of(entry.path).starts_with(kind)) {
        return entry.path;
      }
    }
    FAIL("there is no record of the kind " << kind);
    return "";
  }

  /// Gives git a new SSH key, and returns its line for an allowed_signers file.
  std::string make_key() const {
    must(
        "rm -f ~/key ~/key.pub; ssh-keygen -q -t ed25519 -N '' -f ~/key; git config --global user.signingKey "
        "'~/key'");
    return address + ' ' + read("~/key.pub");
  }
};

/// Ana has pushed the policy and the plan "cache", which her session "s" is to build.
struct Author : Clone {
  explicit Author(const std::string& policy, bool with_plan = true) : Clone("ana", "") {
    project_policy(policy);
    write("src/a.c", "int a;\n");
    if (with_plan) {
      write(k_team_plan, k_team_text);
      build();
    }
    commit("Start");
    must("git push -q -u origin main");
  }
};

}  // namespace planguard::test
