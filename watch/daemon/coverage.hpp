#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "watch/daemon/log.hpp"
#include "watch/store/database.hpp"

namespace planguard {

using PathSet = std::set<std::string, std::less<>>;

/// The files that the watcher answers for.
struct Coverage {
  /// Each plans directory, and whether its subfolders count.
  std::map<std::string, bool, std::less<>> directories;
  /// Sessions' plan files that lie elsewhere: their folders, and the sorted hashes of their paths. A host
  /// that names its own plans makes every plan a stray, and the paths themselves would take megabytes.
  PathSet stray_folders;
  std::vector<size_t> stray_hashes;
  /// An edit to one of these may move a plans directory.
  PathSet policy_files;

  bool covers(std::string_view path) const;
  bool is_in_a_directory(std::string_view path) const;
  /// Whether `folder` is a plans directory, or a subfolder that counts.
  bool holds_plans(std::string_view folder) const;

  bool operator==(const Coverage&) const = default;
};

/// Calls `visit` with each session's plan file that lies in none of the coverage's directories.
void visit_strays(Database& store, const Coverage& coverage, const std::function<void(std::string&&)>& visit);

/// Works out the coverage from the store's projects and sessions, and from each project's policy.
class Surveyor {
 public:
  /// `own_root` is the project that the watcher was started in, which it registers.
  Surveyor(Log& log, std::optional<std::string> own_root) : m_log(log), m_own_root(std::move(own_root)) {}

  /// Reads only the policies of new or changed projects, unless `reread_policies`.
  Coverage survey(Database& store, bool reread_policies);

 private:
  struct ProjectPlaces {
    std::string stored_directory;
    /// From the last policy that could be read.
    std::string directory;
    bool nested = false;
    PathSet policy_files;
    /// Why the policy cannot be read now.
    std::string problem;
  };

  void read_policy(Database& store, const std::string& root, ProjectPlaces& places);

  Log& m_log;
  std::optional<std::string> m_own_root;
  bool m_registered = false;
  std::map<std::string, ProjectPlaces> m_projects;
};

}  // namespace planguard
