#include "guard/sandbox/linux/change_filter.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <map>
#include <memory>

namespace planguard {
namespace {

using Change = HeldChange::Kind;

constexpr auto k_changing_calls = std::to_array<ChangingCall>({
    {"openat", Change::write, "dpom"},     {"open", Change::write, "pom"},
    {"openat2", Change::write, "dph"},     {"creat", Change::write, "p"},
    {"truncate", Change::alter, "p"},      {"truncate64", Change::alter, "p"},
    {"chmod", Change::alter, "p"},         {"fchmod", Change::alter, "d"},
    {"fchmodat", Change::alter, "dp"},     {"fchmodat2", Change::alter, "dp"},
    {"mknod", Change::make_entry, "p"},    {"mknodat", Change::make_entry, "dp"},
    {"symlink", Change::make_entry, "-p"}, {"symlinkat", Change::make_entry, "-dp"},
    {"mkdir", Change::make_folder, "pm"},  {"mkdirat", Change::make_folder, "dpm"},
    {"unlink", Change::remove, "p"},       {"unlinkat", Change::remove, "dpf"},
    {"rmdir", Change::remove_folder, "p"}, {"link", Change::hard_link, "Pp"},
    {"linkat", Change::hard_link, "DPdp"}, {"rename", Change::move, "Pp"},
    {"renameat", Change::move, "DPdp"},    {"renameat2", Change::move, "DPdpf"},
});

/// Newer than some versions of libseccomp, and the same on every common architecture.
constexpr int k_fchmodat2_number = 452;

int number_of(const ChangingCall& call, uint32_t architecture) {
  const int number = seccomp_syscall_resolve_name_arch(architecture, call.name);
  return number == __NR_SCMP_ERROR && std::string_view(call.name) == "fchmodat2" ? k_fchmodat2_number
                                                                                 : number;
}

using Context = std::unique_ptr<void, void (*)(void*)>;

bool add_rules(const Context& filter, const ChangingCall& call) {
  const int number = number_of(call, SCMP_ARCH_NATIVE);
  const size_t flags = call.arguments.find('o');
  if (flags == std::string_view::npos) {
    return seccomp_rule_add_array(filter.get(), SCMP_ACT_NOTIFY, number, 0, nullptr) == 0;
  }
  return std::ranges::all_of(std::array<uint64_t, 4>{O_WRONLY, O_RDWR, O_CREAT, O_TRUNC}, [&](uint64_t flag) {
    const scmp_arg_cmp has_flag{static_cast<unsigned>(flags), SCMP_CMP_MASKED_EQ, flag, flag};
    return seccomp_rule_add_array(filter.get(), SCMP_ACT_NOTIFY, number, 1, &has_flag) == 0;
  });
}

/// Empty if it cannot be built.
std::vector<sock_filter> change_filter_program() {
  const Context filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  const auto is_known = [](const ChangingCall& call) {
    return seccomp_syscall_resolve_name(call.name) != __NR_SCMP_ERROR;
  };
  bool built = true;
  // A rule binds the architectures added before it, and libseccomp can translate only the calls that it
  // knows.
  for (const bool known : {false, true}) {
    if (known && seccomp_arch_native() == SCMP_ARCH_X86_64) {
      seccomp_arch_add(filter.get(), SCMP_ARCH_X86);
    }
    for (const ChangingCall& call : k_changing_calls) {
      built = built && (is_known(call) != known || add_rules(filter, call));
    }
  }
  // A ring opens and renames without a system call. Programs fall back to plain calls where it is absent.
  built = built && seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(io_uring_setup), 0,
                                          nullptr) == 0;
  // The calls of a process that cannot be dumped, such as ssh-agent, cannot be read either. So it stays
  // readable.
  const std::array<scmp_arg_cmp, 2> hides{{{0, SCMP_CMP_EQ, PR_SET_DUMPABLE, 0}, {1, SCMP_CMP_EQ, 0, 0}}};
  if (geteuid() != 0 || prctl(PR_CAPBSET_READ, CAP_SYS_PTRACE, 0, 0, 0) != 1) {
    built = built && seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(0), SCMP_SYS(prctl), hides.size(),
                                            hides.data()) == 0;
  }
  const Fd file(memfd_create("filter", MFD_CLOEXEC));
  if (!built || seccomp_export_bpf(filter.get(), file.get()) != 0) {
    return {};
  }
  const ssize_t size = lseek(file.get(), 0, SEEK_CUR);
  std::vector<sock_filter> program(size / sizeof(sock_filter));
  return pread(file.get(), program.data(), size, 0) == size ? program : std::vector<sock_filter>();
}

}  // namespace

const ChangingCall* changing_call(const seccomp_data& call) {
  static std::map<std::pair<uint32_t, int>, const ChangingCall*> known;
  const auto [entry, is_new] = known.try_emplace({call.arch, call.nr});
  if (is_new) {
    const auto* const found = std::ranges::find_if(
        k_changing_calls, [&](const ChangingCall& one) { return number_of(one, call.arch) == call.nr; });
    entry->second = found == k_changing_calls.end() ? nullptr : found;
  }
  return entry->second;
}

Fd hold_changes() {
  std::vector<sock_filter> code = change_filter_program();
  const sock_fprog program{static_cast<unsigned short>(code.size()), code.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  const auto load = [&](unsigned long flags) {
    return Fd(static_cast<int>(
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER | flags, &program)));
  };
  // From Linux 5.19 on, a signal need not fail a call that is being judged. libseccomp cannot ask for that.
  Fd listener = load(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
  return listener || errno != EINVAL ? std::move(listener) : load(0);
}

int try_holding_changes() {
  const pid_t child = fork();
  if (child == 0) {
    _exit(hold_changes() ? 0 : errno);
  }
  int status = 0;
  return child < 0 || waitpid(child, &status, 0) < 0 ? errno
         : WIFEXITED(status)                         ? WEXITSTATUS(status)
                                                     : EPERM;
}

std::string obstacle_in_words(int error) {
  return error == EBUSY ? "another program already supervises this process's system calls"
                        : std::string("this system gives no seccomp supervisor: ") + std::strerror(error);
}

}  // namespace planguard
