#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "watch/store/database.hpp"

namespace planguard {

/// Snapshots count from 1.
constexpr int64_t k_current_checkpoint = 0;
/// Its `name` is the fingerprint of the checkpoint that was last imported.
constexpr int64_t k_checkpoint_source = -1;

struct CheckpointRow {
  int64_t number = k_current_checkpoint;
  std::string kind;
  std::string name;
  int64_t time = 0;
  /// The fields, as JSON.
  std::string state;
  /// Of the current one: how far the verdict log had got, as `VerdictPosition`.
  std::string position;

  bool operator==(const CheckpointRow&) const = default;
};

/// One session's checkpoint and snapshots. A change is worked out with no lock held, and `commit` saves it
/// only if nobody else came between.
class CheckpointRows {
 public:
  CheckpointRows(Database& store, std::string session);

  const std::optional<CheckpointRow>& current() const { return m_current; }
  std::optional<CheckpointRow> find(int64_t number) const;
  /// The newest first. An empty `kind` selects all.
  std::vector<CheckpointRow> snapshots(std::string_view kind = "") const;
  /// One that no snapshot has, nor was given by an earlier call.
  int64_t take_number() { return m_last_number + ++m_numbers_taken; }

  void put(CheckpointRow row) { m_puts.push_back(std::move(row)); }
  void remove(int64_t number) { m_removals.push_back(number); }
  bool commit();

 private:
  int64_t last_number() const;

  Database& m_store;
  std::string m_session;
  int64_t m_last_number;
  std::optional<CheckpointRow> m_current;
  int64_t m_numbers_taken = 0;
  std::vector<CheckpointRow> m_puts;
  std::vector<int64_t> m_removals;
};

/// Deletes the checkpoint and every snapshot for good. Returns how many there were.
int purge_checkpoints(Database& store, const std::string& session);

struct CheckpointOwner {
  std::string session;
  /// Empty if the store does not know the session.
  std::string root;
};

/// The sessions that have a checkpoint, the latest saved first.
std::vector<CheckpointOwner> checkpoint_owners(Database& store);

/// The session and its subagents, at any depth.
std::vector<std::string> session_and_subagents(Database& store, const std::string& session);

}  // namespace planguard
