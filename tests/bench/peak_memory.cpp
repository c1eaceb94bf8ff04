// Runs a command and prints its peak resident size in KiB. Linux counts the memory of a process before its
// exec too, so the parent has to be as small as this.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

int main(int /*argc*/, char** argv) {
  const pid_t child = fork();
  if (child == 0) {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execv(argv[1], argv + 1);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child || !WIFEXITED(status)) {
    return 126;
  }
  std::printf("%ld\n", usage.ru_maxrss);
  return WEXITSTATUS(status);
}
