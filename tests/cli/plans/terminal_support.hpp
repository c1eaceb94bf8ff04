#pragma once

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {

/// Runs planguard as a person does: all three streams are a terminal, whose text is returned as `out`.
inline Outcome run_at_terminal(const Sandbox& box, const std::vector<std::string>& arguments) {
  std::vector<std::string> argv{
      "python3", "-c", "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))",
      binary_path()};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  Outcome outcome = box.spawn(argv).wait();
  outcome.out = replace_all(outcome.out, "\r\n", "\n");
  return outcome;
}

}  // namespace planguard::test
