#include "watch/store/traits.hpp"

namespace planguard {
namespace {

std::string trait_key(Trait trait, const std::string& value) {
  return static_cast<char>(trait) + value;
}

}  // namespace

void add_trait(Database& store, int64_t plan, Trait trait, const std::string& value) {
  if (!value.empty()) {
    store.run("INSERT OR IGNORE INTO traits VALUES (?, ?)", trait_key(trait, value), plan);
  }
}

void remove_trait(Database& store, int64_t plan, Trait trait, const std::string& value) {
  store.run("DELETE FROM traits WHERE trait = ? AND plan = ?", trait_key(trait, value), plan);
}

bool has_trait(Database& store, int64_t plan, Trait trait, const std::string& value) {
  return store.number("SELECT 1 FROM traits WHERE trait = ? AND plan = ?", trait_key(trait, value), plan) !=
         0;
}

std::vector<int64_t> plans_with_trait(Database& store, Trait trait, const std::string& value) {
  std::vector<int64_t> plans;
  for (Rows rows = store.query("SELECT plan FROM traits WHERE trait = ? ORDER BY plan DESC LIMIT 8",
                               trait_key(trait, value));
       rows.next();) {
    plans.push_back(rows.integer(0));
  }
  return plans;
}

}  // namespace planguard
