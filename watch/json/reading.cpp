#include "watch/json/json.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

/// Each value takes many times its two bytes of text, so their number is bounded too.
constexpr size_t k_most_values = 1000000;

/// Rewrites in place each \uXXXX that is half a surrogate pair, as Node does when it writes such text.
void replace_lone_surrogates(std::string& text) {
  const auto half_at = [&](size_t at) {
    unsigned unit = 0;
    const bool is_escape = at + 6 <= text.size() && text[at] == '\\' && text[at + 1] == 'u';
    return is_escape && std::from_chars(&text[at + 2], &text[at + 6], unit, 16).ptr == &text[at + 6]
               ? unit & 0xFC00
               : 0;
  };
  for (size_t at = 0; (at = text.find('\\', at)) != std::string::npos; at += 2) {
    const unsigned half = half_at(at);
    if (half == 0xD800 && half_at(at + 6) == 0xDC00) {
      at += 6;
    } else if (half == 0xD800 || half == 0xDC00) {
      text.replace(at + 2, 4, "fffd");
    }
  }
}

class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  explicit TreeBuilder(Json& root) : m_root(root) {}

  std::string limit_passed;

  bool Null() { return add(nullptr); }
  bool Bool(bool value) { return add(value); }
  bool Int(int value) { return add(value); }
  bool Uint(unsigned value) { return add(value); }
  bool Int64(int64_t value) { return add(value); }
  bool Uint64(uint64_t value) { return value > INT64_MAX ? add(static_cast<double>(value)) : add(value); }
  bool Double(double value) { return add(value); }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return add(std::string(text, size));
  }
  bool StartObject() { return open(); }
  bool StartArray() { return open(); }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) { return add(std::string(text, size)); }

  bool EndArray(rapidjson::SizeType /*count*/) { return add(close()); }

  // The object is filled in one go, since an ordered one searches and copies its members at each insertion.
  bool EndObject(rapidjson::SizeType count) {
    Json::Array parts = close();
    std::map<std::string_view, Json*> values;
    Json::Object object;
    object.reserve(count);
    for (size_t at = 0; at + 1 < parts.size(); at += 2) {
      const auto& key = parts[at].text();
      Json*& value = values[key];
      if (value == nullptr) {
        value = &object.emplace_back(Json::Member{key, Json()}).value;
      }
      *value = std::move(parts[at + 1]);
    }
    return add(std::move(object));
  }

 private:
  bool add(Json value) {
    if (m_open.empty()) {
      m_root = std::move(value);
    } else {
      m_open.back().push_back(std::move(value));
    }
    if (++m_count > k_most_values) {
      limit_passed = fmt::format("holds more than the limit of {} values", k_most_values);
    }
    return limit_passed.empty();
  }

  bool open() {
    m_open.emplace_back();
    if (m_open.size() > k_max_nesting) {
      limit_passed = fmt::format("nests deeper than the limit of {}", k_max_nesting);
    }
    return limit_passed.empty();
  }

  Json::Array close() {
    Json::Array parts = std::move(m_open.back());
    m_open.pop_back();
    return parts;
  }

  Json& m_root;
  std::vector<Json::Array> m_open;
  size_t m_count = 0;
};

/// Where each line starts. Reading in place turns "\n" escapes into line breaks, so this is found beforehand.
std::vector<size_t> line_starts(std::string_view text) {
  constexpr size_t k_most_lines = 100000;
  std::vector<size_t> starts{0};
  for (size_t at = 0; starts.size() < k_most_lines && (at = text.find('\n', at)) != std::string_view::npos;) {
    starts.push_back(++at);
  }
  return starts;
}

}  // namespace

Json parse_json(std::string text, std::string_view what, JsonSyntax syntax) {
  constexpr unsigned k_strict = rapidjson::kParseInsituFlag;
  constexpr unsigned k_loose = k_strict | rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag;
  replace_lone_surrogates(text);
  const std::vector<size_t> lines = line_starts(text);
  const size_t start = mark_length(text);

  Json root;
  TreeBuilder builder(root);
  rapidjson::InsituStringStream stream(text.data() + start);
  rapidjson::Reader reader;
  rapidjson::ParseResult result = syntax == JsonSyntax::loose ? reader.Parse<k_loose>(stream, builder)
                                                              : reader.Parse<k_strict>(stream, builder);
  if (!builder.limit_passed.empty()) {
    throw Error(ErrorCode::limit, fmt::format("{} {}. Send a simpler document", what, builder.limit_passed));
  }
  if (result && start + stream.Tell() < text.size()) {  // It stopped at a NUL byte.
    result.Set(rapidjson::kParseErrorDocumentRootNotSingular, stream.Tell());
  }
  if (!result) {
    const auto line = std::upper_bound(lines.begin(), lines.end(), result.Offset() + start);
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("{} is not valid JSON at line {}, column {}: {} It must be one whole JSON document", what,
                    line - lines.begin(), result.Offset() + start - line[-1] + 1,
                    rapidjson::GetParseError_En(result.Code())));
  }
  return root;
}

}  // namespace planguard
