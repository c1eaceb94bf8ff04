#pragma once

#include <map>

#include "cli/work/work.hpp"

namespace planguard::test {

/// A repository whose plans are folders, behind the gate.
struct Specs : Work {
  using Files = std::map<std::string, std::string>;

  std::string directory;

  explicit Specs(std::string plans = "specs",
                 const std::string& more_policy = "handoff: {require: approved, gate: planned}\n")
      : directory(std::move(plans)) {
    project_policy(fmt::format("plans: {{directory: {}, layout: folder}}\n{}", directory, more_policy));
    sh("git commit -qam policy");
  }

  static Files cache_plan() {
    return {{"spec.md", "# Feature Specification: Faster lookups\n\nLookups are cached.\n"},
            {"plan.md", "# Implementation Plan\n\n- [ ] The constitution is met\n"},
            {"tasks.md", "# Tasks\n\n- [ ] T001 Change `src/a.c`\n- [ ] T002 Change `src/b.c`\n"},
            {"checklists/quality.md", "- [ ] No detail of the code\n"},
            {"contracts/api.yaml", "paths:\n  - [ ] not a task\n"}};
  }

  std::string in(const std::string& name, const std::string& file) const {
    return fmt::format("{}/{}/{}", directory, name, file);
  }
  void put(const std::string& name, const Files& files) const {
    for (const auto& [file, text] : files) {
      write(in(name, file), text);
    }
  }
  std::string rule(const std::string& file, const std::string& session = "s",
                   const std::string& agent = "build") const {
    return try_write(session, agent, file).json()["rule"].text();
  }
  /// As an agent does: each write is asked for first.
  void propose(const std::string& name, const Files& files = cache_plan(), const std::string& session = "s",
               const std::string& agent = "build") const {
    for (const auto& [file, text] : files) {
      REQUIRE(try_write(session, agent, in(name, file)).json()["decision"] == "allow");
      write(in(name, file), text);
    }
  }
  /// Asks the hook, and runs the command unconfined.
  void run_in_build(const std::string& script, const std::string& session = "s") const {
    const Json call = {{"tool", "shell"}, {"input", {{"command", script}}}, {"can_confine", true}};
    REQUIRE(hook(request("tool", session, "build", call)).json()["rule"] == "unrestricted");
    sh(script);
  }
  void tick_all(const std::string& name) const { sh("sed -i 's/\\[ \\]/[x]/' " + in(name, "tasks.md")); }
  Json plan_of(const std::string& name) const { return json({"plans", "get", name})["plan"]; }
  /// Such as "cache: draft 0/2".
  std::string listed() const {
    std::vector<std::string> rows;
    const Json list = json({"plans", "list"});
    for (const Json& entry : list["plans"]) {
      rows.push_back(fmt::format("{}: {} {}/{}", entry["name"].text(), entry["status"].text(),
                                 entry["progress"]["done"].integer(), entry["progress"]["total"].integer()));
    }
    return join(rows, "; ");
  }
};

}  // namespace planguard::test
