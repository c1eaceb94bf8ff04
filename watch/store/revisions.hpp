#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "watch/store/plans.hpp"

namespace planguard {

/// Who wrote a version. Empty where planguard saw only that the file changed.
struct Authorship {
  /// A person, and their route as in `Decision`.
  std::string by;
  std::string via;
  /// Or an agent.
  std::string session;
};

struct Revision {
  int64_t version = 0;
  int64_t time = 0;
  int64_t bytes = 0;
  Authorship writer;
};

/// A text as it is stored.
struct PackedText {
  std::string content;
  int64_t size = 0;
  /// Nothing if it is not compressed, 0 if it is compressed by itself, else the version that it is compressed
  /// against. That one never has a base of its own, so any text is at most two steps away.
  std::optional<int64_t> base;
};

/// For a later revision of this plan. It takes time, so call it before taking the write lock.
PackedText pack_revision(Database& store, const Plan& plan, std::string_view text);

/// Higher than that of any copy of the plan.
int64_t next_version(Database& store, const Plan& plan);
/// As the plan's `version`.
void add_revision(Database& store, const Plan& plan, const PackedText& text);
/// Of the plan's `version`.
void set_writer(Database& store, const Plan& plan, const Authorship& writer);

/// Throws `corrupt` if it is there and cannot be unpacked.
std::optional<std::string> find_revision(Database& store, const Plan& plan, int64_t version);
/// Throws `not_found`, naming the versions that exist.
std::string revision_text(Database& store, const Plan& plan, int64_t version);
/// In bytes, without reading it.
std::optional<size_t> revision_size(Database& store, const Plan& plan, int64_t version);
/// The oldest first.
std::vector<Revision> revisions_of(Database& store, const Plan& plan);

}  // namespace planguard
