#pragma once

#include <string>
#include <vector>

#include "policy/plans/blocks.hpp"
#include "policy/plans/intent.hpp"

namespace planguard {

/// The headings, label and task that a line of a plan lies under, and what they say of the files on it.
class LineSetting {
 public:
  void enter_heading(std::string_view text);
  /// What the words of the heading just entered say.
  void name_section(Intent intent);
  void enter_text(const MarkdownLine& line);
  /// The line just entered is a label, such as "Do not touch:".
  void name_label(const MarkdownLine& line, Intent intent);
  void set_in_todos(bool is_in) { m_task_nesting = is_in ? 1 : 0; }

  Intent intent() const;
  bool in_task() const { return m_task_nesting > 0; }
  /// Under a heading "Files", or on or below a line "Files:".
  bool in_list_of_files() const;
  /// Of a heading such as "Task 2: The cache", or empty.
  std::string_view task_title() const;

 private:
  struct Scope {
    Intent intent = Intent::none;
    /// A heading's level, or how deep in lists a label lies.
    size_t depth = 0;
    bool lists_files = false;
    std::string task_title;
  };

  std::vector<Scope> m_sections;
  Scope m_label;
  size_t m_task_nesting = 0;
  bool m_on_files_line = false;
};

}  // namespace planguard
