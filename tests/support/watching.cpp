#include "support/watching.hpp"

#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>
#include <fstream>

#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/store/revisions.hpp"
#include "watch/store/store.hpp"

namespace planguard::test {
namespace {

/// The state letter of /proc/PID/stat, or 0.
char state_of(int pid) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid)), line);
  return line.empty() ? '\0' : line.at(line.rfind(')') + 2);
}

}  // namespace

Watched::Watched(Texts watch_flags) : m_flags(std::move(watch_flags)) {
  project_policy("plans: {directory: docs/plans}\n");
}

Process Watched::start_watcher(const Texts& more_flags, Texts wrapper) const {
  wrapper.insert(wrapper.end(), {binary_path(), "watch"});
  wrapper.insert(wrapper.end(), m_flags.begin(), m_flags.end());
  wrapper.insert(wrapper.end(), more_flags.begin(), more_flags.end());
  Process watcher = spawn(wrapper);
  const bool ready = eventually([&] {
    const Json now = health();
    return now["pid"] == watcher.pid() && now["ready"] == true;
  });
  INFO(watcher.output().err);
  REQUIRE(ready);
  return watcher;
}

Texts Watched::revisions(const std::string& file) const {
  Texts texts;
  Database database(file_uri(store()), false);
  const Plan plan = find_plan(database, path(file)).value_or(Plan{});
  for (const Revision& revision : revisions_of(database, plan)) {
    texts.push_back(revision_text(database, plan, revision.version));
  }
  return texts;
}

bool Watched::records(const std::string& file, const Texts& texts) const {
  std::string seen;
  const bool matched = eventually([&] {
    try {
      const Texts found = revisions(file);
      seen = join(found, " | ");
      return found == texts;
    } catch (const std::exception& error) {  // The store may be on its way.
      seen = error.what();
      return false;
    }
  });
  if (!matched) {
    UNSCOPED_INFO("revisions: " << seen << "\nlog:\n" << log());
  }
  return matched;
}

void Watched::catch_up() {
  // Twice, because the first marker may be handled ahead of others in its batch.
  for (int round = 0; round < 2; ++round) {
    const std::string marker = fmt::format("docs/plans/marker-{}.md", ++m_markers);
    write(marker, "marker");
    REQUIRE(records(marker, {"marker"}));
  }
}

void Watched::save_by_rename(const std::string& file, const std::string& text) const {
  write(file + ".tmp", text);
  std::filesystem::rename(path(file + ".tmp"), path(file));
}

Database Watched::connect() const {
  return {file_uri(store()), true};
}

void suspend(const Process& process) {
  kill(process.pid(), SIGSTOP);
  REQUIRE(eventually([&] { return state_of(process.pid()) == 'T'; }));
}

bool is_alive(int pid) {
  const char state = state_of(pid);
  return state != '\0' && state != 'Z';
}

size_t occurrences(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + part.size())) {
    ++count;
  }
  return count;
}

bool has_user_namespaces(const Sandbox& box) {
  const Outcome probe = box.shell("unshare --user --map-root-user --mount mount -t tmpfs tmpfs \"$HOME\"");
  if (probe.status != 0) {
    WARN("skipped: this system permits no user namespace: " << probe.err);
    REQUIRE_FALSE(environment_variable("CI"));
  }
  return probe.status == 0;
}

}  // namespace planguard::test
