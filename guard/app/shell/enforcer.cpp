#include "guard/app/shell/enforcer.hpp"

#include <algorithm>
#include <utility>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/shell/hints.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/store/verdict_log.hpp"

namespace planguard {
namespace {

constexpr size_t k_most_told = 10;
constexpr size_t k_most_logged = 200;
/// A rule that denies this in a folder denies the folder.
constexpr const char* k_any_name = "/*";

/// The kernel follows a link before it goes up from it.
std::string entry_named(const std::string& path) {
  const size_t last_step_up = (path + '/').rfind("/../");
  return normal_path(last_step_up == std::string::npos
                         ? path
                         : real_path(path.substr(0, last_step_up + 3)) + '/' + path.substr(last_step_up + 3));
}

/// Not merely absent from a list of what is allowed, which says nothing of folders.
bool is_forbidden(const Verdict& verdict) {
  return !verdict.allowed && (verdict.rule == Rule::deny_list || verdict.rule == Rule::self_protect);
}

/// Opened with O_TMPFILE, and named by its descriptor.
bool is_nameless(const std::string& source) {
  const std::optional<FileInfo> info = identity_of(source) ? file_info(source) : std::nullopt;
  return info && info->hard_links == 0;
}

std::string real_entry(const std::string& entry) {
  return join_path(real_path(parent_of(entry)), file_name_of(entry));
}

bool needs_free_name(const HeldChange& change) {
  using Kind = HeldChange::Kind;
  return change.kind == Kind::make_entry || change.kind == Kind::make_folder ||
         change.kind == Kind::hard_link || change.replaces_nothing;
}

bool is_removal(const HeldChange& change) {
  return change.kind == HeldChange::Kind::remove || change.kind == HeldChange::Kind::remove_folder;
}

/// Outside an agent's `allow` list or its plan's scope, and nothing worse.
bool is_merely_unlisted(const Verdict& denial) {
  return denial.rule == Rule::not_listed || denial.rule == Rule::outside_plan;
}

}  // namespace

Enforcer::Enforcer(const Project& project, const Writer& writer, const std::string& session,
                   std::string_view host, const Tell& tell)
    : m_project(project),
      m_judge(project, writer, host),
      m_session(session),
      m_agent(writer.agent),
      m_tell(tell) {
  m_judge.judge_contents([this](const auto& file, const auto& /*before*/) { return text_to_come(file); });
}

std::optional<std::string> Enforcer::text_to_come(const std::string& file) const {
  using Kind = HeldChange::Kind;
  const bool moves = m_change.kind == Kind::move;
  if (m_change.kind == Kind::remove || (moves && is_within(file, real_entry(entry_named(m_change.source))))) {
    return "";
  }
  return moves && is_regular_file(m_change.source) ? read_file(m_change.source, k_max_plan_size)
                                                   : std::nullopt;
}

bool Enforcer::permits(const HeldChange& change) {
  using Kind = HeldChange::Kind;
  m_patch.note(change);
  const std::string entry = entry_named(change.path);
  const bool same_process = std::exchange(m_change, change).process == change.process;
  m_moves_lasting_file = false;
  const std::string last_written = std::exchange(m_last_written, "");
  // The kernel refuses it. That is how `ln` and `mv` learn that they were given a folder.
  if (needs_free_name(change) && path_exists(entry)) {
    return true;
  }
  switch (change.kind) {
    case Kind::write:
      return entry == "/dev/null" || permits_write(entry, true);
    case Kind::alter:
      return (same_process && entry == last_written) || permits_write(entry, false);
    case Kind::make_entry:  // A link can stand for a folder.
      return permits_folder(entry, false) && permits_entry(entry, false);
    case Kind::make_folder:
      return permits_folder(entry, false);
    case Kind::remove:
      return !path_exists(entry) || permits_entry(entry, true);
    case Kind::remove_folder:
      return !path_exists(entry) || permits_folder(entry, true);
    case Kind::hard_link:
      return (is_nameless(change.source) || permits_write(entry_named(change.source), false)) &&
             permits_entry(entry, false);
    case Kind::move:
      return permits_move(entry_named(change.source), entry);
    case Kind::exchange:
      break;
  }
  return permits_move(entry_named(change.source), entry) && permits_move(entry, entry_named(change.source));
}

bool Enforcer::permits_write(const std::string& path, bool creates) {
  const Verdict verdict = m_judge.judge_path(path, "/", Tilde::literal).verdict;
  if (verdict.allowed) {
    note_touched(path, false);
    m_last_written = path;
    return true;
  }
  // The kernel has a better answer for a file that is not there, or a path that leads nowhere.
  const std::optional<FileInfo> info = identity_of(path) ? file_info(path) : std::nullopt;
  if (info ? info->kind == FileKind::directory && !is_forbidden(verdict) : !creates) {
    return true;
  }
  return overlooks(verdict, path, verdict.rule == Rule::bad_path ? path : real_path(path));
}

bool Enforcer::permits_entry(const std::string& entry, bool removes) {
  const Verdict verdict = m_judge.judge_entry(entry).verdict;
  if (verdict.allowed) {
    note_touched(entry, removes);
    return true;
  }
  const std::string real = real_entry(entry);
  return (m_change.kind == HeldChange::Kind::remove && is_merely_unlisted(verdict) &&
          is_in_removed_cache(real)) ||
         overlooks(verdict, entry, real);
}

bool Enforcer::permits_folder(const std::string& entry, bool removes) {
  const auto passes = [&](const std::string& below) {
    const Verdict verdict = m_judge.judge_entry(entry + below).verdict;
    return !is_forbidden(verdict) || overlooks(verdict, entry + below, real_entry(entry) + below);
  };
  // What a folder holds is judged file by file, and a link in its place is not followed.
  const auto is_bare = [&] { return removes ? list_folder_if_readable(entry).empty() : !path_exists(entry); };
  if (!passes("") || (is_bare() && !passes(k_any_name))) {
    return false;
  }
  if (!removes && m_change.kind != HeldChange::Kind::make_entry && !path_exists(entry)) {
    m_temporary.note_folder(real_entry(entry), m_change);
  }
  return true;
}

bool Enforcer::permits_move(const std::string& source, const std::string& entry) {
  const std::optional<FileInfo> info = entry_info(source);
  if (!info) {
    return true;
  }
  if (info->kind != FileKind::directory) {
    m_moves_lasting_file = !m_temporary.holds(real_entry(source));
    return (info->kind != FileKind::link || permits_folder(entry, false)) && permits_entry(entry, false) &&
           permits_entry(source, true);
  }
  return permits_folder(source, true) && permits_folder(entry, false) &&
         std::ranges::all_of(list_folder(source), [&](const FolderEntry& inner) {
           return permits_move(inner.path, join_path(entry, file_name_of(inner.path)));
         });
}

bool Enforcer::overlooks(const Verdict& denial, const std::string& named, const std::string& real) {
  // A denied name may be a link to a place that is left alone.
  const bool name_counts = named != real && is_forbidden(denial);
  if (is_left_alone(real, denial) && (!name_counts || is_left_alone(named, denial))) {
    return true;
  }
  // Git comes first: what a switch or a stash brings is to last, however temporary it looks.
  const std::optional<bool> own = permits_own_write(real);
  if (own.value_or(false) || is_temporary(real, denial)) {
    return true;
  }
  refuse(
      denial, named, real,
      own ? " It has changes that are not committed, and git would discard them. Name only your own files, "
            "as in `git stash push -- FILE`, or ask the user. If a stash stopped halfway, `git checkout "
            "stash -- FILE` brings yours back."
          : "");
  return false;
}

void Enforcer::refuse(Verdict denial, const std::string& named, const std::string& real,
                      std::string_view more) {
  m_patch.note_refusal();
  if (m_refused.size() < k_most_logged && m_refused.insert(real).second) {
    denial.reason += more;
    log(denial, {named});
    if (m_refused.size() <= k_most_told) {
      m_tell(denial.reason);
    }
  }
}

GitIgnores& Enforcer::ignores_of(const std::string& top) {
  return m_ignores.try_emplace(top, top).first->second;
}

/// `rm -r` may take the file by which a cache ignores itself before it takes the rest.
bool Enforcer::is_in_removed_cache(const std::string& path) {
  const bool is_ignore_file = path.ends_with("/.gitignore");
  if (!is_ignore_file && m_unignored_folders.empty()) {
    return false;
  }
  const std::string top = top_of(path);
  if (top.empty() || path == top) {
    return false;
  }
  GitIgnores& git = ignores_of(top);
  git.refresh();
  const std::string folder(parent_of(path));
  if (is_ignore_file && folder != top && is_regular_file(path) && git.ignores(path_below(path, top), false)) {
    const std::string patterns = '\n' + read_file(path, k_max_plan_size).value_or("") + '\n';
    if (contains(patterns, "\n*\n") && !contains(patterns, "\n!")) {
      m_unignored_folders.insert(folder);
    }
  }
  return std::ranges::any_of(m_unignored_folders,
                             [&](const auto& cache) { return is_within(path, cache); }) &&
         !git.tracks(path_below(path, top));
}

bool Enforcer::is_left_alone(const std::string& path, const Verdict& denial) {
  if (m_judge.names_place(path)) {
    return false;
  }
  const std::string top = top_of(path);
  if (top.empty() || path == top) {
    return top.empty();
  }
  GitIgnores& git = ignores_of(top);
  git.refresh();  // A tool may just have made its folder ignore itself.
  const std::string_view below = path_below(path, top);
  if (is_merely_unlisted(denial)) {
    return git.ignores(below, false);
  }
  const std::string_view folder = git.matched_folder_above(below);
  if (folder.empty() || git.tracks(below)) {
    return false;
  }
  // "secrets/" names the folder that git ignores, and not one of that name deep inside a package.
  return denial.rule != Rule::deny_list ||
         !is_forbidden(m_judge.judge_entry(join_path(top, folder) + k_any_name).verdict);
}

bool Enforcer::may_write(const std::string& real) {
  const Verdict verdict = m_judge.judge_entry(real).verdict;
  return verdict.allowed || is_left_alone(real, verdict);
}

bool Enforcer::is_temporary(const std::string& real, const Verdict& denial) {
  // Git may have put denied names there, as it does in a clone.
  if (is_removal(m_change) && m_temporary.lies_in_temporary_folder(real)) {
    return true;
  }
  return is_merely_unlisted(denial) && !m_moves_lasting_file &&
         m_temporary.admits(real, top_of(real), m_change,
                            [this](const auto& path) { return may_write(path); });
}

std::optional<bool> Enforcer::permits_own_write(const std::string& real) {
  const std::string program = program_of_process(m_change.process);
  if (program == own_executable() && is_within(real, real_path(data_directory()))) {
    return true;
  }
  if (!is_git(program) || !top_of(program).empty()) {
    return std::nullopt;
  }
  if (contains(real + '/', "/.git/") ||
      (m_project.worktree && is_within(real, m_project.worktree->common_dir))) {
    return true;
  }
  if (top_of(real).empty() || writes_what_it_is_told(m_change.process)) {
    return std::nullopt;
  }
  return !m_edits.are_in(real, m_change.process);
}

std::string Enforcer::top_of(const std::string& path) const {
  for (auto worktree = m_project.worktree ? worktree_of(parent_of(path)) : std::nullopt; worktree;
       worktree = worktree->top == "/" ? std::nullopt : worktree_of(parent_of(worktree->top))) {
    if (worktree->common_dir == m_project.worktree->common_dir) {
      return worktree->top;
    }
  }
  return is_within(path, m_project.top) ? m_project.top : "";
}

void Enforcer::note_touched(const std::string& path, bool removed) {
  if (m_session.empty() || contains(path, "/.git/")) {
    return;
  }
  if (m_toucher.first != m_change.process) {
    m_toucher = {m_change.process, is_git(program_of_process(m_change.process))};
  }
  if (!m_toucher.second) {
    m_touched.note(path, removed);
  }
}

void Enforcer::settle(bool children_remain) {
  m_patch.finish();
  auto [left, self_ignoring] =
      m_temporary.remove_left_over([this](const auto& path) { return may_write(path); }, children_remain);
  if (!self_ignoring.empty()) {
    const std::string reason =
        "these new folders made git ignore them, so the path rules did not hold inside. Tell the user: " +
        first_few(self_ignoring);
    m_tell(reason);
    log({true, Rule::unrestricted, reason}, std::move(self_ignoring));
  }
  if (!left.empty()) {
    m_tell("these were made as temporary files, where this agent may not write, and so were removed: " +
           first_few(std::move(left)));
  }
  for (auto& [top, git] : m_ignores) {
    git.refresh();
  }
  std::pair<std::string, std::string> last;  // A folder, and the top of its worktree.
  std::vector<std::string> paths = m_touched.take([&](const std::string& path) {
    if (last.first != parent_of(path)) {
      last = {std::string(parent_of(path)), top_of(path)};
    }
    const std::string& top = last.second;
    return !top.empty() && path != top && !ignores_of(top).matches(path_below(path, top), false);
  });
  if (!paths.empty()) {
    log({true, Rule::unrestricted, "A shell command changed these files, and no rule kept it from them."},
        std::move(paths));
  }
}

void Enforcer::log(const Verdict& verdict, std::vector<std::string> paths) const {
  prepare_verdict_log();
  log_verdict({.time = now_ms(),
               .root = m_project.root,
               .session = m_session,
               .agent = m_agent,
               .tool = "shell",
               .kind = "write",
               .allowed = verdict.allowed,
               .rule = std::string(name_of(verdict.rule)),
               .reason = verdict.reason,
               .paths = std::move(paths)});
}

}  // namespace planguard
