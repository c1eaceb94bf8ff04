#include "policy/shell/words.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// Longer scripts are not plainly anything, and reading them would take memory without bound.
constexpr size_t k_longest_script = size_t{128} << 10;

constexpr std::string_view k_substitution = "it has a substitution (`$` or a backquote)";
constexpr std::string_view k_redirect = "it has a redirect other than to /dev/null or `2>&1`";
constexpr std::string_view k_open_quote = "it has a quote that is not closed";

class Reader {
 public:
  explicit Reader(std::string_view script) : m_script(script), m_rest(script) {}

  ScriptReading read() {
    if (m_rest.find('\0') != std::string_view::npos) {
      stop("it has a null character");
    }
    while (!m_rest.empty()) {
      step(take());
    }
    end_command();
    return std::move(m_reading);
  }

 private:
  char take() {
    const char letter = m_rest.front();
    m_rest.remove_prefix(1);
    return letter;
  }

  bool take_if(char letter) { return m_rest.starts_with(letter) && take() == letter; }

  void stop(std::string_view problem) {
    m_reading.problem = problem;
    m_rest = {};
  }

  ShellWord& word() { return m_word ? *m_word : m_word.emplace(); }

  void end_word() {
    if (m_word) {
      m_command.push_back(std::move(*m_word));
      m_word.reset();
    }
  }

  void end_command() {
    end_word();
    if (!m_command.empty()) {
      m_reading.commands.push_back(std::exchange(m_command, {}));
    }
  }

  void step(char letter) {
    switch (letter) {
      case ' ':
      case '\t':
        return end_word();
      case '\n':
      case ';':
      case '|':
        return end_command();
      case '&':
        return take_if('&') ? end_command() : stop("it has a lone `&`");
      case '>':
        return output_redirect();
      case '<':
        return stop(k_redirect);
      case '(':
      case ')':
        return stop("it has unquoted parentheses");
      case '$':
      case '`':
        return stop(k_substitution);
      case '\'':
        return single_quoted();
      case '"':
        return double_quoted();
      case '\\':
        return escaped();
      default:
        return plain(letter);
    }
  }

  /// Takes those that write no file.
  void output_redirect() {
    const std::string_view before = m_script.substr(0, m_script.size() - m_rest.size() - 1);
    // Only a bare digit names a stream. Any other word before the sign is an argument.
    const bool numbered = m_word && is_one_of(m_word->text, {"1", "2"}) && before.ends_with(m_word->text) &&
                          (before.size() == 1 || contains(" \t", before.substr(before.size() - 2, 1)));
    if (m_word && !numbered) {
      return stop(k_redirect);
    }
    m_word.reset();
    for (const std::string_view target :
         {"&1", "&2", "/dev/null", " /dev/null", ">/dev/null", "> /dev/null"}) {
      if (m_rest.starts_with(target) && contains(" \t\n;|&", m_rest.substr(target.size(), 1))) {
        return m_rest.remove_prefix(target.size());
      }
    }
    stop(k_redirect);
  }

  void plain(char letter) {
    if (letter == '#' && !m_word) {
      m_rest.remove_prefix(std::min(m_rest.find('\n'), m_rest.size()));
      return;
    }
    ShellWord& current = word();
    if (!current.expands() && contains("*?[{", {&letter, 1})) {
      current.expands_at = current.text.size();
    }
    current.text += letter;
  }

  void escaped() {
    if (m_rest.empty()) {
      stop("it ends in a backslash");
    } else if (!take_if('\n')) {
      word().text += take();
    }
  }

  void single_quoted() {
    const size_t end = m_rest.find('\'');
    if (end == std::string_view::npos) {
      return stop(k_open_quote);
    }
    if (m_rest.substr(0, end).ends_with('\\')) {
      return stop("it has a backslash before a closing single quote, which shells read differently");
    }
    word().text += m_rest.substr(0, end);
    m_rest.remove_prefix(end + 1);
  }

  void double_quoted() {
    std::string& text = word().text;
    while (!m_rest.empty()) {
      const char letter = take();
      if (letter == '"') {
        return;
      }
      // A "$" that ends a pattern, as in "end$", stands for itself.
      if (letter == '`' || (letter == '$' && !m_rest.starts_with('"'))) {
        return stop(k_substitution);
      }
      if (letter == '\\' && !m_rest.empty() && contains("$`\"\\", m_rest.substr(0, 1))) {
        text += take();
      } else if (letter != '\\' || !take_if('\n')) {
        text += letter;
      }
    }
    stop(k_open_quote);
  }

  std::string_view m_script;
  std::string_view m_rest;
  std::optional<ShellWord> m_word;
  SimpleCommand m_command;
  ScriptReading m_reading;
};

}  // namespace

ScriptReading read_script(std::string_view script) {
  if (script.size() > k_longest_script) {
    return {.problem = "it is longer than " + size_in_words(k_longest_script)};
  }
  return Reader(script).read();
}

}  // namespace planguard
