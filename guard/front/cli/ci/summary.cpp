#include "guard/front/cli/ci/summary.hpp"

#include <algorithm>

#include "guard/front/cli/diff.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

// GitHub takes a comment of up to 65,536 characters. `--json` has everything.
constexpr size_t k_most_items = 100;
constexpr size_t k_longest_item = 300;
constexpr size_t k_longest_markdown = 60'000;
constexpr size_t k_short_essence = 8;

std::string backticks_around(std::string_view text, size_t least) {
  size_t run = 0;
  for (const char byte : text) {
    run = byte == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  std::string backticks(least, '`');
  return backticks;
}

class SummaryWriter {
 public:
  explicit SummaryWriter(SummaryStyle style) : m_markdown(style == SummaryStyle::markdown) {}

  /// Somebody else's text, on one line.
  std::string quoted(std::string_view text) const {
    const std::string line = printable(shorten(text, k_longest_item));
    const std::string fence = backticks_around(line, 1);
    const std::string_view gap = fence.size() > 1 || trim(line).empty() ? " " : "";
    return m_markdown ? fmt::format("{0}{1}{2}{1}{0}", fence, gap, line) : line;
  }

  void heading(int level, std::string_view text) {
    add(fmt::format("{}{}{}\n{}", m_text.empty() ? "" : "\n", m_markdown ? std::string(level, '#') + ' ' : "",
                    text, m_markdown ? "\n" : ""));
  }

  void items(const std::vector<std::string>& texts) {
    for (size_t at = 0; at < std::min(texts.size(), k_most_items); ++at) {
      add(fmt::format("{}- {}\n", m_markdown ? "" : "  ", texts[at]));
    }
    if (texts.size() > k_most_items) {
      items({fmt::format("and {} more", texts.size() - k_most_items)});
    }
  }

  void section(int level, std::string_view title, const std::vector<std::string>& texts) {
    if (!texts.empty()) {
      heading(level, title);
      items(texts);
    }
  }

  /// In a log, each line has a mark before it, so that none is taken for a command to the CI runner.
  void diff(std::string_view text) {
    const std::vector<std::string_view> lines = split_lines(text);
    std::string block;
    for (size_t at = 0; at < std::min(lines.size(), k_most_items); ++at) {
      block += fmt::format("{}{}\n", m_markdown ? "" : "  | ", printable(shorten(lines[at], k_longest_item)));
    }
    block +=
        lines.size() > k_most_items ? fmt::format("  and {} more lines\n", lines.size() - k_most_items) : "";
    add(m_markdown ? fmt::format("{0}diff\n{1}{0}\n", backticks_around(block, 3), block) : block);
  }

  std::string text() const {
    return m_is_cut ? m_text + "\nThe rest is left out. `planguard ci --json` has all of it.\n" : m_text;
  }

 private:
  void add(std::string_view part) {
    m_is_cut = m_is_cut || (m_markdown && m_text.size() + part.size() > k_longest_markdown);
    m_text += m_is_cut ? "" : part;
  }

  bool m_markdown;
  std::string m_text;
  bool m_is_cut = false;
};

std::string verdict_line(const SummaryWriter& writer, const BranchVerdict& verdict, const BranchPlan& plan) {
  std::string line = fmt::format(
      "{}{} {} {} text ({}){}", verdict.is_merge ? "The merge to " : "", writer.quoted(verdict.by),
      verdict.approves ? "approved" : "asked for changes to",
      verdict.essence == plan.essence ? "this" : "another",
      writer.quoted(verdict.essence.substr(0, k_short_essence)), verdict.is_signed ? ", signed" : "");
  line += verdict.note.empty()
              ? "."
              : fmt::format(": {}{}", writer.quoted(verdict.note), verdict.why_not.empty() ? "" : ".");
  return verdict.why_not.empty() ? line : fmt::format("{} That does not count: {}.", line, verdict.why_not);
}

void write_plan_section(SummaryWriter& writer, const BranchPlan& plan) {
  writer.heading(3, fmt::format("Plan {}: {}", writer.quoted(plan.name), standing_of(plan)));
  std::vector<std::string> lines{
      fmt::format("File {}{}", writer.quoted(plan.path),
                  plan.title.empty() ? "" : ", titled " + writer.quoted(plan.title))};
  if (!plan.problem.empty()) {
    lines.push_back("It cannot be read: " + writer.quoted(plan.problem));
  }
  for (const BranchVerdict& verdict : plan.verdicts) {
    lines.push_back(verdict_line(writer, verdict, plan));
  }
  if (plan.lacks_agreed_text) {
    lines.emplace_back("No commit has the approved text, so what changed since cannot be shown.");
  }
  writer.items(lines);
  if (const std::string changes = changes_since_approval(plan); !changes.empty()) {
    writer.heading(4, "Changed since the approval");
    writer.diff(changes);
  }
  std::vector<std::string> tasks;
  size_t done = 0;
  size_t total = 0;
  for (const TaskReport::Entry& task : plan.tasks.entries) {
    if (task.line > 0 || task.dropped) {
      total += task.dropped ? 0 : 1;
      done += task.done ? 1 : 0;
      tasks.push_back(fmt::format("[{}] {}{}", task.done ? 'x' : ' ', writer.quoted(task.text),
                                  task.dropped    ? " (dropped since the approval)"
                                  : task.added    ? " (added since the approval)"
                                  : task.unproven ? " (ticked, but none of its files changed)"
                                                  : ""));
    }
  }
  writer.section(4, fmt::format("Tasks: {} of {} done", done, total), tasks);
}

std::vector<std::string> file_lines(const SummaryWriter& writer, const CiReport& report) {
  std::vector<std::string> lines;
  for (const auto& [path, verdict] : report.denied) {
    lines.push_back(
        fmt::format("denied: {} ({}{})", writer.quoted(path), name_of(verdict.rule),
                    verdict.origin.file.empty() ? "" : ", " + writer.quoted(describe(verdict.origin))));
  }
  std::set<std::string_view> sorted;
  for (const DeniedChange& denied : report.denied) {
    sorted.insert(denied.path);
  }
  for (const auto& [label, paths] :
       {std::pair("unplanned", &report.unplanned), std::pair("planned", &report.planned),
        std::pair("related", &report.related), std::pair("changed", &report.changed),
        std::pair("untouched", &report.untouched)}) {
    for (const std::string& path : *paths) {
      if (sorted.insert(path).second) {
        lines.push_back(lines.size() > k_most_items ? "" : fmt::format("{}: {}", label, writer.quoted(path)));
      }
    }
  }
  return lines;
}

}  // namespace

std::string changes_since_approval(const BranchPlan& plan) {
  return plan.agreed_text == plan.text ? ""
                                       : unified_diff(readable_essence_of(plan.agreed_text),
                                                      readable_essence_of(plan.text), "approved", "now");
}

std::string_view standing_of(const BranchPlan& plan) {
  return plan.is_rejected                 ? "rejected"
         : plan.is_approved()             ? "approved"
         : !plan.approved_essence.empty() ? "changed since approval"
         : plan.is_ready                  ? "ready"
                                          : "not approved";
}

std::string ci_summary(const CiReport& report, SummaryStyle style) {
  SummaryWriter writer(style);
  writer.heading(2, report.passes() ? "planguard: passed" : "planguard: failed");
  std::vector<std::string> reasons;
  for (const CiFailure& failure : report.failures) {
    reasons.push_back(failure.plan.empty() ? failure.message
                                           : fmt::format("Plan {}: {}", writer.quoted(failure.plan),
                                                         printable(failure.message)));
  }
  if (report.passes()) {
    reasons.emplace_back(
        report.changed.empty() ? (report.plans.empty() ? "The branch's commits change no code and no plan."
                                                       : "The branch changes only plans.")
        : report.plans.empty()
            ? "The branch has no plan, and neither `handoff.gate: all` nor `--strict` asks for one."
            : "The plan meets `handoff.require`, and no denied file changed.");
  }
  writer.items(reasons);
  for (const BranchPlan& plan : report.plans) {
    write_plan_section(writer, plan);
  }
  writer.section(3, fmt::format("Files: {} changed", report.changed.size()), file_lines(writer, report));
  std::vector<std::string> notes;
  std::ranges::transform(report.notes, std::back_inserter(notes),
                         [&](const std::string& note) { return writer.quoted(note); });
  writer.section(3, "Notes", notes);
  return writer.text();
}

}  // namespace planguard
