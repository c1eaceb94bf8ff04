#include "guard/hosts/shared/typed_line.hpp"

#include "policy/base/text.hpp"

namespace planguard {

std::optional<std::string> typed_line(std::string_view prompt) {
  const std::vector<std::string_view> words = split(trim(prompt), ' ');
  const size_t most_words = words.size() < 2                                        ? 0
                            : is_one_of(words[1], {"approve", "reject", "worklog"}) ? words.size()
                            : is_one_of(words[1], {"use", "review", "verify"})      ? 3
                            : is_one_of(words[1], {"status", "release"})            ? 2
                                                                                    : 0;
  if (words[0] != "planguard" || words.size() > most_words) {
    return std::nullopt;
  }
  return std::string(trim(prompt).substr(words[0].size()));
}

}  // namespace planguard
