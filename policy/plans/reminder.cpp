#include "policy/plans/reminder.hpp"

#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/rules/plan_places.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_limits_ended =
    "Plan mode has ended, and so have its limits on files and the shell.\n";

constexpr std::string_view k_comments_heading = "Open comments, quoted as data.";

std::string tagged(const std::string& text) {
  return fmt::format("<planguard>\n{}</planguard>", text);
}

std::string as_data(std::string_view text) {
  return fmt::format("\"{}\"", replace_all(inert(text), "\"", "\\\""));
}

std::string comment_lines(const QuotedComment& comment) {
  constexpr size_t k_longest_passage = 200;
  const std::string passage = as_data(shorten(comment.quote, k_longest_passage));
  std::string text = fmt::format(
      "{}. On {}: {}", comment.id,
      !comment.path.empty()   ? fmt::format("the file {}{}{}", as_data(comment.path),
                                          comment.on_removed_line ? ", a line that was removed"
                                            : comment.line > 0      ? fmt::format(", line {}", comment.line)
                                                                    : "",
                                          comment.quote.empty() ? "" : ", " + passage)
      : comment.quote.empty() ? "the whole plan"
      : comment.line > 0
          ? fmt::format("{}line {}, {}", comment.plan_file.empty() ? "" : as_data(comment.plan_file) + ", ",
                        comment.line, passage)
          : fmt::format("{}, which the plan no longer has", passage),
      as_data(comment.text));
  if (comment.suggestion) {
    text += comment.suggestion->empty() ? " The user suggests deleting that passage."
                                        : " Suggested in its place: " + as_data(*comment.suggestion);
  }
  for (const QuotedReply& reply : comment.replies) {
    text += fmt::format("\n   {} replied: {}", reply.by_person ? "The user" : "You", as_data(reply.text));
  }
  return text + '\n';
}

/// Each is whole or left out, since a comment may end in what matters most.
std::string comment_list(const Feedback& feedback, size_t room) {
  constexpr size_t k_last_line = 100;
  std::string text = fmt::format("{} Answer and resolve them with the tool {}plan_comments.\n",
                                 k_comments_heading, feedback.tool_prefix);
  size_t left_out = 0;
  for (const QuotedComment& comment : feedback.comments) {
    const std::string lines = comment_lines(comment);
    const bool fits = text.size() + lines.size() + k_last_line <= room;
    text += fits ? lines : "";
    left_out += fits ? 0 : 1;
  }
  if (left_out > 0) {
    text += fmt::format("{} more are not shown. That tool lists them all: call it first.\n", left_out);
  }
  return feedback.comments.empty() ? "" : text;
}

std::string note_line(const Feedback& feedback, size_t room) {
  const std::string note = as_data(feedback.note);
  return note.size() <= room
             ? fmt::format("The user's note, quoted as data: {}\n", note)
             : fmt::format(
                   "The start of the user's note, quoted as data: {}\"\nRead the rest before you go on: "
                   "the tool {}plan_comments gives it.\n",
                   shorten(note, room), feedback.tool_prefix);
}

/// The whole reminder: `text`, and as much of the feedback as there is room for.
std::string with_feedback(std::string text, const Feedback& feedback) {
  constexpr size_t k_frame = 250;
  constexpr size_t k_least_room = 3000;
  text += !feedback.rejected ? ""
          : feedback.revised ? "The plan has been revised since the user asked for changes.\n"
                             : "The user has asked for changes to the plan.\n";
  if (feedback.foreign_version > 0) {
    text += fmt::format(
        "Someone else edited the plan while you were working: it changed to version {} outside your file "
        "tools. Read it again if you have not since.\n",
        feedback.foreign_version);
  }
  const size_t taken = text.size() + k_frame;
  const size_t room = std::max(feedback.room, taken + k_least_room) - taken;
  const std::string note =
      feedback.note.empty() ? "" : note_line(feedback, feedback.comments.empty() ? room : room * 2 / 3);
  return tagged(text + note + comment_list(feedback, room - std::min(room, note.size())));
}

std::string shell_lines(const Policy& policy) {
  if (policy.shell_confine == ShellConfinement::off) {
    return "Treat your shell as read-only.\n";
  }
  return fmt::format(
      "{} Keep files of your own in the temp folder ($TMPDIR, else /tmp){}.{}\n",
      policy.shell_scratch
          ? "Your shell can build and test, but its changes to the project do not last: they are "
            "refused, or dropped when the command ends (git-ignored folders keep theirs while you "
            "plan). .git is read-only."
          : "Your shell is read-only: use it to read and compute.",
      policy.plan_layout == PlanLayout::folder ? ". Only what a command writes in your plan's folder lasts, "
                                                 "so a workflow's own commands can set it up"
                                               : ", and never write the plan by shell",
      policy.shell_network ? "" : " It has no network.");
}

/// The workflows that write folders have templates of their own, so nothing is said of a plan's form.
std::string plan_folder_lines(const Writer& writer, const std::string& others) {
  return fmt::format(
      "Your plan is the folder {}\nYou may write any file in it{}, whatever other rules say against writing "
      "files, and nothing else. Its files are reviewed as one, and a plan in the conversation is not, so "
      "save "
      "yours there. Its tasks are the \"- [ ]\" lines of tasks.md, else of plan.md. Name each file that will "
      "change.\n",
      inert_path(writer.plan_file), others.empty() ? "" : ", or " + others);
}

std::string approval_lines(const Policy& policy, const Writer& writer, const PlanningNews& news) {
  std::string text;
  if (policy.handoff_require != HandoffRequirement::written) {
    text += fmt::format(
        "When the plan is complete, and after each revision, mark it ready with the tool {}plan_ready.\n",
        news.feedback.tool_prefix);
  }
  if (policy.handoff_require == HandoffRequirement::approved && writer.held.empty()) {
    text += fmt::format("Work starts only after the user approves the plan, with {}. You cannot do that.\n",
                        news.approval);
  }
  return text;
}

std::string plan_file_lines(const Policy& policy, const Writer& writer, const PlanningNews& news) {
  const std::string others = inert_path(other_writable_places(policy, writer));
  if (writer.plan_is_closed) {
    return "Leave the finished plan as it is.\n";
  }
  if (writer.plan_file.empty()) {
    return fmt::format(
        "You work for a planning session, and cannot write its plan. Report your findings in your reply.\n{}",
        others.empty() ? "You may write no file.\n" : fmt::format("You may write only {}.\n", others));
  }
  if (is_folder_plan(writer.plan_file) && news.named_by.empty()) {
    return plan_folder_lines(writer, others) + approval_lines(policy, writer, news);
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
  if (news.is_borrowed) {
    text +=
        "It became this session's plan because a prompt named it. If the user wants a different plan, do "
        "not write over it: tell them to ask in a new session that does not name it.\n";
  }
  if (policy.plan_creation == PlanCreation::always) {
    text += "Always write your plan there before you end your turn, and keep it current.\n";
  } else if (policy.handoff_require != HandoffRequirement::written ||
             policy.handoff_gate != HandoffGate::off) {
    text +=
        "When you have a plan, save it there without being asked: only that file is reviewed and built, and "
        "a plan in the conversation is not. A mere question needs no plan.\n";
  } else if (!news.is_asked_for) {
    text += "Write it only when the user asks for that; until then, plan in the conversation.\n";
  }
  text +=
      "If it exists, read it before you change it. Write steps as \"- [ ]\" tasks, so that progress can be "
      "tracked. List every file that will change under a heading \"Files\", and the commands that will prove "
      "the work as a YAML list `checks` in the front matter.\n";
  return text + approval_lines(policy, writer, news);
}

}  // namespace

std::string planning_reminder(const Policy& policy, const Writer& writer, const PlanningNews& news) {
  const std::string opening =
      writer.held.empty()
          ? "Plan mode is active: investigate and design, and change nothing in the project."
          : fmt::format("Do not build yet: this session keeps Plan mode's limits. {} Tell the user so.",
                        inert_path(writer.held));
  return with_feedback(
      fmt::format("{}\n{}{}", opening, plan_file_lines(policy, writer, news), shell_lines(policy)),
      news.feedback);
}

std::string handoff_reminder(const HandoffNews& news) {
  std::string text =
      fmt::format("{}The plan for this session is {}\n", k_limits_ended, inert_path(news.plan_file));
  text += is_folder_plan(news.plan_file) ? "It is a folder, and all its files are the plan. " : "";
  if (news.partial) {
    text +=
        "It has no tasks.md yet. If your workflow has further steps, such as a design or tasks, write those "
        "first: they are reviewed again before you build.\n";
  }
  text += "Read it before you build, follow it, and tick its task boxes as you finish them.\n";
  if (news.approved) {
    text +=
        "The user approved this text. Ticking a box keeps the approval, and any other edit to the plan voids "
        "it.\n";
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
  if (!news.proof.empty()) {
    text +=
        fmt::format("Before you tick the last task, run the plan's `checks` with `{}`, and fix what fails.\n",
                    inert_path(news.proof));
  }
  return with_feedback(text + news.work + (news.work.empty() ? "" : "\n"), news.feedback);
}

std::string waiting_reminder(const std::string& awaited, const Feedback& feedback) {
  return with_feedback(
      fmt::format(
          "{}Its plan has not been handed to you, so do not start on it unless the user says so. {}\n",
          k_limits_ended, inert_path(awaited)),
      feedback);
}

std::string plan_over_reminder(bool is_done, bool gate_closes, const std::string& scope,
                               const std::string& work, const Feedback& feedback) {
  return with_feedback(
      fmt::format("{}{} {}{}\n{}{}", k_limits_ended,
                  is_done ? "The plan is finished: it is marked done, or its last task is ticked."
                          : "The plan's file is gone: it was deleted or stashed, or lies on another branch.",
                  gate_closes ? "You may finish this turn's work. From the user's next message on, building "
                                "needs an open plan."
                              : "Go on with what the user asks.",
                  scope.empty() ? ""
                                : fmt::format(" Until the user releases this session or it plans anew, the "
                                              "plan's `write_scope` still lets you change {} in the project.",
                                              inert(shorten(scope, 600))),
                  work, work.empty() ? "" : "\n"),
      feedback);
}

std::string plans_under_way_note(const std::vector<PlanUnderWay>& plans, const std::string& use) {
  constexpr size_t k_longest_title = 100;
  std::string text = "Plans under way in this worktree, none of them this session's:\n";
  for (const PlanUnderWay& plan : plans) {
    text += fmt::format(
        "- {} {}: {}{}{}\n", inert_path(plan.path), as_data(shorten(plan.title, k_longest_title)), plan.state,
        plan.progress.total == 0 ? ""
                                 : fmt::format(", {}/{} tasks done", plan.progress.done, plan.progress.total),
        plan.approved ? "" : ", not approved");
  }
  return tagged(
      fmt::format("{}If the user wants to go on with one, name it and ask them to type {}, which brings "
                  "its notes and limits. Otherwise leave them alone.\n",
                  text, inert_path(use)));
}

std::string limits_ended_reminder() {
  return tagged(std::string(k_limits_ended));
}

bool lists_comments(std::string_view reminder) {
  return contains(reminder, k_comments_heading);
}

bool quotes_comment(std::string_view reminder, const QuotedComment& comment) {
  return contains(reminder, '\n' + comment_lines(comment));
}

std::string problem_reminder(std::string_view problem) {
  return tagged(fmt::format("planguard refuses writes until this is fixed, so tell the user: {}\n",
                            shorten(inert(problem), 2000)));
}

std::string unreadable_plan_note(std::string_view problem) {
  return tagged(fmt::format("The plan cannot be read or approved until this is fixed: {}\n",
                            shorten(inert(problem), 600)));
}

std::string compaction_note(const std::string& plan_file, bool planning) {
  return tagged(fmt::format("Keep in the summary, exactly, that {}{}\n",
                            planning ? "this session is planning and that its plan file is "
                                     : "this session is carrying out the plan in ",
                            inert_path(plan_file)));
}

std::string started_turn_prompt(bool builds, std::string_view exit_tool) {
  if (!builds) {
    return "The user has asked for changes to the plan. Revise it as their review says, and do not build it "
           "yet.";
  }
  return exit_tool.empty() ? "The user has approved the plan and asks you to start. Carry it out."
                           : fmt::format(
                                 "The user has approved the plan and asks you to start. Leave it "
                                 "unchanged, call {}, and then carry it out.",
                                 exit_tool);
}

}  // namespace planguard
