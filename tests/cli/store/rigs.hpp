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

inline std::string trace_of(const Sandbox& box) {
  return box.base + "/trace";
}

/// Starts the binary with a `fault` in strace's words, such as "signal=KILL:when=2", in its system calls of
/// that name. With `only_on`, only calls on that file count. They are logged in `trace_of(box)`.
inline Process start_with_fault(const Sandbox& box, const std::string& call, const std::string& fault,
                                const Texts& arguments, const std::string& only_on = "") {
  Texts words{
      "strace", "-o", trace_of(box), "-e", "trace=" + call, "-e", fmt::format("inject={}:{}", call, fault)};
  if (!only_on.empty()) {
    words.insert(words.end(), {"-P", box.path(only_on)});
  }
  words.push_back(binary_path());
  words.insert(words.end(), arguments.begin(), arguments.end());
  return box.spawn(words);
}

/// Runs the binary, and kills it as it enters its `nth` system call of that name. False if it ended first,
/// which it must do well.
inline bool was_killed_at(const Sandbox& box, const std::string& call, int nth, const Texts& arguments) {
  const Outcome outcome =
      start_with_fault(box, call, fmt::format("signal=KILL:when={}", nth), arguments).wait();
  INFO(call << ' ' << nth << '\n' << outcome.out << outcome.err);
  REQUIRE((outcome.status == k_killed ? 0 : outcome.status) == 0);
  return outcome.status == k_killed;
}

inline std::string traced_calls(const Sandbox& box) {
  return read_file(trace_of(box), k_max_plan_size).value_or("");
}

inline bool has_stopped(const Sandbox& box) {
  return contains(traced_calls(box), "stopped by");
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
