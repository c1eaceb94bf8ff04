#include "watch/store/schema.hpp"

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/store/format_1.hpp"
#include "watch/store/memory_tables.hpp"
#include "watch/store/plan_tables.hpp"
#include "watch/store/session_tables.hpp"

namespace planguard {

int64_t checked_store_version(Database& store) {
  const int64_t version = store.number("PRAGMA user_version");
  if (version > k_store_version || version < 0) {
    throw Error(ErrorCode::storage, fmt::format("the store {} has format {} from a newer planguard, and this "
                                                "one reads up to {}. Upgrade planguard",
                                                store_path(), version, k_store_version));
  }
  return version;
}

void migrate(Database& store) {
  Transaction transaction(store);
  const int64_t version = checked_store_version(store);
  if (version == 0) {
    store.run_script(fmt::format("{}{}{}{}{}", k_session_tables, k_project_tables, k_plan_tables,
                                 k_history_tables, k_memory_tables));
  } else if (version == 1) {
    upgrade_format_1(store);
  }
  store.run_script(fmt::format("PRAGMA user_version = {}", k_store_version));
  transaction.commit();
}

}  // namespace planguard
