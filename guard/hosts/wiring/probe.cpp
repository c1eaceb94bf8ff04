#include "guard/hosts/wiring/probe.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/argv.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

constexpr unsigned k_patience_seconds = 10;
constexpr int k_not_started = 127;
constexpr size_t k_largest_output = size_t{1} << 20;

bool redirect(int descriptor, const std::string& path, int flags) {
  const Fd file(open(path.c_str(), flags | O_CLOEXEC, 0600));
  return file && dup2(file.get(), descriptor) >= 0;
}

}  // namespace

std::string ProbeResult::summary() const {
  const std::string_view said = trim(err.empty() ? out : err);
  return fmt::format("exit {}{}{}", status, said.empty() ? "" : ": ", shorten(said, 300));
}

Probe::Probe() {
  std::string name = join_path(environment_variable("TMPDIR").value_or("/tmp"), "planguard-doctor.XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    throw system_failure("create", name);
  }
  m_folder = real_path(join_path(working_directory(), name));
  m_home = join_path(m_folder, "home");
  m_project = join_path(m_home, "project");
  write_atomically(join_path(m_home, ".config/planguard/policy.yaml"), "watch: {autostart: false}\n");
  write_atomically(join_path(m_project, ".planguard.yaml"), "");
}

Probe::~Probe() {
  std::error_code ignored;
  std::filesystem::remove_all(m_folder, ignored);
}

ProbeResult Probe::run(const std::vector<std::string>& argv, std::string_view input,
                       const std::map<std::string, std::string>& environment) const {
  const std::string in = join_path(m_folder, "in");
  const std::string out = join_path(m_folder, "out");
  const std::string err = join_path(m_folder, "err");
  write_atomically(in, input);

  std::map<std::string, std::string> whole = environment;
  whole.insert({{"HOME", m_home}, {"PATH", environment_variable("PATH").value_or("/usr/bin:/bin")}});
  std::vector<std::string> variables;
  for (const auto& [name, value] : whole) {
    variables.push_back(fmt::format("{}={}", name, value));
  }

  const pid_t child = fork();
  if (child < 0) {
    throw system_failure("start", argv.at(0));
  }
  if (child == 0) {
    constexpr int fresh = O_WRONLY | O_CREAT | O_TRUNC;
    if (redirect(STDIN_FILENO, in, O_RDONLY) && redirect(STDOUT_FILENO, out, fresh) &&
        redirect(STDERR_FILENO, err, fresh) && chdir(m_project.c_str()) == 0) {
      alarm(k_patience_seconds);  // A pending alarm survives exec.
      execve(argv.at(0).c_str(), argv_of(argv).data(), argv_of(variables).data());
    }
    write_all(STDERR_FILENO, std::strerror(errno));
    _exit(k_not_started);
  }

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = read_file(out, k_largest_output).value_or(""),
          .err = read_file(err, k_largest_output).value_or("")};
}

}  // namespace planguard
