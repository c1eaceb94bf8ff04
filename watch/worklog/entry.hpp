#pragma once

#include <array>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "watch/json/json.hpp"

namespace planguard {

/// A `log` is one section of a day's log.
enum class EntryKind { todo, blocker, decision, log };

/// Those that people know by an id.
constexpr std::array<EntryKind, 3> k_entry_kinds = {EntryKind::todo, EntryKind::blocker, EntryKind::decision};

std::string_view name_of(EntryKind kind);
std::string plural_of(EntryKind kind);
/// "", "BLOCKER-" or "ADR-".
std::string_view id_prefix(EntryKind kind);
/// The keys of `Entry::details` that belong to the kind, in the order in which they are shown.
std::vector<std::string> detail_keys(EntryKind kind);
bool is_detail_key(EntryKind kind, const std::string& key);
/// The highest first.
std::vector<std::string> priorities();

struct EntryId {
  EntryKind kind = EntryKind::todo;
  int64_t number = 0;

  /// "007", "BLOCKER-007" or "ADR-007".
  std::string text() const;
  bool operator==(const EntryId&) const = default;
  bool operator<(const EntryId& other) const {
    return kind != other.kind ? kind < other.kind : number < other.number;
  }
};

/// Takes any case and padding. A bare number is of the kind `bare`.
std::optional<EntryId> parse_entry_id(std::string_view text, EntryKind bare);

/// For each field that was ever changed, short fingerprints that tell what it held. See history.hpp.
using EntryHistory = std::map<std::string, std::vector<std::string>>;

struct Entry {
  EntryId id;
  /// The number that it was first given, which an import may have had to change. 0 if it came with none. For
  /// a log, its place in the day: the milliseconds since midnight.
  int64_t first_number = 0;
  std::string title;
  /// A todo is open, done or dropped, and a blocker open or resolved. A decision is accepted, experimental,
  /// superseded, or whatever an imported file called it.
  std::string status;
  /// Of a todo.
  std::string priority;
  /// Dates, or empty.
  std::string created;
  std::string closed;
  bool archived = false;
  int64_t superseded_by = 0;
  /// By `detail_keys`, and by their own labels the further fields of an imported entry. None is empty.
  std::map<std::string, std::string> details;
  /// The same in every clone, whatever else changes. Empty only as read from a file that has none.
  std::string uid;
  /// The `uid` of the decision `superseded_by`.
  std::string successor;
  EntryHistory history;
  /// By folder: the history of fields that were edited by hand there, which the files themselves lack.
  std::map<std::string, EntryHistory> hand_edits;

  /// Still to do, still blocking, or still in force.
  bool is_open() const;
  std::string detail(const std::string& key) const;
  /// Adds to a detail, after a " | ". Blank text adds nothing.
  void add_detail(const std::string& key, std::string_view text);
  /// The kind's own details in their order, then the others.
  std::vector<std::pair<std::string, std::string>> ordered_details() const;

  bool operator==(const Entry&) const = default;
};

/// The `uid` of an entry that has none: from its first number, its date and its title.
std::string derived_uid(const Entry& entry);
/// The number of the log that has this place in the day `date`. Logs sort by it.
int64_t log_number(std::string_view date, int64_t place);
/// Takes the `uid` from each entry of one file that someone made from a copy of another, mark and all.
void part_pasted_entries(std::vector<Entry>& entries);
/// Gives each entry that names its successor only by number the `uid` of that one among `entries`.
void link_successors(std::vector<Entry>& entries);
/// The order of entries in a file. It never changes, so that git sees no entry move.
void sort_by_origin(std::vector<Entry>& entries);

/// Text in the form that survives a trip through Markdown: UTF-8 with LF, and no white space around it or at
/// the end of a line.
std::string tidy(std::string_view text);
/// Each run of white space as one space.
std::string on_one_line(std::string_view text);

/// For people and agents.
Json entry_json(const Entry& entry);
/// With what only a merge needs.
Json stored_entry_json(const Entry& entry);
/// Reads either.
Entry entry_from_json(EntryKind kind, const Json& document);

}  // namespace planguard
