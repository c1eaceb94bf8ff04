#include "policy/plans/intent.hpp"

#include <utility>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

bool is_change_word(std::string_view word) {
  return is_one_of(
      word,
      {"modify",  "modified", "modifying", "modifications", "change",   "changes", "changed",  "changing",
       "edit",    "edits",    "edited",    "editing",       "touch",    "touched", "touching", "update",
       "updated", "create",   "add",       "delete",        "remove",   "rename",  "move",     "rewrite",
       "write",   "alter",    "new",       "implement",     "refactor", "extend",  "fix"});
}

bool is_negation(std::string_view word) {
  return is_one_of(word, {"not", "no", "never", "dont", "doesnt", "wont", "mustnt", "shouldnt", "cannot",
                          "without", "avoid"});
}

/// Words that may stand between a verb and its file. Any other shows that the verb is about something else,
/// as in "do not change the signature in a.c".
bool is_small_word(std::string_view word) {
  return is_one_of(word, {"",     "the",    "any",      "anything", "file", "files",  "folder",   "directory",
                          "in",   "under",  "to",       "or",       "and",  "nor",    "existing", "is",
                          "are",  "be",     "do",       "does",     "must", "should", "will",     "needs",
                          "need", "needed", "required", "requires", "stay", "stays",  "remain",   "remains",
                          "left", "it",     "out",      "of",       "as"});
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
  if (is_one_of(plain,
                {"unchanged", "untouched", "unmodified", "nongoals", "offlimits", "outofscope", "asis"}) ||
      (plain == "alone" && m_near_file) || (plain == "scope" && (previous == "of" || m_negated)) ||
      (plain == "limits" && previous == "off") || (m_negated && is_change_word(plain))) {
    return spare();
  }
  if (is_negation(plain)) {
    m_negated = true;
  } else if (is_change_word(plain)) {
    m_intent = Intent::change;
    m_label = Intent::change;
    m_near_file = false;
  } else if (plain == "files" && m_label == Intent::none) {
    m_label = Intent::change;
  } else if (!is_small_word(plain)) {
    m_intent = m_intent == Intent::spare || plain == "leave" || plain == "keep" ? Intent::none : m_intent;
    m_near_file = false;
    m_negated = false;
  }
  return false;
}

Intent Clause::read_file() {
  m_has_files = true;
  m_near_file = true;
  m_negated = false;
  return m_intent;
}

}  // namespace planguard
