#pragma once

#include <catch2/catch.hpp>
#include <filesystem>

#include "cli/shell/machine.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "support/watching.hpp"

// The two users of a shell, each with a project.
namespace planguard::test {

/// A committed project that ignores build/, whose name would break the options of a mount.
struct Planner : Sandbox {
  Machine machine;

  explicit Planner(Machine kind = {}) : Sandbox("a,b:c d"), machine(std::move(kind)) {
    env["TMPDIR"] = base + "/temp";
    env["PATH"] = "/usr/bin:/bin";
    write(base + "/temp/note", "");
    write(home + "/.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n[safe]\ndirectory = *\n");
    write(home + "/.cache/old", "old\n");
    write(home + "/.cargo/credentials.toml", "");
    write(".gitignore", "build/\n__pycache__/\nout/*\n!out/.keep\n.env\n");
    project_policy("plans: {directory: plans}\n");
    for (const char* file : {"src/a.c", "out/.keep", ".env", "plans/other.md"}) {
      write(file, "original\n");
    }
    REQUIRE(shell("rm -rf .git; git init -q && git add . && git commit -qm first").status == 0);
    plan_file("s1");
    REQUIRE(sh("true").status == 0);
  }

  Outcome sh(const std::string& script, const std::string& session = "s1") const {
    return machine.run(
        *this, {binary_path(), "exec", "--scratch", "--session", session, "--", "bash", "-c", script});
  }
  /// Returns while it runs.
  Process start_sh(const std::string& script) const {
    return start({"exec", "--scratch", "--session", "s1", "--", "bash", "-c", script});
  }
  /// As a host runs it.
  Outcome script(const std::string& text) const {
    return machine.run(*this, {"/usr/bin/env", "PLANGUARD_SESSION=s1", shell_link(), "-c", text});
  }
  std::string layers() const { return home + "/.local/state/planguard/scratch"; }
  size_t layer_count() const {
    return std::distance(std::filesystem::directory_iterator(layers()),
                         std::filesystem::directory_iterator());
  }
  /// A script that waits until the test calls `signal(name)`.
  static std::string await(const std::string& name) {
    return fmt::format("for n in $(seq 2000); do [ -e $TMPDIR/{} ] && break; sleep 0.01; done", name);
  }
  void signal(const std::string& name) const { write(base + "/temp/" + name, ""); }
};

inline bool can_layer() {
  return kernel_has_landlock() && has_user_namespaces(Sandbox());
}

constexpr const char* k_enforcing_policy = R"(
shell: {enforce: true}
agents:
  "*": {deny: [.env, "*.pem", db/migrations/, secrets/, build/release/]}
  docs: {allow: [docs/, src/a.c]}
)";

/// A committed project, in which the session s1 builds.
struct Builder : Sandbox {
  Machine machine;

  explicit Builder(Machine kind = {}) : machine(std::move(kind)) {
    env["TMPDIR"] = base + "/temp";
    env["PATH"] = "/usr/bin:/bin";
    write(base + "/temp/pack/.env", "");
    write(home + "/.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n[safe]\ndirectory = *\n");
    user_policy("agents: {\"*\": {deny: [~/.ssh/]}}\n");
    write(".gitignore", "build/\nsecrets/\n");
    project_policy(k_enforcing_policy);
    for (const char* file :
         {"src/a.c", "app/.env", "db/migrations/1.sql", "docs/a.md", "secrets/key", "../.ssh/config"}) {
      write(file, "original\n");
    }
    REQUIRE(shell("rm -rf .git; git init -qb main && git add . && git commit -qm first && ln -s "
                  "$TMPDIR/target link.pem")
                .status == 0);
    context("s1", "build");
    REQUIRE(sh("true").status == 0);
  }

  Outcome sh(const std::string& script, const std::string& agent = "build") const {
    return machine.run(
        *this, {binary_path(), "exec", "--agent", agent, "--session", "s1", "--", "bash", "-c", script});
  }
};

inline std::string in_python(const std::string& code) {
  return "python3 -S -c " + shell_quoted("import os, ctypes\n" + code);
}

}  // namespace planguard::test
