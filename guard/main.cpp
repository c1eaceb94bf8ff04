#include <string>
#include <vector>

#include "guard/front/cli/run.hpp"

int main(int argc, char** argv) {
  return planguard::run_program({argv, argv + argc});
}
