#pragma once

#include <functional>
#include <optional>
#include <string>

#include "watch/os/file.hpp"
#include "watch/store/database.hpp"

// How the store's file comes to be: whole, or not at all.
namespace planguard {

/// Held by whoever creates, migrates or replaces the store. Throws if it is not free within `wait_ms`.
Fd lock_store_folder(int wait_ms);

/// False if the store is absent. Throws `corrupt` for what SQLite would hang on, or take for a new store.
bool store_file_exists();

/// Fills a database at `draft`, which then becomes the store. Call it under the folder's lock, with the store
/// absent. If this fails or is killed, the store is still absent and `draft` is still there.
void publish_store(const std::string& draft, const std::function<void(Database&)>& fill);

/// The files of one repair. `draft` exists from its first step until its last.
struct RepairFiles {
  explicit RepairFiles(std::string_view time);

  std::string damaged;
  std::string draft;
};

std::optional<RepairFiles> unfinished_repair();
/// Throws `corrupt` if there is one.
void refuse_unfinished_repair();

}  // namespace planguard
