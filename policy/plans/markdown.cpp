#include "policy/plans/markdown.hpp"

#include <cmark-gfm.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <memory>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/block_markers.hpp"
#include "policy/plans/blocks.hpp"
#include "policy/plans/folder_text.hpp"
#include "policy/plans/front_matter.hpp"
#include "policy/plans/intent.hpp"

namespace planguard {
namespace {

constexpr size_t k_longest_heading = 200;

/// Other letters and digits are labels and citations, as in "[P]" and "[1]".
bool is_task_mark(char32_t mark) {
  if (mark >= 0x80) {
    return mark != k_replacement_character &&
           utf8proc_category(static_cast<utf8proc_int32_t>(mark)) == UTF8PROC_CATEGORY_SO;
  }
  return std::string_view(" xX~-/!?>*.=+_").find(static_cast<char>(mark)) != std::string_view::npos;
}

std::optional<TaskBox> task_box_on(const MarkdownLine& line) {
  return line.opens_item && line.kind == MarkdownLine::Kind::text ? task_box_in(line.content) : std::nullopt;
}

/// A heading's words without their markup.
std::string heading_words(std::string_view source) {
  source = source.substr(0, 10 * k_longest_heading);
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
      cmark_parse_document(source.data(), source.size(), CMARK_OPT_VALIDATE_UTF8), cmark_node_free);
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(document.get()),
                                                                cmark_iter_free);
  std::string words;
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    if (const char* literal = cmark_node_get_literal(node)) {
      words += literal;
    } else if (cmark_node_get_type(node) == CMARK_NODE_SOFTBREAK) {
      words += ' ';
    }
  }
  return shorten(words, k_longest_heading);
}

/// Finds the first heading that has words.
class FirstHeading {
 public:
  std::string words;
  bool is_top_level = false;

  void read(const MarkdownLine& line) {
    constexpr int k_most_empty_headings = 20;
    if (!words.empty() || m_tried == k_most_empty_headings) {
      return;
    }
    if (line.kind == MarkdownLine::Kind::text) {
      m_paragraph = line.opens_block ? line.content : m_paragraph;
    } else if (line.kind == MarkdownLine::Kind::heading) {
      take(line.content, heading_level(line.content) == 1);
    } else if (line.kind == MarkdownLine::Kind::underline) {
      take(line.depth > 0 ? m_paragraph : std::string_view(m_paragraph.data(), line.content.data()),
           line.content[0] == '=');
    }
  }

 private:
  void take(std::string_view source, bool top_level) {
    words = heading_words(source);
    is_top_level = top_level && !words.empty();
    ++m_tried;
  }

  std::string_view m_paragraph;
  int m_tried = 0;
};

class TaskReader {
 public:
  explicit TaskReader(std::vector<Task>& tasks) : m_tasks(tasks) {}

  void read(const MarkdownLine& line) {
    if (line.kind == MarkdownLine::Kind::blank) {
      return;
    }
    const bool goes_on = line.kind == MarkdownLine::Kind::text && !line.opens_block;
    while (!goes_on && !m_open.empty() && line.depth < m_open.back().nesting + (line.opens_item ? 1 : 0)) {
      m_open.pop_back();
    }
    m_in_paragraph =
        m_in_paragraph && goes_on && !is_files_title(line.content.substr(0, line.content.find(':')));
    if (const auto box = task_box_on(line)) {
      m_tasks.push_back({box->done, line.number, std::string(box->text), line.number,
                         static_cast<int>(m_open.size()), box->optional});
      m_open.push_back({m_tasks.size() - 1, line.depth});
      m_in_paragraph = true;
    } else if (m_in_paragraph) {
      m_tasks.back().text.append(" ").append(trim(line.content));
    }
    for (const Open& open : m_open) {
      m_tasks[open.index].last_line = line.number;
    }
  }

 private:
  struct Open {
    size_t index;
    size_t nesting;
  };

  std::vector<Task>& m_tasks;
  std::vector<Open> m_open;
  bool m_in_paragraph = false;
};

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  plain.reserve(text.size() + 1);
  text.remove_prefix(mark_length(text));
  while (!text.empty()) {
    plain.append(take_line(text)) += '\n';
  }
  plain.resize(plain.find_last_not_of('\n') + 1);
  return plain;
}

bool has_only_stock_words(std::string_view words) {
  return std::ranges::all_of(split(words, ' '), [](std::string_view word) {
    const bool is_ascii = std::ranges::all_of(word, [](unsigned char byte) { return byte < 0x80; });
    return is_ascii && is_one_of(plain_word(word),
                                 {"", "bugfix", "change", "design", "document", "feature", "implementation",
                                  "list", "name", "openspec", "plan", "proposal", "requirements", "spec",
                                  "specification", "task", "tasks", "technical"});
  });
}

/// The first title that says something, of a file directly in the folder that may speak for the whole.
std::string title_of_folder(const std::vector<FileSection>& files) {
  for (const FileSection& file : files) {
    if (!is_one_of(file.name, {"README.md", "proposal.md", "spec.md", "requirements.md", "bugfix.md",
                               "design.md", "plan.md", "tasks.md"})) {
      continue;
    }
    const FrontMatter matter = front_matter_of(file.body);
    FirstHeading heading;
    scan_markdown(file.body, matter.body, [&](const MarkdownLine& line) { heading.read(line); });
    const std::string words = heading.is_top_level ? heading.words : title_in(matter);
    // Kiro heads these three with stock words alone, in the user's language.
    const bool may_be_stock = is_one_of(file.name, {"requirements.md", "design.md", "tasks.md"});
    if (const std::string_view title = telling_part(words);
        !title.empty() && !(may_be_stock && title == words)) {
      return shorten(title, k_longest_heading);
    }
  }
  return "";
}

Outline outline_of_folder(std::string_view text) {
  const std::vector<FileSection> files = sections_of(text);
  const std::string_view holder =
      std::ranges::count(files, "tasks.md", &FileSection::name) > 0 ? "tasks.md" : "plan.md";
  Outline outline{title_of_folder(files)};
  TaskReader tasks(outline.tasks);
  scan_markdown(text, 0, [&](const MarkdownLine& line) {
    if (line.file == holder) {
      tasks.read(line);
    }
  });
  return outline;
}

std::string essence_of_file(std::string_view markdown) {
  const std::string text = with_plain_line_ends(markdown);
  std::string essence;
  essence.reserve(text.size());
  const char* copied = text.data();
  const auto level = [&](std::string_view mark, std::string_view neutral) {
    // Todos that share a status through a YAML alias come back to the same place.
    if (!mark.empty() && mark.data() >= copied) {
      essence.append(copied, mark.data()).append(neutral);
      copied = mark.data() + mark.size();
    }
  };
  const FrontMatter matter = front_matter_of(text);
  for (const PlanTodo& todo : todos_in(matter)) {
    level(todo.status, "pending");
  }
  scan_markdown(text, matter.body, [&](const MarkdownLine& line) {
    if (const auto box = task_box_on(line)) {
      level(box->mark, " ");
    }
  });
  essence.append(copied, text.data() + text.size());
  return essence;
}

std::string essence_of_section(const FileSection& file) {
  return file.is_markdown() ? essence_of_file(file.body) : with_plain_line_ends(file.body);
}

/// Each file's end is made alike, and the markers lose their notes on it.
std::string essence_of_folder(std::string_view text) {
  std::string essence;
  for (const FileSection& file : sections_of(text)) {
    const std::string body = essence_of_section(file);
    essence += fmt::format("{}|{}|{}\n{}", file.name, file.binary, body.size(), body);
  }
  return essence;
}

}  // namespace

std::string_view telling_part(std::string_view heading) {
  for (const std::string_view dash : {":", " - ", " – ", " — "}) {
    const size_t at = heading.find(dash);
    if (at != std::string_view::npos && has_only_stock_words(heading.substr(0, at))) {
      heading = trim(heading.substr(at + dash.size()));
    } else if (at != std::string_view::npos && has_only_stock_words(heading.substr(at + dash.size()))) {
      heading = trim(heading.substr(0, at));
    }
  }
  const size_t digits = heading.find_first_not_of("0123456789");
  const bool is_numbered = digits > 0 && digits < heading.size() && heading.substr(digits).starts_with(". ");
  return is_numbered || has_only_stock_words(heading) ? "" : heading;
}

std::optional<TaskBox> task_box_in(std::string_view item) {
  constexpr std::string_view k_emoji_style = "\xEF\xB8\x8F";
  if (item.size() < 4 || item[0] != '[') {
    return std::nullopt;
  }
  std::string_view rest = item.substr(1);
  const char32_t mark = take_character(rest);
  rest.remove_prefix(rest.starts_with(k_emoji_style) ? k_emoji_style.size() : 0);
  const std::string_view between(item.data() + 1, rest.data());
  // Kiro stars the box of an optional task.
  for (const std::string_view end : {"] ", "]\t", "]* ", "]\\* "}) {
    if (rest.starts_with(end) && is_task_mark(mark)) {
      return TaskBox{between, trim(rest.substr(end.size())),
                     std::u32string_view(U"xX✓✔✅☑").find(mark) != std::u32string_view::npos,
                     contains(end, "*")};
    }
  }
  return std::nullopt;
}

Progress Outline::progress() const {
  const auto done = std::count_if(tasks.begin(), tasks.end(), [](const Task& task) { return task.done; });
  const auto open =
      std::ranges::count_if(tasks, [](const Task& task) { return !task.done && !task.optional; });
  return {static_cast<int>(done), static_cast<int>(done + open)};
}

Outline outline_of(std::string_view markdown) {
  if (is_folder_text(markdown)) {
    return outline_of_folder(markdown);
  }
  Outline outline;
  const FrontMatter matter = front_matter_of(markdown);
  const char* counted = markdown.data();
  int todo_line = 1;
  for (PlanTodo& todo : todos_in(matter)) {
    if (todo.status.data() > counted) {
      todo_line += line_number_at({counted, todo.status.data()}, markdown.size()) - 1;
      counted = todo.status.data();
    }
    outline.tasks.push_back({todo.done(), todo_line, std::move(todo.content), todo_line});
  }
  FirstHeading heading;
  TaskReader tasks(outline.tasks);
  scan_markdown(markdown, matter.body, [&](const MarkdownLine& line) {
    heading.read(line);
    tasks.read(line);
  });
  // Under front matter with a name, a lesser heading is only the first section.
  const std::string named = heading.is_top_level ? "" : shorten(title_in(matter), k_longest_heading);
  outline.heading = named.empty() ? heading.words : named;
  return outline;
}

std::string readable_essence_of(std::string_view markdown) {
  std::vector<FolderFile> files;
  for (const FileSection& file : sections_of(markdown)) {
    files.push_back({std::string(file.name), file.body.empty() ? "" : essence_of_section(file) + '\n',
                     std::string(file.binary)});
  }
  return files.empty() ? essence_of_file(markdown) + '\n' : join_files(std::move(files));
}

std::string essence_of(std::string_view markdown) {
  return is_folder_text(markdown) ? essence_of_folder(markdown) : essence_of_file(markdown);
}

}  // namespace planguard
