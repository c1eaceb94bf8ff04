#include "policy/plans/setting.hpp"

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/block_markers.hpp"
#include "policy/plans/markdown.hpp"

namespace planguard {

void LineSetting::enter_heading(std::string_view text) {
  constexpr size_t k_longest_title = 200;
  const size_t level = heading_level(text);
  m_label = {};
  m_task_nesting = 0;
  m_on_files_line = false;
  while (!m_sections.empty() && m_sections.back().depth >= level) {
    m_sections.pop_back();
  }
  Scope section = m_sections.empty() ? Scope{} : m_sections.back();
  section.depth = level;
  if (level > 1 && is_task_title(text)) {
    section.task_title = shorten(trim(replace_all(text.substr(level), "`", "")), k_longest_title);
  }
  section.lists_files = section.lists_files || (level > 1 && is_files_title(text));
  m_sections.push_back(std::move(section));
}

void LineSetting::name_section(Intent intent) {
  if (Scope& section = m_sections.back(); intent != Intent::none && section.depth > 1) {
    section.intent = intent;
  }
}

void LineSetting::enter_text(const MarkdownLine& line) {
  const std::string_view text = line.content;
  if (line.opens_block && line.depth <= m_label.depth && !text.starts_with('|')) {
    m_label = {};
  }
  if (line.opens_block && line.depth < m_task_nesting + (line.opens_item ? 1 : 0)) {
    m_task_nesting = 0;
  }
  if (m_task_nesting == 0 && line.opens_item && task_box_in(text)) {
    m_task_nesting = line.depth;
  }
  m_on_files_line = (m_on_files_line && !line.opens_block && !text.starts_with("**")) ||
                    (contains(text, ":") && is_files_title(text.substr(0, text.find(':'))));
}

void LineSetting::name_label(const MarkdownLine& line, Intent intent) {
  // "Create:" within a list of files is a part of that list.
  if (m_label.lists_files && line.depth > m_label.depth) {
    m_label.intent = intent == Intent::none ? Intent::change : intent;
    return;
  }
  const bool lists_files = is_files_title(line.content);
  m_label = {lists_files ? Intent::change : intent, line.depth, lists_files};
}

Intent LineSetting::intent() const {
  return m_on_files_line                  ? Intent::change
         : m_label.intent != Intent::none ? m_label.intent
         : m_sections.empty()             ? Intent::none
                                          : m_sections.back().intent;
}

bool LineSetting::in_list_of_files() const {
  return m_on_files_line || m_label.lists_files || (!m_sections.empty() && m_sections.back().lists_files);
}

std::string_view LineSetting::task_title() const {
  return m_sections.empty() ? std::string_view() : m_sections.back().task_title;
}

}  // namespace planguard
