#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/glob/wildcard.hpp"
#include "policy/plans/mentions.hpp"

namespace planguard {

MentionIndex::MentionIndex(const std::vector<Mention>& mentions) {
  for (size_t place = 0; place < mentions.size(); ++place) {
    const Mention& mention = mentions[place];
    if (mention.kind == Mention::Kind::stem) {
      m_stems.emplace(mention.path, place);
      continue;
    }
    if (mention.kind != Mention::Kind::glob) {
      m_literals.emplace(mention.path, Literal{place, mention.anchored});
      continue;
    }
    Pattern pattern{place, {}};
    if (!mention.anchored) {
      pattern.segments.emplace_back("**");
    }
    for (const std::string_view segment : split(mention.path, '/')) {
      // In a plan, "[id]" is a folder's name.
      pattern.segments.push_back(replace_all(segment, "[", "\\["));
    }
    m_patterns.push_back(std::move(pattern));
  }
}

void MentionIndex::add_tails(std::vector<Match>& matches, std::string_view path, bool is_exact) const {
  for (std::string_view tail = path;; tail.remove_prefix(tail.find('/') + 1)) {
    const auto found = m_literals.find(tail);
    if (found != m_literals.end() && (!found->second.anchored || tail.size() == path.size())) {
      matches.push_back({found->second.place, is_exact});
    }
    if (!contains(tail, "/")) {
      return;
    }
  }
}

std::vector<MentionIndex::Match> MentionIndex::naming(std::string_view path) const {
  std::vector<Match> matches;
  add_tails(matches, path, true);
  const std::string_view name = file_name_of(path);
  if (const auto stem = m_stems.find(name.substr(0, name.rfind('.'))); stem != m_stems.end()) {
    matches.push_back({stem->second, true});
  }
  for (const Pattern& pattern : m_patterns) {
    if (segments_match(pattern.segments, path)) {
      matches.push_back({pattern.place, false});
    }
  }
  while (contains(path, "/")) {
    path = path.substr(0, path.rfind('/'));
    add_tails(matches, path, false);
  }
  return matches;
}

}  // namespace planguard
