#include "guard/sandbox/enclosure.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <functional>

#include "guard/sandbox/confine.hpp"
#include "guard/sandbox/linux/call_filter.hpp"
#include "guard/sandbox/linux/descriptors.hpp"
#include "guard/sandbox/linux/landlock.hpp"
#include "guard/sandbox/linux/mounts.hpp"
#include "guard/sandbox/linux/namespaces.hpp"
#include "guard/sandbox/linux/supervisor.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

MetadataGuard guard_by_seccomp(const Boundary& boundary) {
  if (Fd listener = hold_file_calls()) {
    continue_under_supervision(std::move(listener), boundary);
    return MetadataGuard::supervisor;
  }
  refuse_file_calls();
  return MetadataGuard::filter;
}

void announce_temp_folder(const std::string& folder) {
  setenv("TMPDIR", folder.c_str(), 1);
  setenv("TMPPREFIX", (folder + "/zsh").c_str(), 1);  // Where zsh keeps here-documents.
  for (const char* synonym : {"TMP", "TEMP"}) {
    if (environment_variable(synonym)) {
      setenv(synonym, folder.c_str(), 1);
    }
  }
}

void run_trial(const std::function<void()>& trial) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      trial();
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  }
  if (child > 0) {
    waitpid(child, nullptr, 0);
  }
}

}  // namespace

std::shared_ptr<Enclosure> share_enclosure() {
  void* memory = mmap(nullptr, sizeof(Enclosure), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) {
    throw system_failure("share", "memory");
  }
  return {new (memory) Enclosure, [](Enclosure* shared) { munmap(shared, sizeof(Enclosure)); }};
}

Enclosure enclose(const Boundary& boundary) {
  Enclosure enclosure{.complete = true};
  const bool apart = enter_mount_namespace();
  enclosure.network_cut = apart && boundary.cuts_network && enter_network_namespace();
  const auto layered = apart ? mount_read_only(boundary, enclosure) : std::nullopt;
  reopen_inherited_descriptors(boundary);
  drop_privileges();
  enclosure.guard = layered ? MetadataGuard::mounts : guard_by_seccomp(boundary);
  std::vector<std::string> writable = layered.value_or(std::vector<std::string>());
  writable.insert(writable.end(), boundary.writable.begin(), boundary.writable.end());
  if (!enclosure.layered && !boundary.writable_without_layer.empty()) {
    writable.push_back(boundary.writable_without_layer);
  }
  // Last, so that a supervisor stays outside, where the command cannot trace it.
  restrict_writes_to(writable);
  setenv(k_confined_variable, "1", 1);
  if (!boundary.private_temp.empty()) {
    announce_temp_folder(boundary.private_temp);
  }
  return enclosure;
}

Enclosure try_enclosing(const Boundary& boundary) {
  const std::shared_ptr<Enclosure> outcome = share_enclosure();
  run_trial([&] { *outcome = enclose(boundary); });
  return *outcome;
}

bool can_cut_network() {
  const std::shared_ptr<Enclosure> outcome = share_enclosure();
  run_trial([&] { outcome->network_cut = enter_mount_namespace() && enter_network_namespace(); });
  return outcome->network_cut;
}

}  // namespace planguard
