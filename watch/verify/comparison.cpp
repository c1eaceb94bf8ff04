#include "watch/verify/comparison.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/verify/companions.hpp"

namespace planguard {
namespace {

bool holds_finished_plans(std::string_view folder) {
  return is_one_of(file_name_of(folder), {"done", "completed", "archive", "archived"});
}

class Comparison {
 public:
  Comparison(std::string_view plan, const PlanPlace& place, const Git& git)
      : m_mentions(mentions_within(plan, place, git)),
        m_tasks(outline_of(plan).tasks),
        m_index(m_mentions),
        m_package(place.package),
        m_plan(place.plan),
        m_git(git),
        m_met(m_mentions.size()),
        m_is_real(m_mentions.size()) {
    std::vector<size_t> above;
    for (const Task& task : m_tasks) {
      above.resize(static_cast<size_t>(task.depth));
      m_parents.push_back(above.empty() ? k_no_task : above.back());
      above.push_back(m_coverage.tasks.size());
      m_coverage.tasks.push_back({task.text, task.line});
    }
  }

  PlanCoverage of(const std::set<std::string>& changed) && {
    std::vector<std::string> unnamed;
    for (const std::string& path : changed) {
      const std::vector<size_t> places = naming(path);
      if (places.empty() || m_mentions[places.front()].intent == Intent::spare) {
        (places.empty() ? unnamed : m_coverage.unplanned).push_back(path);
        continue;
      }
      m_coverage.planned.push_back(path);
      for (const size_t place : places) {
        m_met[place] = true;
        // A name in code that happens to fit a file does not make a plan one that names its files.
        m_coverage.names_files = m_coverage.names_files || m_mentions[place].kind != Mention::Kind::stem ||
                                 m_mentions[place].asked;
      }
      give_to_task(path, places);
    }
    find_untouched();
    find_tasks_without_change();
    m_coverage.names_files = m_coverage.names_files || !m_coverage.untouched.empty() ||
                             std::ranges::any_of(m_mentions, [](const Mention& mention) {
                               return mention.certain && mention.intent == Intent::change;
                             });
    if (m_coverage.names_files) {
      sort_unnamed(unnamed);
    }
    return std::move(m_coverage);
  }

 private:
  static constexpr size_t k_no_task = -1;

  static std::vector<Mention> mentions_within(std::string_view plan, const PlanPlace& place, const Git& git) {
    std::vector<Mention> mentions = mentioned_files(plan, place.written_in);
    std::map<std::string, size_t> known;
    const std::string prefix = place.repository + '/';
    const bool is_a_folder = is_directory(join_path(git.top(), place.repository));
    for (size_t at = 0; at < mentions.size(); ++at) {
      known.emplace(mentions[at].path, at);
    }
    for (Mention& mention : mentions) {
      if (is_a_folder || !mention.path.starts_with(prefix)) {
        continue;
      }
      const auto twin = known.find(mention.path.substr(prefix.size()));
      if (twin == known.end()) {
        mention.path.erase(0, prefix.size());
      } else if (Mention& other = mentions[twin->second]; &other != &mention) {
        other.intent = std::max(other.intent, std::exchange(mention.intent, Intent::none));
        other.places.insert(other.places.end(), mention.places.begin(), mention.places.end());
      }
    }
    return mentions;
  }

  /// A folder or a pattern covers much, so it counts only where the plan asks for a change there, or forbids
  /// one.
  std::vector<size_t> naming(const std::string& path) const {
    auto matches = !m_package.empty() && is_within(path, m_package)
                       ? m_index.naming(path_below(path, m_package))
                       : std::vector<MentionIndex::Match>();
    std::ranges::copy(m_index.naming(path), std::back_inserter(matches));
    std::vector<size_t> places;
    for (const auto& [place, is_exact] : matches) {
      if (m_mentions[place].intent >= (is_exact ? Intent::possible : Intent::spare)) {
        places.push_back(place);
      }
    }
    return places;
  }

  /// The innermost box whose list item holds that line.
  size_t task_at(int line) const {
    size_t task =
        static_cast<size_t>(std::ranges::upper_bound(m_tasks, line, {}, &Task::line) - m_tasks.begin()) - 1;
    while (task != k_no_task && m_tasks[task].last_line < line) {
      task = m_parents[task];
    }
    return task;
  }

  void give_to_task(const std::string& path, const std::vector<size_t>& places) {
    for (const Intent least : {Intent::change, Intent::possible}) {
      for (const size_t place : places) {
        const Mention& mention = m_mentions[place];
        for (const auto& [line, intent] : mention.places) {
          if (const size_t task = intent >= least ? task_at(line) : k_no_task; task != k_no_task) {
            m_coverage.tasks[task].files.push_back(path);
            return;
          }
        }
        if (!mention.task_title.empty()) {
          const auto [entry, is_new] = m_headings.try_emplace(mention.task_title, m_coverage.tasks.size());
          if (is_new) {
            m_coverage.tasks.push_back({mention.task_title});
          }
          m_coverage.tasks[entry->second].files.push_back(path);
          return;
        }
      }
    }
  }

  /// As in "move this plan to `plans/done/`", or `design.md` in a plan that is a folder.
  bool is_about_plan(const Mention& mention) const {
    return (mention.kind == Mention::Kind::folder && holds_finished_plans(mention.path)) ||
           is_same_plan_file(mention.path, m_plan) || mention.path == file_name_of(m_plan) ||
           (!m_plan.empty() && !m_plan.ends_with(".md") &&
            is_regular_file(join_path(join_path(m_git.top(), m_plan), mention.path)));
  }

  void find_untouched() {
    std::set<std::string> paths;
    std::multimap<std::string_view, size_t> unplaced;
    for (size_t place = 0; place < m_mentions.size(); ++place) {
      const Mention& mention = m_mentions[place];
      if (m_met[place] || mention.intent != Intent::change || is_about_plan(mention)) {
        continue;
      }
      const std::string in_package = m_package.empty() ? mention.path : join_path(m_package, mention.path);
      m_is_real[place] = true;
      if (mention.kind != Mention::Kind::file || is_directory(join_path(m_git.top(), in_package))) {
        m_is_real[place] = (mention.certain && mention.asked) || mention.kind == Mention::Kind::file;
      } else if (is_regular_file(join_path(m_git.top(), in_package))) {
        paths.insert(in_package);
      } else if (is_regular_file(join_path(m_git.top(), mention.path))) {
        paths.insert(mention.path);
      } else {
        unplaced.emplace(file_name_of(mention.path), place);
      }
    }
    const std::map<size_t, std::vector<std::string>> fits = files_ending_in(unplaced);
    for (const auto& [name, place] : unplaced) {
      const Mention& mention = m_mentions[place];
      const auto found = fits.find(place);
      // A bare name in passing that fits no file is rather an example.
      m_is_real[place] = found != fits.end() || (mention.certain && mention.asked &&
                                                 (mention.outright || contains(mention.path, "/")));
      if (m_is_real[place]) {
        paths.insert(found != fits.end() && found->second.size() == 1 ? found->second[0] : mention.path);
      }
    }
    m_coverage.untouched.assign(paths.begin(), paths.end());
  }

  /// For each mention, up to two tracked files.
  std::map<size_t, std::vector<std::string>> files_ending_in(
      const std::multimap<std::string_view, size_t>& names) const {
    const bool may_be_tail = std::ranges::any_of(names, [&](const auto& name) {
      const Mention& mention = m_mentions[name.second];
      return !mention.anchored &&
             (!contains(mention.path, "/") ||
              !is_directory(std::string(parent_of(join_path(m_git.top(), mention.path)))));
    });
    const std::string tracked = may_be_tail ? m_git.output({"ls-files", "-z"}) : "";
    std::map<size_t, std::vector<std::string>> fits;
    for (const std::string_view file : split(tracked, '\0')) {
      const auto [first, last] = names.equal_range(file_name_of(file));
      for (auto entry = first; entry != last; ++entry) {
        const Mention& name = m_mentions[entry->second];
        if (!name.anchored && file.ends_with('/' + name.path) && fits[entry->second].size() < 2) {
          fits[entry->second].emplace_back(file);
        }
      }
    }
    return fits;
  }

  void find_tasks_without_change() {
    std::vector<bool> asks(m_tasks.size());
    std::vector<bool> has(m_tasks.size());
    for (size_t place = 0; place < m_mentions.size(); ++place) {
      for (const auto& [line, intent] : m_mentions[place].places) {
        if (const size_t task = task_at(line); task != k_no_task) {
          has[task] = has[task] || m_met[place];
          asks[task] = asks[task] || (intent == Intent::change && m_is_real[place]);
        }
      }
    }
    size_t naming = 0;
    for (size_t task = 0; task < m_tasks.size(); ++task) {
      naming += asks[task] || has[task] ? 1 : 0;
    }
    m_coverage.is_vague =
        4 * naming < m_tasks.size() &&
        std::ranges::none_of(m_mentions, [](const Mention& mention) { return mention.listed; });
    // What a subtask did, its parent did.
    for (size_t task = m_tasks.size(); task-- > 0;) {
      m_coverage.tasks[task].lacks_change = asks[task] && !has[task];
      if (has[task] && m_parents[task] != k_no_task) {
        has[m_parents[task]] = true;
      }
    }
  }

  void sort_unnamed(std::vector<std::string>& unnamed) {
    Companions of_any;
    Companions of_removed;
    const auto exists = [&](const std::string& path) { return path_exists(join_path(m_git.top(), path)); };
    for (const std::string& path : m_coverage.planned) {
      of_any.add_planned(path);
      if (!exists(path)) {
        of_removed.add_planned(path);
      }
    }
    for (const std::string& path : m_coverage.untouched) {
      of_any.add_planned(path);
    }
    for (std::string& path : unnamed) {
      // Deleting a test is no small matter, unless its subject went too.
      const bool is_related = of_any.include(path) && (exists(path) || of_removed.include(path));
      (is_related ? m_coverage.related : m_coverage.unplanned).push_back(std::move(path));
    }
    std::ranges::sort(m_coverage.unplanned);
  }

  std::vector<Mention> m_mentions;
  std::vector<Task> m_tasks;
  MentionIndex m_index;
  std::string m_package;
  std::string m_plan;
  const Git& m_git;
  std::vector<size_t> m_parents;
  /// For each mention: a changed file fits it; it is unmet, and truly names a file or folder.
  std::vector<bool> m_met;
  std::vector<bool> m_is_real;
  std::map<std::string, size_t> m_headings;
  PlanCoverage m_coverage;
};

}  // namespace

bool is_same_plan_file(std::string_view one, std::string_view other) {
  const auto home_of = [](std::string_view path) {
    const std::string_view folder = contains(path, "/") ? parent_of(path) : "";
    return holds_finished_plans(folder) && contains(folder, "/") ? parent_of(folder) : folder;
  };
  return file_name_of(one) == file_name_of(other) && home_of(one) == home_of(other);
}

PlanCoverage compare_with_plan(std::string_view plan, const std::set<std::string>& changed,
                               const PlanPlace& place, const Git& git) {
  return Comparison(plan, place, git).of(changed);
}

}  // namespace planguard
