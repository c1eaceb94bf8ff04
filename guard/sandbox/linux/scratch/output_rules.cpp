#include "guard/sandbox/linux/scratch/output_rules.hpp"

#include <fcntl.h>

#include <algorithm>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/open_file.hpp"

namespace planguard {
namespace {

/// As git tells.
bool is_binary(const std::string& path) {
  constexpr size_t k_bytes_read = 8000;
  const auto entry = look_at_entry(path);
  const Fd file(entry && S_ISREG(entry->st_mode) ? open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                                                 : -1);
  return file && read_at(file, 0, k_bytes_read).find('\0') != std::string::npos;
}

}  // namespace

OutputRules::OutputRules(const Layer& layer, const ScriptSurvey& script)
    : m_layer(layer),
      m_script(script),
      m_git(layer.place, [&layer](const auto& folder) { return ignore_file_of(layer, folder); }) {}

std::string OutputRules::real(const std::string& path) const {
  return join_path(m_layer.place, path);
}

bool OutputRules::is_for_output(const std::string& prefix) {
  return m_git.matches(prefix + "any-name", false) && m_git.matches(prefix + "any.name", false);
}

bool OutputRules::has_sources(const std::string& prefix) {
  return !is_for_output(prefix) ||
         (m_git.matched_folder_above(prefix + "any-name").empty() &&
          std::ranges::any_of(names_in_folder(real(prefix)), [&](const std::string& name) {
            return !name.starts_with('.') && !m_git.matches(prefix + name, false);
          }));
}

bool OutputRules::is_made_from_namesake(const std::string& prefix, const std::string& name) {
  const auto stem_of = [](const std::string& file) { return file.substr(0, file.rfind('.')); };
  const auto [stems, is_new] = m_source_stems.try_emplace(prefix);
  for (const std::string& other : is_new ? names_in_folder(real(prefix)) : std::vector<std::string>()) {
    if (!other.starts_with('.') && contains(other, ".") && !m_git.matches(prefix + other, false)) {
      stems->second.insert(stem_of(other));
    }
  }
  return contains(name, ".") && stems->second.contains(stem_of(name)) && !m_script.names.contains(name);
}

bool OutputRules::is_real_output(const std::string& prefix, const std::string& name) {
  const std::string path = prefix + name;
  if (!is_plain_folder(real(path))) {
    return m_git.ignores(path, false) && (is_for_output(prefix) || name.ends_with(".log") ||
                                          is_made_from_namesake(prefix, name) || is_binary(real(path)));
  }
  return m_git.ignores(path, true) ||
         (is_for_output(path + '/') &&
          std::ranges::all_of(names_in_folder(real(path)),
                              [&](const auto& inner) { return is_real_output(path + '/', inner); }));
}

}  // namespace planguard
