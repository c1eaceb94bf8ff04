#include "cli/shell/machine.hpp"

#include <linux/landlock.h>
#include <poll.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <future>

#include "guard/sandbox/enclosure.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "support/build_facts.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard::test {
namespace {

/// Binds the calling thread and what it starts. Returns the listener, if the machine has one.
Fd install_filter(const Machine& machine) {
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  seccomp_reset(nullptr, 0);  // Forgets the last listener.
  if (!machine.namespaces) {
    seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(EPERM), SCMP_SYS(unshare), 0);
  }
  const bool listens = machine.listener_taken || machine.abi > 0;
  if (listens || machine.abi == 0) {
    const scmp_arg_cmp asks_version{2, SCMP_CMP_EQ, LANDLOCK_CREATE_RULESET_VERSION, 0};
    seccomp_rule_add_array(filter.get(), listens ? SCMP_ACT_NOTIFY : SCMP_ACT_ERRNO(ENOSYS),
                           SCMP_SYS(landlock_create_ruleset), 1, &asks_version);
  }
  if (seccomp_load(filter.get()) != 0) {
    throw std::runtime_error("cannot load the seccomp filter of " + machine.name);
  }
  return Fd(listens ? seccomp_notify_fd(filter.get()) : -1);
}

void report_abi(const Fd& listener, int abi) {
  pollfd asked{listener.get(), POLLIN, 0};
  seccomp_notif question{};
  if (poll(&asked, 1, 2) > 0 && (asked.revents & POLLIN) != 0 &&
      ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &question) == 0) {
    seccomp_notif_resp answer{.id = question.id, .val = abi};
    ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer);
  }
}

/// Hands the sandbox to nobody, with a copy of the binary, since the checkout may be closed to other users.
void become_nobody(const Sandbox& sandbox, std::vector<std::string>& argv) {
  const std::string copy = sandbox.base + "/planguard";
  if (!path_exists(copy)) {
    std::filesystem::copy_file(binary_path(), copy);
    sandbox.spawn({"/bin/chown", "-hR", "65534:65534", sandbox.base}).wait();
  }
  std::ranges::replace(argv, binary_path(), copy);
  argv.insert(argv.begin(), {"/usr/bin/setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
}

}  // namespace

Outcome Machine::run(const Sandbox& sandbox, std::vector<std::string> argv, const std::string& input) const {
  if (ordinary_user && geteuid() == 0) {
    become_nobody(sandbox, argv);
  }
  const int reported = abi > 0 ? std::min(abi, landlock_abi()) : landlock_abi();
  std::promise<Fd> listening;
  auto outcome = std::async(std::launch::async, [&] {
    try {
      listening.set_value(install_filter(*this));
    } catch (...) {
      listening.set_exception(std::current_exception());
      throw;
    }
    return sandbox.spawn(argv, input).wait();
  });
  const Fd listener = listening.get_future().get();
  while (listener && outcome.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    report_abi(listener, reported);
  }
  return outcome.get();
}

Outcome Machine::confined(const Sandbox& sandbox, const std::string& script, const std::string& input) const {
  return run(sandbox, {binary_path(), "exec", "--", "bash", "-c", script}, input);
}

bool Machine::exact(const Sandbox& sandbox) const {
  const bool supervises = !listener_taken && abi <= 0;
  return supervises || (namespaces && run(sandbox, {"/usr/bin/unshare", "-Urm", "true"}).status == 0);
}

std::vector<Machine> confining_machines() {
  return {
      {.name = "this system"},
      {.name = "an ordinary user", .ordinary_user = true},
      {.name = "no namespaces", .namespaces = false},
      {.name = "no namespaces, an ordinary user", .namespaces = false, .ordinary_user = true},
      {.name = "no namespaces, no listener", .namespaces = false, .listener_taken = true},
      {.name = "Landlock ABI 1", .abi = 1, .ordinary_user = true},
      {.name = "Landlock ABI 2, no namespaces", .namespaces = false, .abi = 2},
  };
}

Machine machine_without_landlock() {
  return {.name = "no Landlock", .abi = 0};
}

bool kernel_has_landlock() {
  if (k_build.back_end == "linux" && landlock_abi() == 0) {
    WARN("SKIPPED: this kernel has no Landlock");
    REQUIRE(environment_variable("CI") != "true");
  }
  return landlock_abi() > 0;
}

std::map<std::string, std::string> snapshot(const std::string& folder) {
  std::map<std::string, std::string> files;
  const auto note = [&](const std::string& path) {
    struct stat info {};
    lstat(path.c_str(), &info);
    files[path] =
        fmt::format("{} {} {} {}.{} {}.{} {}", info.st_mode, info.st_uid, info.st_nlink, info.st_mtim.tv_sec,
                    info.st_mtim.tv_nsec, info.st_ctim.tv_sec, info.st_ctim.tv_nsec,
                    S_ISREG(info.st_mode) ? fingerprint(*read_file(path, k_max_hook_input)) : "");
  };
  note(folder);
  if (is_directory(folder)) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      note(entry.path());
    }
  }
  return files;
}

}  // namespace planguard::test
