#include "guard/sandbox/linux/scratch/output_rules.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cctype>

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

std::string_view stem_of(std::string_view name) {
  return name.substr(0, name.rfind('.'));
}

}  // namespace

std::string_view source_extension_of(std::string_view name) {
  const std::string_view extension = name.substr(std::min(stem_of(name).size() + 1, name.size()));
  return name.starts_with('.') || is_one_of(extension, {"tmp", "lock"}) ? "" : extension;
}

bool is_lock_file(std::string_view name) {
  return name.ends_with(".lock") || contains(name, "-lock.") || name == "go.sum";
}

bool is_log_or_database(std::string_view name) {
  const std::string_view extension = source_extension_of(name);
  // SQLite adds "-wal" and the like.
  return is_one_of(extension.substr(0, extension.find('-')), {"log", "db", "sqlite", "sqlite3"});
}

OutputRules::OutputRules(const Layer& layer, std::set<std::string, std::less<>> writes)
    : m_layer(layer),
      m_writes(std::move(writes)),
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

const OutputRules::SourceNames& OutputRules::source_names(const std::string& prefix) {
  const auto [known, is_new] = m_source_names.try_emplace(prefix);
  for (const std::string& name : is_new ? names_in_folder(real(prefix)) : std::vector<std::string>()) {
    if (!name.starts_with('.') && contains(name, ".") && !m_git.matches(prefix + name, false)) {
      known->second.stems.emplace(stem_of(name));
      known->second.extensions.emplace(source_extension_of(name));
    }
  }
  return known->second;
}

bool OutputRules::is_named_like_a_source(const std::string& path) {
  constexpr size_t k_longest_usual = 6;
  const std::string_view extension = source_extension_of(file_name_of(path));
  return !extension.empty() &&
         ((extension.size() <= k_longest_usual &&
           std::islower(static_cast<unsigned char>(extension[0])) != 0) ||
          source_names(path.substr(0, path.rfind('/') + 1)).extensions.contains(extension));
}

bool OutputRules::is_made_from_namesake(const std::string& prefix, const std::string& name) {
  return contains(name, ".") && source_names(prefix).stems.contains(stem_of(name)) &&
         !m_writes.contains(name);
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
