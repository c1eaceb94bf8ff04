#pragma once

#include <string>
#include <vector>

#include "guard/app/judge/protected_files.hpp"
#include "guard/app/judge/switch_files.hpp"
#include "guard/app/sessions/visit.hpp"
#include "watch/os/links.hpp"
#include "watch/project/places.hpp"

namespace planguard {

struct WriteVerdict {
  Verdict verdict;
  /// Absolute: each place that some reading of the call would open.
  std::vector<std::string> paths;
};

/// Asks the policy about the files that a call would really touch. The hook and every dry run go through
/// here.
class WriteJudge {
 public:
  /// The visit has a project, and outlives the judge.
  WriteJudge(Visit& visit, std::string_view host);
  /// Without a store, and so without knowing whose plan a file is. `project` outlives the judge.
  WriteJudge(const Project& project, Writer writer, std::string_view host);

  /// From now on a host's settings file is judged by what it would then hold, too.
  void judge_contents(Foresight foresight) { m_foresight = std::move(foresight); }

  /// `base` is where a relative path starts. Every reading of the path must pass.
  WriteVerdict judge_path(std::string_view spelled, std::string_view base, Tilde tilde) const;
  /// For a call that removes or renames the entry itself, so that a link there is not followed.
  WriteVerdict judge_entry(const std::string& absolute) const;
  /// Whether a deny rule or the guard's own list names the file by where it lies, and not only by what it is
  /// called. `real` is free of links. True if a broken policy leaves that in doubt.
  bool names_place(const std::string& real) const;
  /// Every path must pass, in every dialect that accepts the patch.
  WriteVerdict judge_patch(std::string_view text, const std::vector<PatchDialect>& dialects,
                           std::string_view base) const;
  /// For a call that cannot be judged by its paths.
  WriteVerdict refuse(Rule rule, const std::string& reason) const;

 private:
  WriteVerdict refuse_unknown(const Error& error, std::string path) const;
  Verdict judge_destination(Destination found) const;
  /// Empty unless plans are folders.
  std::string folder_holding(const std::string& real) const;
  bool is_new_folder(const std::string& folder) const;
  WriteTarget::Owner owner_of(const std::string& real) const;

  const Project& m_project;
  Visit* m_visit = nullptr;
  Writer m_writer;
  ProtectedFiles m_protected;
  mutable Places m_places;
  Foresight m_foresight;
};

}  // namespace planguard
