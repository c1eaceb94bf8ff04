#include "watch/store/revisions.hpp"

#include <algorithm>

#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/store/compression.hpp"
#include "watch/store/json_column.hpp"

namespace planguard {

template <>
struct StoredFields<Authorship> {
  static void list(auto& writer, const auto& field) {
    field("by", writer.by);
    field("via", writer.via);
    field("session", writer.session);
  }
};

namespace {

/// Below this, setting zstd up costs more time than the bytes are worth.
constexpr size_t k_smallest_compressed = 1024;

std::optional<PackedText> find_packed(Database& store, int64_t plan, int64_t version) {
  Rows row =
      store.query("SELECT content, size, base FROM revisions WHERE plan = ? AND version = ?", plan, version);
  if (!row.next()) {
    return std::nullopt;
  }
  return PackedText{row.text(0), row.integer(1),
                    row.is_null(2) ? std::nullopt : std::optional(row.integer(2))};
}

std::optional<std::string> unpack(PackedText packed, std::string_view base) {
  return packed.base ? decompress(packed.content, base, k_max_plan_size) : std::move(packed.content);
}

/// Differences from one base grow as the plan does. Once one is above the mean cost of a revision since that
/// base, the base included, a new base is cheaper from here on.
bool is_worth_a_new_base(Database& store, int64_t plan, int64_t base, size_t difference) {
  return static_cast<int64_t>(difference) >
         store.number("SELECT avg(length(content)) FROM revisions WHERE plan = ? AND version >= ?", plan,
                      base);
}

}  // namespace

PackedText pack_revision(Database& store, const Plan& plan, std::string_view text) {
  const auto size = static_cast<int64_t>(text.size());
  if (text.size() < k_smallest_compressed) {
    return {std::string(text), size};
  }
  const int64_t base =
      store.number("SELECT iif(base > 0, base, version) FROM revisions WHERE plan = ? AND version = ?",
                   plan.id, plan.version);
  if (const auto base_text = find_revision(store, plan, base)) {
    if (std::string difference = compress(text, *base_text);
        !is_worth_a_new_base(store, plan.id, base, difference.size())) {
      return {std::move(difference), size, base};
    }
  }
  return {compress(text), size, 0};
}

int64_t next_version(Database& store, const Plan& plan) {
  // After a repair, a plan may be ahead of its revisions.
  return std::max(plan.version, store.number("SELECT max(version) FROM revisions WHERE plan = ?", plan.id)) +
         1;
}

void add_revision(Database& store, const Plan& plan, const PackedText& text) {
  store.run("INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, NULL)", plan.id, plan.version, plan.updated,
            Bytes{text.content}, text.size, text.base);
}

void set_writer(Database& store, const Plan& plan, const Authorship& writer) {
  store.run("UPDATE revisions SET writer = ? WHERE plan = ? AND version = ?", json_text(stored_form(writer)),
            plan.id, plan.version);
}

std::optional<std::string> find_revision(Database& store, const Plan& plan, int64_t version) {
  auto packed = find_packed(store, plan.id, version);
  if (!packed) {
    return std::nullopt;
  }
  const int64_t base_version = packed->base.value_or(0);
  auto base = base_version > 0 ? find_packed(store, plan.id, base_version) : PackedText{};
  const auto base_text = base ? unpack(std::move(*base), {}) : std::nullopt;
  auto text = base_text ? unpack(std::move(*packed), *base_text) : std::nullopt;
  if (!text) {
    throw damaged_row(fmt::format("version {} of a plan", version));
  }
  return text;
}

std::string revision_text(Database& store, const Plan& plan, int64_t version) {
  auto text = find_revision(store, plan, version);
  if (!text) {
    throw Error(
        ErrorCode::not_found,
        fmt::format(
            "the plan {} has no recorded version {}. Its latest is {}; `planguard plans history` lists them",
            plan.name(), version, plan.version));
  }
  return std::move(*text);
}

std::optional<size_t> revision_size(Database& store, const Plan& plan, int64_t version) {
  Rows row = store.query(
      "SELECT iif(base ISNULL, length(content), size) FROM revisions WHERE plan = ? AND version = ?", plan.id,
      version);
  return row.next() ? std::optional<size_t>(row.integer(0)) : std::nullopt;
}

std::vector<Revision> revisions_of(Database& store, const Plan& plan) {
  std::vector<Revision> revisions;
  for (Rows rows =
           store.query("SELECT version, time, iif(base ISNULL, length(content), size), writer FROM revisions "
                       "WHERE plan = ? ORDER BY version",
                       plan.id);
       rows.next();) {
    revisions.push_back({rows.integer(0), rows.integer(1), rows.integer(2)});
    if (!rows.is_null(3)) {
      read_stored_form(parse_json_column(rows.text(3), "a version of a plan"), revisions.back().writer);
    }
  }
  return revisions;
}

}  // namespace planguard
