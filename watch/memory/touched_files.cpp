#include "watch/memory/touched_files.hpp"

#include <algorithm>
#include <set>

#include "policy/base/path.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/os/file_info.hpp"
#include "watch/store/checkpoint_rows.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {
namespace {

std::string from_root(const std::string& path, const std::string& root) {
  return !root.empty() && is_within(path, root) ? std::string(path_below(path, root)) : path;
}

}  // namespace

TouchedFiles files_touched_since(Database& store, const std::string& session, const VerdictPosition& start) {
  const Session owner = find_session(store, session).value_or(Session{});
  const std::string plan = from_root(owner.plan_path, owner.root);
  std::vector<std::string> files;
  const auto collect = [&](const LoggedVerdict& verdict) {
    for (size_t i = verdict.allowed && verdict.kind == "write" ? verdict.paths.size() : 0; i > 0; --i) {
      const std::string path = normal_path(verdict.paths[i - 1]);
      std::string file = from_root(path, verdict.root);
      // Only the handoff may tell Build where the plan is.
      const bool is_plan = file_name_of(path) == file_name_of(owner.plan_path) &&
                           (file == plan || identity_of(std::string(parent_of(path))) ==
                                                identity_of(std::string(parent_of(owner.plan_path))));
      if (!is_plan && !is_in_plan_or_archive(path, owner.plan_path)) {
        files.push_back(std::move(file));
      }
    }
    return true;
  };
  TouchedFiles touched{
      .end = visit_verdicts_since(start, {.sessions = session_and_subagents(store, session)}, collect)};
  std::set<std::string> seen;
  std::copy_if(files.rbegin(), files.rend(), std::back_inserter(touched.files),
               [&](const std::string& file) { return seen.insert(file).second; });
  return touched;
}

}  // namespace planguard
