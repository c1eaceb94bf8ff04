#include "watch/memory/worklog_folder.hpp"

#include <algorithm>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/file.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/worklog_rows.hpp"

namespace planguard {

std::string worklog_file_fingerprint(std::string_view text) {
  return fingerprint(replace_all(text, "\r\n", "\n"));
}

bool has_files_to_import(Database& store, const std::string& root) {
  const std::string folder = fmt::format("{}/{}", root, k_worklog_folder);
  if (!is_directory(folder)) {
    return false;
  }
  const int64_t repository = find_repository(store, root);
  return std::ranges::any_of(k_worklog_files, [&](const char* name) {
    KnownFile file{fmt::format("{}/{}", folder, name)};
    try {
      const std::optional<std::string> bytes = read_file(file.path, k_max_import_size);
      if (!bytes) {
        return false;
      }
      file.fingerprint = worklog_file_fingerprint(decode_text(*bytes));
    } catch (const Error&) {
      return true;  // The import will say what is wrong with it.
    }
    return !is_known_file(store, repository, file, FileUse::exported) &&
           !is_known_file(store, repository, file, FileUse::imported);
  });
}

}  // namespace planguard
