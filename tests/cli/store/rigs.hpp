#pragma once

#include <catch2/catch.hpp>
#include <csignal>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "support/watching.hpp"
#include "watch/os/file.hpp"

// Ways to make trouble for the store.
namespace planguard::test {

constexpr int k_killed = 128 + SIGKILL;

/// Runs the binary with these arguments and this input.
using Runner = std::function<Outcome(const Texts&, const std::string&)>;

/// A process that does not end fails the test instead of hanging it.
inline Outcome answer_of(Process process) {
  REQUIRE(eventually([&] { return !is_alive(process.pid()); }));
  return process.wait();
}

// The system calls that move a file aside, and to a free name, on each back end and processor.
constexpr const char* k_rename = "/^rename(at)?$";
constexpr const char* k_free_rename = "/^(renameat2|link(at)?)$";

/// Runs the binary, and kills it as it enters its `nth` system call of that name. False if it ended first.
inline bool was_killed_at(const Sandbox& box, const std::string& call, int nth, const Texts& arguments) {
  Texts words{"strace",     "-o", "/dev/null", "-e", fmt::format("inject={}:signal=KILL:when={}", call, nth),
              binary_path()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return box.spawn(words).wait().status == k_killed;
}

/// By the file in which strace logs a process.
inline bool has_stopped(const std::string& trace) {
  return contains(read_file(trace, k_max_plan_size).value_or(""), "stopped by");
}

inline void resume_traced(const Sandbox& box, const Process& strace) {
  box.shell(fmt::format("kill -CONT $(cat /proc/{0}/task/{0}/children)", strace.pid()));
}

/// A process that keeps a mount namespace open, in which `mount` has been run on the store's folder.
class MountedStore {
 public:
  MountedStore(const Sandbox& box, const std::string& mount)
      : m_box(box),
        m_holder(
            box.spawn({"unshare", "--user", "--map-root-user", "--mount", "sh", "-c",
                       fmt::format(R"(mkdir -p "$1" && {} "$1" && echo mounted && exec sleep 600)", mount),
                       "sh", std::string(parent_of(box.store()))})) {
    REQUIRE(eventually([&] { return !m_holder.output().out.empty(); }));
  }

  /// What goes before a command to run it inside.
  Texts entrance() const {
    return {"nsenter",          "--user",
            "--mount",          "--preserve-credentials",
            "--target",         fmt::format("{}", m_holder.pid()),
            "--wd=" + m_box.cwd};
  }
  Process spawn(const Texts& argv, const std::string& input = "") const {
    Texts words = entrance();
    words.insert(words.end(), argv.begin(), argv.end());
    return m_box.spawn(words, input);
  }
  Runner runner() const {
    return [this](Texts arguments, const std::string& input) {
      arguments.insert(arguments.begin(), binary_path());
      return answer_of(spawn(arguments, input));
    };
  }

 private:
  const Sandbox& m_box;
  Process m_holder;
};

}  // namespace planguard::test
