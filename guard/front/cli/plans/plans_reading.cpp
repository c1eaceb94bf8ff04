#include "guard/app/plans/reading.hpp"
#include "guard/front/cli/diff.hpp"
#include "guard/front/cli/input.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"

#include "policy/base/path.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

void note_problem(const Arguments& arguments, const std::string& problem) {
  if (!problem.empty() && !arguments.json()) {
    print_note("planguard: its file counts as deleted: " + printable(problem));
  }
}

PlanText chosen_text(const Arguments& arguments) {
  PlanChoice choice = choose_plan(arguments, Purpose::read);
  PlanText text = read_plan(choice.store, choice.target, arguments.number("--version", 1));
  note_problem(arguments, text.problem);
  return text;
}

int run_path(const Arguments& arguments) {
  PlanChoice choice = choose_plan(arguments, Purpose::read);
  const Plan plan = plan_at(choice.store, choice.target);
  if (arguments.json()) {
    print_json({{"name", plan.name()}, {"path", plan.path}, {"exists", plan.present}});
  } else {
    print_document(plan.path + '\n');
  }
  return k_exit_ok;
}

int run_get(const Arguments& arguments) {
  const PlanText text = chosen_text(arguments);
  if (arguments.json()) {
    print_json({{"plan", plan_json_with_text(text)}});
  } else {
    print_document(text.bytes);
  }
  return k_exit_ok;
}

Json decisions_json(const std::vector<Decision>& decisions) {
  Json listed = Json::array();
  for (const Decision& decision : decisions) {
    listed.push_back({{"kind", name_of(decision.kind)},
                      {"by", text_or_null(decision.by)},
                      {"via", text_or_null(decision.via)},
                      {"time", iso_time(decision.time)},
                      {"version", decision.version > 0 ? Json(decision.version) : Json()},
                      {"why_not", text_or_null(decision.why_not)},
                      {"note", text_or_null(decision.note)},
                      {"session", text_or_null(decision.session)}});
  }
  return listed;
}

void print_decisions(const std::vector<Decision>& decisions) {
  std::vector<std::vector<std::string>> rows{{"DECISION", "VERSION", "WHEN", "BY", "VIA", "NOTE"}};
  for (const Decision& decision : decisions) {
    rows.push_back(
        {std::string(name_of(decision.kind)), decision.version > 0 ? std::to_string(decision.version) : "",
         local_time(decision.time), decision.by, decision.via,
         !decision.why_not.empty()  ? fmt::format("(does not count: {}) {}", decision.why_not, decision.note)
         : decision.session.empty() ? decision.note
                                    : "for " + decision.session});
  }
  if (!decisions.empty()) {
    print_line("");
    print_table(rows, "", rows.front().size() - 1);
  }
}

int run_history(const Arguments& arguments) {
  PlanChoice choice = choose_plan(arguments, Purpose::read);
  const auto [plan, revisions, problem, decisions] = plan_history(choice.store, choice.target);
  note_problem(arguments, problem);
  Json listed = Json::array();
  std::vector<std::vector<std::string>> rows{{"VERSION", "RECORDED", "BYTES", "BY", "NOTE"}};
  for (const Revision& revision : revisions) {
    const bool approved = revision.version == plan.approved_version;
    listed.push_back({{"version", revision.version},
                      {"time", iso_time(revision.time)},
                      {"bytes", revision.bytes},
                      {"by", text_or_null(revision.writer.by)},
                      {"session", text_or_null(revision.writer.session)},
                      {"approved", approved}});
    const std::string latest = revision.version != plan.version ? "" : plan.present ? "current" : "deleted";
    rows.push_back(
        {std::to_string(revision.version), local_time(revision.time), std::to_string(revision.bytes),
         revision.writer.session.empty() ? revision.writer.by : "the agent",
         fmt::format("{}{}{}", approved ? "approved" : "", approved && !latest.empty() ? ", " : "", latest)});
  }
  if (arguments.json()) {
    print_json({{"plan", plan_json(plan)}, {"revisions", listed}, {"decisions", decisions_json(decisions)}});
  } else {
    print_table(rows);
    print_decisions(decisions);
  }
  return k_exit_ok;
}

int run_diff(const Arguments& arguments) {
  PlanChoice choice = choose_plan(arguments, Purpose::read);
  const PlanComparison compared =
      compare_versions(choice.store, choice.target, arguments.number("--from"), arguments.number("--to", 1));
  note_problem(arguments, compared.problem);
  const Plan& plan = compared.plan;
  const auto label = [&](int64_t version) {
    return fmt::format("{}.md\tversion {}{}", plan.name(), version,
                       version > 0 && version == plan.approved_version ? ", approved" : "");
  };
  const std::string diff =
      unified_diff(compared.before, compared.after, label(compared.from), label(compared.to));
  if (arguments.json()) {
    print_json({{"name", plan.name()}, {"from", compared.from}, {"to", compared.to}, {"diff", diff}});
  } else if (diff.empty()) {
    print_note(plan.approved_version > 0 && !arguments.has("--from") && !arguments.has("--to")
                   ? "The text is as it was approved."
                   : fmt::format("Versions {} and {} are the same.", compared.from, compared.to));
  } else {
    print_diff(diff);
  }
  return k_exit_ok;
}

int run_export(const Arguments& arguments) {
  if (arguments.value("--output") == "-") {
    if (arguments.json()) {
      throw Error(ErrorCode::invalid_argument,
                  "--output - and --json both want standard output. Use `planguard plans get --json`");
    }
    return run_get(arguments);
  }
  PlanChoice choice = choose_plan(arguments, Purpose::read);
  const std::string file(file_name_of(choice.target.path));
  const auto [text, output] = export_plan(choice.store, choice.target,
                                          {.output = typed_path(arguments.value("--output").value_or(file)),
                                           .version = arguments.number("--version", 1),
                                           .replace = arguments.has("--force")});
  note_problem(arguments, text.problem);
  const Plan& plan = text.plan;
  if (arguments.json()) {
    print_json({{"export",
                 {{"scope", plan.session.empty() ? "shared" : "session"},
                  {"name", plan.name()},
                  {"path", output},
                  {"version", plan.version},
                  {"bytes_written", text.bytes.size()}}}});
  } else {
    print_line(printable(fmt::format("Wrote version {} of {} to {}", plan.version, plan.name(), output)));
  }
  return k_exit_ok;
}

}  // namespace

Commands plan_reading_commands() {
  const Parameter version{"--version", "N", "This version, in place of the current one"};
  return {
      {"plans path", "Print the path of a plan's file", plan_parameters(), run_path},
      {"plans get", "Print a plan", plan_parameters({version}), run_get},
      {"plans history", "List a plan's versions, and what people decided", plan_parameters(), run_history},
      {"plans diff", "Show what changed since the approval, or else in the last change",
       plan_parameters({{"--from", "N", "The older version"},
                        {"--to", "N", "The newer version; by default the current one"}}),
       run_diff},
      {"plans export", "Copy a plan to a file, byte for byte",
       plan_parameters({{"--output", "FILE", "Where; by default NAME.md here, and - is standard output"},
                        version,
                        {"--force", "", "Replace a file that exists"}}),
       run_export},
  };
}

}  // namespace planguard
