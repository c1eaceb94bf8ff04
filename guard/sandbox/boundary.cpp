#include "guard/sandbox/boundary.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

using Paths = std::vector<std::string>;

bool lies_in_any(std::string_view path, const Paths& folders) {
  return std::ranges::any_of(folders, [&](const auto& folder) { return is_within(path, folder); });
}

bool holds_any(std::string_view folder, const Paths& paths) {
  return std::ranges::any_of(paths, [&](const auto& path) { return is_within(path, folder); });
}

/// Where the path leads, and then each link on the way, since replacing a link redirects the path.
Paths names_of(const std::string& path) {
  try {
    Destination destination = follow_links(path);
    destination.aliases.insert(destination.aliases.begin(), destination.real);
    return destination.aliases;
  } catch (const Error&) {
    return {normal_path(path)};  // A path that cannot be followed cannot be written either.
  }
}

std::string resolved(const std::string& path) {
  return names_of(path).front();
}

void add_names(Paths& paths, const std::string& path) {
  const Paths names = names_of(path);
  paths.insert(paths.end(), names.begin(), names.end());
}

/// One folder per user, so that temp files last from one command to the next and folders do not pile up.
std::string private_temp_name() {
  return fmt::format("planguard-tmp-{}", geteuid());
}

bool claim_folder(const std::string& path) {
  mkdir(path.c_str(), 0700);
  struct stat info {};
  return lstat(path.c_str(), &info) == 0 && S_ISDIR(info.st_mode) && info.st_uid == geteuid() &&
         ((info.st_mode & 0777) == 0700 || chmod(path.c_str(), 0700) == 0);
}

class Surveyor {
 public:
  Boundary draw(const Survey& survey) {
    for (const std::string& project : survey.projects) {
      // Started in "/" with no project in sight, a command still needs a temp directory.
      if (project != "/" && std::ranges::count(m_boundary.projects, project) == 0) {
        add_names(m_boundary.projects, project);
      }
    }
    for (const std::string& path : survey.sealed) {
      add_names(m_boundary.sealed, path);
    }
    if (!survey.home.empty()) {
      add_names(m_homes, survey.home);
    }
    open_temp(survey.knows_policy);
    for (const std::string& entry : survey.entries) {
      open_entry(entry, survey.entries_within);
    }
    return std::move(m_boundary);
  }

 private:
  bool holds_something_guarded(const std::string& folder) const {
    return holds_any(folder, m_boundary.projects) || holds_any(folder, m_boundary.sealed);
  }

  bool suits_temp_files(const std::string& folder) const {
    return !m_boundary.is_guarded(folder) && !holds_something_guarded(folder) && !holds_any(folder, m_homes);
  }

  void open(const std::string& path) {
    if (!m_boundary.is_writable(path)) {
      m_boundary.writable.push_back(path);
    }
  }

  void open_temp(bool knows_policy) {
    const auto named = environment_variable("TMPDIR");
    const std::string temp = resolved(named && named->starts_with('/') ? *named : "/tmp");
    const Paths shared = {temp, resolved("/tmp"), resolved("/dev/shm")};
    for (const std::string& folder : shared) {
      if (knows_policy && suits_temp_files(folder) && is_directory(folder)) {
        open(folder);
      }
    }
    if (m_boundary.is_writable(temp)) {
      m_boundary.temp = temp;
      return;
    }
    for (const std::string& parent : {shared[0], shared[1], resolved("/var/tmp"), shared[2]}) {
      const std::string folder = join_path(parent, private_temp_name());
      if (suits_temp_files(folder) && claim_folder(folder)) {
        open(folder);
        m_boundary.private_temp = m_boundary.temp = folder;
        return;
      }
    }
    m_boundary.warnings.emplace_back(
        "no temp folder is writable. Set TMPDIR to a folder outside the project");
  }

  void open_entry(const std::string& entry, const std::string& within) {
    const std::string path = resolved(entry);
    const auto warn = [&](std::string_view what) {
      m_boundary.warnings.push_back(fmt::format("the shell.writable entry {} {}", entry, what));
    };
    if (!is_within(path, within)) {
      warn("stays read-only: a link leads it out of the project. List its target in your user policy");
    } else if (!path_exists(path)) {
      warn("does not exist, and a confined shell cannot make it. Create it");
    } else if (!open_around_guarded(path)) {
      warn(
          "overlaps the project, the plans or the guard's own files, which stay read-only. Name a narrower "
          "place");
    }
  }

  /// Landlock cannot subtract, so a folder that holds something guarded is opened entry by entry. Returns
  /// whether all of `path` was opened.
  bool open_around_guarded(const std::string& path) {
    if (lies_in_any(path, m_boundary.sealed) || std::ranges::count(m_boundary.projects, path) > 0) {
      return false;
    }
    if (!holds_something_guarded(path)) {
      open(path);
      return true;
    }
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(path, failure), end; entry != end;
         entry.increment(failure)) {
      if (!entry->is_symlink(failure)) {
        open_around_guarded(entry->path());
      }
    }
    return false;
  }

  Boundary m_boundary;
  Paths m_homes;
};

}  // namespace

bool Boundary::is_writable(std::string_view path) const {
  return lies_in_any(path, writable);
}

bool Boundary::is_guarded(std::string_view path) const {
  return !is_writable(path) && (lies_in_any(path, projects) || lies_in_any(path, sealed));
}

Boundary draw_boundary(const Survey& survey) {
  return Surveyor().draw(survey);
}

std::string private_folder_in(const std::string& temp) {
  if (temp.empty() || is_in_private_temp(temp)) {
    return temp;
  }
  const std::string folder = join_path(temp, private_temp_name());
  return claim_folder(folder) ? folder : "";
}

bool is_in_private_temp(std::string_view path) {
  return contains(fmt::format("{}/", path), fmt::format("/{}/", private_temp_name()));
}

void admit_new_file(Boundary& boundary, const std::string& path, std::string_view content) {
  const std::string real = resolved(path);
  if (boundary.is_writable(real) || boundary.is_guarded(real)) {
    return;
  }
  const Fd file(::open(real.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (file && write_all(file.get(), content)) {
    boundary.writable.push_back(real);
  }
}

}  // namespace planguard
