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

std::string slug_of(std::string_view text, size_t most_words) {
  std::vector<std::string> words(1);
  text = text.substr(0, 1000);
  while (!text.empty() && words.size() <= most_words) {
    const char32_t character = take_character(text);
    if (const char letter = base_letter(character); letter != '\0') {
      words.back() += letter;
    } else if (!words.back().empty() && character != '\'' && character != U'’') {
      words.emplace_back();
    }
  }
  const std::string slug = lowercase(join(words, "-")).substr(0, k_longest_part);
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
  std::string slug = slug_of(naming.slug, k_longest_part);
  if (slug.empty()) {
    slug = slug_of(naming.prompt, k_prompt_words);
  }
  return slug.empty() ? fingerprint(naming.session).substr(0, 8) : slug;
}

}  // namespace

std::string plan_file_name(std::string_view pattern, const PlanNaming& naming, int attempt) {
  constexpr size_t k_longest_stem = 200;
  constexpr int k_counted_attempts = 9;
  std::string stem(pattern.substr(0, pattern.size() - std::string_view(".md").size()));
  stem = replace_all(stem, "{created}", std::to_string(naming.created));
  stem = replace_all(stem, "{date}", naming.date);
  stem = replace_all(stem, "{session}", safe_id(naming.session));
  stem = replace_all(stem, "{slug}", chosen_slug(naming)).substr(0, k_longest_stem);
  if (attempt > k_counted_attempts) {
    // Counting on would try every earlier session's name first.
    stem += '-' + fingerprint(fmt::format("{}{}", attempt, naming.session)).substr(0, 8);
  } else if (attempt > 1) {
    stem += fmt::format("-{}", attempt);
  }
  return stem + ".md";
}

}  // namespace planguard
