#include "guard/commands/verdict_output.hpp"

#include <algorithm>

#include "guard/cli/output.hpp"
#include "guard/commands/dry_run.hpp"
#include "policy/text/escape.hpp"
#include "policy/text/path.hpp"
#include "policy/text/text.hpp"
#include "watch/disk/clock.hpp"
#include "watch/disk/environment.hpp"
#include "watch/json/json.hpp"

namespace planguard {

std::vector<LoggedVerdict> latest_verdicts(const VerdictFilter& filter, size_t most) {
  std::vector<LoggedVerdict> verdicts;
  visit_verdicts(filter, [&](LoggedVerdict&& verdict) {
    verdicts.push_back(std::move(verdict));
    return verdicts.size() < most;
  });
  std::reverse(verdicts.begin(), verdicts.end());
  return verdicts;
}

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
  return concat(verdict.tool, paths.empty() ? "" : " ", join(paths, ", "));
}

void print_verdict(const LoggedVerdict& verdict, const std::string& root,
                   const std::string& before_decision) {
  print_line(concat(local_time(verdict.time), "  ", before_decision, decision_label(verdict.allowed), "  ",
                    printable(concat(verdict.session, "  ", verdict.agent, "  ",
                                     verdict_subject(verdict, root), "  [", verdict.rule, ']'))));
  if (!verdict.allowed) {
    print_line(coloured("    " + printable(verdict.reason), Colour::dim));
  }
}

}  // namespace planguard
