#include "policy/plans/mentions.hpp"

#include <algorithm>
#include <utility>

#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/blocks.hpp"
#include "policy/plans/file_tree.hpp"
#include "policy/plans/front_matter.hpp"
#include "policy/plans/markdown.hpp"
#include "policy/plans/path_words.hpp"
#include "policy/plans/setting.hpp"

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

/// What a code span with several words says of the files in it.
Intent intent_of_command(std::string_view command) {
  command.remove_prefix(command.starts_with("git ") ? 4 : 0);
  return is_one_of(command.substr(0, command.find(' ')), {"add", "mv", "rm", "touch", "mkdir"})
             ? Intent::change
             : Intent::possible;
}

class MentionReader {
 public:
  explicit MentionReader(std::string_view root) : m_root(root) {}

  void read(const MarkdownLine& line) {
    if (std::exchange(m_file, line.file) != line.file) {
      add_leaves(m_tree.finish());
      end_clause();
      m_setting = {};
      return;  // The marker.
    }
    if (!m_file.empty() && !m_file.ends_with(".md")) {
      return;
    }
    if (line.kind == MarkdownLine::Kind::code || contains(line.content, "── ")) {
      read_code(line);
      return;
    }
    add_leaves(m_tree.finish());
    m_line = line.number;
    if (line.kind == MarkdownLine::Kind::heading) {
      read_heading(line.content);
    } else if (line.kind == MarkdownLine::Kind::fence) {
      read_sentences(replace_all(line.content.substr(line.content.find_last_of("`~") + 1), ":", " "));
    } else if (line.kind == MarkdownLine::Kind::text || line.kind == MarkdownLine::Kind::html) {
      read_text(line);
    }
  }

  void read_todo(const Task& todo) {
    m_line = todo.line;
    m_setting.set_in_todos(true);
    read_sentences(todo.text);
    end_clause();
    m_setting.set_in_todos(false);
  }

  std::vector<Mention> finish() {
    add_leaves(m_tree.finish());
    end_clause();
    // A bare name beside a fuller path is short for that, unless the root has such a file too.
    std::map<std::string_view, size_t> fuller;
    for (size_t place = 0; place < m_mentions.size(); ++place) {
      Mention& mention = m_mentions[place];
      mention.intent = m_has_list ? m_listed_intents[place] : mention.intent;
      if (mention.certain && contains(mention.path, "/")) {
        fuller.emplace(file_name_of(mention.path), place);
      }
    }
    for (Mention& mention : m_mentions) {
      const auto found = fuller.find(mention.path);
      if (found != fuller.end() && mention.kind != Mention::Kind::glob &&
          mention.kind != Mention::Kind::stem) {
        mention.anchored = true;
        mention.certain = false;
        Mention& full = m_mentions[found->second];
        if (mention.intent >= Intent::possible && mention.intent != Intent::spare) {
          full.intent = std::max(full.intent, mention.intent);
          full.places.insert(full.places.end(), mention.places.begin(), mention.places.end());
        }
      }
    }
    return std::move(m_mentions);
  }

 private:
  /// A file of the clause that is being read. What follows it may still decide.
  struct Pending {
    size_t place = 0;
    int line = 0;
    Clause::Place in_clause;
    /// The words after it say to spare it.
    bool spared = false;
    /// It is a name in code, which may or may not be a file's too.
    bool is_symbol = false;
  };

  void read_heading(std::string_view text) {
    end_clause();
    m_setting.enter_heading(text);
    read_prose(text);
    m_setting.name_section(m_clause.has_files()   ? Intent::none
                           : is_files_title(text) ? Intent::change
                                                  : m_clause.as_label());
    end_clause();
  }

  void read_text(const MarkdownLine& line) {
    std::string_view text = trim(line.content);
    if (line.opens_block || text.starts_with('|') || text.starts_with("**") || text.starts_with("Files:")) {
      end_clause();
    }
    m_setting.enter_text(line);
    const auto box = line.opens_item ? task_box_in(text) : std::nullopt;
    read_prose(box ? box->text : text);
    if (!m_clause.has_files() && (text.ends_with(':') || (text.starts_with("**") && text.ends_with("**")))) {
      m_setting.name_label(line, m_clause.as_label());
    }
  }

  void read_sentences(std::string_view text) {
    end_clause();
    read_prose(text);
  }

  void read_prose(std::string_view text) {
    for (bool is_code = false; !text.empty(); is_code = !is_code) {
      std::string_view span = text.substr(0, text.find('`'));
      text.remove_prefix(std::min(text.find_first_not_of('`', span.size()), text.size()));
      if (is_code && contains(trim(span), " ") && read_as_command(trim(span))) {
        continue;
      }
      while (!span.empty()) {
        read_word(take_plan_word(span), is_code);
      }
    }
  }

  /// False if it starts with a file, and so is rather a list of them.
  bool read_as_command(std::string_view span) {
    if (span.find('/') < span.find(' ')) {
      add_doubtful(span, false);
    }
    std::string_view rest = span;
    const auto first = paths_in_word(bare_word(take_plan_word(rest), true), m_root, true);
    if (!first.empty() && first[0].certain && !span.starts_with("./")) {
      return false;
    }
    read_command(span);
    m_clause.read_symbol();
    return true;
  }

  void read_command(std::string_view command) {
    const Intent intent =
        m_clause.place().said == Intent::spare ? Intent::context : intent_of_command(command);
    while (!command.empty()) {
      for (Mention& mention : paths_in_word(bare_word(take_plan_word(command), true), m_root, true)) {
        // "git add src/" stages whatever the task has changed there.
        const bool is_file = mention.certain && mention.kind == Mention::Kind::file;
        add(std::move(mention), {.said = is_file ? intent : std::min(intent, Intent::possible)});
      }
    }
  }

  void read_word(std::string_view word, bool is_code) {
    if (word.empty()) {
      return;
    }
    if (is_code && word.starts_with("./") && m_clause.place().said == Intent::none &&
        !m_setting.in_list_of_files()) {
      read_command(word);
      m_clause.read_symbol();
      return;
    }
    bool is_file = false;
    bool is_certain = false;
    const std::string_view unquoted = word.starts_with('\'') ? word.substr(1, word.rfind('\'') - 1) : word;
    const std::string_view bare = bare_word(unquoted, is_code);
    for (Mention& mention : paths_in_word(bare, m_root, is_code)) {
      const bool counts = mention.certain || is_code;
      is_certain = is_certain || mention.certain;
      add(std::move(mention), counts ? m_clause.read_file() : m_clause.place());
      is_file = is_file || counts;
    }
    const bool is_stem = !is_file && read_as_stem(bare, is_code);
    if (const std::string_view name = is_code && !is_stem ? compound_name_in(bare) : "";
        !name.empty() && !is_certain && m_mentions.size() < k_max_mentions / 2) {
      add({.path = std::string(name), .kind = Mention::Kind::stem, .certain = false}, m_clause.place());
      m_pending.back().is_symbol = true;
    }
    if (!is_stem) {
      read_plain_word(is_file ? "" : word, is_code);
    }
    if (!is_code && (word.ends_with('.') || word.ends_with(';') || word == "but")) {
      end_clause();
    }
  }

  bool read_as_stem(std::string_view word, bool is_code) {
    const Clause::Place place = m_clause.place();
    const bool is_listed = m_setting.in_list_of_files() && place.is_subject && place.said == Intent::none;
    // A capital also starts a sentence.
    if (!(place.is_object && could_be_stem(word, is_code)) &&
        !(is_listed && could_be_stem(word.substr(is_code || word.empty() ? 0 : 1), is_code))) {
      return false;
    }
    if (m_mentions.size() < k_max_mentions / 2) {
      add({.path = std::string(word), .kind = Mention::Kind::stem, .certain = false},
          {.said = Intent::possible});
    }
    return true;
  }

  void read_plain_word(std::string_view word, bool is_code) {
    if (word.empty()) {
      return;
    }
    if (is_code) {
      m_clause.read_symbol();
      return;
    }
    // "a.c: no change to its interface" spares only that.
    if (std::exchange(m_has_just_spared, false) &&
        is_one_of(plain_word(word), {"to", "of", "except", "beyond"})) {
      for (size_t at = m_last_spared; at < m_undecided; ++at) {
        m_pending[at].spared = false;
      }
    }
    if (m_clause.read_word(word)) {
      for (m_last_spared = m_undecided; m_undecided < m_pending.size(); ++m_undecided) {
        m_pending[m_undecided].spared = m_pending[m_undecided].in_clause.said != Intent::change;
      }
      m_has_just_spared = true;
    }
  }

  void read_code(const MarkdownLine& line) {
    const std::string_view text = trim(line.content);
    const size_t space = text.find(' ');
    const std::string_view rest = text.substr(space + 1);
    m_line = line.number;
    end_clause();
    if (is_one_of(text.substr(0, space), {"//", "#", "--"}) && !contains(rest, " ")) {
      read_prose(rest);
    } else if (text.starts_with("git add ")) {
      read_command(text);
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
        m_in_tree = true;
        add_doubtful(at_root || contains(path, "*") ? "" : leaf.below_top, true);
        read_word(path, true);
        for (std::string_view note = leaf.note; !note.empty();) {
          read_plain_word(take_plan_word(note), false);
        }
        end_clause();
        m_in_tree = false;
      }
      m_line = line;
    }
  }

  void add_doubtful(std::string_view word, bool anchored) {
    for (Mention& mention : paths_in_word(word, m_root, true)) {
      mention.certain = false;
      mention.anchored = mention.anchored || anchored;
      add(std::move(mention), m_clause.place());
    }
  }

  void add(Mention mention, Clause::Place in_clause) {
    const bool is_stem = mention.kind == Mention::Kind::stem;
    const auto [entry, is_new] = m_places.emplace((is_stem ? "/" : "") + mention.path, m_mentions.size());
    const size_t place = entry->second;
    if (is_new && place == k_max_mentions) {
      throw Error(ErrorCode::limit,
                  fmt::format("the plan names more than the limit of {} files. Name their folders instead",
                              k_max_mentions));
    }
    if (is_new) {
      m_mentions.push_back(std::move(mention));
      m_listed_intents.push_back(Intent::none);
    } else if (Mention& known = m_mentions[place]; mention.certain) {
      known.kind = mention.kind;
      known.anchored = mention.anchored || (known.certain && known.anchored);
      known.certain = true;
    }
    m_pending.push_back({place, m_line, in_clause});
  }

  Intent intent_of(const Pending& file) const {
    const Intent around = m_setting.intent();
    // "a.c: unchanged" outranks the "Files" heading above it, but not what other clauses say.
    if (file.spared || file.in_clause.said != Intent::none) {
      return file.spared ? Intent::spare : file.in_clause.said;
    }
    if (around == Intent::spare) {
      return around;
    }
    if (file.in_clause.is_subject && around != Intent::context &&
        (m_clause.has_change_word() ||
         (around == Intent::change && (!m_in_tree || m_setting.in_list_of_files())) ||
         (m_setting.in_task() && !m_in_tree && !m_clause.only_describes()))) {
      return Intent::change;
    }
    const bool is_context =
        around == Intent::context || m_clause.as_label() == Intent::context || m_clause.only_describes();
    return is_context && !m_setting.in_task() && !m_clause.has_change_word() ? Intent::context
                                                                             : Intent::possible;
  }

  void end_clause() {
    const bool is_listed = m_setting.in_list_of_files();
    const bool is_declared = is_listed || m_setting.in_task() || !m_setting.task_title().empty();
    for (const Pending& file : std::exchange(m_pending, {})) {
      Mention& mention = m_mentions[file.place];
      Intent intent = intent_of(file);
      if (file.is_symbol) {
        const bool may_change = is_declared && (intent == Intent::change || intent == Intent::possible);
        intent = may_change ? Intent::possible : Intent::context;
      } else if (mention.kind == Mention::Kind::stem) {
        mention.asked = true;
      }
      mention.intent = std::max(mention.intent, intent);
      Intent& listed = m_listed_intents[file.place];
      listed = std::max(listed, is_declared || intent == Intent::spare ? intent : Intent::context);
      if (intent == Intent::change) {
        m_has_list = m_has_list || (is_listed && mention.certain);
        mention.asked = mention.asked || !file.in_clause.is_destination ||
                        file.in_clause.said == Intent::change || m_clause.has_change_word() ||
                        m_setting.intent() == Intent::change;
        mention.listed = mention.listed || is_listed;
        mention.outright = mention.outright || is_listed || file.in_clause.is_object;
      }
      if (intent == Intent::change || intent == Intent::possible) {
        if (mention.places.empty() || mention.places.back().line != file.line ||
            mention.places.back().intent != intent) {
          mention.places.push_back({file.line, intent});
        }
        if (mention.task_title.empty()) {
          mention.task_title = m_setting.task_title();
        }
      }
    }
    m_clause = {};
    m_undecided = 0;
    m_has_just_spared = false;
  }

  std::string_view m_root;
  std::string_view m_file;
  int m_line = 1;
  std::vector<Mention> m_mentions;
  std::map<std::string, size_t> m_places;
  /// For each mention, what holds if the plan has a list of its files.
  std::vector<Intent> m_listed_intents;
  bool m_has_list = false;

  LineSetting m_setting;
  FileTree m_tree;
  bool m_in_tree = false;
  Clause m_clause;
  std::vector<Pending> m_pending;
  /// Of those, the first that no "unchanged" has looked back on, and the first that the last one did.
  size_t m_undecided = 0;
  size_t m_last_spared = 0;
  bool m_has_just_spared = false;
};

}  // namespace

std::vector<Mention> mentioned_files(std::string_view markdown, std::string_view root) {
  MentionReader reader(root);
  const size_t body = front_matter_of(markdown).body;
  for (const Task& todo : outline_of(markdown.substr(0, body)).tasks) {
    reader.read_todo(todo);
  }
  scan_markdown(markdown, body, [&](const MarkdownLine& line) { reader.read(line); });
  return reader.finish();
}

}  // namespace planguard
