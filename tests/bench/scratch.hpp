#pragma once

#include <string>
#include <vector>

#include "bench/timer.hpp"
#include "watch/json/json.hpp"

namespace planguard::bench {

/// A throwaway home that holds a git project with a small policy.
class Scratch {
 public:
  /// `binary` is another than the one under test.
  explicit Scratch(const std::string& binary = "");
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string home;
  std::string project;

  /// `file` starts at home. Returns its absolute path.
  std::string write(const std::string& file, const std::string& content) const;
  /// Gives the store a past.
  void age(int sessions, int verdicts);

  /// The binary under test, which $PLANGUARD names.
  Job planguard(std::vector<std::string> arguments, const std::string& input = "", int status = 0);
  /// A tool call of one session, in the neutral protocol.
  Job tool_call(const std::string& agent, const std::string& tool, const Json& input, bool allowed);
  Job write_call(const std::string& agent, const std::string& path, size_t bytes, bool allowed);
  /// Starts the planning agent's session.
  std::string plan_file(const std::string& session = "ses_plan");
  /// Has a hook start it, as the default policy does. It then keeps the store open, which spares each hook
  /// some work.
  void start_watcher(const std::string& more_user_policy = "");
  /// Runs it in the project.
  void git(std::vector<std::string> arguments) const;
  Job empty_program() const;

 private:
  int m_inputs = 0;
};

/// A file of a large project, with 50 in each folder.
std::string numbered_source(int number);
/// Makes the first `count` of those, without waiting for the disk.
void write_numbered_sources(const Scratch& scratch, int count);

/// Source code of this size, with the quotes and line breaks that JSON must escape.
std::string sample_text(size_t bytes);
/// Patterns of the kinds that people write, which mean the same to planguard and to git.
std::vector<std::string> sample_patterns(int count);
std::string policy_denying(const std::vector<std::string>& patterns);

}  // namespace planguard::bench
