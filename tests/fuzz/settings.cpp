#include <nlohmann/json.hpp>

// The input is a JSON object of edits, a line break and a host's settings file. An edit to null removes the
// key.
#include "fuzz/fuzz.hpp"
#include "guard/hosts/wiring/json_rewrite.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"

namespace planguard::fuzz {
namespace {

/// Without regard to the order of keys.
bool same(const Json& first, const Json& second) {
  return nlohmann::json::parse(json_text(first)) == nlohmann::json::parse(json_text(second));
}

}  // namespace

void examine(std::string_view input) {
  const std::string first_line(take_line(input));
  const auto edits = unless_refused([&] { return parse_json(first_line, "the edits"); });
  const auto settings = unless_refused([&] { return parse_settings(input, "the file"); });
  // Null characters make a file look like UTF-16, which is refused.
  if (!settings || !is_utf8(input) || input.find('\0') != std::string_view::npos) {
    return;
  }
  if (!settings->empty()) {
    expect(rewrite_settings(input, *settings, "the file") == input, "no edit changes no byte");
  }

  Json added = *settings;
  added["planguard-added"] = {{"list", {1, "two"}}};
  const std::string longer = rewrite_settings(input, added, "the file");
  expect(same(parse_settings(longer, "the result"), added), "an addition has its effect");
  if (!settings->contains("planguard-added")) {
    size_t kept = 0;
    for (const char letter : input) {
      kept = trim({&letter, 1}).empty() ? kept : longer.find(letter, kept) + 1;
      expect(kept > 0 || trim({&letter, 1}).empty(),
             "an addition keeps all of the user's text, comments included");
    }
  }

  if (edits && edits->is_object()) {
    auto merged = nlohmann::json::parse(json_text(*settings));
    merged.merge_patch(nlohmann::json::parse(json_text(*edits)));
    const Json wanted = parse_json(merged.dump(), "the edited settings");
    expect(same(parse_settings(rewrite_settings(input, wanted, "the file"), "the result"), wanted),
           "an edit has its effect");
  }
}

}  // namespace planguard::fuzz
