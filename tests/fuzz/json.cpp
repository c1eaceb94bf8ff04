#include "watch/json/json.hpp"

#include <nlohmann/json.hpp>

#include "fuzz/fuzz.hpp"
#include "policy/base/limits.hpp"

namespace planguard::fuzz {

using Peer = nlohmann::ordered_json;

void examine(std::string_view input) {
  const std::string text(input);
  const auto strict = unless_refused([&] { return parse_json(text, "the input"); });
  const auto loose = unless_refused([&] { return parse_json(text, "the input", JsonSyntax::loose); });
  expect(!strict || (loose && json_text(*loose) == json_text(*strict)),
         "the loose reading includes the strict one");
  if (loose) {
    const std::string written = json_text(*loose);
    expect(Peer::accept(written), "what is written is JSON");
    expect(unless_refused([&] { return parse_json(written, "the output"); }).has_value(),
           "what is written reads back");
  }

  // nlohmann's parser stops at a null character, has no limit on depth, and reads large numbers more exactly.
  const bool comparable = input.find('\0') == std::string_view::npos && input.size() < k_max_nesting;
  if (const Peer peer = Peer::parse(text, nullptr, false); comparable && !peer.is_discarded()) {
    bool has_fraction = false;
    for (const Peer& leaf : peer.flatten()) {
      has_fraction = has_fraction || leaf.is_number_float() ||
                     (leaf.is_number_unsigned() && leaf.get<uint64_t>() > INT64_MAX);
    }
    expect(has_fraction || (strict && Peer::parse(json_text(*strict)) == peer),
           "valid JSON reads as another parser reads it");
  }
}

}  // namespace planguard::fuzz
