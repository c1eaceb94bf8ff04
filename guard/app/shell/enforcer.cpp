#include "guard/app/shell/enforcer.hpp"

#include <algorithm>
#include <cstring>

#include "guard/app/shell/git_process.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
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

std::string real_entry(const std::string& entry) {
  return join_path(real_path(parent_of(entry)), file_name_of(entry));
}

/// A file that a tool makes under a passing name. Its last name is judged when the tool renames it.
bool is_stepping_stone(const std::string& path, int process) {
  const std::string_view name = file_name_of(path);
  const std::string program = program_of_process(process);
  return (program.ends_with("/sed") && name.starts_with("sed") && name.size() == std::strlen("sedXXXXXX")) ||
         (program.ends_with("/cargo") && name == "CACHEDIR.TAG");
}

}  // namespace

Enforcer::Enforcer(const Project& project, const Writer& writer, const std::string& session,
                   std::string_view host, const Tell& tell)
    : m_project(project),
      m_judge(project, writer, host),
      m_session(session),
      m_agent(writer.agent),
      m_tell(tell) {}

bool Enforcer::permits(const HeldChange& change) {
  using Kind = HeldChange::Kind;
  const std::string entry = entry_named(change.path);
  const bool same_process = std::exchange(m_process, change.process) == change.process;
  const std::string last_written = std::exchange(m_last_written, "");
  switch (change.kind) {
    case Kind::write:
      return entry == "/dev/null" || permits_write(entry, true);
    case Kind::alter:
      return (same_process && entry == last_written) || permits_write(entry, false);
    case Kind::make_entry:  // A link can stand for a folder.
      return permits_folder(entry, false) && permits_entry(entry, false);
    case Kind::make_folder:
      return path_exists(entry) || permits_folder(entry, false);
    case Kind::remove:
      return !path_exists(entry) || permits_entry(entry, true);
    case Kind::remove_folder:
      return !path_exists(entry) || permits_folder(entry, true);
    case Kind::hard_link:
      return permits_write(entry_named(change.source), false) && permits_entry(entry, false);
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
  return overlooks(verdict, entry, real_entry(entry));
}

bool Enforcer::permits_folder(const std::string& entry, bool removes) {
  const auto passes = [&](const std::string& below) {
    const Verdict verdict = m_judge.judge_entry(entry + below).verdict;
    return !is_forbidden(verdict) || overlooks(verdict, entry + below, real_entry(entry) + below);
  };
  // What a folder holds is judged file by file, and a link in its place is not followed.
  const auto is_bare = [&] { return removes ? list_folder_if_readable(entry).empty() : !path_exists(entry); };
  return passes("") && (!is_bare() || passes(k_any_name));
}

bool Enforcer::permits_move(const std::string& source, const std::string& entry) {
  const std::optional<FileInfo> info = entry_info(source);
  if (!info) {
    return true;
  }
  if (info->kind != FileKind::directory) {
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
  if (is_tools_own_write(real) || (!is_forbidden(denial) && is_stepping_stone(real, m_process)) ||
      (is_left_alone(real, denial.rule) && (!name_counts || is_left_alone(named, denial.rule)))) {
    return true;
  }
  if (m_refused.size() < k_most_logged && m_refused.insert(real).second) {
    log(denial, {named});
    if (m_refused.size() <= k_most_told) {
      m_tell(denial.reason);
    }
  }
  return false;
}

bool Enforcer::is_left_alone(const std::string& path, Rule rule) {
  if (m_judge.names_place(path)) {
    return false;
  }
  const std::string top = top_of(path);
  if (top.empty()) {
    return true;
  }
  const std::string folder = m_ignored.around(top, path);
  // "secrets/" names the folder that git ignores, and not one of that name deep inside a package.
  return !folder.empty() &&
         !(rule == Rule::deny_list && is_forbidden(m_judge.judge_entry(folder + k_any_name).verdict));
}

bool Enforcer::is_tools_own_write(const std::string& real) {
  const std::string program = program_of_process(m_process);
  if (program == own_executable()) {
    return is_within(real, real_path(data_directory()));
  }
  if (!is_git(program) || !top_of(program).empty()) {
    return false;
  }
  const bool in_git_folder = contains(real + '/', "/.git/") ||
                             (m_project.worktree && is_within(real, m_project.worktree->common_dir));
  return in_git_folder || (!top_of(real).empty() && !writes_what_it_is_told(m_process));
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
  if (m_toucher.first != m_process) {
    m_toucher = {m_process, is_git(program_of_process(m_process))};
  }
  if (!m_toucher.second) {
    m_touched.note(path, removed);
  }
}

void Enforcer::log_written() {
  std::vector<std::string> paths = m_touched.take([&](const std::string& path) { return top_of(path); });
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
