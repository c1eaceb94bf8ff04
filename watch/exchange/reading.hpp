#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "watch/json/json.hpp"
#include "watch/memory/worklog_folder.hpp"

// What the importers share. They read files that people and models have edited, so they go by meaning, not
// spelling.
namespace planguard {

/// What an import could not read, or had to interpret.
struct Reading {
  std::vector<std::string> warnings;
  /// Files whose content was not imported at all.
  std::vector<std::string> unread_files;

  /// Calls `read` with the decoded text of the file, if it exists, and notes any failure. False if it is
  /// absent.
  bool read_if_present(const std::string& folder, const std::string& name,
                       const std::function<void(const std::string& text)>& read);
  /// Throws if there are unread files. Call it once the rest has been imported.
  void fail_if_incomplete() const;
};

/// Loose JSON, which a model may also have put in a Markdown fence.
Json parse_loose_json(std::string_view text, std::string_view what);
/// The first member that is not null and whose key is one of the plain `words`; else null.
const Json& loose_member(const Json& object, std::initializer_list<std::string_view> words);
/// A string as it is, null as nothing, a list's items joined by `separator`, and anything else as JSON.
std::string loose_text(const Json& value, std::string_view separator = " | ");

/// The number in an id such as "007", "#7" or "TODO-7". 0 if it has none, several, or an absurdly large one.
int64_t imported_number(std::string_view id);

/// Removes a hyphen, or any other dash, from the start of `text`.
bool take_dash(std::string_view& text);
/// Epoch milliseconds from an ISO 8601 time, which is UTC unless it says otherwise, or from a count of
/// seconds or milliseconds. 0 if it is neither.
int64_t loose_time(std::string_view text);

}  // namespace planguard
