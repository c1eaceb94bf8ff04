#include "policy/shell/removals.hpp"

#include <algorithm>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/shell/loose_reading.hpp"

namespace planguard {
namespace {

/// A host's wrapper, its `eval`, and the agent's own `sh -c` or `trap`.
constexpr int k_most_scripts_within = 4;

/// Empty where only the running shell knows.
std::string place_of(const std::string& word, const std::string& folder) {
  const bool is_known = word.starts_with('/') ||
                        (!folder.empty() && !word.starts_with('~') && !word.starts_with(k_unknown_text));
  std::string spelled = word;
  std::ranges::replace(spelled, k_unknown_text, '*');
  return is_known && folder.size() + word.size() < k_max_path ? normal_path(join_path(folder, spelled)) : "";
}

void note_removals(std::string_view script, std::string folder, int depth, std::vector<std::string>& paths) {
  for (LooseCommand& command : read_loosely(script).commands) {
    std::vector<std::string>& words = command.words;
    words.erase(words.begin(), std::ranges::find_if_not(words, precedes_command));
    std::erase_if(words, [](const std::string& word) { return word.empty() || word.starts_with('-'); });
    if (words.size() < 2) {
      continue;
    }
    const std::string_view program = file_name_of(words[0]);
    const size_t end = words.size() - (program == "mv" ? 1 : 0);
    for (size_t at = 1; at < end; ++at) {
      if (program == "cd") {
        folder = place_of(words[at], folder);
      } else if (is_one_of(program, {"rm", "unlink", "mv"})) {
        paths.push_back(place_of(words[at], folder));
      } else if (runs_text(program) && depth < k_most_scripts_within) {
        note_removals(words[at], folder, depth + 1, paths);
      }
    }
  }
}

}  // namespace

std::vector<std::string> paths_removed_by(std::string_view script, std::string folder) {
  std::vector<std::string> paths;
  note_removals(script, std::move(folder), 0, paths);
  std::erase(paths, "");
  return paths;
}

}  // namespace planguard
