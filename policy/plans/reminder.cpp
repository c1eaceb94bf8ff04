#include "policy/plans/reminder.hpp"

#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_limits_ended =
    "Plan mode has ended, and so have its limits on files and the shell.\n";

std::string tagged(const std::string& text) {
  return fmt::format("<planguard>\n{}</planguard>", text);
}

std::string plan_file_lines(const Policy& policy, const Writer& writer) {
  const std::string others = inert(other_writable_places(policy, writer));
  if (writer.plan_file.empty()) {
    return fmt::format(
        "You work for a planning session, and cannot write its plan. Report your findings in your reply.\n{}",
        others.empty() ? "You may write no file.\n" : fmt::format("You may write only {}.\n", others));
  }
  std::string text = fmt::format("Your plan file is {}\n", inert(writer.plan_file));
  text += others.empty() ? "It is the one file that you may write, and the only exception to any rule "
                           "against writing files.\n"
                         : fmt::format(
                               "You may write it and {}, whatever other rules say against writing files, and "
                               "nothing else.\n",
                               others);
  text += policy.plan_creation == PlanCreation::always
              ? "Always write your plan there before you end your turn, and keep it current.\n"
              : "Write it only when the user asks for that; until then, plan in the conversation.\n";
  text +=
      "If it exists, read it before you change it. Write steps as \"- [ ]\" tasks, so that progress can be "
      "tracked.\n";
  if (policy.handoff_require == HandoffRequirement::ready) {
    text += "When the plan is complete, mark it ready with planguard's plan tool.\n";
  } else if (policy.handoff_require == HandoffRequirement::approved) {
    text +=
        "Work starts only after the user approves the plan, with `planguard plans approve`. You cannot do "
        "that.\n";
  }
  return text;
}

}  // namespace

std::string planning_reminder(const Policy& policy, const Writer& writer) {
  return tagged(fmt::format(
      "Plan mode is active: investigate and design, and change nothing in the project.\n{}{}",
      plan_file_lines(policy, writer),
      policy.shell_confine == ShellConfinement::off
          ? "Treat your shell as read-only.\n"
          : "Your shell is read-only: use it to read and compute, never to write, not even the plan.\n"));
}

std::string handoff_reminder(const HandoffNews& news) {
  std::string text =
      fmt::format("{}The plan for this session is {}\n", k_limits_ended, inert(news.plan_file));
  text += "Read it before you build, follow it, and tick its task boxes as you finish them.\n";
  if (news.approved) {
    text += "The user approved this text.\n";
  } else if (news.approval_lapsed) {
    text +=
        "Its approval has lapsed: the user has not approved the plan as it stands. Ask the user before you "
        "build what changed.\n";
  } else if (news.readiness_lapsed) {
    text += "It is a draft again. Ask the user before you build what changed.\n";
  }
  if (news.foreign_version > 0) {
    text += fmt::format(
        "Someone else edited the plan while you were working: it changed to version {} outside your file "
        "tools. Read it again if you have not since.\n",
        news.foreign_version);
  }
  return tagged(text);
}

std::string limits_ended_reminder() {
  return tagged(std::string(k_limits_ended));
}

std::string problem_reminder(std::string_view problem) {
  return tagged(fmt::format("planguard refuses writes until this is fixed, so tell the user: {}\n",
                            shorten(inert(problem), 2000)));
}

std::string compaction_note(const std::string& plan_file, bool planning) {
  return tagged(fmt::format("Keep in the summary, exactly, that {}{}\n",
                            planning ? "this session is planning and that its plan file is "
                                     : "this session is carrying out the plan in ",
                            inert(plan_file)));
}

}  // namespace planguard
