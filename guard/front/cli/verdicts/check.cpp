#include <charconv>

#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/input.hpp"
#include "guard/front/cli/verdicts/verdict_output.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

/// Prints each verdict as it comes, or gathers them for one JSON document.
class Report {
 public:
  explicit Report(bool json) : m_json(json) {}

  void add(std::string_view subject, const WriteVerdict& result) {
    const Verdict& verdict = result.verdict;
    m_allowed = m_allowed && verdict.allowed;
    m_met_deny_list |= verdict.rule == Rule::deny_list;
    if (m_json) {
      m_verdicts.push_back({{"path", subject},
                            {"decision", verdict.allowed ? "allow" : "deny"},
                            {"rule", name_of(verdict.rule)},
                            {"reason", verdict.reason},
                            {"origin", describe(verdict.origin)},
                            {"paths", result.paths}});
    } else {
      print(decision_label(verdict.allowed));
      print(fmt::format("  {}  [{}] ", printable(subject), name_of(verdict.rule)));
      print_line(printable(verdict.reason));
    }
  }

  int finish(const WriteCheck& check) {
    if (m_json) {
      Json document = {
          {"agent", check.agent()}, {"project", check.root()}, {"decision", m_allowed ? "allow" : "deny"}};
      document["verdicts"] = std::move(m_verdicts);
      print_json(document);
    } else if (m_met_deny_list) {
      flush_output();
      print_note("A deny rule stops writes, not reads: an agent can still read the file.");
    }
    return m_allowed ? k_exit_ok : k_exit_denied;
  }

 private:
  bool m_json;
  bool m_allowed = true;
  bool m_met_deny_list = false;
  Json m_verdicts = Json::array();
};

/// Without -z, git prints an unusual name as a C string: "docs/\303\251.md".
std::string unquoted(std::string_view line) {
  constexpr std::string_view k_letters = "abfnrtv";
  constexpr std::string_view k_controls = "\a\b\f\n\r\t\v";
  constexpr int k_octal = 8;
  if (line.size() < 2 || !line.starts_with('"') || !line.ends_with('"')) {
    return std::string(line);
  }
  std::string name;
  for (std::string_view rest = line.substr(1, line.size() - 2); !rest.empty();) {
    size_t length = 1;
    if (unsigned char byte = 0; rest[0] != '\\' || rest.size() == 1) {
      name += rest[0];
    } else if (rest.size() >= 4 &&
               std::from_chars(&rest[1], &rest[1] + 3, byte, k_octal).ptr == &rest[1] + 3) {
      name += static_cast<char>(byte);
      length = 4;
    } else {
      name += contains(k_letters, rest.substr(1, 1)) ? k_controls[k_letters.find(rest[1])] : rest[1];
      length = 2;
    }
    rest.remove_prefix(length);
  }
  return name;
}

/// The names, each ended by a NUL. `git ls-files -z` gives that already; a text file has lines, in any
/// encoding.
std::string listed_paths(std::string input) {
  if (!has_utf16_mark(input) && input.find('\0') != std::string::npos) {
    return input;
  }
  const std::string text = decode_text(input);
  std::string names;
  for (const std::string_view line : split_lines(text)) {
    names.append(unquoted(line)).push_back('\0');
  }
  return names;
}

int run_check(const Arguments& arguments) {
  const auto patch = arguments.value("--patch");
  if (!arguments.has("PATH") && !arguments.has("--stdin") && !patch) {
    throw Error(ErrorCode::invalid_argument,
                "there is nothing to check. Give paths, --stdin or --patch FILE");
  }
  if (patch == "-" && arguments.has("--stdin")) {
    throw Error(ErrorCode::invalid_argument,
                "--stdin and --patch - cannot both read standard input. Put the patch in a file");
  }
  const std::string session = arguments.value("--session").value_or("");
  const WriteCheck check(
      {working_directory(), session, arguments.value("--agent"), candidate_policy(arguments)});
  if (!session.empty() && !check.knows_session() && !arguments.json()) {
    print_note(fmt::format("planguard: the session {} has made no call yet, so it has no plan file.",
                           printable(session)));
  }
  Report report(arguments.json());
  for (const std::string& path : arguments.values("PATH")) {
    report.add(path, check.path(path));
  }
  if (arguments.has("--stdin")) {
    const std::string list = listed_paths(read_input("-", k_max_hook_input));
    for (const std::string_view path : split(list, '\0')) {
      if (!trim(path).empty()) {
        report.add(path, check.path(path));
      }
    }
  }
  if (patch) {
    for (const auto& [path, verdict] : check.patch(decode_text(read_input(*patch, k_max_hook_input)))) {
      report.add(path.empty() ? *patch : path, verdict);
    }
  }
  return report.finish(check);
}

}  // namespace

Commands check_commands() {
  return {{"check",
           "Say whether an agent could write these files, and why; changes nothing",
           {{"PATH", "", "A file to check", false, true},
            {"--agent", "AGENT", "Who writes; by default the session's agent, else build"},
            {"--session", "ID", "The session, whose plan file a planning agent may write"},
            policy_option(),
            {"--patch", "FILE", "Check every path of a patch; - is standard input"},
            {"--stdin", "", "Read paths from standard input, one on each line or each ended by a NUL"}},
           run_check}};
}

}  // namespace planguard
