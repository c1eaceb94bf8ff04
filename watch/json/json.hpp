#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace planguard {

/// A JSON value that keeps the order of its keys. RapidJSON reads and writes it. Its own tree stays out of
/// the headers: it cannot be copied or written as a literal, and its templates would be compiled in every
/// source.
class Json {
 public:
  struct Member;
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;
  using Value = std::variant<std::nullptr_t, bool, int64_t, double, std::string, Array, Object>;

  Json();
  Json(std::nullptr_t nothing);
  Json(bool flag);
  Json(int64_t number);
  template <std::integral Number>
  Json(Number number) : Json(static_cast<int64_t>(number)) {}
  Json(double number);
  Json(std::string text);
  Json(std::string_view text);
  Json(const char* text);
  Json(Array items);
  Json(Object members);
  Json(const std::vector<std::string>& texts);
  /// An object if each part is a key and a value, as in {{"a", 1}}; else an array.
  Json(std::initializer_list<Json> parts);
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(Json other) noexcept;
  ~Json();

  static Json array(std::initializer_list<Json> items = {});
  static Json object();

  bool is_null() const;
  bool is_boolean() const;
  bool is_integer() const;
  bool is_number() const;
  bool is_string() const;
  bool is_array() const;
  bool is_object() const;
  const Value& value() const { return m_value; }

  // A value of another type reads as empty or as 0.
  const std::string& text() const;
  int64_t integer() const;
  /// The strings of an array.
  std::vector<std::string> texts() const;
  const Object& items() const;
  const Json* begin() const;
  const Json* end() const;
  /// Of an array or an object.
  size_t size() const;
  bool empty() const { return size() == 0; }
  bool contains(std::string_view key) const;

  // What is absent reads as null, so that lookups can be chained.
  const Json& operator[](std::string_view key) const;
  const Json& operator[](size_t index) const;
  const Json& front() const { return (*this)[0]; }
  const Json& back() const { return (*this)[size() - 1]; }

  // These turn a null into the container that they need, and throw for any other type.
  Json& operator[](std::string_view key);
  Json& operator[](size_t index);
  Array& elements();
  void push_back(Json item);
  /// Adds or replaces each member of `other`.
  void update(const Json& other);
  void erase(std::string_view key);
  void erase(size_t index);

  bool operator==(const Json& other) const;

 private:
  Object& members();

  Value m_value;
};

struct Json::Member {
  std::string key;
  Json value;

  bool operator==(const Member&) const = default;
};

enum class JsonSyntax {
  strict,
  /// As people and models leave it: comments and trailing commas too.
  loose,
};

/// Takes the lone surrogates that JavaScript writes, as U+FFFD, and keeps the last of a repeated key. Needs
/// little more memory than twice the text. Throws, naming `what` and the line and column or the limit.
Json parse_json(std::string text, std::string_view what, JsonSyntax syntax = JsonSyntax::strict);

/// On one line, or indented. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value, int indent = -1);

/// Null if `object` is no object or lacks the key. Unlike `[]`, it never adds one.
const Json& member(const Json& object, std::string_view key);
/// Empty unless the member is a string.
const std::string& text_member(const Json& object, std::string_view key);
/// Null for an empty text.
Json text_or_null(const std::string& text);

}  // namespace planguard
