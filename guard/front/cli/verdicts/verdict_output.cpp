#include "guard/front/cli/verdicts/verdict_output.hpp"

#include "guard/front/cli/input.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"

namespace planguard {

Json verdicts_json(const std::vector<LoggedVerdict>& verdicts) {
  Json list = Json::array();
  for (const LoggedVerdict& verdict : verdicts) {
    list.push_back({{"time", iso_time(verdict.time)},
                    {"project", verdict.root},
                    {"session", verdict.session},
                    {"agent", verdict.agent},
                    {"tool", verdict.tool},
                    {"decision", verdict.allowed ? "allow" : "deny"},
                    {"rule", verdict.rule},
                    {"reason", verdict.reason},
                    {"paths", verdict.paths}});
  }
  return list;
}

std::string verdict_subject(const LoggedVerdict& verdict, const std::string& root) {
  std::vector<std::string> paths;
  paths.reserve(verdict.paths.size());
  for (const std::string& path : verdict.paths) {
    paths.push_back(short_path(path, root, home_directory()));
  }
  return fmt::format("{}{}{}", verdict.tool, paths.empty() ? "" : " ", join(paths, ", "));
}

void print_verdict(const LoggedVerdict& verdict, const std::string& root,
                   const std::string& before_decision) {
  print_line(fmt::format("{}  {}{}  {}", local_time(verdict.time), before_decision,
                         decision_label(verdict.allowed),
                         printable(fmt::format("{}  {}  {}  [{}]", verdict.session, verdict.agent,
                                               verdict_subject(verdict, root), verdict.rule))));
  if (!verdict.allowed) {
    print_line(coloured("    " + printable(verdict.reason), Colour::dim));
  }
}

Parameter policy_option(bool required) {
  return {"--policy", "FILE", "Use this file in place of the project's policy", required};
}

std::optional<std::string> candidate_policy(const Arguments& arguments) {
  const auto file = arguments.value("--policy");
  return file ? std::optional(typed_path(*file)) : std::nullopt;
}

std::string decision_label(bool allowed) {
  return allowed ? coloured("allow", Colour::green) : coloured("deny ", Colour::red);
}

}  // namespace planguard
