#include "watch/os/links.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

constexpr int k_most_links = 40;  // Linux's own limit.

void note_link(Destination& destination, const std::string& link, std::string_view rest) {
  // Past a "..", the rest no longer names something below this link.
  if (contains(fmt::format("/{}/", rest), "/../")) {
    return;
  }
  destination.aliases.push_back(normal_path(fmt::format("{}/{}", link, rest)));
  if (destination.aliases.back() == link) {
    destination.file_links.push_back(link);
  }
}

}  // namespace

std::string read_link(const std::string& path) {
  std::string target(k_max_path, '\0');
  const ssize_t length = readlink(path.c_str(), target.data(), target.size());
  if (length <= 0) {
    throw system_failure("read the link", path);
  }
  target.resize(length);
  return target;
}

Destination follow_links(std::string_view absolute, std::string_view known_real) {
  Destination destination;
  std::string& walked = destination.real;
  std::string expanded;
  std::string_view rest = absolute;
  if (known_real != "/" && is_within(absolute, known_real)) {
    walked = known_real;
    rest.remove_prefix(known_real.size());
  }
  int links = 0;
  int missing_depth = 0;
  while (!rest.empty()) {
    const std::string_view name = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    if (name.empty() || name == ".") {
      continue;
    }
    destination.hard_linked = false;
    if (name == "..") {
      walked.resize(walked.empty() ? 0 : walked.rfind('/'));
      missing_depth = std::max(missing_depth - 1, 0);
      continue;
    }
    walked.append("/").append(name);
    struct stat info {};
    if (missing_depth > 0 || lstat(walked.c_str(), &info) != 0) {
      if (missing_depth++ == 0 && errno != ENOENT && errno != ENOTDIR) {
        throw system_failure("look at", walked);
      }
    } else if (S_ISLNK(info.st_mode)) {
      if (++links > k_most_links) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("{} leads through a loop of links. Remove the loop", absolute));
      }
      note_link(destination, walked, rest);
      expanded = fmt::format("{}/{}", read_link(walked), rest);
      rest = expanded;
      walked.resize(rest.starts_with('/') ? 0 : walked.rfind('/'));
    } else {
      destination.hard_linked = !S_ISDIR(info.st_mode) && info.st_nlink > 1;
    }
  }
  if (walked.empty()) {
    walked = "/";
  }
  return destination;
}

}  // namespace planguard
