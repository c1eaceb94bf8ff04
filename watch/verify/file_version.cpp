#include "watch/verify/file_version.hpp"

#include <charconv>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/verify/kept_contents.hpp"

namespace planguard {
namespace {

unsigned octal_number(std::string_view text) {
  unsigned number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, 8);
  return number;
}

}  // namespace

FileVersion version_in_git(std::string_view mode, std::string_view object) {
  const unsigned bits = octal_number(mode);
  return bits == 0 ? FileVersion{} : FileVersion{FileVersion::Kind::in_git, bits, std::string(object)};
}

std::optional<FileInfo> worktree_entry(const std::string& top, const std::string& path) {
  const std::string absolute = join_path(top, path);
  const std::string_view folder = parent_of(absolute);
  auto info = entry_info(absolute);
  return info && follow_links(folder, top).real == folder ? info : std::nullopt;
}

FileVersion version_on_disk(const std::optional<FileInfo>& info) {
  if (!info || (info->kind != FileKind::regular && info->kind != FileKind::link)) {
    return {info ? FileVersion::Kind::unknown : FileVersion::Kind::absent};
  }
  return {.kind = FileVersion::Kind::on_disk,
          .mode = info->kind == FileKind::link ? k_link_mode : k_file_mode | info->mode,
          .stamp = fmt::format("{} {}", info->size, info->modified_ns)};
}

std::string bytes_on_disk(const std::string& absolute, const FileVersion& version) {
  auto bytes = version.is_link() ? read_link(absolute) : read_file(absolute, k_largest_kept_file);
  if (!bytes) {
    throw Error(ErrorCode::conflict, absolute + " went away while it was read. Try again");
  }
  return std::move(*bytes);
}

std::optional<std::string> contents_of(const FileVersion& version, const std::string& path, const Git& git) {
  using Kind = FileVersion::Kind;
  if (version.kind == Kind::merged || version.kind == Kind::on_disk) {
    return version.kind == Kind::merged ? version.bytes : kept_contents(version.id);
  }
  if (version.kind != Kind::in_git || version.mode == k_submodule_mode) {
    return std::nullopt;
  }
  const std::string inner(version.repository.empty() ? path : path_below(path, version.repository));
  Captured blob =
      (version.repository.empty() ? git : git.below(version.repository))
          .run(version.is_link() ? Git::Words{"cat-file", "blob", version.id}
                                 : Git::Words{"cat-file", "--filters", "--path=" + inner, version.id});
  return blob.status == 0 ? std::optional(std::move(blob.out)) : std::nullopt;
}

std::optional<std::string> merged_text(const Git& git, const std::string& ours, const std::string& base,
                                       const std::string& theirs) {
  const TemporaryFolder folder("planguard-merge");
  Git::Words arguments{"merge-file", "--stdout", "--quiet"};
  for (const std::string* text : {&ours, &base, &theirs}) {
    arguments.push_back(join_path(folder.path(), std::to_string(arguments.size())));
    write_unsynced(arguments.back(), *text);
  }
  Captured result = git.run(arguments);
  return result.status == 0 ? std::optional(std::move(result.out)) : std::nullopt;
}

std::string version_text(const FileVersion& version) {
  return version.kind == FileVersion::Kind::on_disk
             ? fmt::format("entry {:o} {} {}", version.mode, version.id, version.stamp)
         : version.is_absent() ? "absent"
                               : "unknown";
}

FileVersion version_from_text(std::string_view text) {
  constexpr auto k_on_disk = FileVersion::Kind::on_disk;
  const std::vector<std::string_view> words = split(text, ' ');
  if (words.size() == 5 && words[0] == "entry") {
    return {k_on_disk, octal_number(words[1]), std::string(words[2]),
            fmt::format("{} {}", words[3], words[4])};
  }
  // Format 2 had these two, and kept no contents. Its stamp does not tell a link from a file.
  if (words.size() == 3 && words[0] == "sha256") {
    return {k_on_disk, k_file_mode | (octal_number(words[1]) != 0 ? 0755U : 0644U), std::string(words[2])};
  }
  if (words.size() == 4 && words[0] == "stamp") {
    return {k_on_disk, octal_number(words[1]), "", fmt::format("{} {}", words[2], words[3])};
  }
  return {text == "absent" ? FileVersion::Kind::absent : FileVersion::Kind::unknown};
}

}  // namespace planguard
