#include "guard/front/cli/input.hpp"

#include "policy/base/path.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/open_file.hpp"
#include "watch/os/terminal.hpp"

namespace planguard {

std::string typed_path(const std::string& path) {
  return join_path(working_directory(), expand_home(path, home_directory()));
}

std::string read_input(const std::string& file, size_t limit) {
  if (file == "-" || file == "/dev/stdin") {
    return read_stream(k_standard_input, limit, "standard input");
  }
  // The shell's <(command) is a pipe whose writer is running.
  if (file.starts_with("/dev/fd/")) {
    const Fd pipe = open_to_read(file);
    return pipe ? read_stream(pipe.get(), limit, file) : throw system_failure("read", file);
  }
  auto bytes = read_file(typed_path(file), limit);
  if (!bytes) {
    throw Error(ErrorCode::not_found,
                "there is no file " + file + ". Check the path, or give - for standard input");
  }
  return std::move(*bytes);
}

}  // namespace planguard
