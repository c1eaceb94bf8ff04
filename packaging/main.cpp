#include <cstdio>

#include "guard/front/cli/commands.hpp"
#include "packaging/reference.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

using namespace planguard;

namespace {

Commands with_common_options(Commands commands) {
  commands.insert(commands.begin(),
                  Command{.parameters = {{.name = "--version", .help = "Print the version"}}});
  for (Command& command : commands) {
    if (command.run != nullptr && !is_one_of(command.name, {"hook", "exec", "mcp"})) {
      command.parameters.push_back({.name = "--json", .help = "Print one JSON document"});
    }
    command.parameters.push_back({.name = "--help", .help = "Print help"});
  }
  return commands;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    throw Error(ErrorCode::invalid_argument, "name the folder to write to");
  }
  const std::string folder = argv[1];
  const Commands commands = with_common_options(all_commands());
  write_atomically(folder + "/planguard.1", man_page(commands));
  write_atomically(folder + "/planguard", bash_completion(commands));
  write_atomically(folder + "/_planguard", zsh_completion(commands));
  write_atomically(folder + "/planguard.fish", fish_completion(commands));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "write_reference: %s\n", error.what());
  return 1;
}
