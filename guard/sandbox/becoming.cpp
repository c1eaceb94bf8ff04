#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "guard/sandbox/enclosure.hpp"
#include "watch/os/argv.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file_info.hpp"

namespace planguard {

void set_variable(const std::string& name, const std::string& value) {
  setenv(name.c_str(), value.c_str(), 1);
}

int become(const std::vector<std::string>& words) {
  const std::vector<char*> argv = argv_of(words);
  execvp(argv[0], argv.data());
  return errno;
}

bool is_own_binary(const std::string& path) {
  const auto other = identity_of(path);
  return other && other == identity_of(own_executable());
}

}  // namespace planguard
