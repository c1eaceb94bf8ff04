#include "watch/daemon/store_link.hpp"

#include <utility>

#include "watch/os/environment.hpp"
#include "watch/store/schema.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

constexpr int k_cache_kibibytes = 512;

}  // namespace

StoreLink::StoreLink() : m_store(open_store(StoreAccess::write)), m_identity(identity_of(store_path())) {
  // A commit that a power cut loses is made again by the next scan, so it need not wait for the disk.
  m_store.skip_syncs();
  m_store.limit_cache(k_cache_kibibytes);
}

bool StoreLink::intact() const {
  return m_identity && identity_of(store_path()) == m_identity;
}

bool StoreLink::changed_by_others() {
  const int64_t version = m_store.data_version();
  if (std::exchange(m_data_version, version) == version) {
    return false;
  }
  checked_store_version(m_store);
  return true;
}

}  // namespace planguard
