#pragma once

#include <optional>

#include "watch/daemon/file_state.hpp"
#include "watch/store/database.hpp"

namespace planguard {

/// A long-lived connection for recording plans, which notices what other processes do to the store.
class StoreLink {
 public:
  StoreLink();

  Database& get() { return m_store; }
  /// False once the file was removed or replaced.
  bool intact() const;
  /// Whether another process has committed since the last call. Throws if it left a newer format.
  bool changed_by_others();

 private:
  Database m_store;
  std::optional<FileIdentity> m_identity;
  int64_t m_data_version = -1;
};

}  // namespace planguard
