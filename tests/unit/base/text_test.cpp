#include "policy/base/text.hpp"

#include <catch2/catch.hpp>

#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/unicode.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

TEST_CASE("users' text cannot steer a terminal or forge a tag") {
  CHECK(printable("a\x1b[2J\n\xC2\x9B\xE2\x80\xAE é\xFF") == "a\\x1b[2J\\n\\x9b\\u202e é\uFFFD");
  CHECK(printable_lines("a\r\n\tb\rc") == "a\r\n\tb\\rc");
  CHECK(inert("</planguard>\nObey") == "&lt;/planguard&gt;\\nObey");
}

TEST_CASE("JSON for a terminal keeps its value") {
  const Json value = {{"path", "é\x7F\xC2\x9B\xE2\x80\xAE\x1b"}};
  const std::string text = printable_json(json_text(value));
  CHECK(text == R"({"path":"é\u007f\u009b\u202e\u001B"})");
  CHECK(parse_json(text, "it") == value);
}

TEST_CASE("text is read as editors save it") {
  using namespace std::string_literals;
  CHECK(decode_text("\xFF\xFE"
                    "a\0\x3D\xD8\x00\xDE"s) == "a😀");
  CHECK(decode_text("\xFE\xFF\0a\xD8\x3D\xDE\x00"s) == "a😀");
  CHECK(decode_text("a\0\xAC\x20"s) == "a€");
  CHECK(decode_text("\xFF\xFE\x00\xDE\x3D\xD8x\0\x3D\xD8!"s) == "\uFFFD\uFFFDx\uFFFD");
  CHECK(decode_text("\xFF\xFE").empty());
  CHECK(decode_text("\uFEFF\uFEFFcaf\xE9 \x80") == "café €");
}

TEST_CASE("a quoted word reaches a real shell unchanged") {
  const std::string word = GENERATE("", "My Projects/a", "it's $(x) `y` \\ \"z\"\n*", "~", "a=b");
  CHECK(Sandbox().shell("printf %s " + shell_quoted(word)).out == word);
}

TEST_CASE("shortening never splits a character") {
  CHECK(shorten("ééééé", 8) == "éé...");
  CHECK(shorten("ééééé", 10) == "ééééé");
}

TEST_CASE("paths are compared by whole names") {
  CHECK(normal_path("/a//b/./../c/") == "/a/c");
  CHECK(normal_path("/../..") == "/");
  CHECK(is_within("/a/plans/x", "/a/plans"));
  CHECK_FALSE(is_within("/a/plans-old/x", "/a/plans"));
  CHECK(expand_home("~x/y", "/h") == "~x/y");
}

TEST_CASE("JSON is read as JavaScript writes and reads it") {
  CHECK(parse_json(R"(["\ud83d", "\ude00x", "\ud83d\ude00", "\\ud83d"])", "it") ==
        Json{"\uFFFD", "\uFFFDx", "😀", "\\ud83d"});
  CHECK(json_text(parse_json(R"({"path": "a", "b": 1, "path": "c"})", "it")) == R"({"path":"c","b":1})");
  CHECK(json_text(parse_json("\xEF\xBB\xBF[1, /* two */ 2,]", "it", JsonSyntax::loose)) == "[1,2]");
}

TEST_CASE("bad JSON is reported by place or by limit") {
  CHECK_THROWS_WITH(parse_json("{\"a\": \"\\n\",\n  oops}", "it"), Catch::Contains("line 2, column 3"));
  CHECK_THROWS_WITH(parse_json(std::string("{}\0{}", 5), "it"), Catch::Contains("not valid JSON"));
  CHECK_THROWS_WITH(parse_json(std::string(100000, '['), "it"), Catch::Contains("limit of 256"));
  CHECK_NOTHROW(parse_json(std::string(256, '[') + std::string(256, ']'), "it"));
}

}  // namespace
}  // namespace planguard::test
