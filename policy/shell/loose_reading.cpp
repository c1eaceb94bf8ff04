#include "policy/shell/loose_reading.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

constexpr int k_deepest_substitution = 32;

class LooseReader {
 public:
  explicit LooseReader(std::string_view script, int depth = 0) : m_rest(script), m_depth(depth) {}

  /// Within a substitution, reads up to its closing parenthesis.
  LooseReading read() {
    while (!m_rest.empty() && (m_depth == 0 || m_open > 0 || !m_rest.starts_with(')'))) {
      step(take(1).front());
    }
    end_command();
    return std::move(m_reading);
  }

 private:
  enum class Role { argument, file, text, delimiter };
  struct HereDocument {
    size_t command;
    std::string delimiter;
    bool literal;
  };

  std::string_view take(size_t count) {
    const std::string_view taken = m_rest.substr(0, count);
    m_rest.remove_prefix(taken.size());
    return taken;
  }
  bool take_if(std::string_view text) { return m_rest.starts_with(text) && !take(text.size()).empty(); }
  std::string_view take_through(char end) {
    const std::string_view taken = take(m_rest.find(end));
    take(1);
    return taken;
  }
  std::string& word() { return m_word ? *m_word : m_word.emplace(); }

  void end_word() {
    if (!m_word) {
      return;
    }
    if (m_role == Role::argument) {
      m_command.words.push_back(std::move(*m_word));
    } else if (m_role == Role::text) {
      m_command.input += *m_word + '\n';
    } else if (m_role == Role::delimiter) {
      m_documents.push_back({m_reading.commands.size(), std::move(*m_word), m_quoted});
    }
    m_word.reset();
    m_role = Role::argument;
    m_quoted = false;
  }

  void end_command(bool pipes = false) {
    end_word();
    if (!m_command.words.empty()) {
      m_reading.commands.push_back(std::exchange(m_command, {}));
    }
    m_command.piped = m_command.piped || pipes;
  }

  void step(char letter) {
    if (letter == ' ' || letter == '\t' || letter == '\r') {
      end_word();
    } else if (letter == '\n') {
      end_command();
      read_documents();
    } else if (letter == '<' || letter == '>' || (letter == '&' && m_rest.starts_with('>'))) {
      redirect(letter);
    } else if (contains(";&|()", {&letter, 1})) {
      m_open += letter == '(' ? 1 : letter == ')' ? -1 : 0;
      end_command(letter == '|' && !take_if("|"));
    } else if (letter == '#' && !m_word) {
      take(m_rest.find('\n'));
    } else if (letter == '\'' || (letter == '$' && take_if("'"))) {
      m_quoted = true;
      word() += take_through('\'');
    } else if (letter == '"' || (letter == '$' && take_if("\""))) {
      m_quoted = true;
      word();
      while (!m_rest.empty() && !take_if("\"")) {
        expand(take(1).front());
      }
    } else {
      expand(letter);
    }
  }

  /// What counts both inside and outside double quotes.
  void expand(char letter) {
    if (letter == '\\') {
      if (!take_if("\n")) {
        m_quoted = true;
        word() += take(1);
      }
    } else if (letter == '`') {
      m_reading.substitutions.emplace_back(take_through('`'));
      word() += k_unknown_text;
    } else if (letter == '$' && take_if("(")) {
      substitute();
    } else if (letter == '$') {
      const auto is_name = [](unsigned char next) { return std::isalnum(next) != 0 || next == '_'; };
      take_if("{") ? take_through('}') : take(std::ranges::find_if_not(m_rest, is_name) - m_rest.begin());
      word() += k_unknown_text;
    } else {
      word() += letter;
    }
  }

  void substitute() {
    size_t length = m_rest.size();
    if (m_depth < k_deepest_substitution) {
      LooseReader inner(m_rest, m_depth + 1);
      inner.read();
      length -= inner.m_rest.size();
    }
    const std::string_view text = take(length);
    take(1);
    if (m_depth == 0) {
      m_reading.substitutions.emplace_back(text);
    }
    word() += k_unknown_text;
  }

  void redirect(char letter) {
    if (m_word && m_word->find_first_not_of("0123456789") == std::string::npos && !m_quoted) {
      m_word.reset();
    }
    end_word();
    if (take_if("(")) {
      substitute();
    } else if (letter == '<' && take_if("<<")) {
      m_role = Role::text;
    } else if (letter == '<' && (take_if("<-") || take_if("<"))) {
      m_role = Role::delimiter;
    } else {
      take(m_rest.find_first_not_of(">&|"));
      m_role = Role::file;
    }
  }

  void read_documents() {
    for (const HereDocument& document : std::exchange(m_documents, {})) {
      std::string body;
      while (!m_rest.empty()) {
        const std::string_view line = take_through('\n');
        if (trim(line) == document.delimiter) {
          break;
        }
        body.append(line) += '\n';
      }
      if (!document.literal && m_depth == 0) {
        LooseReader inner(body);
        while (!inner.m_rest.empty()) {
          inner.expand(inner.take(1).front());
        }
        std::ranges::move(inner.m_reading.substitutions, std::back_inserter(m_reading.substitutions));
      }
      if (document.command < m_reading.commands.size()) {
        m_reading.commands[document.command].input += body;
      }
    }
  }

  std::string_view m_rest;
  int m_depth;
  int m_open = 0;
  std::optional<std::string> m_word;
  Role m_role = Role::argument;
  bool m_quoted = false;
  LooseCommand m_command;
  std::vector<HereDocument> m_documents;
  LooseReading m_reading;
};

}  // namespace

bool is_shell(std::string_view program) {
  return is_one_of(program, {"sh", "bash", "dash", "zsh", "ksh", "ash", "fish", "planguard-shell"});
}

bool is_wrapper(std::string_view program) {
  return is_one_of(program,
                   {"env",     "sudo",    "doas",    "runuser", "command",    "builtin", "exec", "time",
                    "timeout", "nohup",   "setsid",  "nice",    "ionice",     "taskset", "chrt", "stdbuf",
                    "flock",   "unshare", "setpriv", "strace",  "busybox",    "xargs",   "find", "npx",
                    "uv",      "direnv",  "mise",    "coproc",  "systemd-run"});
}

bool precedes_command(std::string_view word) {
  const size_t equals = word.find('=');
  return is_one_of(word, {"!", "{", "if", "then", "elif", "else", "while", "until", "do"}) ||
         (equals != std::string_view::npos && equals < word.find_first_of("/- "));
}

LooseReading read_loosely(std::string_view script) {
  return LooseReader(script).read();
}

}  // namespace planguard
