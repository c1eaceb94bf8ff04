#pragma once

#include <set>
#include <string>

#include "guard/app/judge/write_judge.hpp"
#include "guard/app/shell/decision.hpp"
#include "guard/app/shell/ignored_folders.hpp"
#include "guard/app/shell/shell_writes.hpp"
#include "guard/sandbox/held_change.hpp"

namespace planguard {

/// Holds a command's changes against the rules that bind its agent's file tools. The policy is the one in
/// force when the command began.
class Enforcer {
 public:
  /// `project` and `tell` outlive it. `session` may be empty.
  Enforcer(const Project& project, const Writer& writer, const std::string& session, std::string_view host,
           const Tell& tell);

  /// Tells and logs a refusal.
  bool permits(const HeldChange& change);
  /// Logs the files that were written since the last call.
  void log_written();

 private:
  bool permits_write(const std::string& path, bool creates);
  bool permits_entry(const std::string& entry, bool removes);
  bool permits_folder(const std::string& entry, bool removes);
  bool permits_move(const std::string& source, const std::string& entry);

  /// For a denial of the file `real`, which the command calls `named`: whether it is let through all the
  /// same.
  bool overlooks(const Verdict& denial, const std::string& named, const std::string& real);
  bool is_left_alone(const std::string& path, Rule rule);
  bool is_tools_own_write(const std::string& real);
  /// The top of the project's worktree that holds the path, or empty.
  std::string top_of(const std::string& path) const;
  void note_touched(const std::string& path, bool removed);
  void log(const Verdict& verdict, std::vector<std::string> paths) const;

  const Project& m_project;
  WriteJudge m_judge;
  std::string m_session;
  std::string m_agent;
  const Tell& m_tell;
  IgnoredFolders m_ignored;
  ShellWrites m_touched;
  std::set<std::string> m_refused;
  /// Whose call is being judged.
  int m_process = 0;
  /// The last process to touch a file, and whether it was git.
  std::pair<int, bool> m_toucher;
  /// A mode is often set on the file that was just made.
  std::string m_last_written;
};

}  // namespace planguard
