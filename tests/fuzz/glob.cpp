// The input is a pattern, a line break and a path.
#include "policy/glob/glob.hpp"

#include <fnmatch.h>

#include "fuzz/fuzz.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/glob/wildcard.hpp"

namespace planguard::fuzz {
namespace {

constexpr std::string_view k_root = "/home/user/project";

bool host_would_open(const Glob& glob, const std::string& path) {
  const auto patterns = glob.host_patterns();
  return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
    return fnmatch(replace_all(replace_all(pattern, "\\", "\\\\"), "[", "\\[").c_str(), path.c_str(), 0) == 0;
  });
}

/// Where gitignore and the C library define the same thing. They differ on reversed ranges and on "[.".
bool is_common_ground(const std::string& text) {
  return replace_all(text, "[a-c]", "").find_first_not_of("abcxyz019._*?[]!") == std::string::npos &&
         !contains(text, "[.");
}

}  // namespace

void examine(std::string_view input) {
  if (input.find('\0') != std::string_view::npos) {
    return;
  }
  const std::string pattern = take_line(input);
  const std::string path = normal_path(join_path(k_root, input));
  for (const auto list : {Glob::List::allow, Glob::List::deny}) {
    const auto glob = unless_refused([&] { return Glob(pattern, list, k_root, "/home/user"); });
    if (!glob) {
      return;
    }
    const bool matches = glob->matches(path);
    expect(glob->matches(path, BytePairs(path)) == matches, "the fast path agrees with the plain one");
    expect(!matches || glob->matches(join_path(path, "below")), "a match covers all below it");
    if (matches && list == Glob::List::allow && path != "/") {
      expect(host_would_open(*glob, path), "the host's patterns match more, never less");
    }
  }
  if (const std::string name(file_name_of(path)); is_common_ground(pattern) && is_common_ground(name)) {
    expect(name_matches(pattern, name) == (fnmatch(pattern.c_str(), name.c_str(), 0) == 0),
           "a name matches as fnmatch has it");
  }
}

}  // namespace planguard::fuzz
