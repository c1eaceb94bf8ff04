#include "guard/hosts/gemini/paths.hpp"

#include <algorithm>
#include <charconv>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

/// The host searches fifty, but leaves out ignored ones.
constexpr size_t k_most_folders_searched = 500;

/// The host reads "%2e" in a path as ".", unless some "%" in it is no such escape.
std::string percent_decoded(const std::string& path) {
  std::string decoded;
  for (size_t at = 0; at < path.size(); ++at) {
    auto byte = static_cast<unsigned char>(path[at]);
    if (byte == '%') {
      const char* digits = path.data() + at + 1;
      if (at + 2 >= path.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
        return path;
      }
      at += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

/// The host drops the "@" with which users mention a file.
std::string without_mention(const std::string& path) {
  return path.starts_with('@') ? path.substr(std::min(path.find_first_not_of("/\\", 1), path.size())) : path;
}

std::vector<std::string> files_ending_in(const std::string& ending, const std::string& cwd) {
  std::vector<std::string> found;
  std::vector<std::string> folders = {cwd};
  for (size_t next = 0; next < std::min(folders.size(), k_most_folders_searched); ++next) {
    for (const auto& [path, kind] : list_folder_if_readable(folders[next])) {
      if (kind != FileKind::directory) {
        if (path.ends_with(ending) && file_name_of(path) == file_name_of(ending)) {
          found.push_back(path);
        }
      } else if (!is_one_of(file_name_of(path), {".git", "node_modules"})) {
        folders.push_back(path);
      }
    }
  }
  return found;
}

}  // namespace

std::string gemini_plan_mode_path(const std::string& path, const std::string& cwd,
                                  const std::string& plans_folder) {
  const std::string from_cwd = normal_path(join_path(cwd, trim(path)));
  const bool leads_in = is_within(real_path(from_cwd), real_path(plans_folder));
  return leads_in ? from_cwd : normal_path(join_path(plans_folder, trim(path)));
}

std::vector<std::string> gemini_path_readings(const std::string& path, const std::string& cwd,
                                              bool searches) {
  std::vector<std::string> readings;
  const auto add = [&](const std::string& reading) {
    if (std::ranges::find(readings, reading) == readings.end()) {
      readings.push_back(reading);
    }
  };
  for (const std::string& spelling : {path, without_mention(path)}) {
    const std::string absolute = join_path(cwd, spelling);
    add(absolute);
    add(percent_decoded(absolute));
    if (searches && !spelling.starts_with('/') && !path_exists(absolute)) {
      std::ranges::for_each(files_ending_in(replace_all(spelling, "\\", "/"), cwd), add);
    }
  }
  return readings;
}

}  // namespace planguard
