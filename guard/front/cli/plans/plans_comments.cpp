#include "guard/app/plans/comments.hpp"
#include "guard/app/verify/work_comments.hpp"
#include "guard/front/cli/input.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

Json comment_json(const PlacedComment& comment) {
  Json replies = Json::array();
  for (const CommentReply& reply : comment.replies) {
    replies.push_back({{"text", reply.text},
                       {"by", reply.by_person ? "person" : "agent"},
                       {"author", text_or_null(reply.author)},
                       {"time", iso_time(reply.time)}});
  }
  const int64_t line = comment.path.empty() ? comment.line : comment.anchor.line;
  return {{"id", comment.id},
          {"text", comment.text},
          {"author", text_or_null(comment.author)},
          {"quote", text_or_null(comment.anchor.quote)},
          {"path", text_or_null(comment.path)},
          {"line", line == 0 ? Json() : Json(line)},
          {"file", text_or_null(comment.file)},
          {"version", comment.version},
          {"state", comment.resolved ? "resolved" : "open"},
          {"outdated", comment.outdated},
          {"suggestion", comment.suggestion ? Json(*comment.suggestion) : Json()},
          {"time", iso_time(comment.time)},
          {"replies", replies}};
}

/// Every line gets the prefix, so that no text can pass for another comment.
void print_indented(std::string_view prefix, std::string_view text,
                    std::optional<Colour> colour = std::nullopt) {
  for (const std::string_view line : split_lines(text)) {
    const std::string shown = fmt::format("    {}{}", prefix, printable_lines(line));
    print_line(colour ? coloured(shown, *colour) : shown);
  }
}

void print_comment(const PlacedComment& comment) {
  const std::string place = !comment.path.empty() ? printable(place_in_work(comment))
                            : comment.outdated    ? "outdated: its passage is gone"
                            : comment.line == 0   ? "the whole plan"
                            : !comment.file.empty()
                                ? fmt::format("{}, line {}", comment.file, comment.file_line)
                                : fmt::format("line {}", comment.line);
  print_line(
      fmt::format("{} {}, {}, made on version {}{}", coloured(fmt::format("#{}", comment.id), Colour::bold),
                  comment.resolved ? coloured("resolved", Colour::green) : coloured("open", Colour::yellow),
                  place, comment.version, comment.author.empty() ? "" : " by " + printable(comment.author)));
  print_indented("> ", comment.anchor.quote, Colour::dim);
  if (comment.suggestion) {
    print_indented("+ ", comment.suggestion->empty() ? "(remove it)" : *comment.suggestion, Colour::green);
  }
  print_indented("", comment.text);
  for (const CommentReply& reply : comment.replies) {
    print_indented(reply.author.empty()
                       ? (reply.by_person ? "  you: " : "  agent: ")
                       : fmt::format("  {}{}: ", printable(reply.author), reply.by_person ? "" : "'s agent"),
                   reply.text, reply.by_person ? std::nullopt : std::optional(Colour::cyan));
  }
}

int print_changed_comment(const Arguments& arguments, const PlanTarget& target,
                          const PlacedComment& comment) {
  arguments.json() ? print_json({{"comment", comment_json(comment)}}) : print_comment(comment);
  print_next_step(arguments, target);
  return k_exit_ok;
}

int64_t comment_id(const Arguments& arguments) {
  const auto id = arguments.number("ID", 1);
  return id ? *id
            : throw Error(ErrorCode::invalid_argument,
                          "give the comment's ID after the plan. `planguard plans comments` lists them");
}

int run_comments(const Arguments& arguments) {
  PlanChoice choice = choose_plan(arguments, Purpose::read);
  auto [plan, comments] = plan_comments(choice.store, choice.target);
  std::erase_if(comments,
                [&](const PlacedComment& comment) { return comment.resolved && arguments.has("--open"); });
  if (arguments.json()) {
    Json listed = Json::array();
    for (const PlacedComment& comment : comments) {
      listed.push_back(comment_json(comment));
    }
    print_json({{"plan", plan_json(plan)}, {"comments", listed}});
    return k_exit_ok;
  }
  print_decided_plan(arguments, choice.target, plan);
  if (plan.rejected_version > 0) {
    print_line(fmt::format("\nChanges were requested to version {}", plan.rejected_version));
    print_indented("", plan.rejection);
  } else if (!plan.approval_note.empty()) {
    print_line(fmt::format("\nVersion {} was approved with a note", plan.approved_version));
    print_indented("", plan.approval_note);
  }
  for (const PlacedComment& comment : comments) {
    print_line("");
    print_comment(comment);
  }
  if (comments.empty()) {
    print_note(fmt::format("It has no {}comments. `planguard plans comment` adds one.",
                           arguments.has("--open") ? "open " : ""));
  }
  return k_exit_ok;
}

int run_comment(const Arguments& typed) {
  const Arguments arguments = shift_operands(typed, {"TEXT"});
  const NewComment comment{.text = arguments.value("TEXT").value_or(""),
                           .quote = arguments.value("--quote").value_or(""),
                           .line = arguments.number("--line", 1).value_or(0),
                           .version = arguments.number("--version", 1).value_or(0),
                           .suggestion = arguments.value("--suggest"),
                           .path = arguments.has("--path") ? typed_path(*arguments.value("--path")) : ""};
  PlanChoice choice = choose_plan(arguments, Purpose::change);
  return print_changed_comment(
      arguments, choice.target,
      comment.path.empty()
          ? comment_on_plan(choice.store, person_at_terminal(), choice.target, comment)
          : comment_on_work(choice.store, person_at_terminal(), choice.target, working_directory(), comment));
}

int answer_with(const Arguments& arguments, std::optional<bool> resolved) {
  PlanChoice choice = choose_plan(arguments, Purpose::change);
  const int64_t id = comment_id(arguments);
  return print_changed_comment(arguments, choice.target,
                               answer_comment(choice.store, person_at_terminal(), choice.target, id,
                                              {arguments.value("TEXT").value_or(""), resolved}));
}

int run_reply(const Arguments& typed) {
  // The agent is shown only open comments, so a reply to a resolved one would go unread.
  const Arguments arguments = shift_operands(typed, {"ID", "TEXT"});
  if (trim(arguments.value("TEXT").value_or("")).empty()) {
    throw Error(ErrorCode::invalid_argument, "the reply is empty. Give its TEXT after the comment's ID");
  }
  return answer_with(arguments, false);
}

int run_resolve(const Arguments& typed) {
  return answer_with(shift_operands(typed, {"ID", "TEXT"}), !typed.has("--undo"));
}

int run_uncomment(const Arguments& typed) {
  const Arguments arguments = shift_operands(typed, {"ID"});
  PlanChoice choice = choose_plan(arguments, Purpose::change);
  const int64_t id = comment_id(arguments);
  remove_comment(choice.store, person_at_terminal(), choice.target, id);
  arguments.json() ? print_json({{"deleted", {{"id", id}}}})
                   : print_line(fmt::format("Deleted comment #{}.", id));
  print_next_step(arguments, choice.target);
  return k_exit_ok;
}

}  // namespace

Commands plan_comment_commands() {
  const Parameter id{"ID", "", "The comment's number"};
  return {
      {"plans comment", "Comment on a plan, a passage of it, or a file of the work",
       plan_parameters({{"TEXT", "", "What should change"},
                        {"--line", "N", "On this line; `plans show --numbers` shows them"},
                        {"--path", "FILE", "On this file of the work; --line is then a line of the file"},
                        {"--quote", "TEXT", "On this passage; with --line, the one nearest to it"},
                        {"--suggest", "TEXT", "What should stand in its place"},
                        {"--version", "N", "The version that you read; by default the current one"}}),
       run_comment},
      {"plans comments", "List a plan's comments and their replies",
       plan_parameters({{"--open", "", "Leave out those that are resolved"}}), run_comments},
      {"plans reply", "Reply to a comment, which opens it again",
       plan_parameters({id, {"TEXT", "", "The reply"}}), run_reply},
      {"plans resolve", "Resolve a comment",
       plan_parameters({id, {"TEXT", "", "A last reply"}, {"--undo", "", "Open it again"}}), run_resolve},
      {"plans uncomment", "Delete a comment and its replies", plan_parameters({id}), run_uncomment},
  };
}

}  // namespace planguard
