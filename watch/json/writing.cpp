#include <rapidjson/prettywriter.h>

#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

/// RapidJSON's output stream, onto a string.
struct TextSink {
  using Ch = char;
  std::string text;

  void Put(char letter) { text += letter; }
  void Flush() {}
};

template <typename Writer>
void write_text(Writer& writer, std::string_view text) {
  std::string mended;
  if (!is_utf8(text)) {
    while (!text.empty()) {
      append_character(mended, take_character(text));
    }
    text = mended;
  }
  writer.String(text.data(), static_cast<rapidjson::SizeType>(text.size()));
}

template <typename Writer>
void write_value(Writer& writer, const Json& value) {
  if (value.is_string()) {
    write_text(writer, value.text());
  } else if (value.is_object()) {
    writer.StartObject();
    for (const Json::Member& item : value.items()) {
      write_text(writer, item.key);
      write_value(writer, item.value);
    }
    writer.EndObject();
  } else if (value.is_array()) {
    writer.StartArray();
    for (const Json& item : value) {
      write_value(writer, item);
    }
    writer.EndArray();
  } else if (value.is_integer()) {
    writer.Int64(value.integer());
  } else if (value.is_number()) {
    writer.Double(std::get<double>(value.value()));
  } else if (value.is_boolean()) {
    writer.Bool(value == true);
  } else {
    writer.Null();
  }
}

}  // namespace

std::string json_text(const Json& value, int indent) {
  TextSink sink;
  if (indent < 0) {
    rapidjson::Writer<TextSink> writer(sink);
    write_value(writer, value);
  } else {
    rapidjson::PrettyWriter<TextSink> writer(sink);
    writer.SetIndent(' ', indent);
    write_value(writer, value);
  }
  return std::move(sink.text);
}

}  // namespace planguard
