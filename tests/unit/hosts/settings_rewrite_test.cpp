#include <catch2/catch.hpp>
#include <random>

#include "guard/hosts/wiring/json_rewrite.hpp"
#include "guard/hosts/wiring/settings.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

std::string with_plugin(const std::string& text) {
  Json settings = parse_settings(text, "settings");
  list_at(settings, {"plugins"}).push_back("new");
  return rewrite_settings(text, settings, "settings");
}

std::string without_plugin(const std::string& text) {
  Json settings = parse_settings(text, "settings");
  erase_items_at(settings, {"plugins"}, [](const Json& item) { return item == "new"; });
  return rewrite_settings(text, settings, "settings");
}

class RandomSettings {
 public:
  explicit RandomSettings(unsigned seed) : m_random(seed) {}

  std::string container(bool object, int depth) {
    std::string text = object ? "{" : "[";
    for (size_t left = below(4); left > 0; --left) {
      text += blank();
      text += object ? pick({R"("a")", R"("b")", R"("\u0061")", R"("c}")"}) + blank() + ":" : "";
      text += blank() + value(depth - 1);
      text += blank() + (left > 1 ? "," : pick({"", ","}));
    }
    return text + blank() + (object ? "}" : "]");
  }

 private:
  size_t below(size_t limit) { return m_random() % limit; }
  std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }
  std::string blank() {
    return pick({"", "", " ", "\n", "\n  ", "\r\n\t", " // x, ]\n", "/* \" } */", "/* a\n // b */"});
  }

  std::string value(int depth) {
    if (depth > 0 && below(2) == 0) {
      return container(below(2) == 0, depth);
    }
    return pick({"1", "-2.5e3", "true", "null", R"("http://x")", R"("\\")", R"("\"/*")"});
  }

  std::mt19937 m_random;
};

}  // namespace

/// The same value, with the keys of each object in order.
Json sorted(const Json& value) {
  if (value.is_array()) {
    Json items = Json::array();
    for (const Json& item : value) {
      items.push_back(sorted(item));
    }
    return items;
  }
  Json::Object members = value.items();
  std::ranges::sort(members, {}, &Json::Member::key);
  for (Json::Member& item : members) {
    item.value = sorted(item.value);
  }
  return value.is_object() ? Json(members) : value;
}

TEST_CASE("an addition follows the file's style, and its removal restores every byte") {
  const auto [before, after] = GENERATE(table<std::string, std::string>({
      {"{}", "{\n  \"plugins\": [\n    \"new\"\n  ]\n}"},
      {R"({"plugins": ["old"]})", R"({"plugins": ["old", "new"]})"},
      {R"({ "a": 1.50 })", R"({ "a": 1.50, "plugins": ["new"] })"},
      {"{\r\n\t\"a\": 1 // why\r\n}\r\n",
       "{\r\n\t\"a\": 1, // why\r\n\t\"plugins\": [\r\n\t\t\"new\"\r\n\t]\r\n}\r\n"},
      {"\xEF\xBB\xBF{\n    \"plugins\": [\n        \"old\",\n        // \"off\",\n    ],\n}\n",
       "\xEF\xBB\xBF{\n    \"plugins\": [\n        \"old\",\n        // \"off\",\n        \"new\",\n    "
       "],\n}\n"},
      {"// top\n{\n  // nothing yet\n}\n",
       "// top\n{\n  // nothing yet\n  \"plugins\": [\n    \"new\"\n  ]\n}\n"},
      {R"({"plugins": ["a"], "plugins": ["b"]})", R"({"plugins": ["a"], "plugins": ["b", "new"]})"},
  }));
  CHECK(with_plugin(before) == after);
  CHECK(without_plugin(after) == before);
}

TEST_CASE("a file without a value gets one below its comments") {
  CHECK(with_plugin("// later") == "// later\n{\n  \"plugins\": [\n    \"new\"\n  ]\n}\n");
  CHECK(without_plugin("// later") == "// later");
}

TEST_CASE("removal keeps the comments and the items that the user added since") {
  CHECK(without_plugin("{\"plugins\": [\n  \"a\", // first\n  \"new\",\n  \"b\" // last\n]}") ==
        "{\"plugins\": [\n  \"a\", // first\n  \"b\" // last\n]}");
  CHECK(without_plugin("{\"plugins\": [\"a\", // first\n \"new\"]}") == "{\"plugins\": [\"a\" // first\n]}");
}

TEST_CASE("settings of the wrong shape are refused with the cause") {
  CHECK_THROWS_WITH(with_plugin("/* unclosed"), Catch::Contains("settings"));
  CHECK_THROWS_WITH(with_plugin("[]"), Catch::Contains("one JSON object"));
  CHECK_THROWS_WITH(with_plugin(R"({"plugins": "a"})"), Catch::Contains("\"plugins\" must be a list"));
  CHECK_THROWS_WITH(with_plugin(std::string("\xFF\xFE{\0}\0", 6)), Catch::Contains("UTF-8"));
}

TEST_CASE("any settings can be rewritten to any others") {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    RandomSettings random(seed);
    const std::string text = random.container(true, 3);
    const Json wanted = parse_settings(random.container(true, 3), "wanted");
    INFO(text << "\nto " << wanted);
    const Json result = parse_settings(rewrite_settings(text, wanted, "text"), "result");
    // The order of keys does not count.
    REQUIRE(sorted(result) == sorted(wanted));
  }
}

}  // namespace planguard
