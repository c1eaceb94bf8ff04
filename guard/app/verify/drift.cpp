#include "guard/app/verify/drift.hpp"

#include <algorithm>

#include "guard/app/plans/reading.hpp"
#include "guard/app/sessions/gate_wording.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/store/sessions.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

using Names = std::vector<std::string>;

/// Of a hook's two seconds.
constexpr std::chrono::milliseconds k_turn_end_patience{1200};
constexpr int k_turn_end_lock_wait_ms = 300;

std::string some_of(const Names& names, size_t most, std::string (*as_text)(std::string_view)) {
  constexpr size_t k_longest_name = 120;
  Names shown;
  for (size_t at = 0; at < std::min(names.size(), most); ++at) {
    shown.push_back(as_text(shorten(names[at], k_longest_name)));
  }
  return join(shown, ", ") + (names.size() > most ? fmt::format(" and {} more", names.size() - most) : "");
}

struct Drift {
  Names denied;
  Names unplanned;
  Names failed;
  Names lingering;
  /// One for each of those. A check that fails again on other contents is news again.
  Names marks;

  /// Without what has a mark among `told`, which is sorted.
  Drift(const Verification& work, const Names& told) {
    const auto add = [&](Names& list, const std::string& name, const std::string& key) {
      marks.push_back(fingerprint(key));
      if (!std::ranges::binary_search(told, marks.back())) {
        list.push_back(name);
      }
    };
    for (const DeniedChange& change : work.denied) {
      add(denied, change.path, "denied " + change.path);
    }
    for (const std::string& path : work.coverage.unplanned) {
      add(unplanned, path, "unplanned " + path);
    }
    for (const std::string& path : work.lingering_denied) {
      add(lingering, path, "lingering " + path);
    }
    for (const Check& check : work.checks) {
      if (check.state == Check::State::failed) {
        add(failed, check.run.command, check.run.fingerprint + check.run.command);
      }
    }
    std::ranges::sort(marks);
  }
};

constexpr size_t k_most_for_model = 10;

std::string news_of(const Drift& drift) {
  std::string news;
  if (!drift.denied.empty()) {
    news += fmt::format("Files have changed that a rule forbids: {}. ",
                        some_of(drift.denied, k_most_for_model, inert));
  }
  if (!drift.unplanned.empty()) {
    news += fmt::format("Files have changed that the plan does not name: {}. ",
                        some_of(drift.unplanned, k_most_for_model, inert));
  }
  if (!news.empty()) {
    news +=
        "If you changed them, undo that or tell the user why it is needed. If you did not, they are the "
        "user's: leave them. ";
  }
  if (!drift.lingering.empty()) {
    news += fmt::format(
        "Git's index or last commit still holds a forbidden change to {}. Stage those files as they are now "
        "before you commit. ",
        some_of(drift.lingering, k_most_for_model, inert));
  }
  if (!drift.failed.empty()) {
    news += fmt::format("These checks of the plan failed when last run: {}.",
                        some_of(drift.failed, k_most_for_model, inert));
  }
  return std::string(trim(news));
}

std::string news_of_reverts(const Names& put_back, const Names& brought_back) {
  std::string news;
  if (!put_back.empty()) {
    news += fmt::format(
        " The user has put these files back as they were before the build: {}. Read them again before you "
        "rely on "
        "them, and do not redo those changes unless asked.",
        some_of(put_back, k_most_for_model, inert));
  }
  if (!brought_back.empty()) {
    news += fmt::format(" The user has undone a revert, so these files hold the build's changes again: {}.",
                        some_of(brought_back, k_most_for_model, inert));
  }
  return news;
}

void forget_heard_reverts(WorkRecord& record) {
  if (std::exchange(record.revert_was_heard, false)) {
    record.put_back.clear();
    record.revert_news.clear();
  }
}

std::string line_of(const Drift& drift, const std::string& command) {
  constexpr size_t k_most_for_person = 3;
  Names parts;
  for (const auto& [label, names] :
       {std::pair("denied", &drift.denied), std::pair("unplanned", &drift.unplanned),
        std::pair("denied and still in git", &drift.lingering), std::pair("failed check", &drift.failed)}) {
    if (!names->empty()) {
      parts.push_back(fmt::format("{}: {}", label, some_of(*names, k_most_for_person, printable)));
    }
  }
  return parts.empty() ? ""
                       : fmt::format("planguard: the work needs a look ({}). Type {}.", join(parts, "; "),
                                     printable(command));
}

}  // namespace

std::string drift_line(const std::string& session) noexcept {
  try {
    Database store = open_store(StoreAccess::write_if_possible, k_turn_end_lock_wait_ms);
    const auto builder = find_session(store, session);
    const bool may_have_built = builder && builder->handoff && !builder->planning && store.writable();
    const std::vector<WorkRecord> records =
        may_have_built ? work_records(store, builder->handoff->at.plan) : std::vector<WorkRecord>();
    if (records.empty()) {
      return "";
    }
    const PlanTarget target = plan_of_session(store, session);
    const Plan plan = plan_at(store, target);
    // What a session does after the turn that finished its plan is other work.
    const bool is_over = plan.id != builder->handoff->at.plan || !plan.present ||
                         (!plan.is_open() && std::ranges::any_of(records, &WorkRecord::saw_end));
    const auto work =
        is_over ? std::nullopt
                : std::optional(verify_plan(store, target,
                                            {builder->worktree.empty() ? builder->root : builder->worktree,
                                             std::nullopt, session, k_turn_end_patience}));
    for (const WorkRecord& other : records) {
      if ((!other.news.empty() || other.revert_was_heard) &&
          (!work || other.checkout != work->record.checkout)) {
        change_work_record(store, other.plan, other.checkout, [](WorkRecord& record) {
          record.news.clear();
          forget_heard_reverts(record);
        });
      }
    }
    if (!work) {
      return "";
    }
    const Drift all(*work, {});
    const auto note = [&](WorkRecord& record) {
      record.told = all.marks;
      record.news = news_of(all);
      forget_heard_reverts(record);
      record.saw_end = !plan.is_open();
    };
    WorkRecord noted = work->record;
    note(noted);
    if (noted != work->record) {
      change_work_record(store, plan.id, noted.checkout, note);
    }
    return line_of(Drift(*work, work->record.told), command_for(*builder, "verify"));
  } catch (const std::exception&) {
    return "";  // `plans verify` says what is wrong, and the next turn tries again.
  }
}

void note_revert(Database& store, const Verification& work, const std::vector<FileMove>& moves,
                 bool undo) noexcept {
  try {
    Names moved;
    for (const FileMove& move : moves) {
      if (move.obstacle.empty()) {
        moved.push_back(move.path);
      }
    }
    const Drift drift(work, {});
    change_work_record(store, work.record.plan, work.record.checkout, [&](WorkRecord& record) {
      std::erase_if(record.told,
                    [&](const std::string& mark) { return !std::ranges::binary_search(drift.marks, mark); });
      Names put_back;
      if (undo) {
        std::ranges::set_difference(record.put_back, moved, std::back_inserter(put_back));
      } else {
        std::ranges::set_union(record.put_back, moved, std::back_inserter(put_back));
      }
      record.put_back = put_back;
      record.news = news_of(drift);
      record.revert_news = trim(news_of_reverts(put_back, undo ? moved : Names()));
      record.revert_was_heard = false;
    });
  } catch (const std::exception&) {
    // The files are back, which is what was asked for.
  }
}

}  // namespace planguard
