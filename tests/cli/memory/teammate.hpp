#pragma once

#include <catch2/catch.hpp>

#include "support/sandbox.hpp"

namespace planguard::test {

using Texts = std::vector<std::string>;

constexpr std::array<const char*, 4> k_files = {"todos.json", "todos.done.json", "blockers.md",
                                                "decisions.md"};

/// Someone with a home, a store and a project of their own.
struct Teammate : Sandbox {
  Json worklog(Texts words) const {
    words.insert(words.begin(), "worklog");
    return json(words);
  }

  /// "id title" for each entry of a listing.
  Texts listed(const std::string& kind, const Texts& options = {"--all"}) const {
    Texts words = {kind, "list"};
    words.insert(words.end(), options.begin(), options.end());
    const Json listing = worklog(words);
    Texts lines;
    for (const Json& entry : member(listing, kind + "s")) {
      lines.push_back(text_member(entry, "id") + " " + text_member(entry, "title"));
    }
    return lines;
  }

  void copy_files_from(const std::string& folder) const {
    for (const std::string name : k_files) {
      write(".worklog/" + name, read(folder + "/" + name));
    }
  }

  /// Runs a script that must succeed, and returns its output.
  std::string must(const std::string& script) const {
    const Outcome outcome = shell("set -e; " + script);
    INFO(script << "\n" << outcome.out << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  }

  void start_repository() const {
    write("~/.gitconfig",
          "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
          "[pull]\nrebase = false\n[gc]\nauto = 0\n[maintenance]\nauto = false\n");
    must("git init -q; git commit -q --allow-empty -m Start");
  }
};

}  // namespace planguard::test
