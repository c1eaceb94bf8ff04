#include "guard/app/plans/reading.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/output/output.hpp"
#include "guard/front/web/review_server.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

std::string plan_to_review(const Arguments& arguments) {
  if (!arguments.has("NAME")) {
    return "";
  }
  PlanChoice choice = choose_named_plan(arguments, Purpose::change, NameMatch::part);
  return plan_history(choice.store, choice.target).plan.path;
}

int review(const Arguments& arguments) {
  constexpr int64_t k_highest_port = 65535;
  const int64_t port = arguments.number("--port").value_or(0);
  if (port > k_highest_port) {
    throw Error(ErrorCode::invalid_argument, "--port is at most 65535");
  }
  ReviewOptions options{.root = load_current_project().root,
                        .plan_path = plan_to_review(arguments),
                        .port = static_cast<int>(port),
                        .opens_browser = !arguments.has("--no-open"),
                        .single_use = arguments.has("--single-use")};
  if (const auto seconds = arguments.number("--idle", 1)) {
    options.idle_limit = std::chrono::seconds(std::min<int64_t>(*seconds, INT32_MAX));
  }
  serve_review(options, [&](const std::string& url, bool is_running_already) {
    print_line(arguments.json() ? json_text({{"schema_version", "1"}, {"url", url}}) : url);
    flush_output();
    if (person_is_present()) {
      print_note(
          fmt::format("Whoever has this URL can approve plans, so keep it from agents. {}",
                      is_running_already ? "Its server was running already." : "Ctrl-C stops the server."));
    }
  });
  return k_exit_ok;
}

}  // namespace

Commands review_commands() {
  return {{"review",
           "Read, comment on, compare and approve plans in a browser",
           {plan_name_parameter(false),
            {"--port", "N", "Listen on this port of 127.0.0.1 (default: a free one)"},
            {"--no-open", "", "Only print the URL"},
            {"--single-use", "", "Print a URL that works once, within five minutes"},
            {"--idle", "SECONDS", "End once no page has been open for this long"}},
           review}};
}

}  // namespace planguard
