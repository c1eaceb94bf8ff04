#pragma once

#include <map>
#include <set>
#include <string>

#include "guard/app/judge/write_judge.hpp"
#include "guard/app/shell/decision.hpp"
#include "guard/app/shell/git_process.hpp"
#include "guard/app/shell/shell_writes.hpp"
#include "guard/app/shell/temporary_files.hpp"
#include "guard/sandbox/held_change.hpp"
#include "watch/project/ignored.hpp"

namespace planguard {

/// Holds a command's changes against the rules that bind its agent's file tools. The policy is the one in
/// force when the command began.
class Enforcer {
 public:
  /// `project` and `tell` outlive it. `session` may be empty.
  Enforcer(const Project& project, const Writer& writer, const std::string& session, std::string_view host,
           const Tell& tell);
  Enforcer(const Enforcer&) = delete;
  Enforcer& operator=(const Enforcer&) = delete;

  /// Tells and logs a refusal.
  bool permits(const HeldChange& change);
  /// Removes the temporary files that are left, and logs those that were written since the last call.
  void settle(bool children_remain);

 private:
  /// What the held call would leave in the file. Nothing if it only opens it.
  std::optional<std::string> text_to_come(const std::string& file) const;
  bool permits_write(const std::string& path, bool creates);
  bool permits_entry(const std::string& entry, bool removes);
  bool permits_folder(const std::string& entry, bool removes);
  bool permits_move(const std::string& source, const std::string& entry);

  /// For a denial of the file `real`, which the command calls `named`: whether it is let through all the
  /// same.
  bool overlooks(const Verdict& denial, const std::string& named, const std::string& real);
  bool is_left_alone(const std::string& path, const Verdict& denial);
  bool is_temporary(const std::string& real, const Verdict& denial);
  /// By a file tool, or as output that git ignores.
  bool may_write(const std::string& real);
  /// Nothing if the writer is neither git nor planguard, or has no such right. Else whether it may.
  std::optional<bool> permits_own_write(const std::string& real);
  void refuse(Verdict denial, const std::string& named, const std::string& real, std::string_view more = "");
  GitIgnores& ignores_of(const std::string& top);
  bool is_in_removed_cache(const std::string& path);
  /// The top of the project's worktree that holds the path, or empty.
  std::string top_of(const std::string& path) const;
  void note_touched(const std::string& path, bool removed);
  void log(const Verdict& verdict, std::vector<std::string> paths) const;

  const Project& m_project;
  WriteJudge m_judge;
  std::string m_session;
  std::string m_agent;
  const Tell& m_tell;
  /// By the worktree's top.
  std::map<std::string, GitIgnores> m_ignores;
  /// Caches whose own `.gitignore` the command has removed.
  std::set<std::string> m_unignored_folders;
  TemporaryFiles m_temporary;
  UncommittedEdits m_edits;
  HalfAppliedPatch m_patch;
  ShellWrites m_touched;
  std::set<std::string> m_refused;
  /// The call that is being judged.
  HeldChange m_change;
  /// It moves a file that was not temporary. Under a temporary name that would be removed at the end.
  bool m_moves_lasting_file = false;
  /// The last process to touch a file, and whether it was git.
  std::pair<int, bool> m_toucher;
  /// A mode is often set on the file that was just made.
  std::string m_last_written;
};

}  // namespace planguard
