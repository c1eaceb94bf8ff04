#include "watch/verify/file_diff.hpp"

#include <algorithm>
#include <array>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/folder.hpp"
#include "watch/verify/kept_contents.hpp"

namespace planguard {
namespace {

using Content = FileDiff::Content;

/// The blobs that are small enough to show, by object, with two questions to each repository.
class Blobs {
 public:
  Blobs(const Git& git, const Differences& work) {
    std::map<std::string, std::string> wanted;
    for (const auto& [path, before] : work.paths) {
      if (before.kind == FileVersion::Kind::in_git && before.mode != k_submodule_mode) {
        wanted[before.repository] += before.id + '\n';
      }
    }
    for (const auto& [folder, objects] : wanted) {
      read(folder.empty() ? git : git.below(folder), objects);
    }
  }

  bool is_too_large(const std::string& object) const { return m_too_large.contains(object); }
  std::optional<std::string> find(const std::string& object) const {
    const auto found = m_blobs.find(object);
    return found == m_blobs.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  void read(const Git& git, const std::string& objects) {
    std::string small;
    const std::string sizes = git.output({"cat-file", "--batch-check"}, objects);
    for (const std::string_view line : split_lines(sizes)) {
      if (const auto fields = split(line, ' '); fields.size() == 3) {
        const auto size = static_cast<size_t>(parse_integer(fields[2]).value_or(0));
        if (size > k_largest_shown_file || m_spent + size > k_most_shown) {
          m_too_large.emplace(fields[0]);
        } else {
          m_spent += size;
          small.append(fields[0]) += '\n';
        }
      }
    }
    const std::string listing = git.output({"cat-file", "--batch"}, small);
    for (std::string_view rest = listing; !rest.empty();) {
      const std::string_view header = rest.substr(0, rest.find('\n'));
      const auto size = static_cast<size_t>(parse_integer(header.substr(header.rfind(' ') + 1)).value_or(0));
      m_blobs.emplace(header.substr(0, header.find(' ')), rest.substr(header.size() + 1, size));
      rest.remove_prefix(std::min(header.size() + size + 2, rest.size()));
    }
  }

  std::map<std::string, std::string> m_blobs;
  std::set<std::string> m_too_large;
  size_t m_spent = 0;
};

unsigned mode_as_in_git(const FileVersion& version) {
  return version.is_file() ? k_file_mode | (version.may_run() ? 0755U : 0644U) : version.mode;
}

bool looks_binary(std::string_view bytes) {
  return contains(bytes, std::string_view("\0", 1)) ||
         bytes.starts_with("version https://git-lfs.github.com/spec/");
}

/// Lays both sides of each file out under its number, for one `git diff`. Git's is close to linear in the
/// lines, and finds renames.
class Sides {
 public:
  Sides(const Git& git, const Differences& work)
      : m_git(git), m_work(work), m_ignores(git.top()), m_blobs(git, work), m_folder("planguard-diff") {
    for (const char* side : {"old", "new"}) {
      make_directories(join_path(m_folder.path(), side));
    }
  }

  FileDiff add(size_t number, const std::string& path, const FileVersion& before) {
    const auto info = worktree_entry(m_git.top(), path);
    const bool is_folder = info && info->kind == FileKind::directory;
    const FileVersion now = is_folder ? FileVersion{} : version_on_disk(info);
    FileDiff file{.path = path,
                  .change = before.is_absent() ? FileDiff::Change::added
                            : now.is_absent()  ? FileDiff::Change::deleted
                                               : FileDiff::Change::modified,
                  .old_mode = mode_as_in_git(before),
                  .new_mode = mode_as_in_git(now),
                  .size = info && !is_folder ? info->size : 0};
    if (may_hold_secrets(m_work, m_ignores, path)) {
      file.content = Content::ignored;
    } else if (before.mode == k_submodule_mode || (is_folder && !before.is_file() && !before.is_link())) {
      file.content = Content::repository;
      file.change = is_folder && !before.is_absent() ? FileDiff::Change::modified : file.change;
    } else if (file.size > k_largest_shown_file || m_spent + file.size > k_most_shown ||
               m_blobs.is_too_large(before.id)) {
      file.content = Content::too_large;
    } else {
      m_spent += file.size;
      file.content = lay_out(number, path, before, now);
    }
    return file;
  }

  std::string compare() const {
    Captured result =
        m_git.below(m_folder.path())
            .run({"-c", "core.autocrlf=false", "-c", "diff.suppressBlankEmpty=false", "diff", "--no-index",
                  "--no-ext-diff", "--no-textconv", "--no-color", "--text", "--find-renames", "--unified=3",
                  "--src-prefix=a/", "--dst-prefix=b/", "old", "new"});
    if (result.status > 1) {
      throw Error(ErrorCode::storage, "git diff failed: " + result.err);
    }
    return std::move(result.out);
  }

 private:
  Content lay_out(size_t number, const std::string& path, const FileVersion& before, const FileVersion& now) {
    std::optional<std::string> is;
    try {
      is = now.kind == FileVersion::Kind::on_disk
               ? std::optional(bytes_on_disk(join_path(m_git.top(), path), now))
               : std::nullopt;
    } catch (const Error&) {
      return Content::unknown;
    }
    const bool is_in_git = before.kind == FileVersion::Kind::in_git;
    auto was = is_in_git ? m_blobs.find(before.id) : contents_of(before, path, m_git);
    // Git may have converted its line ends.
    if (is_in_git && was && is && !looks_binary(*was) && contains(*is, "\r\n") && !contains(*was, "\r\n")) {
      was = contents_of(before, path, m_git);
    }
    if ((!was && !before.is_absent()) || (!is && !now.is_absent())) {
      return Content::unknown;
    }
    if (was && was->size() > k_largest_shown_file) {
      return Content::too_large;
    }
    const bool is_binary = (was && looks_binary(*was)) || (is && looks_binary(*is));
    for (const auto& [side, bytes] : {std::pair("old", &was), std::pair("new", &is)}) {
      if (*bytes) {
        // A digest is enough to find a rename.
        write_unsynced(fmt::format("{}/{}/{}", m_folder.path(), side, number),
                       is_binary ? sha256_of(**bytes) : **bytes);
      }
    }
    return is_binary ? Content::binary : Content::text;
  }

  const Git& m_git;
  const Differences& m_work;
  GitIgnores m_ignores;
  Blobs m_blobs;
  TemporaryFolder m_folder;
  size_t m_spent = 0;
};

/// Returns the file that the lines after "diff --git a/old/3 b/new/7" are about.
FileDiff& read_diff_header(std::string_view line, std::vector<FileDiff>& files) {
  const std::vector<std::string_view> words = split(line, ' ');
  const auto file_in = [&](size_t word) -> FileDiff& {
    return files.at(static_cast<size_t>(parse_integer(file_name_of(words.at(word))).value_or(-1)));
  };
  FileDiff& old = file_in(2);
  FileDiff& file = file_in(3);
  if (&old != &file) {
    file.change = FileDiff::Change::renamed;
    file.old_path = std::exchange(old.path, "");
    file.old_mode = old.old_mode;
  }
  return file;
}

/// As git quotes a name, so that none can pass for a line of the patch.
std::string patch_name(std::string_view prefix, std::string_view path) {
  std::string name(prefix);
  for (const unsigned char letter : path) {
    name += letter < ' ' || letter == '"' || letter == '\\' ? fmt::format("\\{:03o}", letter)
                                                            : std::string(1, static_cast<char>(letter));
  }
  return name.size() == prefix.size() + path.size() ? name : '"' + name + '"';
}

}  // namespace

std::string_view name_of(FileDiff::Change change) {
  return std::array{"modified", "added", "deleted", "renamed"}.at(static_cast<size_t>(change));
}

std::string_view name_of(FileDiff::Content content) {
  return std::array{"text", "binary", "too-large", "ignored", "unknown", "repository"}.at(
      static_cast<size_t>(content));
}

bool may_hold_secrets(const Differences& work, GitIgnores& ignores, const std::string& path) {
  const auto before = work.paths.find(path);
  if (before == work.paths.end()) {
    return ignores.ignores(path, false) || covers(work.ignored, path);
  }
  const bool was_tracked =
      before->second.kind == FileVersion::Kind::in_git || before->second.kind == FileVersion::Kind::merged;
  return covers(work.ignored, path) ||
         (!was_tracked &&
          (before->second.is_absent() ? ignores.matches(path, false) : ignores.ignores(path, false)));
}

std::vector<FileDiff> diff_files(const Git& git, const Differences& work) {
  std::vector<FileDiff> files;
  if (work.paths.empty()) {
    return files;
  }
  Sides sides(git, work);
  for (const auto& [path, before] : work.paths) {
    files.push_back(sides.add(files.size(), path, before));
  }
  const std::string patch = sides.compare();
  FileDiff* file = nullptr;
  for (const std::string_view line : split(patch, '\n')) {
    if (line.starts_with("diff --git ")) {
      file = &read_diff_header(line, files);
    } else if (file != nullptr && file->content == Content::text && !line.empty() &&
               (!file->hunks.empty() || line.starts_with("@@"))) {
      file->hunks.append(line) += '\n';
      file->added += line.starts_with('+') ? 1 : 0;
      file->removed += line.starts_with('-') ? 1 : 0;
    }
  }
  std::erase_if(files, [](const FileDiff& entry) { return entry.path.empty(); });
  return files;
}

std::string patch_text(const FileDiff& file) {
  using Change = FileDiff::Change;
  const std::string& old_path = file.change == Change::renamed ? file.old_path : file.path;
  const std::string from = patch_name("a/", old_path);
  const std::string to = patch_name("b/", file.path);
  std::string text = fmt::format("diff --git {} {}\n", from, to);
  if (file.change == Change::added || file.change == Change::deleted) {
    text += fmt::format("{} file mode {:o}\n", file.change == Change::added ? "new" : "deleted",
                        file.old_mode | file.new_mode);
  } else if (file.old_mode != file.new_mode && (file.old_mode & k_type_bits) != 0 && file.new_mode != 0) {
    text += fmt::format("old mode {:o}\nnew mode {:o}\n", file.old_mode, file.new_mode);
  }
  if (file.change == Change::renamed) {
    text +=
        fmt::format("rename from {}\nrename to {}\n", patch_name("", old_path), patch_name("", file.path));
  }
  if (!file.hunks.empty()) {
    // Only a tab tells where a name with spaces ends.
    const auto label = [](const std::string& name) { return contains(name, " ") ? name + '\t' : name; };
    text += fmt::format("--- {}\n+++ {}\n{}", file.change == Change::added ? "/dev/null" : label(from),
                        file.change == Change::deleted ? "/dev/null" : label(to), file.hunks);
  }
  constexpr std::array k_reasons{"",
                                 "Not shown: it is binary\n",
                                 "Not shown: it is too large\n",
                                 "Not shown: git ignores it, so it may hold secrets\n",
                                 "Not shown: its contents were not kept, or cannot be read\n",
                                 "Not shown: it is a repository of its own\n"};
  return text + k_reasons.at(static_cast<size_t>(file.content));
}

}  // namespace planguard
