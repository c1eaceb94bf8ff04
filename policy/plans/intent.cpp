#include "policy/plans/intent.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

bool is_editing_word(std::string_view word) {
  return is_one_of(word,
                   {"modify",   "modified", "modifying", "modifications", "change",  "changes", "changed",
                    "changing", "edit",     "edits",     "edited",        "editing", "touch",   "touched",
                    "touching", "update",   "updated",   "alter",         "altered", "affected"});
}

bool is_change_word(std::string_view word) {
  return is_editing_word(word) ||
         is_one_of(word, {"create",   "created",  "add",       "added",   "delete", "deleted", "remove",
                          "removed",  "rename",   "move",      "rewrite", "write",  "new",     "implement",
                          "refactor", "extend",   "fix",       "replace", "adjust", "split",   "extract",
                          "wire",     "register", "introduce", "document"});
}

bool is_negation(std::string_view word) {
  return is_one_of(word, {"not", "no", "never", "dont", "doesnt", "wont", "mustnt", "shouldnt", "cannot",
                          "without", "avoid"});
}

bool is_sparing_word(std::string_view word) {
  return (word.starts_with("un") && is_editing_word(word.substr(2))) ||
         is_one_of(word, {"nongoals", "offlimits", "outofscope", "asis"});
}

/// What follows is to be learnt from, or to stay.
bool is_reading_word(std::string_view word) {
  return is_one_of(word, {"see", "follow", "following", "read", "like", "per", "mirror", "mirroring",
                          "consult", "similar", "according", "reference", "keep", "preserve"});
}

/// What follows is to be run or looked over, which may well lead to a change.
bool is_checking_word(std::string_view word) {
  return is_one_of(word, {"run", "rerun", "verify", "confirm", "check", "review", "inspect", "validate"});
}

bool is_describing_word(std::string_view word) {
  return is_one_of(word, {"is", "are", "was", "were", "has", "have", "live", "lives", "lie", "lies",
                          "contains", "holds", "already", "currently"});
}

bool is_context_title_word(std::string_view word) {
  return is_one_of(word, {"background", "context", "references", "current"});
}

bool is_place_word(std::string_view word) {
  return is_one_of(word, {"in", "into", "to", "under", "at", "inside"});
}

/// Words that may stand between a verb and its file. Any other shows that the verb is about something else,
/// as in "do not change the signature in a.c".
bool is_small_word(std::string_view word) {
  return is_one_of(word, {"",     "the",    "any",      "anything", "file", "files",  "folder",   "directory",
                          "in",   "under",  "to",       "or",       "and",  "nor",    "existing", "is",
                          "are",  "be",     "do",       "does",     "must", "should", "will",     "needs",
                          "need", "needed", "required", "requires", "stay", "stays",  "remain",   "remains",
                          "left", "it",     "out",      "of",       "as",   "a",      "both",     "that"});
}

/// Such as "1." and "T001", which number a step.
bool is_numbering(std::string_view plain) {
  return !plain.empty() && std::all_of(plain.begin() + (plain.size() > 1 ? 1 : 0), plain.end(),
                                       [](unsigned char letter) { return std::isdigit(letter) != 0; });
}

std::vector<std::string> title_words(std::string_view text) {
  std::vector<std::string> words;
  const std::string spaced = replace_all(text.substr(0, 200), "/", " ");
  for (const std::string_view word : split(spaced, ' ')) {
    if (std::string plain = plain_word(word); !plain.empty()) {
      words.push_back(std::move(plain));
    }
  }
  return words;
}

}  // namespace

bool Clause::spare() {
  const bool looks_back = m_near_file && m_intent != Intent::change;
  m_intent = m_intent == Intent::change && m_near_file && !m_negated ? Intent::none : Intent::spare;
  m_label = Intent::spare;
  m_negated = false;
  return looks_back;
}

bool Clause::read_word(std::string_view word) {
  const std::string plain = plain_word(word);
  const std::string previous = std::exchange(m_previous, plain);
  m_describes = m_describes || is_describing_word(plain);
  if (is_sparing_word(plain) || (plain == "alone" && m_near_file) ||
      (plain == "scope" && (previous == "of" || m_negated)) || (plain == "limits" && previous == "off") ||
      (m_negated && is_change_word(plain))) {
    return spare();
  }
  if (is_negation(plain)) {
    m_negated = true;
  } else if (is_change_word(plain)) {
    m_intent = m_label = Intent::change;
    m_near_file = false;
    m_has_change_word = m_at_subject = m_at_object = true;
  } else if (plain == "files" && m_label == Intent::none) {
    m_label = Intent::change;
  } else if (!is_small_word(plain) && !is_numbering(plain)) {
    read_other_word(plain);
  }
  // "Keep prices in a.c" says where they go, and not that a.c stays.
  m_keeps = m_keeps || plain == "keep";
  if (m_keeps && is_place_word(plain) && m_intent == Intent::context && !m_has_files) {
    m_intent = m_has_change_word ? Intent::possible : Intent::none;
    m_label = m_label == Intent::context ? Intent::none : m_label;
  }
  if (is_place_word(plain) || word.ends_with(':') || word.ends_with(":**")) {
    m_at_subject = true;
    m_at_destination = is_place_word(plain) && (previous.ends_with("ed") || previous == "written");
    m_at_object = m_at_object && is_change_word(plain);
  }
  return false;
}

void Clause::read_other_word(const std::string& plain) {
  m_intent = is_reading_word(plain)                          ? Intent::context
             : is_checking_word(plain)                       ? Intent::possible
             : m_intent == Intent::spare || plain == "leave" ? Intent::none
                                                             : m_intent;
  // "Files to read" are no list of changes.
  if ((m_label == Intent::none && is_context_title_word(plain)) ||
      (is_reading_word(plain) &&
       (m_label == Intent::none || (m_label == Intent::change && !m_has_change_word && m_at_subject)))) {
    m_label = Intent::context;
  }
  m_near_file = m_negated = false;
  m_at_subject = m_at_object = false;
}

void Clause::read_symbol() {
  m_at_subject = m_at_object = false;
}

Clause::Place Clause::place() const {
  // "Add a cache that wraps b.c" says little of b.c.
  const bool in_passing = m_intent == Intent::change && !m_at_subject;
  return {in_passing ? Intent::possible : m_intent, m_at_subject, m_at_object && m_intent == Intent::change,
          m_at_destination};
}

Clause::Place Clause::read_file() {
  m_has_files = true;
  // "Keep the API of a.c unchanged" spares the API.
  m_near_file = m_previous != "of" && m_previous != "in";
  m_negated = false;
  return place();
}

bool is_files_title(std::string_view text) {
  std::vector<std::string> words = title_words(text);
  if (std::ranges::count(words, "files") + std::ranges::count(words, "file") == 0) {
    return false;
  }
  std::erase_if(words, [](const std::string& word) { return is_small_word(word) || is_numbering(word); });
  // "New files" is only a part of them.
  return words.empty() ||
         (std::ranges::all_of(words, is_change_word) && std::ranges::any_of(words, is_editing_word));
}

bool is_task_title(std::string_view text) {
  const std::vector<std::string> words = title_words(text);
  return !words.empty() && is_one_of(words[0], {"task", "tasks", "step", "steps", "phase", "milestone"});
}

}  // namespace planguard
