#pragma once

#include "guard/app/verify/verification.hpp"

// A verification in words, for a terminal and for a host's window.
namespace planguard {

struct ReportLine {
  /// Such as "as planned" or "failed". Empty for a line that stands alone.
  std::string label;
  /// Users' text, as it is.
  std::string text;
};

std::vector<ReportLine> report_lines(const Verification& verification);
/// For a host's window: the counts first, what needs a look next, and no more than fits there.
std::string report_text(const Verification& verification);

/// "3 changed as planned, 2 unplanned, 1 task unproven, 1 check failed", without what is zero.
std::string counts_text(const Verification& verification);

/// Why a person should mind, without the advice that the verdict has for an agent. `rule` is its name, as the
/// log has it.
std::string denial_for_person(std::string_view rule);

}  // namespace planguard
