#include "policy/plans/mentions.hpp"

#include <algorithm>
#include <utility>

#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/block_markers.hpp"
#include "policy/plans/blocks.hpp"
#include "policy/plans/file_tree.hpp"
#include "policy/plans/front_matter.hpp"
#include "policy/plans/intent.hpp"
#include "policy/plans/path_words.hpp"

namespace planguard {
namespace {

/// Removes the first word of `text` and what ends it. A link's text and its target are two words.
std::string_view take_plan_word(std::string_view& text) {
  bool in_braces = false;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view word(text.data(), rest.data());
    const char32_t character = take_character(rest);
    in_braces = character == '{' || (in_braces && character != '}');
    if (std::u32string_view(U" \t|\"<>“”—→（），。：、\u00A0").find(character) != std::u32string_view::npos ||
        (character == ',' && !in_braces) || (character == ']' && rest.starts_with('('))) {
      text = rest;
      return word;
    }
  }
  return std::exchange(text, {});
}

class MentionReader {
 public:
  explicit MentionReader(std::string_view root) : m_root(root) {}

  void read(const MarkdownLine& line) {
    m_line = line.number;
    if (line.kind == MarkdownLine::Kind::code || contains(line.content, "── ")) {
      read_code(line);
      return;
    }
    add_leaves(m_tree.finish());
    if (line.kind == MarkdownLine::Kind::heading) {
      read_heading(line.content);
    } else if (line.kind == MarkdownLine::Kind::fence) {
      read_sentences(replace_all(line.content.substr(line.content.find_last_of("`~") + 1), ":", " "));
    } else if (line.kind == MarkdownLine::Kind::text || line.kind == MarkdownLine::Kind::html) {
      read_text(line);
    }
  }

  void read_sentences(std::string_view text) {
    end_clause();
    read_prose(text);
  }

  std::vector<Mention> finish() {
    add_leaves(m_tree.finish());
    // A bare name beside a fuller path is short for that, unless the root has such a file too.
    std::map<std::string_view, size_t> fuller;
    for (size_t place = 0; place < m_mentions.size(); ++place) {
      if (const Mention& mention = m_mentions[place]; mention.certain && contains(mention.path, "/")) {
        fuller.emplace(std::string_view(mention.path).substr(mention.path.rfind('/') + 1), place);
      }
    }
    for (size_t place = 0; place < m_mentions.size(); ++place) {
      Mention& mention = m_mentions[place];
      mention.off_limits = m_intents[place] == Intent::spare;
      if (mention.kind != Mention::Kind::glob && fuller.contains(mention.path)) {
        mention.anchored = true;
        mention.certain = false;
      }
    }
    return std::move(m_mentions);
  }

 private:
  void read_heading(std::string_view text) {
    const size_t level = heading_level(text);
    m_label = Intent::none;
    if (level <= m_section_level) {
      m_section = Intent::none;
    }
    read_sentences(text);
    if (m_clause.as_label() != Intent::none && !m_clause.has_files() && level > 1) {
      m_section = m_clause.as_label();
      m_section_level = level;
    }
  }

  void read_text(const MarkdownLine& line) {
    if (line.opens_block && line.depth <= m_label_depth && !line.content.starts_with('|')) {
      m_label = Intent::none;
    }
    if (line.opens_block || line.content.starts_with('|') || line.content.starts_with("**")) {
      end_clause();
    }
    read_prose(line.content);
    const std::string_view text = trim(line.content);
    if (!m_clause.has_files() && (text.ends_with(':') || (text.starts_with("**") && text.ends_with("**")))) {
      m_label = m_clause.as_label();
      m_label_depth = line.depth;
    }
  }

  void read_prose(std::string_view text) {
    for (bool is_code = false; !text.empty(); is_code = !is_code) {
      std::string_view span = text.substr(0, text.find('`'));
      text.remove_prefix(std::min(text.find_first_not_of('`', span.size()), text.size()));
      if (is_code && contains(span, " ") && span.find('/') < span.find(' ')) {
        add_doubtful(span, false);
      }
      while (!span.empty()) {
        read_word(take_plan_word(span), is_code);
      }
    }
  }

  void read_word(std::string_view word, bool is_code) {
    if (word.empty()) {
      return;
    }
    bool is_file = false;
    const std::string_view unquoted = word.starts_with('\'') ? word.substr(1, word.rfind('\'') - 1) : word;
    for (Mention& mention : paths_in_word(bare_word(unquoted, is_code), m_root, is_code)) {
      const bool counts = mention.certain || is_code;
      const Intent said = counts ? m_clause.read_file() : Intent::none;
      const size_t place = add(std::move(mention), said != Intent::none ? said : inherited());
      if (counts && said == Intent::none) {
        m_undecided.push_back(place);
      }
      is_file = is_file || counts;
    }
    if (is_code) {
      return;
    }
    if (!is_file && m_clause.read_word(word)) {
      spare_undecided();
    }
    if (word.ends_with('.') || word.ends_with(';') || word == "but") {
      end_clause();
    }
  }

  void read_code(const MarkdownLine& line) {
    const std::string_view text = trim(line.content);
    const size_t space = text.find(' ');
    const std::string_view rest = text.substr(space + 1);
    const bool names_its_file = is_one_of(text.substr(0, space), {"//", "#", "--"}) && !contains(rest, " ");
    if (names_its_file || text.starts_with("git add ")) {
      read_sentences(rest);
    } else {
      add_leaves(m_tree.read(line));
    }
  }

  void add_leaves(const std::vector<FileTree::Leaf>& leaves) {
    for (const FileTree::Leaf& leaf : leaves) {
      const int line = std::exchange(m_line, leaf.line);
      end_clause();
      // The tree's top folder is often the project.
      const bool at_root =
          !leaf.below_top.empty() && leaf.path.starts_with(fmt::format("{}/", file_name_of(m_root)));
      const std::string_view path = at_root ? leaf.below_top : leaf.path;
      const auto found = paths_in_word(bare_word(path, true), m_root, true);
      if (!found.empty() && (found[0].certain || contains(path, "/"))) {
        read_word(path, true);
        for (std::string_view note = leaf.note; !note.empty();) {
          if (m_clause.read_word(take_plan_word(note))) {
            spare_undecided();
          }
        }
        add_doubtful(at_root || contains(path, "*") ? "" : leaf.below_top, true);
      }
      m_line = line;
    }
  }

  void add_doubtful(std::string_view word, bool anchored) {
    for (Mention& mention : paths_in_word(word, m_root, true)) {
      mention.certain = false;
      mention.anchored = mention.anchored || anchored;
      add(std::move(mention), Intent::none);
    }
  }

  Intent inherited() const { return m_label != Intent::none ? m_label : m_section; }

  size_t add(Mention mention, Intent intent) {
    const auto [entry, is_new] = m_places.emplace(mention.path, m_mentions.size());
    const size_t place = entry->second;
    if (is_new && place == k_max_mentions) {
      throw Error(ErrorCode::limit,
                  fmt::format("the plan names more than the limit of {} files. Name their folders instead",
                              k_max_mentions));
    }
    if (is_new) {
      mention.line = m_line;
      m_mentions.push_back(std::move(mention));
      m_intents.push_back(Intent::none);
    } else if (Mention& known = m_mentions[place]; mention.certain) {
      known.kind = mention.kind;
      known.anchored = mention.anchored || (known.certain && known.anchored);
      known.certain = true;
    }
    m_before.emplace(place, m_intents[place]);
    m_intents[place] = std::max(m_intents[place], intent);
    return place;
  }

  /// "a.c: unchanged" outranks the "Files" heading above it, but not what other clauses say.
  void spare_undecided() {
    for (const size_t place : std::exchange(m_undecided, {})) {
      m_intents[place] = std::max(m_before[place], Intent::spare);
    }
  }

  void end_clause() {
    m_clause = {};
    m_undecided.clear();
    m_before.clear();
  }

  std::string_view m_root;
  int m_line = 1;
  std::vector<Mention> m_mentions;
  std::vector<Intent> m_intents;
  std::map<std::string, size_t> m_places;

  FileTree m_tree;
  Clause m_clause;
  /// The clause's files of which it has said nothing yet, and each file's intent before the clause.
  std::vector<size_t> m_undecided;
  std::map<size_t, Intent> m_before;
  Intent m_section = Intent::none;
  size_t m_section_level = 0;
  Intent m_label = Intent::none;
  size_t m_label_depth = 0;
};

}  // namespace

std::vector<Mention> mentioned_files(std::string_view markdown, std::string_view root) {
  MentionReader reader(root);
  const FrontMatter matter = front_matter_of(markdown);
  for (const PlanTodo& todo : todos_in(matter)) {
    reader.read_sentences(todo.content);
  }
  scan_markdown(markdown, matter.body, [&](const MarkdownLine& line) { reader.read(line); });
  return reader.finish();
}

}  // namespace planguard
