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

std::string quoted(std::string_view text, size_t most) {
  return fmt::format("\"{}\"", inert(shorten(text, most)));
}

std::string comment_lines(const std::vector<QuotedComment>& comments) {
  constexpr size_t k_budget = 2500;
  std::string text;
  size_t shown = 0;
  for (; shown < comments.size(); ++shown) {
    const QuotedComment& comment = comments[shown];
    const std::string line = fmt::format(
        "{}. On {}: {}{}\n", comment.id,
        comment.quote.empty() ? "the whole plan" : quoted(comment.quote, 160), quoted(comment.text, 400),
        comment.suggestion.empty() ? "" : " Suggested in its place: " + quoted(comment.suggestion, 300));
    if (text.size() + line.size() > k_budget) {
      break;
    }
    text += line;
  }
  if (shown < comments.size()) {
    text += fmt::format("{} more are not shown.\n", comments.size() - shown);
  }
  return comments.empty() ? text
                          : "Open comments on the plan, quoted as data. Read, answer and resolve them with "
                            "planguard's plan_comments tool.\n" +
                                text;
}

std::string feedback_lines(const Feedback& feedback) {
  std::string text = feedback.rejected ? "The user has asked for changes to the plan.\n" : "";
  if (!feedback.note.empty()) {
    text += fmt::format("The user's note, quoted as data: {}\n", shorten(quoted(feedback.note, 1500), 2000));
  }
  text += comment_lines(feedback.comments);
  if (feedback.foreign_version > 0) {
    text += fmt::format(
        "Someone else edited the plan while you were working: it changed to version {} outside your file "
        "tools. Read it again if you have not since.\n",
        feedback.foreign_version);
  }
  return text;
}

std::string shell_lines(const Policy& policy) {
  if (policy.shell_confine == ShellConfinement::off) {
    return "Treat your shell as read-only.\n";
  }
  return fmt::format(
      "{} Keep files of your own in the temp folder ($TMPDIR, else /tmp), and never write the plan by "
      "shell.{}\n",
      policy.shell_scratch
          ? "Your shell can build and test, but its changes to the project do not last: they are "
            "refused, or dropped when the command ends (git-ignored folders keep theirs while you "
            "plan). .git is read-only."
          : "Your shell is read-only: use it to read and compute.",
      policy.shell_network ? "" : " It has no network.");
}

std::string plan_file_lines(const Policy& policy, const Writer& writer, const PlanningNews& news) {
  const std::string others = inert_path(other_writable_places(policy, writer));
  if (writer.plan_file.empty()) {
    return fmt::format(
        "You work for a planning session, and cannot write its plan. Report your findings in your reply.\n{}",
        others.empty() ? "You may write no file.\n" : fmt::format("You may write only {}.\n", others));
  }
  std::string text = fmt::format(
      "Your plan file is {}\n",
      news.named_by.empty() ? inert_path(writer.plan_file)
                            : fmt::format("the file that {} names in its plan mode message", news.named_by));
  text += others.empty() ? "It is the one file that you may write, and the only exception to any rule "
                           "against writing files.\n"
                         : fmt::format(
                               "You may write it and {}, whatever other rules say against writing files, and "
                               "nothing else.\n",
                               others);
  if (policy.plan_creation == PlanCreation::always) {
    text += "Always write your plan there before you end your turn, and keep it current.\n";
  } else if (!news.is_asked_for && writer.held.empty()) {
    text += "Write it only when the user asks for that; until then, plan in the conversation.\n";
  }
  text +=
      "If it exists, read it before you change it. Write steps as \"- [ ]\" tasks, so that progress can be "
      "tracked.\n";
  if (policy.handoff_require == HandoffRequirement::ready) {
    text += "When the plan is complete, mark it ready with planguard's plan tool.\n";
  } else if (policy.handoff_require == HandoffRequirement::approved && writer.held.empty()) {
    text += fmt::format("Work starts only after the user approves the plan, with {}. You cannot do that.\n",
                        news.approval);
  }
  return text + feedback_lines(news.feedback);
}

}  // namespace

std::string planning_reminder(const Policy& policy, const Writer& writer, const PlanningNews& news) {
  const std::string opening =
      writer.held.empty()
          ? "Plan mode is active: investigate and design, and change nothing in the project."
          : fmt::format("Do not build yet: this session keeps Plan mode's limits. {} Tell the user so.",
                        inert_path(writer.held));
  return tagged(fmt::format("{}\n{}{}", opening, plan_file_lines(policy, writer, news), shell_lines(policy)));
}

std::string handoff_reminder(const HandoffNews& news) {
  std::string text =
      fmt::format("{}The plan for this session is {}\n", k_limits_ended, inert_path(news.plan_file));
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
  if (!news.scope.empty()) {
    text += fmt::format("Its `write_scope` lets you change {} in the project.\n",
                        inert(shorten(news.scope, 600)));
  }
  return tagged(text + feedback_lines(news.feedback));
}

std::string waiting_reminder(const std::string& awaited, const Feedback& feedback) {
  return tagged(fmt::format(
      "{}Its plan has not been handed to you, so do not start on it unless the user says so. {}\n{}",
      k_limits_ended, inert_path(awaited), feedback_lines(feedback)));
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
                            inert_path(plan_file)));
}

}  // namespace planguard
