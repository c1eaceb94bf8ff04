#include "watch/exchange/reading.hpp"

#include <algorithm>
#include <chrono>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

using namespace std::chrono;

bool take_one_of(std::string_view& text, std::string_view letters) {
  const bool found = !text.empty() && contains(letters, text.substr(0, 1));
  text.remove_prefix(found ? 1 : 0);
  return found;
}

std::string_view take_digits(std::string_view& text, size_t most) {
  const std::string_view digits = text.substr(0, std::min(text.find_first_not_of("0123456789"), most));
  text.remove_prefix(digits.size());
  return digits;
}

int take_number(std::string_view& text, size_t digits) {
  return static_cast<int>(parse_integer(take_digits(text, digits)).value_or(0));
}

std::optional<year_month_day> take_day(std::string_view& text) {
  std::string_view rest = text;
  const auto part = [&]() -> unsigned {
    return take_dash(rest) || take_one_of(rest, "/.") ? take_number(rest, 2) : 0;
  };
  const year_month_day date{year(take_number(rest, 4)), month(part()), day(part())};
  if (!date.ok() || date.year() < year(1970)) {
    return std::nullopt;
  }
  text = rest;
  return date;
}

/// "09:30", with or without the colon and the minutes.
minutes take_clock(std::string_view& text) {
  const hours whole(take_number(text, 2));
  take_one_of(text, ":");
  return whole + minutes(take_number(text, 2));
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

std::optional<std::string> take_date(std::string_view& text) {
  const std::optional<year_month_day> date = take_day(text);
  if (!date) {
    return std::nullopt;
  }
  const auto two_digits = [](unsigned number) { return fmt::format("{}", 100 + number).substr(1); };
  return fmt::format("{}-{}-{}", static_cast<int>(date->year()),
                     two_digits(static_cast<unsigned>(date->month())),
                     two_digits(static_cast<unsigned>(date->day())));
}

int64_t loose_time(std::string_view text) {
  // As seconds, this count is in the year 5138; as milliseconds, in 1973.
  constexpr int64_t k_too_many_seconds = 100'000'000'000;
  text = trim(text);
  if (const std::optional<int64_t> count = parse_integer(text)) {
    const bool plausible = *count > 0 && *count < k_too_many_seconds * 1000;
    return !plausible ? 0 : *count < k_too_many_seconds ? *count * 1000 : *count;
  }
  const std::optional<year_month_day> date = take_day(text);
  if (!date) {
    return 0;
  }
  milliseconds time = sys_days(*date).time_since_epoch();
  if (take_one_of(text, "Tt ")) {
    time += take_clock(text);
    time += seconds(take_one_of(text, ":") ? take_number(text, 2) : 0);
    if (take_one_of(text, ".,")) {
      time +=
          milliseconds(parse_integer(fmt::format("{}000", take_digits(text, 12)).substr(0, 3)).value_or(0));
    }
    text = trim(text);
    const bool east = text.starts_with('+');
    if (take_one_of(text, "+-")) {
      time += take_clock(text) * (east ? -1 : 1);
    }
  }
  return std::max<int64_t>(time.count(), 0);
}

}  // namespace planguard
