// Three clones act at random through real git. A model that knows only who had heard what says what each must
// show.
#include <algorithm>
#include <random>
#include <set>

#include "cli/team/clones.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/team/record.hpp"
#include "watch/store/store.hpp"

namespace planguard::test {
namespace {

constexpr int64_t k_year_ms = int64_t{365} * 24 * 60 * 60 * 1000;

struct Word {
  std::string kind;
  size_t by = 0;
  std::string plan_text;
  /// The words that its author had.
  std::set<size_t> heard;
};

class ClonesWalk {
 public:
  explicit ClonesWalk(unsigned seed) : m_random(seed) {
    std::string text = "# The plan\n";
    for (size_t who = 0; who < m_clones.size(); ++who) {
      text += fmt::format(
          "\nA paragraph that stays, so that edits merge.\n\nA second one, about part {0}.\n\npart {0}:\n",
          who);
    }
    m_ana.write(k_team_plan, text);
    m_ana.push();
    m_bo.pull();
    m_cy.pull();
  }

  void step() {
    const size_t who = pick(m_clones.size());
    Clone& clone = *m_clones[who];
    const std::string name = plan_name(clone);
    const size_t choice = pick(16);
    m_log += fmt::format("{}:{} ", who, choice);
    INFO(m_log);
    clone.env["GIT_AUTHOR_DATE"] = clone.env["GIT_COMMITTER_DATE"] = iso_time(wrong_time());
    if (choice < 5) {
      say(who, choice < 3 ? "approve" : choice < 4 ? "reject" : "comment", {});
    } else if (const Json comments =
                   choice < 7 ? clone.json({"plans", "comments", name})["comments"] : Json();
               choice < 7) {
      comments.empty()
          ? say(who, "comment", {})
          : say(who, pick(2) == 0 ? "reply" : "resolve", {json_text(comments[pick(comments.size())]["id"])});
    } else if (choice == 7) {
      clone.must(fmt::format("sed -i 's/^part {}:.*/&{}/' docs/plans/{}.md", who, pick(10), name));
    } else if (choice == 8) {
      // By one person only, since git cannot merge two renames.
      m_ana.must(fmt::format("mv docs/plans/{}.md docs/plans/name-{}.md", plan_name(m_ana), m_log.size()));
      check_gate(0);
    } else {
      sync(who, pick(3));
      check_gate(who);
    }
  }

  void finish() {
    INFO(m_log);
    for (const size_t who : {0, 1, 2, 0, 1}) {
      sync(who, 0);
    }
    const Clone newcomer("di", m_ana.remote);
    std::multiset<std::string> said;
    for (size_t at = 0; at < m_words.size(); ++at) {
      said.insert(fmt::format("word {}", at));
    }
    const View expected = view_of(newcomer);
    CHECK(expected.words == said);
    for (size_t who = 0; who < m_clones.size(); ++who) {
      const View view = view_of(*m_clones[who]);
      CHECK(view.words == said);
      CHECK(view.threads == expected.threads);
      CHECK(view.standing == expected.standing);
      check_gate(who);
    }
  }

  int opened = 0;
  int held = 0;

 private:
  struct View {
    std::multiset<std::string> words;
    std::set<std::string> threads;
    std::string standing;
  };

  size_t pick(size_t count) { return m_random() % count; }
  int64_t wrong_time() { return now_ms() + (static_cast<int64_t>(pick(21)) - 10) * k_year_ms; }

  static std::string plan_name(const Clone& clone) {
    const std::string listed = clone.must("cd docs/plans; echo *.md");
    return listed.substr(0, listed.find(".md"));
  }
  static std::string plan_text(const Clone& clone) { return clone.must("cat docs/plans/*.md"); }

  void say(size_t who, const std::string& kind, std::vector<std::string> more) {
    const Clone& clone = *m_clones[who];
    const std::string words = fmt::format("word {}", m_words.size());
    more.insert(more.begin(), {kind, plan_name(clone)});
    more.push_back(words);
    clone.says(more);
    misdate(
        clone,
        std::string(trim(clone.must(fmt::format("grep -rl '\"{}\"' docs/plans/.planguard-reviews", words)))));
    m_words.push_back({kind, who, plan_text(clone), m_heard[who]});
    m_heard[who].insert(m_words.size() - 1);
  }

  /// Leaves the record, and the store, as a wrong clock would have. A static program's clock cannot be
  /// preloaded.
  void misdate(const Clone& clone, const std::string& file) {
    TeamRecord record = read_record(clone.read(file));
    const TeamRecord before = record;
    record.time = wrong_time();
    const std::string text = record_text(record);
    record = read_record(text);
    remove_file(clone.path(file));
    clone.write(join_path(parent_of(file), record.file_name()), text);
    Database store(file_uri(clone.store()), true);
    for (const char* change : {"UPDATE decisions SET body = json_set(replace(body, ?3, ?4), '$.time', ?5) "
                               "WHERE instr(body, ?3) AND ?1 != ?2",
                               "UPDATE comments SET body = replace(body, ?1, ?2) WHERE ?3 != ?4 AND ?5"}) {
      store.run(change, before.id, record.id, iso_time(before.time), iso_time(record.time), record.time);
    }
  }

  /// Any conflict fails it.
  void sync(size_t who, size_t way) {
    const std::array<std::string, 3> ways{"git merge -q --no-edit origin/main", "git rebase -q origin/main",
                                          "git branch -qf work; git reset -q --hard origin/main; git merge "
                                          "-q --squash work; git commit -q --allow-empty -m Squash"};
    m_clones[who]->must(fmt::format(
        "git add -A; git commit -q --allow-empty -m Work; git fetch -q; {}; git push -q", ways.at(way)));
    m_pushed.insert(m_heard[who].begin(), m_heard[who].end());
    m_heard[who] = m_pushed;
  }

  /// Ana is no approver.
  bool should_open(size_t who) const {
    const auto any = [&](const auto& holds) {
      return std::ranges::any_of(m_heard[who], [&](size_t at) { return holds(at, m_words[at]); });
    };
    const auto counts = [](const Word& word) {
      return word.kind == "reject" || (word.kind == "approve" && word.by != 0);
    };
    const bool is_rejected = any([&](size_t at, const Word& reject) {
      return reject.kind == "reject" && !any([&](size_t, const Word& yes) {
               return yes.kind == "approve" && yes.heard.contains(at) && (counts(yes) || yes.by == reject.by);
             });
    });
    const std::string text = plan_text(*m_clones[who]);
    return !is_rejected && any([&](size_t at, const Word& yes) {
      return yes.kind == "approve" && counts(yes) && yes.plan_text == text &&
             !any([&](size_t, const Word& later) { return counts(later) && later.heard.contains(at); });
    });
  }

  void check_gate(size_t who) {
    const Clone& clone = *m_clones[who];
    const std::string session = fmt::format("s{}", opened + held);
    clone.build(session, plan_name(clone));
    const bool is_open = clone.rule("src/a.c", session) != "gate";
    INFO("clone " << who << ": " << clone.remarks(plan_name(clone)));
    REQUIRE(is_open == should_open(who));
    ++(is_open ? opened : held);
  }

  static View view_of(const Clone& clone) {
    const std::string name = plan_name(clone);
    const Json found = clone.json({"plans", "comments", name});
    const Json history = clone.json({"plans", "history", name});
    const Json& plan = found["plan"];
    CHECK(plan["team"]["problems"].empty());
    View view{.standing = fmt::format("{} {}", plan["status"].text(),
                                      plan["status"] == "approved" ? plan["approved_by"].text() : "")};
    for (const Json& decision : history["decisions"]) {
      if (decision["kind"] != "use") {
        view.words.insert(decision["note"].text());
      }
    }
    for (const Json& comment : found["comments"]) {
      std::string thread = comment["state"].text() + ' ' + *view.words.insert(comment["text"].text());
      for (const Json& reply : comment["replies"]) {
        thread += ", " + *view.words.insert(reply["text"].text());
      }
      view.threads.insert(thread);
    }
    return view;
  }

  std::mt19937 m_random;
  Author m_ana{team_policy("{share: true, approvers: [bo@example.com, cy@example.com]}"), false};
  Clone m_bo{"bo", m_ana.remote};
  Clone m_cy{"cy", m_ana.remote};
  std::array<Clone*, 3> m_clones{&m_ana, &m_bo, &m_cy};
  std::vector<Word> m_words;
  std::array<std::set<size_t>, 3> m_heard;
  std::set<size_t> m_pushed;
  std::string m_log;
};

TEST_CASE("three clones with wrong clocks agree, lose nothing, and open no gate unseen", "[clones]") {
  constexpr int k_steps = 45;
  int opened = 0;
  int held = 0;
  for (unsigned seed = Catch::rngSeed() * 3 + 1; seed <= Catch::rngSeed() * 3 + 3; ++seed) {
    INFO("seed " << seed);
    ClonesWalk walk(seed);
    for (int step = 0; step < k_steps; ++step) {
      walk.step();
    }
    walk.finish();
    opened += walk.opened;
    held += walk.held;
  }
  CHECK(opened > 0);
  CHECK(held > 0);
}

}  // namespace
}  // namespace planguard::test
