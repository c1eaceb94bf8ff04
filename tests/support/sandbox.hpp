#pragma once

#include <sys/types.h>

#include <functional>
#include <iosfwd>
#include <map>
#include <string>
#include <vector>

#include "watch/json/json.hpp"

namespace planguard {

/// For Catch2's reports.
std::ostream& operator<<(std::ostream& out, const Json& value);

}  // namespace planguard

namespace planguard::test {

/// As RFC 7386: objects merge, and a null removes its key.
void merge_patch(Json& document, const Json& patch);

struct Outcome {
  /// The exit status, or 128 plus the signal.
  int status = -1;
  std::string out;
  std::string err;

  Json json() const { return parse_json(out, "standard output"); }
  /// Each line of standard output.
  std::vector<Json> json_lines() const;
};

/// A child process with its output in files. Killed, if it still runs, when this ends.
class Process {
 public:
  Process(pid_t pid, std::string output_stem) : m_pid(pid), m_output_stem(std::move(output_stem)) {}
  Process(Process&& other) noexcept;
  ~Process();

  pid_t pid() const { return m_pid; }
  /// What it has printed so far.
  Outcome output() const;
  Outcome wait();
  Outcome stop(int signal);

 private:
  pid_t m_pid;
  std::string m_output_stem;
};

/// A scratch home with a project in it, and the real binary to run there. The user policy turns
/// `watch.autostart` off, and any watcher is stopped at the end. Relative paths start at the project.
class Sandbox {
 public:
  explicit Sandbox(const std::string& project_name = "project");
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  std::string base;
  std::string home;
  std::string project;
  /// For the processes that start from now on.
  std::string cwd;
  std::map<std::string, std::string> env;

  std::string path(const std::string& relative) const;
  /// In place, making its folder.
  void write(const std::string& file, const std::string& content) const;
  /// Empty if it is absent.
  std::string read(const std::string& file) const;
  bool exists(const std::string& file) const;
  void project_policy(const std::string& yaml) const { write(".planguard.yaml", yaml); }
  /// Adds `watch.autostart: false` unless `yaml` has a `watch` key.
  void user_policy(const std::string& yaml) const;
  std::string store() const { return home + "/.local/share/planguard/planguard.db"; }
  /// Gives this process the sandbox's HOME too, for tests that call the libraries.
  void enter() const;

  Process spawn(const std::vector<std::string>& argv, const std::string& input = "") const;
  Process start(std::vector<std::string> arguments, const std::string& input = "") const;
  Outcome run(const std::vector<std::string>& arguments, const std::string& input = "") const;
  /// Adds `--json`, and fails the test unless the command succeeds.
  Json json(std::vector<std::string> arguments, const std::string& input = "") const;
  Outcome shell(const std::string& script) const;

  /// A neutral request from a session whose slug is its id, with the keys of `more` added.
  Json request(const std::string& event, const std::string& session, const std::string& agent,
               const Json& more = Json::object()) const;
  Outcome hook(const Json& request) const { return run({"hook"}, json_text(request)); }
  Outcome try_write(const std::string& session, const std::string& agent, const std::string& file) const;
  Json context(const std::string& session, const std::string& agent) const;
  /// Starts the session in Plan.
  std::string plan_file(const std::string& session) const;
  /// Those of one type, or all.
  std::vector<Json> events(const std::string& type = "") const;
};

std::string binary_path();
/// A file of the repository.
std::string source_path(const std::string& relative);
/// Polls for up to 20 s.
bool eventually(const std::function<bool()>& condition);

}  // namespace planguard::test
