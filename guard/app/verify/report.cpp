#include "guard/app/verify/report.hpp"

#include <algorithm>
#include <array>

#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

void add_check_lines(std::vector<ReportLine>& lines, const Check& check) {
  constexpr size_t k_lines_of_output = 20;
  lines.push_back({replace_all(name_of(check.state), "-", " "), check.run.command});
  if (check.state != Check::State::failed) {
    return;
  }
  const std::vector<std::string_view> output = split_lines(check.run.output);
  for (size_t at = output.size() - std::min(output.size(), k_lines_of_output); at < output.size(); ++at) {
    lines.push_back({" ", "| " + replace_all(output[at], "\t", "    ")});
  }
  lines.push_back({" ", check.run.stopped.empty() ? fmt::format("It exited with {}.", check.run.status)
                                                  : check.run.stopped});
}

}  // namespace

std::vector<ReportLine> report_lines(const Verification& verification) {
  constexpr size_t k_short_commit = 7;
  constexpr size_t k_longest_task = 200;
  const std::string commit =
      verification.work.commit.empty() ? "the start" : verification.work.commit.substr(0, k_short_commit);
  const std::string home = home_directory();
  std::vector<ReportLine> lines{
      {"", fmt::format("{}{} against {} since {}", file_name_of(verification.plan_file),
                       verification.version > 0 ? fmt::format(", version {},", verification.version) : "",
                       short_path(verification.top, "/", home),
                       verification.since == Verification::Since::handoff ? "the handoff" : commit)}};
  const auto add = [&](const char* label, const std::vector<std::string>& texts,
                       size_t longest = k_max_path) {
    for (const std::string& text : texts) {
      lines.push_back({label, shorten(text, longest)});
    }
  };
  const PlanCoverage& coverage = verification.coverage;
  add("as planned", coverage.planned);
  add("related", coverage.related);
  add("untouched", coverage.untouched);
  add("unplanned", coverage.unplanned);
  for (const auto& [path, verdict] : verification.denied) {
    const std::string origin =
        verdict.origin.file.empty() ? "" : ' ' + short_path(describe(verdict.origin), verification.top, home);
    lines.push_back({"denied", fmt::format("{}  [{}]{}", path, name_of(verdict.rule), origin)});
  }
  add("unproven", verification.tasks.texts_where(&TaskReport::Entry::unproven), k_longest_task);
  add("dropped", verification.tasks.texts_where(&TaskReport::Entry::dropped), k_longest_task);
  add("added", verification.tasks.texts_where(&TaskReport::Entry::added), k_longest_task);
  for (const Check& check : verification.checks) {
    add_check_lines(lines, check);
  }
  lines.push_back({"", counts_text(verification)});
  add("", verification.notes);
  return lines;
}

std::string report_text(const Verification& verification) {
  constexpr size_t k_most_lines = 30;
  std::vector<ReportLine> lines = report_lines(verification);
  std::erase_if(lines, [](const ReportLine& line) { return trim(line.label).empty(); });
  std::stable_partition(lines.begin(), lines.end(), [](const ReportLine& line) {
    return !is_one_of(line.label, {"as planned", "related", "untouched"});
  });
  const std::string name = Plan{.path = verification.plan_file}.name();
  std::string text = printable(fmt::format("{}: {}", name, counts_text(verification)));
  for (size_t at = 0; at < std::min(lines.size(), k_most_lines); ++at) {
    text += fmt::format("\n{}: {}", lines[at].label, printable(lines[at].text));
  }
  for (const std::string& note : verification.notes) {
    text += '\n' + printable(note);
  }
  return fmt::format(
      "{}\nThe review page's Build tab has {}the diff, and can revert. So can `planguard plans revert {}` in "
      "a terminal.",
      text, lines.size() > k_most_lines ? "the whole list and " : "", printable(shell_quoted(name)));
}

std::string counts_text(const Verification& verification) {
  const PlanCoverage& coverage = verification.coverage;
  std::vector<std::string> parts;
  const auto add = [&](size_t count, std::string_view word) {
    if (count > 0) {
      parts.push_back(fmt::format("{} {}", count, replace_all(word, "(s)", count == 1 ? "" : "s")));
    }
  };
  add(coverage.names_files ? 0 : verification.changed.size(), "changed");
  add(coverage.planned.size(), "changed as planned");
  add(coverage.related.size(), "related");
  add(coverage.unplanned.size(), "unplanned");
  add(coverage.untouched.size(), "untouched");
  add(verification.denied.size(), "denied");
  add(verification.lingering.size(), "still in git");
  if (parts.empty()) {
    parts.emplace_back("nothing changed");
  }
  add(verification.tasks.texts_where(&TaskReport::Entry::unproven).size(), "task(s) unproven");
  add(verification.tasks.texts_where(&TaskReport::Entry::dropped).size(), "task(s) dropped");
  add(verification.tasks.texts_where(&TaskReport::Entry::added).size(), "task(s) added");
  for (const auto state :
       {Check::State::passed, Check::State::failed, Check::State::stale, Check::State::not_run}) {
    add(static_cast<size_t>(std::ranges::count(verification.checks, state, &Check::state)),
        "check(s) " + replace_all(name_of(state), "-", " "));
  }
  return join(parts, ", ");
}

std::string denial_for_person(std::string_view rule) {
  constexpr auto k_reasons = std::to_array<std::pair<Rule, std::string_view>>({
      {Rule::deny_list, "The policy forbids changes to it."},
      {Rule::not_listed, "It is not among the files that the policy allows."},
      {Rule::outside_plan, "It lies outside the plan's write_scope."},
      {Rule::self_protect, "It is part of planguard's setup, which no agent may change."},
      {Rule::gate, "The plan had not been cleared for building."},
      {Rule::plan_mode, "The agent was still planning."},
      {Rule::other_plan, "It is the plan of another session."},
      {Rule::subagent, "A planner's subagent may not write the plan."},
      {Rule::link, "It is a link, through which another file would change."},
      {Rule::needs_person, "Only a person may do that."},
      {Rule::tool, "The policy does not allow that tool while the agent plans or is held."},
      {Rule::shell_list, "The command is not known to be read-only."},
      {Rule::shell_required, "The policy requires a confined shell, which was not available."},
      {Rule::remote, "It would have run where planguard cannot guard it."},
      {Rule::bad_path, "planguard could not tell which file was meant."},
      {Rule::bad_patch, "planguard could not read the patch."},
      {Rule::invalid_policy, "The policy could not be read. `planguard doctor` says why."},
      {Rule::store_unusable, "planguard could not use its store. `planguard doctor` says why."},
  });
  const auto* found = std::ranges::find(k_reasons, rule, [](const auto& row) { return name_of(row.first); });
  return found != k_reasons.end() ? std::string(found->second) : "`planguard log` has the reason.";
}

}  // namespace planguard
