#include "policy/rules/write_scope.hpp"

#include <algorithm>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {

WriteScope::WriteScope(const std::vector<std::string>& patterns, std::string plan_file, std::string_view root,
                       std::string_view home)
    : m_plan_file(std::move(plan_file)), m_patterns(join(patterns, ", ")) {
  for (const std::string& pattern : patterns) {
    const bool excepts = pattern.starts_with('!');
    const auto add = [&](std::string_view text) {
      (excepts ? m_exceptions : m_globs)
          .emplace_back(text.substr(excepts ? 1 : 0), excepts ? Glob::List::deny : Glob::List::allow, root,
                        home);
    };
    try {
      // Plans name files such as app/[id]/page.tsx without escaping them.
      if (contains(pattern, "[") && !contains(pattern, "\\[")) {
        add(replace_all(pattern, "[", "\\["));
      }
      add(pattern);
    } catch (const Error& error) {
      m_problem = error.what();
      m_is_void = m_is_void || excepts;
    }
  }
}

bool WriteScope::covers(std::string_view path) const {
  const auto matches = [&](const Glob& glob) { return glob.matches(path); };
  return !m_is_void && std::ranges::any_of(m_globs, matches) && std::ranges::none_of(m_exceptions, matches);
}

std::string WriteScope::in_words() const {
  constexpr size_t k_longest = 400;
  return fmt::format("{}{}", m_patterns.empty() ? "nothing" : "only " + shorten(m_patterns, k_longest),
                     m_problem.empty() ? "" : fmt::format(" (but {})", shorten(m_problem, k_longest)));
}

}  // namespace planguard
