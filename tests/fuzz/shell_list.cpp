#include <wordexp.h>

#include <regex>

#include "fuzz/fuzz.hpp"
#include "policy/base/text.hpp"
#include "policy/shell/read_only_commands.hpp"
#include "policy/shell/script_survey.hpp"
#include "policy/shell/words.hpp"

namespace planguard::fuzz {
namespace {

/// The C library's reader of shell words knows no operators or comments, and would expand the rest.
void expect_same_words_as_wordexp(const std::string& script, const SimpleCommand& command) {
  if (script.find_first_of("\n;|&#~*?[{}$") != std::string::npos || contains(script, "/dev/null") ||
      contains(script, "''") || contains(script, "\"\"")) {
    return;
  }
  wordexp_t peer{};
  expect(wordexp(script.c_str(), &peer, WRDE_NOCMD) == 0, "what is read has no redirect or substitution");
  expect(std::equal(command.begin(), command.end(), peer.we_wordv, peer.we_wordv + peer.we_wordc,
                    [](const ShellWord& ours, const char* theirs) { return ours.text == theirs; }),
         "words are split and unquoted as a shell does it");
  wordfree(&peer);
}

/// A type such as `List<Item>` is no tag, unless it is named like the frame around planguard's words.
bool has_tag(const std::string& line) {
  static const std::regex k_tag("(^|[^a-z0-9])<[a-z]|< ?(/|planguard|system)", std::regex::icase);
  return std::regex_search(line, k_tag);
}

}  // namespace

void examine(std::string_view input) {
  const std::string script(input);
  const ScriptReading reading = read_script(script);
  static_cast<void>(survey_script(script, {"/tmp"}));  // For the sanitizers.
  if (reading.problem.empty() && reading.commands.size() == 1) {
    expect_same_words_as_wordexp(script, reading.commands[0]);
  }
  if (const auto objection = objection_to_script(script)) {
    expect(!objection->empty() && !contains(*objection, "\n") && !has_tag(*objection),
           "an objection is one line that opens no tag");
    return;
  }
  expect(objection_to_script(script + "\nrm a").has_value(), "nothing hides a later command");
  expect(objection_to_script(script + "\nls >a").has_value(), "nothing hides a later redirect");
  expect(!objection_to_script(script + "\nls"), "permitted commands may follow one another");
}

}  // namespace planguard::fuzz
