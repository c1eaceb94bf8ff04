#include <random>

#include "cli/memory/teammate.hpp"
#include "policy/base/text.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

struct Clone : Teammate {
  void clone(const std::string& origin) const {
    start_repository();
    must("git remote add origin " + origin +
         "; git fetch -q; git reset -q --hard origin/main; git branch -qu origin/main");
  }
  void commit() const {
    worklog({"export", "--force"});
    must("git add -A; git commit -qm Worklog || true");
  }
  /// As the manual says. Returns the import's warnings.
  std::string pull() const {
    must("git pull -q --no-edit || test -e .git/MERGE_HEAD");
    std::string warnings = json_text(worklog({"import"})["warnings"]);
    commit();
    return warnings;
  }
  void sync() const {
    commit();
    pull();
    must("git push -q");
  }
  std::string files() const { return must("tail -n +1 $(git ls-files .worklog)"); }
};

template <size_t Size>
struct Team {
  Team() {
    const std::string origin = clones[0].base + "/origin.git";
    clones[0].start_repository();
    clones[0].worklog({"decision", "add", "Shared"});
    clones[0].worklog({"todo", "add", "Shared"});
    clones[0].commit();
    clones[0].must("git init -q --bare " + origin + "; git remote add origin " + origin +
                   "; git push -qu origin main");
    for (size_t i = 1; i < Size; ++i) {
      clones.at(i).clone(origin);
      clones.at(i).worklog({"import"});
    }
  }

  void sync_all() const {
    for (const Clone& clone : clones) {
      clone.sync();
    }
  }

  /// Once each has had its turn, another changes no file, and all have the same entries under the same ids.
  void check_settled() const {
    const std::string files = clones.back().files();
    CHECK_THAT(files, !Contains("<<<<<<<"));
    for (const Clone& clone : clones) {
      clone.sync();
      CHECK(clone.files() == files);
      CHECK(clone.listed("todo") == clones.back().listed("todo"));
      CHECK(clone.listed("decision") == clones.back().listed("decision"));
    }
  }

  std::array<Clone, Size> clones;
};

size_t occurrences(const std::string& text, const std::string& part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

TEST_CASE("two decisions that meet in a merge conflict stay two", "[team]") {
  const Team<2> team;
  const auto& [one, other] = team.clones;
  other.must("git config merge.conflictStyle " + GENERATE(as<std::string>{}, "merge", "diff3"));
  one.worklog({"decision", "add", "Redis", "--context", "Many servers"});
  other.worklog({"decision", "add", "A map", "--supersedes", "1"});
  one.sync();
  other.commit();
  CHECK_THAT(other.pull(), Contains("decisions.md has a merge conflict") && Contains("is now ADR-003"));
  other.sync();
  team.check_settled();
  CHECK(one.listed("decision").size() == 3);
  const std::string successor = one.worklog({"decision", "show", "1"})["decision"]["superseded_by"].text();
  CHECK(one.worklog({"decision", "show", successor})["decision"]["title"] == "A map");
}

TEST_CASE("an id that was committed stays, and the entry that was not yet shared gives way", "[team]") {
  const Team<2> team;
  const auto& [one, other] = team.clones;
  one.worklog({"decision", "add", "Committed"});
  other.worklog({"decision", "add", "Private"});
  one.sync();
  CHECK_THAT(other.pull(), Contains("is now ADR-003, since ADR-002 is taken"));
  other.sync();
  team.check_settled();
  CHECK(one.listed("decision") == Texts{"ADR-003 Private", "ADR-002 Committed", "ADR-001 Shared"});
}

TEST_CASE("notes from both sides arrive as they were written", "[team]") {
  const Team<2> team;
  const auto& [one, other] = team.clones;
  one.worklog({"todo", "note", "1", "make || true"});
  other.worklog({"todo", "note", "1", "make | tee log"});
  team.sync_all();
  team.check_settled();
  CHECK(one.worklog({"todo", "show", "1"})["todo"]["notes"] == "make | tee log | make || true");
}

TEST_CASE_METHOD(Teammate, "an export that was killed can be repeated after a change", "[team]") {
  worklog({"todo", "add", "one"});
  worklog({"export"});
  worklog({"todo", "add", "two"});
  const std::string filler(100'000, 'x');
  for (int i = 0; i < 3; ++i) {
    worklog({"decision", "add", "long", "--context", filler, "--decision", filler});
  }
  // It is cut short in the last file, which alone is over the limit.
  REQUIRE(shell("ulimit -c 0; ulimit -f 400; " + binary_path() + " worklog export").status != 0);
  REQUIRE_THAT(read(".worklog/todos.json"), Contains("two"));
  REQUIRE_THAT(read(".worklog/decisions.md"), !Contains("long"));
  write(".worklog/.planguard-" + std::string(trim(must("echo $$"))) + "-1.tmp", "left behind");

  worklog({"todo", "add", "three"});
  worklog({"export"});
  CHECK_THAT(read(".worklog/todos.json"), Contains("three"));
  CHECK(must("ls -A .worklog") == "blockers.md\ndecisions.md\ntodos.done.json\ntodos.json\n");
}

TEST_CASE_METHOD(Teammate, "the agent and status know of committed files until they are imported", "[team]") {
  copy_files_from(source_path("tests/fixtures/memory/worklog"));
  CHECK_THAT(context("first", "build")["context"].text(), Contains("planguard worklog import"));
  CHECK_THAT(run({"status"}).out, Contains("planguard worklog import"));
  worklog({"import"});
  CHECK_THAT(context("second", "build")["context"].text(), Contains("café") && !Contains("worklog import"));
  worklog({"export", "--force"});
  must("sed -i 's/$/\\r/' .worklog/*");
  CHECK(json({"status"})["worklog_to_import"] == false);
  write(".worklog/blockers.md", "## BLOCKER-009 — 2026-03-02 [OPEN]\n**What:** Pulled\n");
  CHECK(json({"status"})["worklog_to_import"] == true);
}

/// Makes random changes, each with a word of its own, and remembers which must survive.
class Editor {
 public:
  explicit Editor(unsigned seed) : m_random(seed) {}

  size_t below(size_t count) { return m_random() % count; }

  void change(const Clone& clone) {
    const std::string word = fmt::format("<{}>", ++m_count);
    const std::string kind = below(2) == 0 ? "todo" : "decision";
    const size_t action = below(9);
    if (action < 2) {
      const std::string added_kind = below(4) == 0 ? "blocker" : kind;
      ++added[added_kind];
      clone.worklog({added_kind, "add", "Entry " + word});
    } else if (action < 4) {
      words.push_back(word + (below(2) == 0 ? " | sort || true" : ""));
      clone.worklog({"todo", "note", any(clone, "todo"), words.back()});
    } else if (action == 4) {
      words.push_back(word);
      clone.worklog({"log", word});
    } else if (action == 5) {
      clone.worklog({kind, "edit", any(clone, kind), "--title", "Retitled " + word});
    } else if (action == 6) {
      clone.worklog({"todo", "priority", any(clone, "todo"), below(2) == 0 ? "high" : "low"});
      clone.worklog({"decision", "edit", any(clone, "decision"), "--context", "Context " + word});
    } else if (action == 7) {
      clone.worklog({"todo", below(2) == 0 ? "done" : "drop", any(clone, "todo")});
      clone.worklog({"todo", below(2) == 0 ? "archive" : "list"});
    } else if (clone.run({"worklog", "decision", "add", word, "--supersedes", any(clone, "decision")})
                   .status == 0) {
      ++added["decision"];
    }
  }

  std::map<std::string, size_t> added = {{"todo", 1}, {"decision", 1}, {"blocker", 0}};
  int words_used() const { return m_count; }

  Texts words;

 private:
  std::string any(const Clone& clone, const std::string& kind) {
    const Texts entries = clone.listed(kind);
    return std::string(split(entries.at(below(entries.size())), ' ')[0]);
  }

  std::mt19937 m_random;
  int m_count = 0;
};

TEST_CASE("three clones that edit and merge converge, and no entry or note is lost or doubled", "[team]") {
  // `--rng-seed N` tries others.
  const unsigned seed = GENERATE(1U, 2U) + 2 * Catch::rngSeed();
  CAPTURE(seed);
  const Team<3> team;
  Editor editor(seed);
  for (int step = 0; step < 60; ++step) {
    const Clone& clone = team.clones.at(editor.below(3));
    if (const size_t action = editor.below(10); action < 6) {
      editor.change(clone);
    } else if (action == 6) {
      clone.commit();
    } else if (action == 7) {
      clone.pull();
    } else {
      clone.sync();
    }
  }
  team.sync_all();
  team.check_settled();
  const std::string files = team.clones[0].files();
  CAPTURE(files);
  for (const auto& [kind, count] : editor.added) {
    CHECK(team.clones[0].listed(kind).size() == count);
  }
  for (const std::string& word : editor.words) {
    CAPTURE(word);
    CHECK(occurrences(files, word) == 1);
  }
  // A title or a context may have been replaced, but git must not have moved it into a second entry.
  for (int number = 1; number <= editor.words_used(); ++number) {
    CAPTURE(number);
    CHECK(occurrences(files, fmt::format("<{}>", number)) <= 1);
  }
}

}  // namespace
}  // namespace planguard::test
