#pragma once

#include <string>
#include <vector>

namespace planguard {

/// The null-terminated array that exec and posix_spawn take. It points into `words`, which they do not
/// change.
inline std::vector<char*> argv_of(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) {
    pointers.push_back(const_cast<char*>(word.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace planguard
