#include "watch/plans/folder_journal.hpp"

#include <algorithm>
#include <set>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/folder_text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/os/open_file.hpp"
#include "watch/os/process.hpp"

namespace planguard {
namespace {

using Replacements = std::vector<Replacement>;

constexpr std::string_view k_folder_journal = ".planguard-journal";

std::set<std::string> folders_of(const Replacements& replacements) {
  std::set<std::string> folders;
  for (const Replacement& file : replacements) {
    folders.emplace(parent_of(file.path));
  }
  return folders;
}

bool has_bytes(const std::string& path, const std::string& print) {
  const auto entry = entry_info(path);
  return entry && entry->kind == FileKind::regular && entry->size <= k_max_plan_size &&
         fingerprint(read_file(path, k_max_plan_size).value_or("")) == print;
}

Error in_the_way(const std::string& path) {
  return {ErrorCode::conflict, is_directory(path)
                                   ? fmt::format("{} is a folder. Move it away, and try again", path)
                                   : fmt::format("{} was saved meanwhile. Look at it, and try again", path)};
}

/// Holds the folder's lock. The change has happened once its list is gone.
class Journal {
 public:
  explicit Journal(const std::string& folder)
      : m_folder(folder),
        m_path(join_path(folder, k_folder_journal)),
        m_list(join_path(m_path, "list.json")),
        m_lock(open_to_read(folder)) {
    if (m_lock) {
      lock_file(m_lock);
    }
  }

  void begin(const Replacements& replacements) const {
    Json files = Json::array();
    for (const Replacement& file : replacements) {
      files.push_back(
          {{"name", path_below(file.path, m_folder)}, {"before", file.before}, {"after", file.after}});
    }
    remove_tree(m_path);
    write_atomically(join_path(m_path, ".gitignore"), "*\n");
    write_atomically(m_list, json_text({{"folder", folder_number()}, {"files", files}}));
    sync_folder(m_folder);
  }

  /// A file is compared only once it is aside, where no save can reach it by its name.
  void apply(const Replacements& replacements) const {
    for (size_t index = 0; index < replacements.size(); ++index) {
      if (const Replacement& file = replacements[index];
          !file.before.empty() &&
          !(rename_file(file.path, old_file(index)) && has_bytes(old_file(index), file.before))) {
        throw in_the_way(file.path);
      }
    }
    for (const Replacement& file : replacements) {
      if (file.staged && !file.staged->publish(IfExists::fail)) {
        throw in_the_way(file.path);
      }
    }
  }

  /// In this order, so that a power cut cannot keep a later step and lose an earlier one.
  void end(const Replacements& replacements) const {
    std::ranges::for_each(folders_of(replacements), sync_folder);
    remove_file(m_list);
    sync_folder(m_path);
    remove_tree(m_path);
  }

  void take_back() const {
    if (!m_lock || entry_info(m_path).value_or(FileInfo()).kind != FileKind::directory) {
      return;
    }
    const auto replacements = path_exists(m_list) ? read_list() : Replacements();
    if (!replacements) {
      return;
    }
    for (size_t index = 0; index < replacements->size(); ++index) {
      put_back((*replacements)[index], old_file(index));
    }
    end(*replacements);
    tidy_folder(m_folder, *replacements);
  }

 private:
  std::string old_file(size_t index) const { return fmt::format("{}/{}", m_path, index); }

  /// Without the device, whose number can change at a restart.
  Json folder_number() const { return file_info(m_lock).identity.inode; }

  /// Nothing unless it was written in this very folder, and leads nowhere else.
  std::optional<Replacements> read_list() const {
    const std::string text = read_file(m_list, k_max_plan_size).value_or("");
    try {
      const Json list = parse_json(text, m_list);
      const std::string real_folder = real_path(m_folder);
      Replacements replacements;
      for (const Json& file : list["files"]) {
        const std::string& name = file["name"].text();
        if (!is_folder_file_name(name) ||
            !is_within(real_path(parent_of(join_path(m_folder, name))), real_folder)) {
          return std::nullopt;
        }
        replacements.push_back({join_path(m_folder, name), file["before"].text(), file["after"].text()});
      }
      return list["folder"] == folder_number() ? std::optional(std::move(replacements)) : std::nullopt;
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  static void put_back(const Replacement& file, const std::string& old) {
    const bool is_aside = path_exists(old);
    if ((is_aside || file.before.empty()) && !file.after.empty() && mark_of_file(file.path) == file.after) {
      remove_file(file.path);
    }
    if (is_aside) {
      make_directories(std::string(parent_of(file.path)));
      rename_to_free_name(old, file.path);
    }
  }

  std::string m_folder;
  std::string m_path;
  std::string m_list;
  Fd m_lock;
};

void take_back_in(const std::string& folder, const Journal& journal) {
  try {
    journal.take_back();
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("a change to the plan {} stopped halfway, and is not taken back "
                                          "yet: {}. Mend that, and run `planguard plans list`",
                                          folder, error.what()));
  }
}

}  // namespace

std::string mark_of_file(const std::string& path) {
  const auto entry = entry_info(path);
  return entry ? fmt::format("{} {} {}", entry->identity.inode, entry->size, entry->modified_ns) : "";
}

void replace_together(const std::string& folder, const Replacements& replacements) {
  const Journal journal(folder);
  const Uninterrupted uninterrupted;
  take_back_in(folder, journal);
  try {
    journal.begin(replacements);
    journal.apply(replacements);
  } catch (const Error& error) {
    take_back_in(folder, journal);
    throw Error(error.code(), fmt::format("the plan's files stay as they were: {}", error.what()));
  }
  journal.end(replacements);
}

void settle_folder(const std::string& folder) {
  if (path_exists(join_path(folder, k_folder_journal))) {
    take_back_in(folder, Journal(folder));
  }
}

void tidy_folder(const std::string& folder, const Replacements& replacements) {
  for (const std::string& inner : folders_of(replacements)) {
    remove_abandoned_files(inner);
    std::string_view empty = inner;
    while (is_within(empty, folder) && remove_empty_folder(std::string(empty))) {
      empty = parent_of(empty);
    }
  }
  remove_empty_folder(folder);
}

}  // namespace planguard
