#include "guard/app/shell/confined.hpp"

#include <algorithm>

#include "guard/app/shell/caches.hpp"
#include "guard/app/shell/git_view.hpp"
#include "guard/sandbox/keeper.hpp"
#include "guard/sandbox/scratch/layers.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/shell/hints.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/links.hpp"
#include "watch/os/process.hpp"

namespace planguard {
namespace {

constexpr size_t k_most_named = 8;

std::string dropped_line(std::vector<std::string> paths) {
  const size_t more = paths.size() - std::min(paths.size(), k_most_named);
  paths.resize(paths.size() - more);
  return fmt::format("while planning, changes to the project do not last. These were dropped: {}{}",
                     join(paths, ", "), more > 0 ? fmt::format(" and {} more", more) : "");
}

/// What the keeper does for a confined command.
class Escort {
 public:
  Escort(const ShellTerms& terms, std::optional<ScratchRun>& run, const Enclosure& enclosure,
         const Tell& tell)
      : m_terms(terms), m_run(run), m_enclosure(enclosure), m_tell(tell) {}

  KeeperDuties duties() {
    return {.overhear = [this](Outlet stream, auto text) { m_hints.hear(text, stream == Outlet::errors); },
            .on_end = [this](const Ending& ending) { conclude(ending); },
            .on_last_child = [this] { settle(false); }};
  }

 private:
  void conclude(const Ending& ending) {
    const ShellLimits limits{m_enclosure.layered, m_enclosure.guard == MetadataGuard::mounts,
                             m_enclosure.network_cut, own_user_id() != 0, m_terms.boundary.temp};
    if (const auto hint = m_hints.hint(ending.status, ending.on_terminal, limits);
        hint && m_enclosure.complete) {
      m_tell(*hint);
    }
    settle(ending.children_remain);
  }

  void settle(bool mounted) {
    try {
      const Settlement settlement = m_run ? m_run->settle(git_view_of(m_terms.top), mounted) : Settlement{};
      if (!settlement.dropped.empty()) {
        m_tell(dropped_line(settlement.dropped));
      }
      if (settlement.emptied) {
        m_tell(fmt::format(
            "the scratch layer outgrew its limit of {} GiB and was emptied, so builds start afresh",
            k_max_scratch_size >> 30));
      }
    } catch (const Error& error) {
      m_tell(fmt::format("this command's changes were dropped, even in ignored folders: {}", error.what()));
    }
  }

  const ShellTerms& m_terms;
  std::optional<ScratchRun>& m_run;
  const Enclosure& m_enclosure;
  const Tell& m_tell;
  HintFinder m_hints;
};

}  // namespace

ScratchRun begin_scratch(ShellTerms& terms, const std::string& session) {
  for (const std::string& folder : {home_directory(), state_directory()}) {
    if (is_within(real_path(folder), terms.top)) {
      throw Error(ErrorCode::denied, fmt::format("the project holds {}", folder));
    }
  }
  Boundary& boundary = terms.boundary;
  const ToolCaches caches = find_tool_caches(boundary, terms.top);
  ScratchRun run(session, terms.top, caches.to_layer);
  boundary.layers = run.layers();
  boundary.unlayered.insert(boundary.unlayered.end(), caches.logins.begin(), caches.logins.end());
  terms.variables = caches.redirected;
  return run;
}

Enclosure enter_confinement(ShellTerms terms, const std::optional<std::string>& planner, const Tell& tell) {
  if (!planner) {
    return enclose(terms.boundary);
  }
  std::optional<ScratchRun> run;
  try {
    if (terms.scratch) {
      run = begin_scratch(terms, *planner);
    }
  } catch (const Error&) {
    // The project stays read-only. A command that fails for it says so, and `doctor` says why.
  }
  const std::shared_ptr<Enclosure> enclosure = share_enclosure();
  Escort escort(terms, run, *enclosure, tell);
  continue_under_keeper(escort.duties());
  *enclosure = enclose(terms.boundary);
  if (!enclosure->layered && !terms.top.empty()) {
    terms.variables = redirect_tools(terms.boundary, terms.top);
  }
  for (const auto& [name, value] : terms.variables) {
    set_variable(name, value);
  }
  return *enclosure;
}

}  // namespace planguard
