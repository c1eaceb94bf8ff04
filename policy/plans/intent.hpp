#pragma once

#include <string>
#include <string_view>

namespace planguard {

/// What a plan means to do with a file. Where it says several things, the greater one holds.
enum class Intent {
  none,
  /// It is only described, or to be read.
  context,
  /// It is named in passing or in a command. A change to it is no surprise, and neither is none.
  possible,
  spare,
  change,
};

/// Follows the English of one clause, word by word, as far as to tell "edit a.c" from "do not edit a.c",
/// "a.c stays unchanged", "follow a.c" and "a.c is fine".
class Clause {
 public:
  /// How a file stands in its clause.
  struct Place {
    /// What the words before it say, if anything.
    Intent said = Intent::none;
    /// The clause is about it: it comes first, after a colon, after the verb, or after "in" or "to".
    bool is_subject = false;
    /// It is the object of a verb of change, as in "create a.c".
    bool is_object = false;
    /// It follows words such as "written to", which tell what a program does.
    bool is_destination = false;
  };

  /// Returns whether the word says to spare the files just before it.
  bool read_word(std::string_view word);
  /// For a name in code that is no file.
  void read_symbol();
  Place read_file();
  /// Where a file would stand now.
  Place place() const;

  /// What it says of the files listed below it, as a heading or a label.
  Intent as_label() const { return m_label; }
  bool has_files() const { return m_has_files; }
  bool has_change_word() const { return m_has_change_word; }
  /// It tells how things are, and asks for nothing.
  bool only_describes() const { return m_describes && !m_has_change_word; }

 private:
  bool spare();
  void read_other_word(const std::string& plain);

  Intent m_intent = Intent::none;
  Intent m_label = Intent::none;
  bool m_has_files = false;
  bool m_has_change_word = false;
  bool m_describes = false;
  /// Since the last file, or the last "not", only small words have come.
  bool m_near_file = false;
  bool m_negated = false;
  bool m_at_subject = true;
  bool m_at_object = false;
  bool m_at_destination = false;
  bool m_keeps = false;
  std::string m_previous;
};

/// Whether a heading or label announces all that will change, as "Files" and "Files to modify" do.
bool is_files_title(std::string_view text);
/// Whether a heading starts a task, as "Task 2: The cache" does.
bool is_task_title(std::string_view text);

}  // namespace planguard
