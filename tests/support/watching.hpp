#pragma once

#include <string>
#include <vector>

#include "support/sandbox.hpp"
#include "watch/store/database.hpp"

namespace planguard::test {

using Texts = std::vector<std::string>;

/// A sandbox whose project keeps its plans in docs/plans.
class Watched : public Sandbox {
 public:
  explicit Watched(Texts watch_flags = {});

  /// Returns once its first scan is recorded. `wrapper` goes before the binary.
  Process start_watcher(const Texts& more_flags = {}, Texts wrapper = {}) const;
  Json health() const { return json({"watch", "status"}); }
  std::string log() const { return read(home + "/.local/state/planguard/watcher.log"); }

  /// The text of each revision, the oldest first. Unlike `plans history`, this records nothing.
  Texts revisions(const std::string& file) const;
  /// Whether the revisions come to be exactly these.
  bool records(const std::string& file, const Texts& texts) const;
  /// Returns once the watcher has looked at everything that happened before.
  void catch_up();
  void save_by_rename(const std::string& file, const std::string& text) const;
  /// A writable connection, to lock or damage the store.
  Database connect() const;

 private:
  Texts m_flags;
  int m_markers = 0;
};

/// Returns once the process is stopped.
void suspend(const Process& process);
/// A zombie does not count.
bool is_alive(int pid);
size_t occurrences(const std::string& text, const std::string& part);
/// Says so in the test's output if not, and fails in CI.
bool has_user_namespaces(const Sandbox& box);

}  // namespace planguard::test
