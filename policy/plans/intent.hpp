#pragma once

#include <string>
#include <string_view>

namespace planguard {

/// What a plan means to do with a file. Where it says several things, the greater one holds.
enum class Intent { none, spare, change };

/// Follows the English of one clause, word by word, as far as to tell "edit a.c" from "do not edit a.c" and
/// "a.c stays unchanged".
class Clause {
 public:
  /// Returns whether the word says to spare the files just before it.
  bool read_word(std::string_view word);
  /// Returns the intent for a file at this place.
  Intent read_file();

  /// What it says of the files listed below it, as a heading or a label.
  Intent as_label() const { return m_label; }
  bool has_files() const { return m_has_files; }

 private:
  bool spare();

  Intent m_intent = Intent::none;
  Intent m_label = Intent::none;
  bool m_has_files = false;
  /// Since the last file, or the last "not", only small words have come.
  bool m_near_file = false;
  bool m_negated = false;
  std::string m_previous;
};

}  // namespace planguard
