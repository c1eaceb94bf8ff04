#include "guard/app/watcher/watching.hpp"

#include "guard/sandbox/confine.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

/// A hook and systemd start the watcher in "/", which is nobody's project.
std::optional<std::string> project_to_watch() {
  const std::string root = find_project_root(working_directory());
  return root == "/" ? std::nullopt : std::optional(root);
}

}  // namespace

bool watch_from_here(const ServiceOptions& options) {
  refuse_if_confined("watch");
  const std::optional<std::string> root = options.autostarted ? std::nullopt : project_to_watch();
  if (run_service(options, root)) {
    return true;
  }
  try {
    if (root) {
      const Project project = load_project(*root);
      Database store = open_store(StoreAccess::write);
      introduce_project(store, project);
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_policy) {
      throw;
    }
    options.echo(fmt::format("warning: a new project is not covered until this is mended: {}",
                             printable(error.what())));
  }
  return false;
}

ScanReport scan_from_here(const Timings& timings, const std::function<void(size_t, size_t)>& progress) {
  refuse_if_confined("watch");
  return scan_once(project_to_watch(), timings, progress);
}

bool stop_watching() {
  refuse_if_confined("watch stop");
  return stop_watcher();
}

WatcherStatus watcher_status() {
  WatcherStatus status{.health = watcher_health(), .log_path = watcher_log_path()};
  try {
    Database store = open_store(StoreAccess::read);
    status.runs = runs_needing_attention(store);
  } catch (const Error& error) {
    status.store_problem = error.what();
  }
  return status;
}

}  // namespace planguard
