#include "guard/front/cli/run.hpp"

#include <algorithm>
#include <array>

#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/parser.hpp"
#include "guard/front/hook/process.hpp"
#include "guard/front/output/output.hpp"
#include "guard/front/shell/launch.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/process.hpp"
#include "watch/os/terminal.hpp"
#include "watch/plans/guarded_writes.hpp"

namespace planguard {
namespace {

using Words = std::vector<std::string>;

// In the order of `ErrorCode`.
constexpr std::array<std::string_view, 9> k_error_names{"invalid_argument", "invalid_policy", "not_found",
                                                        "conflict",         "denied",         "limit",
                                                        "corrupt",          "storage",        "error"};

int report(const Error& error, bool json) {
  if (json) {
    Json detail = {{"code", k_error_names.at(static_cast<size_t>(error.code()))}, {"message", error.what()}};
    if (const auto* conflict = dynamic_cast<const VersionConflict*>(&error)) {
      detail["expected_version"] = conflict->expected_version;
      detail["current_version"] = conflict->current_version;
    }
    print_note(printable_json(json_text({{"schema_version", "1"}, {"error", detail}})));
  } else {
    print_note("planguard: " + printable(error.what()));
    const ErrorCode code = error.code();
    if (code == ErrorCode::storage || code == ErrorCode::corrupt || code == ErrorCode::internal) {
      print_note(k_where_to_get_help);
    }
  }
  if (error.code() == ErrorCode::conflict) {
    return k_exit_conflict;
  }
  return error.code() == ErrorCode::denied ? k_exit_denied : k_exit_error;
}

int run_command(const Words& words) {
  const Commands commands = all_commands();
  const Invocation invocation = parse_command_line(commands, words);
  if (invocation.command == nullptr) {
    // A host that borrows another's hooks drops their arguments, and takes any output for a failure.
    const bool is_borrowed_hook = words.empty() && has_hooks_environment() && !is_terminal(Stream::input);
    is_borrowed_hook ? print_note(invocation.help) : print(invocation.help);
    flush_output();
    return k_exit_ok;
  }
  survive_file_size_limit();
  const int status = invocation.command->run(invocation.arguments);
  flush_output();
  return status;
}

/// What hosts call for every tool goes around the table of commands, which takes longer to build than a
/// verdict does.
int dispatch(std::string_view program, const Words& words) {
  if (file_name_of(program) == k_shell_name) {
    return run_shell(words);
  }
  const bool wants_help = words.size() == 2 && is_one_of(words[1], {"--help", "-h"});
  if (!words.empty() && words[0] == "exec" && !wants_help) {
    const Command exec = exec_commands().front();
    return exec.run(parse_parameters(exec, {words.begin() + 1, words.end()}));
  }
  if (!words.empty() && words[0] == "hook" &&
      (words.size() == 1 || (words.size() == 3 && words[1] == "--host"))) {
    // Nothing is left to flush, and the libraries' own clean-up would touch pages that the call has not.
    exit_at_once(run_hook(words.size() == 1 ? "" : words[2]));
  }
  return run_command(words);
}

}  // namespace

int run_program(const Words& argv) {
  const Words words(argv.begin() + (argv.empty() ? 0 : 1), argv.end());
  int status = k_exit_error;
  const auto options_end = std::find(words.begin(), words.end(), "--");
  const bool json = std::find(words.begin(), options_end, "--json") != options_end;
  try {
    return dispatch(argv.empty() ? "" : argv[0], words);
  } catch (const Error& error) {
    status = report(error, json);
  } catch (const std::exception& error) {
    status = report(Error(ErrorCode::internal, error.what()), json);
  }
  // A host that mistypes the hook's command must not be taken to have consent. From a hook that waits, that
  // status would start a turn, and its end another.
  const bool is_hook = !words.empty() && words[0] == "hook";
  return !is_hook ? status : std::ranges::count(words, "--wait") > 0 ? k_exit_error : k_exit_denied;
}

}  // namespace planguard
