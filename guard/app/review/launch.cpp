#include "guard/app/review/launch.hpp"

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/child_output.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/system.hpp"

namespace planguard {
namespace {

std::vector<std::string> browser_command(const std::string& choice, const std::string& url) {
  std::vector<std::string> words;
  // A program's path may have spaces.
  for (const std::string_view word :
       is_regular_file(choice) ? std::vector<std::string_view>{choice} : split(choice, ' ')) {
    if (!word.empty()) {
      words.push_back(is_one_of(word, {"'%s'", "\"%s\""}) ? url : replace_all(word, "%s", url));
    }
  }
  if (!contains(choice, "%s")) {
    words.push_back(url);
  }
  return words;
}

}  // namespace

std::string start_review(const std::string& root, const std::string& plan_path) {
  constexpr std::chrono::seconds k_idle_limit = std::chrono::minutes(30);
  constexpr std::chrono::seconds k_start_time{3};
  Launch launch{{own_executable(), "review", "--single-use", "--idle", std::to_string(k_idle_limit.count())},
                root};
  if (path_exists(plan_path)) {
    launch.argv.push_back(plan_path);
  }
  std::string line = read_first_line(start_with_output(launch), k_start_time);
  if (!line.starts_with("http://")) {
    throw Error(
        ErrorCode::internal,
        fmt::format("the review page did not start ({}). Run `planguard review` in a terminal", line));
  }
  return line;
}

void open_in_browser(const std::string& url) {
  // Without a display, xdg-open would start a text browser that nobody sees, and it would spend the ticket.
  const bool has_display = environment_variable("DISPLAY") || environment_variable("WAYLAND_DISPLAY");
  const std::string choices = environment_variable("BROWSER").value_or(url_openers(has_display));
  std::exception_ptr first_failure;
  for (const std::string_view choice : split(choices, ':')) {
    try {
      if (!trim(choice).empty()) {
        start_detached({browser_command(std::string(trim(choice)), url)});
        return;
      }
    } catch (const Error&) {
      first_failure = first_failure ? first_failure : std::current_exception();
    }
  }
  if (first_failure) {
    std::rethrow_exception(first_failure);
  }
}

Fd follow_plan_events() {
  return start_with_output({{own_executable(), "events", "--follow"}});
}

}  // namespace planguard
