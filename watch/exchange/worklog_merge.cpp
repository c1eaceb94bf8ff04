#include "watch/exchange/worklog_merge.hpp"

#include <map>
#include <set>
#include <utility>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/memory/worklog.hpp"

namespace planguard {
namespace {

std::string identity(const Entry& entry, int64_t number) {
  return fmt::format("{} {} {} {}", name_of(entry.id.kind), number, entry.created, on_one_line(entry.title));
}

/// Adds to a detail of `ours` those parts of `theirs` that it lacks.
void unite(Entry& ours, const std::string& key, const std::string& theirs) {
  const std::string had = ours.detail(key);
  std::set<std::string_view> parts;
  for (const std::string_view part : split(had, '|')) {
    parts.insert(trim(part));
  }
  for (const std::string_view part : split(theirs, '|')) {
    if (parts.insert(trim(part)).second) {
      ours.add_detail(key, part);
    }
  }
}

/// Applies to `ours` what changed from `base` to `theirs`.
Entry merged(Entry ours, const Entry& base, const Entry& theirs) {
  const bool untouched_here = ours.status == base.status;
  if (theirs.status != base.status &&
      (theirs.is_open() ? ours.is_open() && untouched_here : ours.is_open() || untouched_here)) {
    ours.status = theirs.status;
    ours.closed = theirs.closed;
    ours.superseded_by = theirs.superseded_by;
  }
  ours.archived = ours.archived || (theirs.archived && !ours.is_open());
  if (ours.priority == base.priority) {
    ours.priority = theirs.priority;
  }
  for (const auto& [key, text] : theirs.details) {
    const std::string had = ours.detail(key);
    if (text == base.detail(key)) {
      continue;
    }
    // Notes only grow, so a file with fewer of them is an older one.
    if (text.starts_with(had) || (had == base.detail(key) && key != "notes")) {
      ours.details[key] = text;
    } else {
      unite(ours, key, text);
    }
  }
  return ours;
}

/// One of each, for an item that is both active and archived, or on both sides of a merge conflict.
std::vector<Entry> without_repeats(const std::vector<Entry>& incoming, EntryKind kind) {
  std::vector<Entry> entries;
  std::map<std::string, size_t> positions;
  for (const Entry& entry : incoming) {
    if (entry.id.kind != kind) {
      continue;
    }
    const auto [position, is_new] = positions.emplace(identity(entry, entry.first_number), entries.size());
    if (is_new) {
      entries.push_back(entry);
    } else {
      entries[position->second] = merged(entries[position->second], {}, entry);
    }
  }
  return entries;
}

/// The number under which each entry is stored already, or is to be stored. Those that can keep theirs come
/// first.
std::vector<int64_t> assign_numbers(const std::vector<Entry>& entries,
                                    const std::map<int64_t, Entry>& stored) {
  std::map<std::string, int64_t> known;
  std::set<int64_t> taken;
  for (const auto& [number, entry] : stored) {
    known[identity(entry, entry.first_number)] = number;
    taken.insert(number);
  }
  // An entry that came without an id is exported under the one that it was given here.
  for (const auto& [number, entry] : stored) {
    known.emplace(identity(entry, number), number);
  }
  std::vector<int64_t> numbers;
  for (const Entry& entry : entries) {
    const auto match = known.find(identity(entry, entry.first_number));
    const int64_t own = entry.id.number;
    numbers.push_back(match != known.end() ? match->second : own != 0 && taken.insert(own).second ? own : 0);
  }
  int64_t last = taken.empty() ? 0 : *taken.rbegin();
  for (int64_t& number : numbers) {
    number = number != 0 ? number : ++last;
  }
  return numbers;
}

void merge_kind(Worklog& worklog, const std::string& folder, EntryKind kind, std::vector<Entry> entries,
                MergeReport& report, const std::function<void(size_t)>& progress) {
  std::map<int64_t, Entry> stored;
  for (Entry& entry : worklog.entries(kind, Worklog::Selection::all)) {
    stored[entry.id.number] = std::move(entry);
  }
  const std::vector<int64_t> numbers = assign_numbers(entries, stored);
  std::map<int64_t, int64_t> renumbered;
  for (size_t i = 0; i < entries.size(); ++i) {
    renumbered.emplace(entries[i].id.number, numbers[i]);
  }
  for (size_t i = 0; i < entries.size(); ++i) {
    Entry& theirs = entries[i];
    const EntryId written = std::exchange(theirs.id, {kind, numbers[i]});
    if (theirs.superseded_by != 0 && renumbered.contains(theirs.superseded_by)) {
      theirs.superseded_by = renumbered.at(theirs.superseded_by);
    }
    const std::optional<Entry> base = worklog.shared_form(theirs.id, folder);
    if (base && !base->is_open() && theirs.is_open() && !stored.at(numbers[i]).is_open()) {
      report.warnings.push_back(
          fmt::format("{} {} is open again in the files, but stays {} here, since an import reopens nothing",
                      name_of(kind), theirs.id.text(), stored.at(numbers[i]).status));
    }
    if (const auto ours = stored.find(numbers[i]); ours == stored.end()) {
      worklog.put(theirs);
      ++report.added;
      if (written != theirs.id) {
        report.warnings.push_back(
            fmt::format("{} \"{}\" is now {}{}", name_of(kind), shorten(theirs.title, 60), theirs.id.text(),
                        written.number == 0 ? ", since it had no id"
                                            : fmt::format(", since {} is taken", written.text())));
      }
    } else if (const Entry result = merged(ours->second, base.value_or(Entry{}), theirs);
               result != ours->second) {
      worklog.put(ours->second = result);
      ++report.updated;
    } else {
      ++report.unchanged;
    }
    worklog.set_shared_form(theirs, folder);
    if (progress) {
      progress(report.added + report.updated + report.unchanged);
    }
  }
}

}  // namespace

MergeReport merge_entries(Database& store, const std::string& root, const std::string& folder,
                          const std::vector<Entry>& incoming, const std::function<void(size_t)>& progress) {
  Worklog worklog(store, root);
  MergeReport report;
  Transaction transaction(store);
  for (const EntryKind kind : k_entry_kinds) {
    merge_kind(worklog, folder, kind, without_repeats(incoming, kind), report, progress);
  }
  transaction.commit();
  return report;
}

}  // namespace planguard
