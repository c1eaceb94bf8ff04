#pragma once

#include <array>
#include <string>
#include <string_view>

#include "policy/base/limits.hpp"
#include "watch/store/database.hpp"

namespace planguard {

constexpr size_t k_max_import_size = 64 * k_mebibyte;

constexpr std::string_view k_worklog_folder = ".worklog";
constexpr std::array<const char*, 4> k_worklog_files = {"todos.json", "todos.done.json", "blockers.md",
                                                        "decisions.md"};

/// Of a file's decoded text, whatever line ends git gave it.
std::string worklog_file_fingerprint(std::string_view text);

/// Whether the project's folder has a file whose text was neither imported nor exported, or cannot be read.
bool has_files_to_import(Database& store, const std::string& root);

}  // namespace planguard
