#include "fuzz/fuzz.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/front_matter.hpp"
#include "policy/plans/markdown.hpp"
#include "policy/plans/mentions.hpp"

namespace planguard::fuzz {

void examine(std::string_view input) {
  const std::string text = decode_text(input);
  const std::string essence = essence_of(text);
  expect(essence_of(essence) == essence, "an essence is its own");
  expect(outline_of(essence).tasks.size() == outline_of(text).tasks.size(), "an essence keeps every task");

  const std::vector<Mention> mentions = mentioned_files(text, "/shop");
  const MentionIndex index(mentions);
  for (const Mention& mention : mentions) {
    expect(!mention.path.empty(), "a mention has a path");
    expect(mention.kind == Mention::Kind::glob || !index.naming(mention.path).empty(),
           "a mention names its own path");
  }
  try {
    expect(!write_scope_of(text) || contains(text, "write_scope"), "only its key sets a scope");
  } catch (const Error& error) {
    expect(error.code() == ErrorCode::invalid_policy, "a bad scope is refused as a bad policy");
  }
}

}  // namespace planguard::fuzz
