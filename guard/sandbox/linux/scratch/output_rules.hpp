#pragma once

#include <map>
#include <set>
#include <string>

#include "guard/sandbox/boundary.hpp"
#include "policy/shell/script_survey.hpp"
#include "watch/project/ignored.hpp"

namespace planguard {

/// Tells a worktree's output from its sources. A path starts at its top, and a prefix is empty, or a folder
/// and a slash.
class OutputRules {
 public:
  OutputRules(const Layer& layer, const ScriptSurvey& script);

  /// What is new is output if git ignores it.
  bool ignores(const std::string& path, bool is_folder) { return m_git.ignores(path, is_folder); }
  /// For what the real project has. An ignored text file, such as `.env`, may be the person's own.
  bool is_real_output(const std::string& prefix, const std::string& name);
  /// Git would ignore a file of any name there, as under "build/" or "out/*".
  bool is_for_output(const std::string& prefix);
  /// Also true of such a folder if the ignore file lets some of its files through, as "*" and "!*.c" do.
  bool has_sources(const std::string& prefix);

 private:
  std::string real(const std::string& path) const;
  /// As `a.d` is from `a.c`, and `a.js` from `a.ts`.
  bool is_made_from_namesake(const std::string& prefix, const std::string& name);

  const Layer& m_layer;
  const ScriptSurvey& m_script;
  GitIgnores m_git;
  /// By prefix.
  std::map<std::string, std::set<std::string>> m_source_stems;
};

}  // namespace planguard
