#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "watch/store/database.hpp"

// One index over everything by which a plan is known again under another path.
namespace planguard {

enum class Trait : char {
  /// Of any of its revisions.
  essence = 'e',
  /// Of a file that holds it.
  identity = 'i',
  /// In bytes, of its last revision in format 1, which kept neither of the above.
  size = 's',
};

/// An empty value is no trait.
void add_trait(Database& store, int64_t plan, Trait trait, const std::string& value);
void remove_trait(Database& store, int64_t plan, Trait trait, const std::string& value);
bool has_trait(Database& store, int64_t plan, Trait trait, const std::string& value);
/// The ids of the newest few, so that thousands of plans with one text cost no more than a few.
std::vector<int64_t> plans_with_trait(Database& store, Trait trait, const std::string& value);

}  // namespace planguard
