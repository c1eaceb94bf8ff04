#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "watch/worklog/entry.hpp"

// An entry carries, into the files too, a fingerprint of each value that a field has had. So any two copies
// show by themselves which is the older, or that both were changed, however git brought them together.
namespace planguard {

using Trail = std::vector<std::string>;

/// Six hex digits.
std::string value_mark(std::string_view value);

/// A part of an entry that an edit replaces. Notes are not one: they add up.
struct EntryField {
  /// Its key in a history.
  std::string name;
  /// Null for a detail.
  std::string Entry::*member = nullptr;
  std::string detail;

  std::string of(const Entry& entry) const;
  /// The marks that the entry records, which lack the last if its file was edited by hand.
  Trail recorded(const Entry& entry) const;
  /// The marks of its values, ending with the present one.
  Trail trail(const Entry& entry) const;
  void set(Entry& entry, const std::string& value, const Trail& trail) const;
  /// Sets it as an edit does.
  void edit(Entry& entry, const std::string& value) const;
};

/// Those that either of two copies has.
std::vector<EntryField> fields_of(const Entry& one, const Entry& other);
/// Adds to the history of `after` the fields in which it differs from `before`.
void record_edits(const Entry& before, Entry& after);

/// The uid and the history as one line of letters, digits and " =.". Empty for an entry with no uid.
std::string sync_mark(const Entry& entry);
/// Skips what it does not understand.
void read_sync_mark(std::string_view mark, Entry& entry);

}  // namespace planguard
