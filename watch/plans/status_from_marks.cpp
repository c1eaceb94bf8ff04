#include "watch/plans/status_from_marks.hpp"

#include <sha2.h>

#include <algorithm>
#include <array>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/folder_text.hpp"
#include "policy/plans/front_matter.hpp"
#include "policy/plans/markdown.hpp"

namespace planguard {
namespace {

/// An approval is bound to it, so an agent must be unable to make two texts share one.
std::string essence_hash(std::string_view text) {
  const std::string essence = essence_of(text);
  std::array<char, SHA256_DIGEST_STRING_LENGTH> hash{};
  return SHA256Data(reinterpret_cast<const uint8_t*>(essence.data()), essence.size(), hash.data());
}

/// A folder that has only a tool's hidden file, as OpenSpec starts one, says nothing yet.
bool is_blank(std::string_view text) {
  const auto is_silent = [](const FileSection& file) {
    return file.name.starts_with('.') || trim(file.body).empty();
  };
  return is_folder_text(text) ? std::ranges::all_of(sections_of(text), is_silent) : trim(text).empty();
}

PlanScope scope_in(std::string_view text) {
  try {
    return {write_scope_of(text)};
  } catch (const Error& error) {
    return {std::vector<std::string>(), error.what()};
  }
}

}  // namespace

PlanDigest digest_of(std::string_view bytes) {
  constexpr size_t k_longest_heading = 1000;
  const std::string text = decode_text(bytes);
  PlanDigest digest{.essence = essence_hash(text), .blank = is_blank(text), .write_scope = scope_in(text)};
  const Outline outline = outline_of(text);
  const std::vector<FileSection> files = sections_of(text);
  digest.partial = std::ranges::count(files, "tasks.md", &FileSection::name) == 0 &&
                   std::ranges::any_of(files, [](const FileSection& file) { return file.name != "plan.md"; });
  digest.progress = outline.progress();
  digest.heading = shorten(outline.heading, k_longest_heading);
  return digest;
}

bool has_essence_of(const Plan& plan, std::string_view bytes) {
  return plan.essence == essence_hash(decode_text(bytes));
}

void take_text(Plan& plan, const PlanDigest& digest, bool is_being_planned) {
  const bool all_ticked = digest.progress.total > 0 && digest.progress.done == digest.progress.total;
  const bool had_open_task = plan.progress.done < plan.progress.total;
  plan.ticked_off = all_ticked && (is_being_planned ? plan.ticked_off && digest.essence == plan.essence
                                                    : plan.ticked_off || had_open_task);
  static_cast<PlanDigest&>(plan) = digest;
  plan.sum_up();
}

void take_mark(Plan& plan, PlanStatus status) {
  plan.announced = plan.announced && meets(plan.status, HandoffRequirement::ready) &&
                   meets(status, HandoffRequirement::ready);
  plan.mark = status;
  plan.marked_version = plan.version;
  plan.marked_essence = plan.essence;
  plan.ticked_off = false;
  plan.sum_up();
}

void take_verdict(Plan& plan, Decision verdict) {
  const bool approves = verdict.kind == Decision::Kind::approve;
  plan.verdicts.push_back(std::move(verdict));
  take_mark(plan, approves ? PlanStatus::approved : PlanStatus::draft);
}

void take_marks(Plan& plan, const PlanMarks& marks) {
  static_cast<PlanMarks&>(plan) = marks;
  plan.sum_up();
}

void forget_marks(Plan& plan) {
  plan.ticked_off = plan.announced = false;
  PlanMarks marks;
  marks.team.forgotten = std::max(plan.team.forgotten, VerdictMark::now(plan.facts()).number);
  take_marks(plan, marks);
}

}  // namespace planguard
