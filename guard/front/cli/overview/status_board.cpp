#include "guard/front/cli/overview/status_board.hpp"

#include "guard/app/plans/wording.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

/// "~/shop-cache (add-cache)"
std::string workplace_in_words(const Workplace& place, const Project& here) {
  const std::string folder =
      place.top.empty() ? "" : short_path(place.top, place.top == here.top ? "/" : here.top, here.home);
  const std::string_view note = place.removed ? std::string_view("removed") : place.branch;
  return note.empty() ? folder : fmt::format("{} ({})", folder, note);
}

std::string time_ago(int64_t time) {
  const int64_t minutes = (now_ms() - time) / 60'000;
  const int64_t hours = minutes / 60;
  return time == 0     ? ""
         : minutes < 1 ? "just now"
         : hours < 1   ? fmt::format("{} min ago", minutes)
         : hours < 48  ? fmt::format("{} h ago", hours)
                       : fmt::format("{} days ago", hours / 24);
}

/// By session or by path, which name one plan from any folder.
std::vector<std::string> cures_for(const BoardEntry& entry, const Project& here) {
  const auto& agent = entry.agent;
  if (!agent) {
    const std::string& path = entry.plan->path;
    const std::string name =
        shell_quoted(is_within(path, here.policy.plans_directory) ? unique_plan_name(here, path) : path);
    return {"show " + name, "approve " + name};
  }
  const std::string session = " --session " + shell_quoted(agent->session.id);
  std::vector<std::string> cures{"show" + session, "approve" + session};
  if (agent->limits.obstacle == Obstacle::borrowed && entry.plan) {
    cures = {"use " + shell_quoted(entry.plan->name()) + session};
  } else if (agent->awaited == Awaited::plan) {
    cures = {"use NAME" + session};
  }
  if (agent->limits.held) {
    cures.push_back("release" + session);
  }
  return cures;
}

void print_waiting(const BoardEntry& entry, const Project& here, bool with_all_cures) {
  const auto& agent = entry.agent;
  std::vector<std::string> facts{std::string(entry.state), agent ? agent->session.host : "",
                                 workplace_in_words(entry.place, here), time_ago(entry.active)};
  std::erase(facts, "");
  print_line("  " + coloured(printable(shorten(entry.title, 100)), Colour::yellow));
  print_line("    " + coloured(printable(join(facts, ", ")), Colour::dim));
  const bool awaits = agent && agent->awaited != Awaited::nothing;
  if (awaits) {
    print_line(
        printable(fmt::format("    Session {} {}.", agent->session.id, awaited_in_words(agent->limits))));
  }
  for (const std::string& blocker : entry.blockers) {
    print_line(printable(fmt::format("    {}: {}", agent ? "Blocked by" : "Needs", blocker)));
  }
  std::vector<std::string> cures =
      awaits || entry.wants_verdict ? cures_for(entry, here) : std::vector<std::string>();
  cures.resize(with_all_cures || cures.empty() ? cures.size() : 1);
  for (const std::string& cure : cures) {
    print_line(coloured(printable("    planguard plans " + cure), Colour::cyan));
  }
}

}  // namespace

void print_board(const Board& board, const Project& here) {
  // So that it all fits on one screen.
  constexpr size_t k_most_with_all_cures = 3;
  constexpr size_t k_most_lone_plans = 6;
  constexpr size_t k_first_of_second_line = 4;
  std::vector<std::vector<std::string>> others{
      {"AGENT", "STATE", "PLAN", "TASKS", "ACTIVE", "HOST", "WORKTREE", "SESSION"}};
  size_t waiting = 0;
  size_t lone_plans = 0;
  size_t more_plans = board.older_plans;
  if (more_plans > 0 || (!board.entries.empty() && board.entries.front().waits)) {
    print_line("\n" + coloured("Waiting for you", Colour::bold));
  }
  for (const BoardEntry& entry : board.entries) {
    if (!entry.waits && entry.agent) {
      others.push_back(
          {shorten(entry.title, 40), std::string(entry.state), entry.plan ? status_text(*entry.plan) : "",
           entry.plan ? progress_text(*entry.plan) : "", time_ago(entry.active), entry.agent->session.host,
           workplace_in_words(entry.place, here), entry.agent->session.id});
    } else if (!entry.agent && entry.plan && ++lone_plans > k_most_lone_plans) {
      ++more_plans;
    } else {
      print_waiting(entry, here, ++waiting <= k_most_with_all_cures);
    }
  }
  if (more_plans > 0) {
    print_line(
        fmt::format("  {} older {}: planguard review", more_plans, more_plans == 1 ? "plan" : "plans"));
  }
  if (others.size() > 1) {
    print_line("\n" + coloured(waiting > 0 ? "Other agents" : "Agents", Colour::bold));
    print_table(others, "  ", k_first_of_second_line);
  }
}

}  // namespace planguard
