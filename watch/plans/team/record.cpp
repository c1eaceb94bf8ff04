#include "watch/plans/team/record.hpp"

#include <sha2.h>

#include <algorithm>
#include <array>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/guarded_writes.hpp"

namespace planguard {
namespace {

constexpr int k_record_format = 1;
constexpr size_t k_id_digits = 20;
constexpr size_t k_longest_label = 254;
constexpr int64_t k_highest_count = 1'000'000'000;
constexpr std::string_view k_record_ending = ".json";
// In the order of `TeamRecord::Kind`.
constexpr std::array<std::string_view, 7> k_record_kinds{"reject", "approve", "status", "comment",
                                                         "reply",  "reword",  "remove"};

Json record_fields(const TeamRecord& record) {
  Json fields{{"planguard", k_record_format}, {"kind", k_record_kinds.at(static_cast<size_t>(record.kind))}};
  const auto add = [&]<typename Value>(const char* key, const Value& value) {
    if (value != Value()) {
      fields[key] = value;
    }
  };
  add("status", record.kind == TeamRecord::Kind::status ? name_of(record.status) : "");
  add("plan", record.plan);
  add("formerly", record.formerly);
  add("by", record.by);
  add("by_agent", record.by_agent);
  add("by_builder", record.by_builder);
  add("via", record.via);
  add("time", iso_time(record.time));
  add("text", record.text);
  if (record.suggestion) {
    fields["suggestion"] = *record.suggestion;
  }
  if (record.resolved) {
    fields["resolved"] = *record.resolved;
  }
  add("path", record.path);
  add("on_removed_line", record.on_removed_line);
  add("quote", record.anchor.quote);
  add("before", record.anchor.before);
  add("after", record.anchor.after);
  add("line", record.anchor.line);
  add("column", record.anchor.column);
  add("least_fit", record.anchor.least_fit);
  add("essence", record.essence);
  add("all_ticked", record.all_ticked);
  add("seen", record.seen);
  add("thread", record.thread);
  add("step", record.step);
  return fields;
}

bool is_hex(std::string_view text, size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void require_of_record(bool holds, std::string_view key) {
  if (!holds) {
    throw Error(ErrorCode::corrupt, fmt::format("its `{}` is missing or wrong", key));
  }
}

std::string label_in(const Json& fields, std::string_view key) {
  const std::string& label = fields[key].text();
  require_of_record(label.size() <= k_longest_label &&
                        std::ranges::none_of(label, [](unsigned char byte) { return byte <= ' '; }),
                    key);
  return label;
}

std::string words_in(const Json& fields, std::string_view key) {
  require_of_record(fields[key].text().size() <= k_max_note, key);
  return fields[key].text();
}

int64_t count_in(const Json& fields, std::string_view key) {
  require_of_record(fields[key].integer() >= 0 && fields[key].integer() <= k_highest_count, key);
  return fields[key].integer();
}

TeamRecord record_with(const Json& fields) {
  if (fields["planguard"].integer() > k_record_format) {
    throw Error(ErrorCode::corrupt, "a newer planguard wrote it. Upgrade planguard");
  }
  const auto* kind = std::ranges::find(k_record_kinds, fields["kind"].text());
  require_of_record(fields["planguard"].integer() == k_record_format, "planguard");
  require_of_record(kind != k_record_kinds.end(), "kind");
  const auto status = plan_status_named(fields["status"].text());
  TeamRecord record{
      .kind = static_cast<TeamRecord::Kind>(kind - k_record_kinds.begin()),
      .plan = fields["plan"].text(),
      .formerly = fields["formerly"].texts(),
      .by = label_in(fields, "by"),
      .by_agent = fields["by_agent"] == Json(true),
      .via = label_in(fields, "via"),
      .time = parse_iso_time(fields["time"].text()).value_or(1),
      .essence = fields["essence"].text(),
      .text = words_in(fields, "text"),
      .seen = fields["seen"].texts(),
      .all_ticked = fields["all_ticked"] == Json(true),
      .status = status.value_or(PlanStatus::draft),
      .by_builder = fields["by_builder"] == Json(true),
      .thread = fields["thread"].text(),
      .step = count_in(fields, "step"),
      .resolved =
          fields["resolved"].is_boolean() ? std::optional(fields["resolved"] == Json(true)) : std::nullopt,
      .suggestion =
          fields["suggestion"].is_string() ? std::optional(words_in(fields, "suggestion")) : std::nullopt,
      .anchor = {words_in(fields, "quote"), words_in(fields, "before"), words_in(fields, "after"),
                 count_in(fields, "line"), count_in(fields, "least_fit"), count_in(fields, "column")},
      .path = words_in(fields, "path"),
      .on_removed_line = fields["on_removed_line"] == Json(true),
      .signature = join(fields["signature"].texts(), "\n")};
  using Kind = TeamRecord::Kind;
  require_of_record(!record.by.empty(), "by");
  require_of_record(is_hex(record.essence, SHA256_DIGEST_STRING_LENGTH - 1), "essence");
  require_of_record(record.kind != Kind::status || (status && status != PlanStatus::approved), "status");
  require_of_record(!record.by_agent || record.kind == Kind::reply ||
                        (record.kind == Kind::status && status == PlanStatus::ready),
                    "by_agent");
  require_of_record(record.kind <= Kind::comment || is_hex(record.thread, k_id_digits), "thread");
  require_of_record((record.kind > Kind::comment) == (record.step > 0), "step");
  require_of_record(std::ranges::all_of(record.formerly, is_safe_plan_name), "formerly");
  require_of_record(record.path.empty() || is_safe_plan_name(record.path), "path");
  return record;
}

}  // namespace

std::string TeamRecord::file_name() const {
  return fmt::format("{}-{}{}", k_record_kinds.at(static_cast<size_t>(kind)), id, k_record_ending);
}

Vote TeamRecord::vote(Signature checked) const {
  return {static_cast<Vote::Kind>(kind),
          Vote::Source::record,
          id,
          lowercase(by),
          essence,
          seen,
          checked,
          status,
          by_builder};
}

std::string text_to_sign(const TeamRecord& record) {
  return json_text(record_fields(record));
}

std::string record_text(const TeamRecord& record) {
  Json fields = record_fields(record);
  for (const std::string_view line : split_lines(record.signature)) {
    fields["signature"].push_back(line);
  }
  return json_text(fields, 2) + '\n';
}

TeamRecord read_record(std::string_view bytes) {
  if (bytes.size() > k_max_record) {
    throw Error(ErrorCode::corrupt, "it is larger than the limit of " + size_in_words(k_max_record));
  }
  Json fields;
  try {
    fields = parse_json(decode_text(bytes), "it");
  } catch (const Error& error) {
    throw Error(ErrorCode::corrupt, error.what());
  }
  TeamRecord record = record_with(fields);
  // From the fields as they were read, so that one which a later release adds is covered too.
  const std::string whole = json_text(fields);
  std::array<char, SHA256_DIGEST_STRING_LENGTH> hash{};
  record.id.assign(SHA256Data(reinterpret_cast<const uint8_t*>(whole.data()), whole.size(), hash.data()),
                   k_id_digits);
  fields.erase("signature");
  record.signed_text = record.signature.empty() ? "" : json_text(fields);
  return record;
}

TeamRecord read_record_file(std::string_view bytes, std::string_view file_name, std::string_view plan) {
  TeamRecord record = read_record(bytes);
  if (record.file_name() != file_name) {
    throw Error(ErrorCode::corrupt, "its name does not fit its contents, so it was edited or copied");
  }
  if (record.plan != plan) {
    throw Error(ErrorCode::corrupt, fmt::format("it was copied from the records of the plan {}",
                                                shorten(record.plan, k_longest_label)));
  }
  return record;
}

std::string_view id_in_file_name(std::string_view file_name) {
  const size_t dash = file_name.find('-');
  if (dash == std::string_view::npos || !file_name.ends_with(k_record_ending) ||
      std::ranges::find(k_record_kinds, file_name.substr(0, dash)) == k_record_kinds.end()) {
    return "";
  }
  const std::string_view id =
      file_name.substr(dash + 1, file_name.size() - dash - 1 - k_record_ending.size());
  return is_hex(id, k_id_digits) ? id : "";
}

bool is_safe_plan_name(std::string_view name) {
  return name.size() <= k_max_path && name.find('\0') == std::string_view::npos &&
         std::ranges::none_of(split(name, '/'), [](std::string_view part) {
           return is_one_of(part, {"", ".", ".."});
         });
}

}  // namespace planguard
