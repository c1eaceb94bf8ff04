#include "policy/plans/plan_name.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

constexpr size_t k_longest_part = 48;

/// The ASCII letter or digit under a character's accents, or 0.
char base_letter(char32_t character) {
  std::array<utf8proc_int32_t, 8> parts{};
  int boundary = 0;
  const auto count = utf8proc_decompose_char(static_cast<utf8proc_int32_t>(character), parts.data(),
                                             parts.size(), UTF8PROC_DECOMPOSE, &boundary);
  return count > 0 && parts[0] < 0x80 && std::isalnum(parts[0]) != 0 ? static_cast<char>(parts[0]) : '\0';
}

std::vector<std::string> slug_words(std::string_view text) {
  std::vector<std::string> words(1);
  text = text.substr(0, 1000);
  while (!text.empty()) {
    const char32_t character = take_character(text);
    if (const char letter = base_letter(character); letter != '\0') {
      words.back() += static_cast<char>(std::tolower(letter));
    } else if (!words.back().empty() && character != '\'' && character != U'’') {
      words.emplace_back();
    }
  }
  words.resize(words.size() - (words.back().empty() ? 1 : 0));
  return words;
}

/// How people lead up to what they want. A phrase comes before any that starts it.
constexpr auto k_lead_ins = std::to_array<std::string_view>({"hi",
                                                             "hey",
                                                             "hello there",
                                                             "ok",
                                                             "okay",
                                                             "so",
                                                             "now",
                                                             "just",
                                                             "kindly",
                                                             "claude",
                                                             "can you",
                                                             "could you",
                                                             "would you mind",
                                                             "would you",
                                                             "will you",
                                                             "can we",
                                                             "could we",
                                                             "i would like",
                                                             "id like",
                                                             "we would like",
                                                             "wed like",
                                                             "i want",
                                                             "we want",
                                                             "i need",
                                                             "we need",
                                                             "i think",
                                                             "we should",
                                                             "you to",
                                                             "to",
                                                             "help me",
                                                             "help us",
                                                             "lets",
                                                             "let us",
                                                             "go ahead and",
                                                             "have a look at",
                                                             "have a look",
                                                             "take a look at",
                                                             "take a look",
                                                             "look at",
                                                             "look into",
                                                             "and",
                                                             "make a plan for",
                                                             "make a plan to",
                                                             "write a plan for",
                                                             "write a plan to",
                                                             "create a plan for",
                                                             "create a plan to",
                                                             "come up with a plan for",
                                                             "come up with a plan to",
                                                             "plan how to",
                                                             "the",
                                                             "a",
                                                             "an"});

/// The words that say what a prompt is about; all of them, if it has no others.
std::vector<std::string> telling_words(const std::vector<std::string>& words) {
  std::vector<std::string> kept = words;
  std::erase_if(kept, [](const std::string& word) { return is_one_of(word, {"please", "pls", "thanks"}); });
  const std::string spaced = join(kept, " ") + ' ';
  for (std::string_view rest = spaced;;) {
    const auto* const phrase = std::find_if(k_lead_ins.begin(), k_lead_ins.end(), [&](std::string_view lead) {
      return rest.starts_with(lead) && rest[lead.size()] == ' ';
    });
    if (phrase == k_lead_ins.end()) {
      return trim(rest).empty() ? words : slug_words(rest);
    }
    rest.remove_prefix(phrase->size() + 1);
  }
}

std::string slug_of(const std::vector<std::string>& words) {
  const std::string slug = join(words, "-").substr(0, k_longest_part);
  return slug.substr(0, slug.find_last_not_of('-') + 1);
}

std::string safe_id(std::string_view session) {
  std::string id(session.substr(0, k_longest_part));
  std::replace_if(
      id.begin(), id.end(), [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; },
      '_');
  return id;
}

std::string chosen_slug(const PlanNaming& naming) {
  constexpr size_t k_prompt_words = 5;
  std::string slug = slug_of(slug_words(naming.slug));
  if (slug.empty()) {
    std::vector<std::string> words = telling_words(slug_words(naming.prompt));
    words.resize(std::min(words.size(), k_prompt_words));
    slug = slug_of(words);
  }
  return slug.empty() ? fingerprint(naming.session).substr(0, 8) : slug;
}

/// In one pass, so that no value completes another placeholder.
std::string filled_in(std::string_view pattern, const PlanNaming& naming) {
  const std::array<std::pair<std::string_view, std::string>, 4> values{
      {{"{created}", std::to_string(naming.created)},
       {"{date}", naming.date},
       {"{session}", safe_id(naming.session)},
       {"{slug}", chosen_slug(naming)}}};
  std::string name;
  while (!pattern.empty()) {
    const auto* const found = std::find_if(
        values.begin(), values.end(), [&](const auto& value) { return pattern.starts_with(value.first); });
    name += found == values.end() ? pattern.substr(0, 1) : found->second;
    pattern.remove_prefix(found == values.end() ? 1 : found->first.size());
  }
  return name;
}

}  // namespace

std::string plan_file_name(std::string_view pattern, const PlanNaming& naming, int attempt) {
  constexpr size_t k_longest_stem = 200;
  constexpr int k_counted_attempts = 9;
  pattern.remove_suffix(std::string_view(".md").size());
  std::string stem = filled_in(pattern, naming).substr(0, k_longest_stem);
  if (attempt > k_counted_attempts) {
    // Counting on would try every earlier session's name first.
    stem += '-' + fingerprint(fmt::format("{}{}", attempt, naming.session)).substr(0, 8);
  } else if (attempt > 1) {
    stem += fmt::format("-{}", attempt);
  }
  return stem + ".md";
}

}  // namespace planguard
