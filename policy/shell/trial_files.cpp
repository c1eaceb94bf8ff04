#include "policy/shell/trial_files.hpp"

#include <algorithm>
#include <set>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_ends_operands = "\n;&|()<>`";
constexpr std::string_view k_ends_word = "\n;&|()<>` \t'\"\\";

struct NamedFiles {
  std::set<std::string_view> removed;
  /// Each step of every other word, taken as a path.
  std::set<std::string_view> names;

  void add_names(std::string_view word) {
    std::ranges::copy(split(word, '/'), std::inserter(names, names.end()));
  }
};

NamedFiles files_named_in(std::string_view script) {
  NamedFiles files;
  std::string_view remover;
  std::vector<std::string_view> operands;
  while (!script.empty()) {
    const std::string_view word = script.substr(0, script.find_first_of(k_ends_word));
    const std::string_view after = script.substr(word.size(), 1);
    script.remove_prefix(word.size() + after.size());
    if (remover.empty() && is_one_of(file_name_of(word), {"rm", "unlink", "mv"})) {
      remover = file_name_of(word);
    } else if (remover.empty()) {
      files.add_names(word);
    } else if (!word.empty() && !word.starts_with('-') && !(after == ">" && parse_integer(word))) {
      operands.push_back(word);
    }
    if (script.empty() || contains(k_ends_operands, after)) {
      if (remover == "mv" && !operands.empty()) {
        files.add_names(operands.back());
        operands.pop_back();
      }
      files.removed.insert(operands.begin(), operands.end());
      operands.clear();
      remover = {};
    }
  }
  return files;
}

}  // namespace

std::vector<std::string> trial_files_of(std::string_view script, std::string_view folder) {
  const NamedFiles files = files_named_in(script);
  std::vector<std::string> paths;
  for (std::string_view path : files.removed) {
    path = path.substr(0, path.find_last_not_of('/') + 1);
    while (path.starts_with("../")) {
      path.remove_prefix(3);
    }
    const std::string_view name = file_name_of(path);
    const std::string_view fixed = name.substr(0, name.find_first_of("*?[{"));
    const auto named = files.names.lower_bound(fixed);
    if (!fixed.empty() && !contains("$~", path.substr(0, 1)) && named != files.names.end() &&
        (fixed == name ? *named == name : named->starts_with(fixed))) {
      path.remove_suffix(name.size());
      paths.push_back(normal_path(join_path(folder, fmt::format("{}{}", path, *named))));
    }
  }
  return paths;
}

}  // namespace planguard
