#include "guard/app/verify/tasks.hpp"

#include <algorithm>

#include "policy/base/text.hpp"

namespace planguard {

std::vector<std::string> TaskReport::texts_where(bool Entry::*flag) const {
  std::vector<std::string> texts;
  for (const Entry& entry : entries) {
    if (entry.*flag) {
      texts.push_back(entry.text);
    }
  }
  return texts;
}

TaskReport report_on_tasks(const PlanCoverage& agreed, std::string_view present) {
  constexpr size_t k_most_searched = 200;
  std::multimap<std::string_view, const TaskWork*> unmatched;
  for (const TaskWork& task : agreed.tasks) {
    if (task.line > 0) {
      unmatched.emplace(task.text, &task);
    }
  }
  TaskReport report;
  const auto match = [&](TaskReport::Entry& entry, auto found) {
    entry.added = found == unmatched.end();
    if (!entry.added) {
      entry.files = found->second->files;
      entry.unproven = entry.done && found->second->lacks_change;
      entry.dropped = contains(entry.text, "~~") && !contains(found->first, "~~");
      unmatched.erase(found);
    }
  };
  for (Task& task : outline_of(present).tasks) {
    TaskReport::Entry& entry = report.entries.emplace_back(TaskReport::Entry{std::move(task)});
    const auto [first, last] = unmatched.equal_range(entry.text);
    match(entry, first == last ? unmatched.end() : first);
  }
  // Agents put a date before a task that they tick, or a remark after it.
  for (TaskReport::Entry& entry : report.entries) {
    if (entry.added && unmatched.size() <= k_most_searched) {
      match(entry, std::ranges::find_if(unmatched,
                                        [&](const auto& task) { return contains(entry.text, task.first); }));
    }
  }
  std::set<const TaskWork*> dropped;
  for (const auto& [text, task] : unmatched) {
    dropped.insert(task);
  }
  for (const TaskWork& task : agreed.tasks) {
    if (task.line == 0 || dropped.contains(&task)) {
      report.entries.push_back({{.text = task.text}, task.files, false, false, task.line > 0});
    }
  }
  return report;
}

}  // namespace planguard
