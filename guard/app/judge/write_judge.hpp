#pragma once

#include <string>
#include <vector>

#include "guard/app/judge/protected_files.hpp"
#include "guard/app/sessions/visit.hpp"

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

  /// `base` is where a relative path starts. Every reading of the path must pass.
  WriteVerdict judge_path(std::string_view spelled, std::string_view base, Tilde tilde) const;
  /// Every path must pass, in every dialect that accepts the patch.
  WriteVerdict judge_patch(std::string_view text, const std::vector<PatchDialect>& dialects,
                           std::string_view base) const;
  /// For a call that cannot be judged by its paths.
  WriteVerdict refuse(Rule rule, const std::string& reason) const;

 private:
  WriteTarget look_at(const std::string& absolute) const;

  Visit& m_visit;
  Writer m_writer;
  ProtectedFiles m_protected;
};

}  // namespace planguard
