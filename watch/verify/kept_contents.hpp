#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

// The contents that git could not give back: of a baseline's files, and of those that a revert replaced. Each
// lies once beside the store, compressed, under its SHA-256. In the store they would hold its write lock.
namespace planguard {

std::string sha256_of(std::string_view bytes);

enum class Keeping {
  /// A power cut may damage it, which `kept_contents` notices.
  quick,
  synced,
};

/// Returns the digest.
std::string keep_contents(std::string_view bytes, Keeping keeping);
/// Nothing if they are absent or damaged.
std::optional<std::string> kept_contents(const std::string& digest);
bool has_kept_contents(const std::string& digest);

/// True once a day, for whoever is then to call `drop_contents_except`.
bool claim_sweep_of_contents();
/// Spares those of the last day too, whose baseline may not be stored yet.
void drop_contents_except(const std::set<std::string>& needed);

/// For this user alone, and without waiting for the disk.
void write_unsynced(const std::string& path, std::string_view bytes);

}  // namespace planguard
