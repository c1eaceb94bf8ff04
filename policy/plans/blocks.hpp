#pragma once

#include <functional>
#include <string_view>

// CommonMark's block structure, line by line. cmark cannot do this for any plan: its tree takes up to 230
// times the text, and long paragraphs and deep lists take it quadratic time. A test compares the two.
namespace planguard {

struct MarkdownLine {
  enum class Kind { blank, text, heading, underline, rule, fence, code, html };

  Kind kind = Kind::blank;
  /// From 1.
  int number = 0;
  /// Where the line starts, and where the next one does.
  size_t start = 0;
  size_t end = 0;
  /// Without the markers of the quotes and lists around it, its indentation and its line break.
  std::string_view content;
  /// Columns between those markers and `content`.
  size_t indent = 0;
  /// How many quotes and list items it lies in.
  size_t depth = 0;
  /// It starts a paragraph, a heading, a code block or the like.
  bool opens_block = false;
  /// That block is the first in a list item.
  bool opens_item = false;
  /// It starts a block or list item that lies in no other, so the text from here on reads the same alone.
  bool stands_alone = false;
  /// In a plan of several files, the one that it lies in or is the marker of.
  std::string_view file;
};

/// Visits each line from byte `from`, which starts a line. Markers nested deeper than `k_max_nesting` are
/// text. Each file of a folder is read by itself, and what is no Markdown there is code.
void scan_markdown(std::string_view markdown, size_t from,
                   const std::function<void(const MarkdownLine&)>& visit);

/// Removes the first line of `text`, and returns it without its LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

/// Of the line that holds byte `offset`, from 1.
int line_number_at(std::string_view text, size_t offset);

}  // namespace planguard
