#include "watch/json/json.hpp"

#include <algorithm>

#include "policy/base/error.hpp"

namespace planguard {
namespace {

template <typename Held>
const Held& held_or_empty(const Json::Value& value) {
  static const Held k_empty{};
  const Held* held = std::get_if<Held>(&value);
  return held != nullptr ? *held : k_empty;
}

template <typename Container>
Container& as_container(Json::Value& value) {
  if (std::holds_alternative<std::nullptr_t>(value)) {
    value.emplace<Container>();
  }
  auto* container = std::get_if<Container>(&value);
  return container != nullptr ? *container
                              : throw Error(ErrorCode::invalid_argument, "a JSON value has the wrong type");
}

const Json& null_json() {
  static const Json k_null;
  return k_null;
}

}  // namespace

Json::Json() = default;
Json::Json(std::nullptr_t /*nothing*/) {}
Json::Json(bool flag) : m_value(flag) {}
Json::Json(int64_t number) : m_value(number) {}
Json::Json(double number) : m_value(number) {}
Json::Json(std::string text) : m_value(std::move(text)) {}
Json::Json(std::string_view text) : Json(std::string(text)) {}
Json::Json(const char* text) : Json(std::string(text)) {}
Json::Json(Array items) : m_value(std::move(items)) {}
Json::Json(Object members) : m_value(std::move(members)) {}
Json::Json(const std::vector<std::string>& texts) : Json(Array(texts.begin(), texts.end())) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json::~Json() = default;

Json::Json(std::initializer_list<Json> parts) {
  const auto is_pair = [](const Json& part) {
    return part.is_array() && part.size() == 2 && part[0].is_string();
  };
  if (!std::all_of(parts.begin(), parts.end(), is_pair)) {
    m_value.emplace<Array>(parts);
    return;
  }
  members().reserve(parts.size());
  for (const Json& part : parts) {
    (*this)[part[0].text()] = part[1];
  }
}

Json& Json::operator=(Json other) noexcept {
  m_value = std::move(other.m_value);
  return *this;
}

Json Json::array(std::initializer_list<Json> items) {
  return Array(items);
}

Json Json::object() {
  return Object();
}

bool Json::is_null() const {
  return std::holds_alternative<std::nullptr_t>(m_value);
}

bool Json::is_boolean() const {
  return std::holds_alternative<bool>(m_value);
}

bool Json::is_integer() const {
  return std::holds_alternative<int64_t>(m_value);
}

bool Json::is_number() const {
  return is_integer() || std::holds_alternative<double>(m_value);
}

bool Json::is_string() const {
  return std::holds_alternative<std::string>(m_value);
}

bool Json::is_array() const {
  return std::holds_alternative<Array>(m_value);
}

bool Json::is_object() const {
  return std::holds_alternative<Object>(m_value);
}

const std::string& Json::text() const {
  return held_or_empty<std::string>(m_value);
}

int64_t Json::integer() const {
  constexpr double k_largest = 9e18;
  const double* fraction = std::get_if<double>(&m_value);
  return fraction != nullptr ? static_cast<int64_t>(std::clamp(*fraction, -k_largest, k_largest))
                             : held_or_empty<int64_t>(m_value);
}

std::vector<std::string> Json::texts() const {
  std::vector<std::string> texts;
  for (const Json& item : *this) {
    if (item.is_string()) {
      texts.push_back(item.text());
    }
  }
  return texts;
}

const Json::Object& Json::items() const {
  return held_or_empty<Object>(m_value);
}

const Json* Json::begin() const {
  return held_or_empty<Array>(m_value).data();
}

const Json* Json::end() const {
  return begin() + held_or_empty<Array>(m_value).size();
}

size_t Json::size() const {
  return is_object() ? items().size() : held_or_empty<Array>(m_value).size();
}

bool Json::contains(std::string_view key) const {
  return &(*this)[key] != &null_json();
}

const Json& Json::operator[](std::string_view key) const {
  for (const Member& item : items()) {
    if (item.key == key) {
      return item.value;
    }
  }
  return null_json();
}

const Json& Json::operator[](size_t index) const {
  return is_array() && index < size() ? begin()[index] : null_json();
}

Json& Json::operator[](std::string_view key) {
  for (Member& item : members()) {
    if (item.key == key) {
      return item.value;
    }
  }
  members().push_back({std::string(key), Json()});
  return members().back().value;
}

Json& Json::operator[](size_t index) {
  elements().resize(std::max(size(), index + 1));
  return elements()[index];
}

Json::Array& Json::elements() {
  return as_container<Array>(m_value);
}

Json::Object& Json::members() {
  return as_container<Object>(m_value);
}

void Json::push_back(Json item) {
  elements().push_back(std::move(item));
}

void Json::update(const Json& other) {
  for (const auto& [key, value] : other.items()) {
    (*this)[key] = value;
  }
}

void Json::erase(std::string_view key) {
  std::erase_if(members(), [&](const Member& item) { return item.key == key; });
}

void Json::erase(size_t index) {
  elements().erase(elements().begin() + static_cast<ptrdiff_t>(index));
}

bool Json::operator==(const Json& other) const {
  return m_value == other.m_value;
}

const Json& member(const Json& object, std::string_view key) {
  return object[key];
}

const std::string& text_member(const Json& object, std::string_view key) {
  return object[key].text();
}

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

}  // namespace planguard
