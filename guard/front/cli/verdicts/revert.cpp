#include "guard/app/verify/revert.hpp"

#include <array>

#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/input.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/terminal.hpp"

namespace planguard {
namespace {

Json revert_json(const RevertReport& report, const RevertRequest& request) {
  Json files = Json::array();
  Json left = Json::array();
  for (const auto& [path, action, obstacle] : report.files) {
    obstacle.empty() ? files.push_back({{"path", path}, {"action", name_of(action)}})
                     : left.push_back({{"path", path}, {"reason", obstacle}});
  }
  return {{"root", report.top}, {"dry_run", request.dry_run}, {"undo", request.undo},
          {"files", files},     {"left_alone", left},         {"notes", report.notes}};
}

void print_reverted_files(const RevertReport& report, bool only_left_alone) {
  for (const auto& [path, action, obstacle] : report.files) {
    if (!obstacle.empty()) {
      print_line(fmt::format("  {}  {}: {}", coloured("leave   ", Colour::red), printable(path),
                             printable(obstacle)));
    } else if (!only_left_alone) {
      print_line(fmt::format("  {}  {}", coloured(fmt::format("{:8}", name_of(action)), Colour::yellow),
                             printable(path)));
    }
  }
}

std::string files_in_words(const RevertReport& report) {
  const size_t count = report.files.size() - report.left_alone();
  return printable(fmt::format("{} file{} in {}", count, count == 1 ? "" : "s",
                               short_path(report.top, "/", home_directory())));
}

/// The person's own edits lie in the same worktree, so they see the list first.
bool confirm_revert(const RevertReport& preview) {
  print_reverted_files(preview, false);
  for (const std::string& note : preview.notes) {
    print_line(printable(note));
  }
  print(fmt::format("Change {}? Any edits of your own in them go too, until you undo this. [y/N] ",
                    files_in_words(preview)));
  flush_output();
  std::array<char, 256> answer{};
  return is_one_of(lowercase(trim(read_some(k_standard_input, answer, "the terminal"))), {"y", "yes"});
}

int run_revert(const Arguments& typed) {
  // With --session, the first operand is a path too.
  Arguments arguments = typed;
  RevertRequest request{.cwd = working_directory(),
                        .unplanned = typed.has("--unplanned"),
                        .denied = typed.has("--denied"),
                        .all = typed.has("--all"),
                        .undo = typed.has("--undo"),
                        .dry_run = true};
  for (const char* operand : {"NAME", "PATH"}) {
    for (const std::string& path :
         operand[0] == 'P' || typed.has("--session") ? typed.values(operand) : std::vector<std::string>()) {
      request.paths.push_back(typed_path(path));
    }
  }
  if (typed.has("--session")) {
    arguments.set("NAME", {});
  }
  PlanChoice choice = choose_plan(arguments, Purpose::change);
  const auto revert = [&] { return revert_work(choice.store, person_at_terminal(), choice.target, request); };
  bool was_shown = false;
  if (person_is_present() && !typed.json() && !typed.has("--yes") && !typed.has("--dry-run") &&
      !request.undo) {
    const RevertReport preview = revert();
    was_shown = preview.files.size() > preview.left_alone();
    if (was_shown && !confirm_revert(preview)) {
      print_line("Nothing was changed.");
      return k_exit_ok;
    }
    request.seen = preview.preview;
  }
  request.dry_run = typed.has("--dry-run");
  const RevertReport report = revert();
  if (typed.json()) {
    print_json(revert_json(report, request));
  } else {
    print_reverted_files(report, was_shown);
    const std::string plan_words = typed.has("--session")
                                       ? "--session " + shell_quoted(typed.value("--session").value_or(""))
                                       : shell_quoted(typed.value("NAME").value_or(""));
    const bool can_be_undone = !request.dry_run && !request.undo && report.files.size() > report.left_alone();
    print_line(fmt::format(
        "{} {}.{}",
        request.dry_run ? "This would change"
        : request.undo  ? "Undid the revert of"
                        : "Reverted",
        files_in_words(report),
        can_be_undone ? printable(fmt::format(" To undo: planguard plans revert {} --undo", plan_words))
                      : ""));
    for (const std::string& note : report.notes) {
      print_line(printable(note));
    }
  }
  return report.left_alone() > 0 ? k_exit_error : k_exit_ok;
}

}  // namespace

Commands revert_commands() {
  return {{.name = "plans revert",
           .summary = "Put files back as they were when the work on a plan began",
           .parameters = plan_parameters(
               {{.name = "PATH", .help = "A changed file, or a folder with such files", .repeatable = true},
                {"--unplanned", "", "The files that the plan does not name"},
                {"--denied", "", "The files that the policy or write_scope forbids"},
                {"--all", "", "Every file that changed"},
                {"--undo", "", "Undo the last revert"},
                {"--dry-run", "", "Only list what would change"},
                {"--yes", "", "Do not ask first, at a terminal"}}),
           .run = run_revert}};
}

}  // namespace planguard
