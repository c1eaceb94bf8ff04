#include "watch/exchange/reading.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

std::string_view take_digits(std::string_view& text, size_t most) {
  const std::string_view digits = text.substr(0, std::min(text.find_first_not_of("0123456789"), most));
  text.remove_prefix(digits.size());
  return digits;
}

}  // namespace

bool Reading::read_if_present(const std::string& folder, const std::string& name,
                              const std::function<void(const std::string&)>& read) {
  try {
    const std::optional<std::string> bytes = read_file(join_path(folder, name), k_max_import_size);
    if (!bytes) {
      return false;
    }
    read(decode_text(*bytes));
  } catch (const Error& error) {
    warnings.emplace_back(error.what());
    unread_files.push_back(name);
  }
  return true;
}

void Reading::fail_if_incomplete() const {
  if (!unread_files.empty()) {
    throw Error(
        ErrorCode::corrupt,
        fmt::format(
            "could not read {}; anything else was imported. Mend what the warning names and import again",
            join(unread_files, " and ")));
  }
}

Json parse_loose_json(std::string_view text, std::string_view what) {
  constexpr std::string_view k_fence = "```";
  if (const std::string_view bare = trim(text);
      bare.starts_with(k_fence) && bare.ends_with(k_fence) && contains(bare, "\n")) {
    text = bare.substr(bare.find('\n'));
    text.remove_suffix(k_fence.size());
  }
  return parse_json(std::string(text), what, JsonSyntax::loose);
}

const Json& loose_member(const Json& object, std::initializer_list<std::string_view> words) {
  static const Json null;
  if (object.is_object()) {
    for (const std::string_view word : words) {
      for (const auto& field : object.items()) {
        if (!field.value.is_null() && plain_word(field.key) == word) {
          return field.value;
        }
      }
    }
  }
  return null;
}

std::string loose_text(const Json& value, std::string_view separator) {
  if (!value.is_array()) {
    return value.is_string() ? value.text() : value.is_null() ? "" : json_text(value);
  }
  std::vector<std::string> parts;
  for (const Json& item : value) {
    parts.push_back(loose_text(item, separator));
  }
  return join(parts, separator);
}

int64_t imported_number(std::string_view id) {
  // Enough for ids that are epoch milliseconds, and far from overflow when counting goes on from there.
  constexpr size_t k_most_digits = 15;
  id = trim(id);
  id.remove_prefix(std::min(id.find_first_of("0123456789"), id.size()));
  const int64_t number = parse_integer(take_digits(id, k_most_digits)).value_or(0);
  return is_one_of(id, {"", ".0"}) ? number : 0;
}

bool take_dash(std::string_view& text) {
  std::string_view rest = text;
  const char32_t first = rest.empty() ? 0 : take_character(rest);
  const bool found = first == '-' || (first >= U'\u2010' && first <= U'\u2015') || first == U'\u2212';
  text = found ? rest : text;
  return found;
}

int64_t loose_time(std::string_view text) {
  // As seconds, this count is in the year 5138; as milliseconds, in 1973.
  constexpr int64_t k_too_many_seconds = 100'000'000'000;
  text = trim(text);
  if (const std::optional<int64_t> count = parse_integer(text)) {
    const bool plausible = *count > 0 && *count < k_too_many_seconds * 1000;
    return !plausible ? 0 : *count < k_too_many_seconds ? *count * 1000 : *count;
  }
  return std::max<int64_t>(parse_iso_time(text).value_or(0), 0);
}

}  // namespace planguard
