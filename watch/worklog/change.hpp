#pragma once

#include <map>
#include <string>

#include "watch/worklog/entry.hpp"

// What a person or an agent may do to an entry. Each function throws for what makes no sense.
namespace planguard {

/// What to change in an entry. An empty text changes nothing.
struct EntryChange {
  /// For a todo: open, done or dropped. For a blocker: open or resolved.
  std::string status;
  std::string priority;
  /// Added to the notes, or to the resolution of a blocker that this change resolves.
  std::string note;
  /// New texts for "title" and for details. Here an empty one removes the detail.
  std::map<std::string, std::string> texts;
};

/// "todo 007"
std::string described(EntryId id);

/// `draft` with its defaults, but as yet with no number or uid.
Entry new_entry(Entry draft, const std::string& today);
Entry changed(const Entry& before, const EntryChange& change, const std::string& today);
Entry superseded(const Entry& old, const Entry& successor);

}  // namespace planguard
