#include "watch/plans/record.hpp"

#include <sys/stat.h>

#include <filesystem>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/markdown.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/session_plan.hpp"

namespace planguard {
namespace {

using Change = Observation::Change;

std::string stamp_of(const struct stat& info) {
  return fmt::format("{}:{}:{}.{}:{}.{}", info.st_ino, info.st_size, info.st_mtim.tv_sec,
                     info.st_mtim.tv_nsec, info.st_ctim.tv_sec, info.st_ctim.tv_nsec);
}

/// File times tick coarsely, so a file that changed just now could change again and keep its stamp.
bool has_settled(const struct stat& info) {
  const int64_t tick_ms = info.st_ctim.tv_nsec == 0 ? 2000 : 20;
  return now_ms() - (info.st_ctim.tv_sec * 1000 + info.st_ctim.tv_nsec / 1000000) > tick_ms;
}

/// Makes `plan` describe its next version.
void take_revision(Database& store, Plan& plan, const std::string& bytes) {
  ++plan.version;
  plan.updated = now_ms();
  const std::string text = decode_text(bytes);
  const Outline outline = outline_of(text);
  plan.blank = trim(text).empty();
  plan.heading = outline.heading;
  plan.progress = outline.progress();
  // The mark is compared with the text that it was given to, not with the previous revision. So it outlasts a
  // checkout of another branch, or a save that was seen half done.
  const auto marked =
      plan.mark == PlanStatus::draft ? std::nullopt : find_revision(store, plan, plan.marked_version);
  const bool mark_holds = marked && differs_only_in_ticks(decode_text(*marked), text, outline);
  plan.status = status_of(mark_holds ? plan.mark : PlanStatus::draft, plan.progress);
}

struct Comparison {
  Plan stored;
  Observation found;
  std::optional<std::string> text;

  bool differs() const { return found.change != Change::none || found.plan.present != stored.present; }
};

Comparison compare_with_disk(Database& store, const std::string& path) {
  const Plan stored = find_plan(store, path).value_or(Plan{.path = path});
  Comparison result{stored, {stored}};
  Observation& found = result.found;
  struct stat info {};
  const bool exists = lstat(path.c_str(), &info) == 0;
  if (exists && stored.present && stamp_of(info) == stored.stamp) {
    return result;
  }
  const bool settled = exists && has_settled(info);
  try {
    if (exists && S_ISLNK(info.st_mode)) {
      found.problem = path + " is a link, and a plan must be a regular file. Replace it with a copy";
    } else {
      result.text = read_file(path, k_max_plan_size);
    }
  } catch (const Error& error) {
    found.problem = error.what();
  }
  found.plan.present = result.text.has_value();
  found.plan.stamp = result.text && settled ? stamp_of(info) : "";
  if (!result.text) {
    found.change = stored.present && found.problem.empty() ? Change::deleted : Change::none;
  } else if (!stored.present || find_revision(store, stored, stored.version) != result.text) {
    found.change = Change::revised;
  }
  return result;
}

/// Spares the next look a reading. That is all, so a locked or full store is no reason to fail.
void remember_stamp(Database& store, const Comparison& result) {
  const Plan& plan = result.found.plan;
  try {
    if (store.writable() && plan.stamp != result.stored.stamp) {
      store.run("UPDATE plans SET stamp = ? WHERE id = ? AND version = ?", plan.stamp, plan.id, plan.version);
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::storage || store.in_transaction()) {
      throw;
    }
  }
}

void store_change(Database& store, Comparison& result) {
  Plan& plan = result.found.plan;
  save_plan(store, plan);
  if (result.found.change == Change::revised) {
    add_revision(store, plan, *result.text);
    append_plan_event(store, "plan.changed", plan);
    if (result.stored.version > 0 && plan.status != result.stored.status) {
      append_plan_event(store, "plan.status", plan);
    }
  } else if (result.found.change == Change::deleted) {
    append_plan_event(store, "plan.deleted", plan);
  }
  if (result.found.change != Change::none) {
    settle_handoffs(store, plan);
  }
}

}  // namespace

bool is_plan_file_name(std::string_view name) {
  return name.ends_with(".md") && !name.starts_with('.');
}

std::vector<std::string> plan_files_in(const std::string& directory, bool nested) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(directory, fs::directory_options::skip_permission_denied,
                                              error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const std::string& path = entry->path().native();
    if (is_plan_file_name(file_name_of(path))) {
      files.push_back(path);
    }
    if (!nested || file_name_of(path).starts_with('.')) {
      entry.disable_recursion_pending();
    }
  }
  return files;
}

std::optional<std::string> file_stamp(const std::string& path) {
  struct stat info {};
  return lstat(path.c_str(), &info) == 0 ? std::optional(stamp_of(info)) : std::nullopt;
}

Observation record_plan(Database& store, const std::string& path) {
  Comparison result = compare_with_disk(store, path);
  if (!result.differs()) {
    remember_stamp(store, result);
    return result.found;
  }
  std::optional<Transaction> transaction;
  if (store.writable()) {
    // Only what is read under the lock is sure to be newer than what others have recorded.
    const bool was_locked = store.in_transaction();
    transaction.emplace(store);
    if (!was_locked) {
      result = compare_with_disk(store, path);
    }
  }
  Plan& plan = result.found.plan;
  if (result.found.change == Change::revised) {
    take_revision(store, plan, *result.text);
    if (plan.session.empty()) {
      attribute_plan(store, plan);
    }
  }
  if (transaction && result.differs()) {
    store_change(store, result);
    transaction->commit();
  }
  return result.found;
}

Plan observe_plan(Database& store, const std::string& path) {
  Comparison result = compare_with_disk(store, path);
  if (result.found.change == Change::revised) {
    take_revision(store, result.found.plan, *result.text);
  }
  return result.found.plan;
}

Plan require_plan(Database& store, const std::string& path) {
  const Observation found = record_plan(store, path);
  if (!found.problem.empty()) {
    throw Error(ErrorCode::corrupt, found.problem);
  }
  if (!found.plan.present) {
    throw Error(
        ErrorCode::not_found,
        found.plan.version == 0
            ? fmt::format("the plan {} has not been written yet", path)
            : fmt::format("the plan {} was deleted. `planguard plans restore {} --version {}` brings it back",
                          path, found.plan.name(), found.plan.version));
  }
  return found.plan;
}

std::string current_text(Database& store, const Plan& plan) {
  // A read-only store lacks an edit that nobody has recorded yet.
  auto text = find_revision(store, plan, plan.version);
  return text ? std::move(*text) : read_file(plan.path, k_max_plan_size).value_or("");
}

}  // namespace planguard
