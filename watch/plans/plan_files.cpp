#include "watch/plans/plan_files.hpp"

#include <sha2.h>

#include <algorithm>
#include <array>
#include <utility>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file_events.hpp"

namespace planguard {
namespace {

/// Folders count too, so that a tree of empty ones is not walked for ever.
constexpr size_t k_most_entries_walked = 4 * k_max_folder_files;

/// The files come in the order of the listing, which changes only when the folder does.
void sum_up_files(DiskEntry& entry, const std::string& folder, const std::vector<FolderEntry>& files) {
  constexpr int64_t k_second = 1'000'000'000;
  std::string stamps;
  int64_t modified = 0;
  int64_t changed = 0;
  entry.size = 0;
  for (const FolderEntry& file : files) {
    const FileInfo info = entry_info(file.path).value_or(FileInfo());
    const std::array<int64_t, 4> facts{static_cast<int64_t>(info.identity.inode),
                                       static_cast<int64_t>(info.size), info.modified_ns, info.changed_ns};
    stamps.append(path_below(file.path, folder))
        .append(reinterpret_cast<const char*>(facts.data()), sizeof facts);
    entry.size += info.size;
    modified = std::max(modified, info.modified_ns);
    changed = std::max(changed, info.changed_ns);
  }
  entry.stamp = fmt::format("{}:{}:{}", files.size(), changed, fingerprint(stamps));
  entry.modified = fmt::format("{}.{:09}", modified / k_second, modified % k_second);
  entry.settled = has_settled(changed);
}

/// The listing shows whether a writer has left anything, so the usual look costs no call more.
std::vector<FolderEntry> list_settled_folder(const std::string& folder, bool is_top) {
  std::vector<FolderEntry> entries = list_folder(folder);
  if (std::ranges::none_of(entries, [](const FolderEntry& entry) {
        return file_name_of(entry.path).starts_with(".planguard-");
      })) {
    return entries;
  }
  if (is_top) {
    settle_folder(folder);
  }
  remove_abandoned_files(folder);
  return list_folder(folder);
}

/// Most programs save by emptying the file, and then writing it.
bool has_emptied_file(const std::string& path, std::string_view text) {
  if (!is_folder_plan(path)) {
    return text.empty() && writers_of(path) == Writers::present;
  }
  return std::ranges::any_of(sections_of(text), [&](const FileSection& file) {
    return file.body.empty() && file.binary.empty() &&
           writers_of(join_path(path, file.name)) == Writers::present;
  });
}

/// Git holds a pointer where a checkout has the image, and both must give one text.
std::string file_behind_lfs_pointer(std::string_view bytes) {
  constexpr std::string_view k_start = "version https://git-lfs.github.com/spec/v1\noid sha256:";
  constexpr size_t k_hash = SHA256_DIGEST_STRING_LENGTH - 1;
  if (!bytes.starts_with(k_start)) {
    return "";
  }
  const std::string_view hash = bytes.substr(k_start.size(), k_hash);
  const int64_t size = parse_integer(trim(bytes.substr(bytes.rfind(' ')))).value_or(0);
  const bool is_pointer = hash.find_first_not_of("0123456789abcdef") == std::string_view::npos &&
                          bytes == fmt::format("{}{}\nsize {}\n", k_start, hash, size);
  return is_pointer ? binary_in_words(size, hash) : "";
}

}  // namespace

Error folder_too_large(std::string_view folder) {
  return {ErrorCode::limit,
          fmt::format("the plan {} is over the limit of {} files or {} in all. Move what is no part of the "
                      "plan out of its folder",
                      folder, k_max_folder_files, size_in_words(k_max_plan_size))};
}

Error link_in_folder(std::string_view link) {
  return {
      ErrorCode::invalid_argument,
      fmt::format("{} is a link or a special file, which no approval could cover. Replace it with a copy, "
                  "or move it out of the plan",
                  link)};
}

std::vector<FolderEntry> files_of_folder(const std::string& folder) {
  std::vector<FolderEntry> files;
  size_t walked = 0;
  for (std::vector<std::string> folders{folder}; !folders.empty();) {
    std::vector<FolderEntry> entries = list_settled_folder(folders.back(), folders.back() == folder);
    folders.pop_back();
    for (FolderEntry& entry : entries) {
      if (const std::string_view name = file_name_of(entry.path);
          entry.kind == FileKind::directory ? is_tools_folder(name) : !counts_in_folder(name)) {
        continue;
      }
      if (entry.kind == FileKind::directory) {
        folders.push_back(std::move(entry.path));
      } else {
        files.push_back(std::move(entry));
      }
      if (files.size() > k_max_folder_files || ++walked > k_most_entries_walked) {
        throw folder_too_large(folder);
      }
    }
  }
  return files;
}

std::optional<DiskEntry> plan_entry(const std::string& path) {
  std::optional<DiskEntry> entry = disk_entry(path);
  if (!entry || !is_folder_plan(path) || entry->kind == DiskEntry::Kind::link) {
    return entry;
  }
  const std::vector<FolderEntry> files = files_of_folder(path);
  if (files.empty()) {
    return std::nullopt;
  }
  sum_up_files(*entry, path, files);
  return entry;
}

std::optional<DiskEntry> reachable_plan(const std::string& path) {
  try {
    return plan_entry(path);
  } catch (const Error&) {
    return std::nullopt;
  }
}

FolderFile folder_file(std::string name, std::string_view bytes) {
  if (std::string binary = file_behind_lfs_pointer(bytes); !binary.empty()) {
    return {std::move(name), "", std::move(binary)};
  }
  const bool is_markdown = FileSection{name}.is_markdown();
  const bool has_nul = bytes.find('\0') != std::string_view::npos;
  if (!has_nul && is_utf8(bytes)) {
    return {std::move(name), std::string(bytes)};
  }
  // Only prose is read in another encoding. Two other files that differ must not read the same.
  if (std::string text = is_markdown ? decode_text(bytes) : "";
      is_markdown && text.find('\0') == std::string::npos) {
    return {std::move(name), std::move(text)};
  }
  std::array<char, SHA256_DIGEST_STRING_LENGTH> hash{};
  SHA256Data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), hash.data());
  return {std::move(name), "", binary_in_words(bytes.size(), hash.data())};
}

std::string folder_text(std::string_view folder, std::vector<FolderFile> files) {
  for (const FolderFile& file : files) {
    if (!is_folder_file_name(file.name)) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("the plan {} has a file whose name holds \"|\", a control character or bytes "
                              "that are not UTF-8. Rename it: {}",
                              folder, decode_text(file.name)));
    }
  }
  std::string text = join_files(std::move(files));
  if (text.size() > k_max_plan_size) {
    throw folder_too_large(folder);
  }
  return text;
}

std::optional<std::string> read_plan_text(const std::string& path) {
  if (!is_folder_plan(path)) {
    return read_file(path, k_max_plan_size);
  }
  if (entry_info(path).value_or(FileInfo()).kind == FileKind::link) {
    throw link_in_folder(path);
  }
  std::vector<FolderFile> files;
  size_t size = 0;
  for (const FolderEntry& entry : files_of_folder(path)) {
    if (entry.kind != FileKind::regular) {
      throw link_in_folder(entry.path);
    }
    size += entry_info(entry.path).value_or(FileInfo()).size;
    if (size > k_max_plan_size) {
      throw folder_too_large(path);
    }
    if (const auto bytes = read_file(entry.path, k_max_plan_size)) {
      files.push_back(folder_file(std::string(path_below(entry.path, path)), *bytes));
    }
  }
  return files.empty() ? std::nullopt : std::optional(folder_text(path, std::move(files)));
}

std::optional<std::string> read_saved_text(const std::string& path, std::optional<DiskEntry>& entry) {
  constexpr Milliseconds k_pause(5);
  const Instant deadline = instant_now() + Milliseconds(400);
  for (;;) {
    const bool is_last_try = instant_now() >= deadline;
    std::optional<std::string> text = read_plan_text(path);
    // A folder's files are read one by one, so any change meanwhile could give a mix.
    if (!text || (!text->empty() && !is_folder_plan(path)) || is_last_try) {
      return text;
    }
    const bool is_emptied = has_emptied_file(path, *text);
    if (is_emptied) {
      sleep_for(k_pause);
    }
    const DiskEntry before = std::exchange(entry, plan_entry(path)).value_or(DiskEntry());
    if (!entry) {
      return std::nullopt;
    }
    if (!is_emptied && entry->stamp == before.stamp) {
      return text;
    }
  }
}

}  // namespace planguard
