#include "guard/app/shell/confined.hpp"

#include <algorithm>

#include "guard/app/shell/caches.hpp"
#include "guard/app/shell/plan_writes.hpp"
#include "guard/sandbox/keeper.hpp"
#include "guard/sandbox/scratch/layers.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/shell/hints.hpp"
#include "policy/shell/script_survey.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/os/process.hpp"

namespace planguard {
namespace {

std::string loss_in_words(const Settlement& settlement) {
  switch (settlement.loss) {
    case Settlement::Loss::dropped_edits:
      return "what this command built or cached was dropped too, as it may hold those changes. What it "
             "printed stands. Send logs to the temp folder, and put a step that needs those changes in the "
             "same command";
    case Settlement::Loss::trial:
      return fmt::format(
          "this command seems to have added or changed a source and put it back ({}), so later commands do "
          "not get what it built or installed. What it printed stands. To keep a build, run it in a command "
          "of its own",
          first_few(settlement.trials));
    case Settlement::Loss::project_changed:
      return "the project changed while this command ran, so what it built was dropped";
    case Settlement::Loss::stale_base:
      return "a source has changed in a way that build tools miss, so this command may have used stale "
             "output. All that was built or installed is dropped now. Run it again";
    case Settlement::Loss::too_large:
      return fmt::format(
          "the scratch layer outgrew its limit of {} GiB and was emptied, so builds start afresh",
          k_max_scratch_size >> 30);
    case Settlement::Loss::disk_full:
      return "the disk is nearly full, so the scratch layer was emptied, and builds start afresh";
    case Settlement::Loss::none:
      break;
  }
  return "";
}

void add_git_folders_below(const std::string& folder, std::vector<std::string>& found) {
  for (const FolderEntry& entry : list_folder_if_readable(folder)) {
    if (entry.kind == FileKind::directory && entry.path.ends_with("/.git")) {
      found.push_back(entry.path);
    } else if (entry.kind == FileKind::directory) {
      add_git_folders_below(entry.path, found);
    }
  }
}

/// What the keeper does for a confined command.
class Escort {
 public:
  Escort(const ShellTerms& terms, std::optional<ScratchRun>& run, const Enclosure& enclosure,
         const ScriptSurvey& script, const Tell& tell)
      : m_terms(terms), m_run(run), m_enclosure(enclosure), m_script(script), m_tell(tell) {}

  KeeperDuties duties() {
    return {.overhear = [this](Outlet stream, auto text) { m_hints.hear(text, stream == Outlet::errors); },
            .news = m_run ? m_run->watch_for_trials(working_directory()) : -1,
            .on_news = [this] { m_run->hear_changes(); },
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
    } else if (ending.status != 0 && m_run && m_run->take_news_of_drop()) {
      m_tell("the real files have changed, so what earlier commands had built or installed was dropped");
    }
    if (const auto hint = m_hints.stash_hint(m_script); hint && !ending.on_terminal && m_enclosure.complete) {
      m_tell(*hint);
    }
    try {
      if (m_enclosure.layered) {
        std::ranges::for_each(keep_plan_writes(m_terms, m_start), m_tell);
      }
    } catch (const Error& error) {
      m_tell(fmt::format("not all changes to the plan could be kept: {}", error.what()));
    }
    settle(ending.children_remain);
  }

  void settle(bool mounted) {
    try {
      if (m_enclosure.layered && !mounted) {
        forget_plan_writes(m_terms);
      }
      Settlement settlement = m_run ? m_run->settle(mounted) : Settlement{};
      const bool had_edits = !settlement.dropped.empty() || !settlement.trials.empty();
      if (!settlement.dropped.empty()) {
        m_tell("while planning, changes to the project do not last. These were dropped: " +
               first_few(std::move(settlement.dropped)));
      }
      if (settlement.loss != Settlement::Loss::none) {
        m_tell(loss_in_words(settlement));
      }
      if (had_edits && m_script.may_build_in_temp && !m_script.tools.empty()) {
        m_tell(
            "nothing in the temp folder is dropped, so what this command built there may hold its changes. "
            "Remove that before you build there again");
      }
    } catch (const Error& error) {
      m_tell(fmt::format("the scratch layer was emptied, so builds start afresh: {}", error.what()));
    }
  }

  const ShellTerms& m_terms;
  std::optional<ScratchRun>& m_run;
  const Enclosure& m_enclosure;
  const ScriptSurvey& m_script;
  const Tell& m_tell;
  HintFinder m_hints;
  int64_t m_start = now_ms();
};

}  // namespace

ScratchRun begin_scratch(ShellTerms& terms, const std::string& session, const ScriptSurvey& script) {
  for (const std::string& folder : {home_directory(), state_directory()}) {
    if (is_within(real_path(folder), terms.top)) {
      throw Error(ErrorCode::denied, fmt::format("the project holds {}", folder));
    }
  }
  Boundary& boundary = terms.boundary;
  const ToolCaches caches = find_tool_caches(boundary, terms.top);
  // Jujutsu's folder ignores itself, and is no more to be changed than git's.
  boundary.unlayered.push_back(join_path(terms.top, ".jj"));
  std::vector<std::string> apart = boundary.sealed;
  apart.insert(apart.end(), boundary.unlayered.begin(), boundary.unlayered.end());
  apart.insert(apart.end(), boundary.carried.begin(), boundary.carried.end());
  std::erase_if(apart, [&](const std::string& path) { return !is_within(path, terms.top); });
  ScratchRun run(session, {terms.top, caches.to_layer, apart, boundary.carried}, script);
  boundary.layers = run.layers();
  // A nested repository would push a commit made on the layer. Finding them all takes a walk.
  if (script.may_push) {
    add_git_folders_below(terms.top, boundary.unlayered);
  }
  boundary.unlayered.insert(boundary.unlayered.end(), caches.logins.begin(), caches.logins.end());
  terms.variables = caches.redirected;
  for (const std::string& volume : volumes_within(boundary, terms.top)) {
    boundary.warnings.push_back(fmt::format(
        "{} is a mount of its own, which the scratch layer cannot cover, so it is read-only. The common "
        "tools' "
        "output goes to the temp folder instead. To let builds write there, list it in `shell.writable`",
        volume));
    terms.variables.merge(redirect_tools(boundary, terms.top));
  }
  return run;
}

Enclosure enter_confinement(ShellTerms terms, const std::optional<std::string>& planner,
                            const std::string& command, const Tell& tell) {
  if (!planner) {
    return enclose(terms.boundary);
  }
  const ScriptSurvey script = survey_script(command, terms.boundary.writable);
  std::optional<ScratchRun> run;
  try {
    if (terms.scratch) {
      run = begin_scratch(terms, *planner, script);
    }
  } catch (const Error&) {
    // The project stays read-only. A command that fails for it says so, and `doctor` says why.
  }
  const std::shared_ptr<Enclosure> enclosure = share_enclosure();
  Escort escort(terms, run, *enclosure, script, tell);
  continue_under_keeper(escort.duties());
  *enclosure = enclose(terms.boundary);
  if (enclosure->layered) {
    run->on_mounted();
  } else if (!terms.top.empty()) {
    terms.variables = redirect_tools(terms.boundary, terms.top);
  }
  if (!terms.top.empty()) {
    terms.variables.merge(redirect_settings(terms.boundary, terms.top));
  }
  for (const auto& [name, value] : terms.variables) {
    set_variable(name, value);
  }
  return *enclosure;
}

}  // namespace planguard
