#pragma once

#include <map>
#include <set>
#include <string>

#include "guard/sandbox/boundary.hpp"
#include "watch/project/ignored.hpp"

namespace planguard {

/// Empty for a name such as a tool gives its own files: hidden, without an extension, or temporary.
std::string_view source_extension_of(std::string_view name);
/// Installers write these whether or not they change.
bool is_lock_file(std::string_view name);
bool is_log_or_database(std::string_view name);

/// Tells a worktree's output from its sources. A path starts at its top, and a prefix is empty, or a folder
/// and a slash.
class OutputRules {
 public:
  /// A file that a command's script `writes` by name is no by-product of a build.
  explicit OutputRules(const Layer& layer, std::set<std::string, std::less<>> writes = {});

  /// What is new is output if git ignores it.
  bool ignores(const std::string& path, bool is_folder) { return m_git.ignores(path, is_folder); }
  /// For what the real project has. An ignored text file, such as `.env`, may be the person's own.
  bool is_real_output(const std::string& prefix, const std::string& name);
  /// Git would ignore a file of any name there, as under "build/" or "out/*".
  bool is_for_output(const std::string& prefix);
  /// Also true of such a folder if the ignore file lets some of its files through, as "*" and "!*.c" do.
  bool has_sources(const std::string& prefix);
  /// A build finds its sources by their extensions, whereas a tool's own file may have a random one.
  bool is_named_like_a_source(const std::string& path);

 private:
  struct SourceNames {
    std::set<std::string, std::less<>> stems;
    std::set<std::string, std::less<>> extensions;
  };

  const SourceNames& source_names(const std::string& prefix);
  std::string real(const std::string& path) const;
  /// As `a.d` is from `a.c`, and `a.js` from `a.ts`.
  bool is_made_from_namesake(const std::string& prefix, const std::string& name);

  const Layer& m_layer;
  std::set<std::string, std::less<>> m_writes;
  GitIgnores m_git;
  /// By prefix.
  std::map<std::string, SourceNames> m_source_names;
};

}  // namespace planguard
