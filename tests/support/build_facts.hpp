#pragma once

#include <string_view>

namespace planguard::test {

/// In a source of their own, so that a compiler's cache can share the tests' objects between builds.
struct BuildFacts {
  std::string_view binary;
  std::string_view source_folder;
  /// "linux" or "posix".
  std::string_view back_end;
};

extern const BuildFacts k_build;

}  // namespace planguard::test
