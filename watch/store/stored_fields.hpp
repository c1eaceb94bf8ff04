#pragma once

#include "watch/store/comments.hpp"
#include "watch/store/hook_memory.hpp"
#include "watch/store/json_column.hpp"
#include "watch/store/plans.hpp"
#include "watch/store/sessions.hpp"

// The keys of the JSON columns. A released key keeps its name and its meaning. For this folder only.
namespace planguard {

template <>
struct StoredFields<PlanScope> {
  static void list(auto& scope, const auto& field) {
    field("patterns", scope.patterns);
    field("problem", scope.problem);
  }
};

template <>
struct StoredFields<Decision> {
  static void list(auto& decision, const auto& field) {
    field("kind", decision.kind);
    field("by", decision.by);
    field("via", decision.via);
    field("note", decision.note);
    field("session", decision.session);
    field("time", decision.time);
    field("version", decision.version);
    field("essence", decision.essence);
    field("scope", decision.scope);
    field("source", decision.source);
    field("record", decision.record);
    field("why_not", decision.why_not);
  }
};

template <>
struct StoredFields<CommentThread> {
  static void list(auto& thread, const auto& field) {
    field("records", thread.records);
    field("by", thread.by);
    field("signed", thread.is_signed);
    field("step", thread.step);
    field("text_rank", thread.text_rank);
    field("state_rank", thread.state_rank);
  }
};

template <>
struct StoredFields<TeamState> {
  static void list(auto& team, const auto& field) {
    field("counted", team.counted);
    field("awaited", team.awaited);
    field("needs_others", team.needs_others);
    field("assumes_no_builder", team.assumes_no_builder);
    field("remarks", team.remarks);
    field("problems", team.problems);
    field("watched", team.watched);
    field("stamp", team.stamp);
    field("names", team.names);
    field("names_stamp", team.names_stamp);
    field("branch_object", team.branch_object);
    field("branch_essence", team.branch_essence);
    field("outcome", team.outcome);
    field("forgotten", team.forgotten);
  }
};

/// Besides `verdicts`, the numbers of its decisions.
template <>
struct StoredFields<Plan> {
  static void list(auto& plan, const auto& field) {
    field("session", plan.session);
    field("essence", plan.essence);
    field("blank", plan.blank);
    field("partial", plan.partial);
    field("tasks_done", plan.progress.done);
    field("tasks_total", plan.progress.total);
    field("heading", plan.heading);
    field("scope", plan.write_scope);
    field("mark", plan.mark);
    field("marked_version", plan.marked_version);
    field("marked_essence", plan.marked_essence);
    field("team", plan.team);
    field("retired", plan.retired);
    field("identity", plan.identity);
    field("ticked_off", plan.ticked_off);
    field("announced", plan.announced);
    field("title", plan.title);
    field("author", plan.author);
    field("updated", plan.updated);
  }
};

template <>
struct StoredFields<VerdictMark> {
  static void list(auto& mark, const auto& field) {
    field("plan", mark.plan);
    field("number", mark.number);
  }
};

template <>
struct StoredFields<Handoff> {
  static void list(auto& handoff, const auto& field) {
    field("at", handoff.at);
    field("essence", handoff.essence);
    field("met", handoff.met);
    field("scope", handoff.scope);
    field("course", handoff.course);
    field("version", handoff.version);
    field("resumed", handoff.resumed);
    field("provisional", handoff.provisional);
  }
};

template <>
struct StoredFields<BorrowedPlan> {
  static void list(auto& borrowed, const auto& field) {
    field("at", borrowed.at);
    field("essence", borrowed.essence);
    field("had_planned", borrowed.had_planned);
  }
};

template <>
struct StoredFields<OriginalPlan> {
  static void list(auto& original, const auto& field) {
    field("at", original.at);
    field("essence", original.essence);
  }
};

template <>
struct StoredFields<TurnWish> {
  static void list(auto& wish, const auto& field) {
    field("verdict", wish.verdict);
    field("builds", wish.builds);
    field("step", wish.step);
  }
};

template <>
struct StoredFields<Session> {
  static void list(auto& session, const auto& field) {
    field("host", session.host);
    field("agent", session.agent);
    field("updated", session.updated);
    field("planning", session.planning);
    field("has_planned", session.has_planned);
    field("entered_plan", session.entered_plan);
    field("marks_prompts", session.marks_prompts);
    field("superseded", session.superseded);
    field("handoff", session.handoff);
    field("release", session.release);
    field("borrowed", session.borrowed);
    field("originals", session.originals);
    field("gate", session.last_rules.gate);
    field("require", session.last_rules.require);
    field("turn", session.turn);
    field("command_time", session.command_time);
    field("idle", session.idle);
    field("wish", session.wish);
    field("first_prompt", session.first_prompt);
    field("plan_source", session.plan_source);
    field("forked_from", session.forked_from);
    field("chat_version", session.chat.version);
    field("chat_saved", session.chat.saved);
    field("chat_unsaved", session.chat.unsaved);
    field("seen_version", session.edits.seen_version);
    field("foreign_version", session.edits.foreign_version);
    field("briefing", session.briefing.id);
    field("briefing_has_tasks", session.briefing.has_tasks);
  }
};

/// Besides the columns `process` and `named_plan`.
template <>
struct StoredFields<HookMemory> {
  static void list(auto& memory, const auto& field) {
    field("reminder", memory.reminder);
    field("briefing", memory.briefing);
    field("notice", memory.notice);
    field("start", memory.start);
    field("transcript", memory.transcript);
    field("agent", memory.agent);
    field("summary", memory.summary);
    field("doomed_plan", memory.doomed_plan);
    field("dialog", memory.dialog);
    field("searched", memory.searched);
    field("turn", memory.turn);
    field("forked", memory.forked);
    field("waited", memory.waited);
    field("cleared", memory.cleared);
  }
};

}  // namespace planguard
