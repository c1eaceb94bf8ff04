#include "watch/memory/close_out.hpp"

#include <algorithm>
#include <set>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/markdown.hpp"
#include "watch/memory/worklog.hpp"
#include "watch/plans/recording.hpp"
#include "watch/project/git.hpp"
#include "watch/project/worktree.hpp"
#include "watch/store/repositories.hpp"

namespace planguard {
namespace {

using Lines = std::vector<std::string>;

constexpr size_t k_most_lines = 100;
constexpr size_t k_longest_line = 500;
constexpr size_t k_tasks_ahead = 3;

std::string listed(std::string_view heading, const Lines& lines) {
  std::string text;
  std::set<std::string> seen;
  for (const std::string& line : lines) {
    if (!trim(line).empty() && seen.insert(line).second && seen.size() <= k_most_lines) {
      text += fmt::format("- {}\n", shorten(on_one_line(line), k_longest_line));
    }
  }
  if (seen.size() > k_most_lines) {
    text += fmt::format("- and {} more\n", seen.size() - k_most_lines);
  }
  return text.empty() ? "" : fmt::format("### {}\n{}\n", heading, text);
}

/// A box that was already ticked when the plan was written is no work done.
void add_ticked_tasks(Database& store, const Plan& plan, const std::string& date, Lines& done, Lines& next) {
  const std::vector<Revision> revisions = revisions_of(store, plan);
  const auto tasks_of = [&](const Revision& revision) {
    return outline_of(decode_text(revision_text(store, plan, revision.version))).tasks;
  };
  const auto first_today = std::ranges::find_if(
      revisions, [&](const Revision& revision) { return local_date(revision.time) == date; });
  if (first_today == revisions.end()) {
    return;
  }
  std::set<std::string> were_open;
  for (auto revision = first_today - (first_today == revisions.begin() ? 0 : 1); revision != revisions.end();
       ++revision) {
    for (const Task& task : tasks_of(*revision)) {
      if (!task.done) {
        were_open.insert(task.text);
      }
    }
  }
  const std::string& name = plan.heading.empty() ? plan.name() : plan.heading;
  const size_t done_before = done.size();
  Lines ahead;
  for (const Task& task : tasks_of(revisions.back())) {
    if (task.done ? were_open.contains(task.text) : ahead.size() < k_tasks_ahead) {
      (task.done ? done : ahead).push_back(fmt::format("{} ({})", task.text, name));
    }
  }
  // Of a plan that nobody has begun, Build must hear only through the handoff.
  if (done.size() > done_before) {
    next.insert(next.end(), ahead.begin(), ahead.end());
  }
}

/// Those of the repository, as they are on the disk now.
std::vector<Plan> plans_for(Database& store, const CloseOutRequest& request) {
  std::vector<Plan> found;
  for (const Plan& plan : plans_of_repository(store, find_repository(store, request.root), request.root)) {
    if (plan.session.empty() || plan.session == request.only_plan_of.value_or(plan.session)) {
      found.push_back(plan.present ? record_plan(store, plan.path).plan : plan);
    }
  }
  return found;
}

/// The user's own, on every local branch, so that those made in worktrees count.
Lines commits_of(const std::string& root, const std::string& date) {
  if (!worktree_of(root)) {
    return {};
  }
  try {
    const Git git(root);
    const std::string email(trim(git.answer({"config", "user.email"}).value_or("")));
    const std::string log =
        git.output({"log", "--branches", "--ignore-missing", "HEAD", "--no-merges", "--no-show-signature",
                    "--reverse", "--since=" + date + " 00:00:00", "--fixed-strings",
                    email.empty() ? "--author=" : "--author=<" + email + ">", "--encoding=UTF-8",
                    "--format=%h %s", "--"});
    const std::vector<std::string_view> lines = split_lines(log);
    return {lines.begin(), lines.end()};
  } catch (const Error& error) {
    return {fmt::format("Not known: {}", error.what())};
  }
}

}  // namespace

std::vector<std::string> close_out_items(const Entry& summary) {
  std::vector<std::string> items;
  std::string heading;
  size_t first_of_rest = 0;
  const std::string text = summary.detail("text");
  for (const std::string_view whole : split_lines(text)) {
    std::string_view line = trim(whole);
    if (line.starts_with('#') || (line.starts_with("**") && contains(line.substr(2), "**"))) {
      const size_t end = line.starts_with('#') ? line.size() : line.find("**", 2) + 2;
      heading = trim(replace_all(replace_all(replace_all(line.substr(0, end), "#", ""), "*", ""), ":", ""));
      line = trim(line.substr(end + (line.substr(end).starts_with(':') ? 1 : 0)));
    }
    line.remove_prefix(line.starts_with("- ") ? 2 : 0);
    // The briefing has the todos as they are now.
    if (!line.empty() && plain_word(heading) != "opentodos") {
      const bool is_next = is_one_of(plain_word(heading), {"handoff", "next"});
      items.insert(is_next ? items.begin() + static_cast<ptrdiff_t>(first_of_rest++) : items.end(),
                   fmt::format("{}{}{}", heading, heading.empty() ? "" : ": ", line));
    }
  }
  return items;
}

std::string close_out_text(Database& store, const CloseOutRequest& request) {
  Lines done;
  Lines next = request.next;
  for (const Plan& plan : plans_for(store, request)) {
    add_ticked_tasks(store, plan, request.date, done, next);
  }
  Lines decisions;
  Lines todos;
  const Worklog worklog(store, request.root);
  for (const EntryKind kind : k_entry_kinds) {
    for (const Entry& entry : worklog.ranked(kind, Selection::all)) {
      const std::string line = fmt::format("{} {}", entry.id.text(), entry.title);
      if (kind == EntryKind::decision && entry.created == request.date) {
        decisions.push_back(line);
      } else if (entry.closed == request.date && entry.status != "dropped") {
        done.push_back(fmt::format("{} {}", kind == EntryKind::todo ? "Todo" : "Resolved", line));
      } else if (kind == EntryKind::todo && entry.is_open()) {
        todos.push_back(fmt::format("{} [{}] {}", entry.id.text(), entry.priority, entry.title));
      }
    }
  }
  const std::string text =
      listed("Accomplished", done) + listed("Commits", commits_of(request.root, request.date)) +
      listed("Decisions made", decisions) + listed("Open todos", todos) + listed("Handoff", next);
  return text.empty() ? "Nothing was recorded today." : text;
}

}  // namespace planguard
