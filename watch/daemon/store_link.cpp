#include "watch/daemon/store_link.hpp"

#include <utility>

#include "watch/os/environment.hpp"
#include "watch/store/schema.hpp"
#include "watch/store/store.hpp"

namespace planguard {

StoreLink::StoreLink() : m_store(open_store(StoreAccess::write)), m_identity(identity_of(store_path())) {
  // A commit that a power cut loses is made again by the next scan, so it need not wait for the disk.
  m_store.run_script("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -512");
}

bool StoreLink::intact() const {
  return m_identity && identity_of(store_path()) == m_identity;
}

bool StoreLink::changed_by_others() {
  const int64_t version = m_store.number("PRAGMA data_version");
  if (std::exchange(m_data_version, version) == version) {
    return false;
  }
  checked_store_version(m_store);
  return true;
}

}  // namespace planguard
