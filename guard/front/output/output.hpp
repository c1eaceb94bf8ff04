#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "watch/json/json.hpp"

namespace planguard {

/// To standard output, as it is: pass users' text through `printable` first. Buffered until `flush_output`,
/// which runs after every command and throws if the output was lost.
void print(std::string_view text);
void print_line(std::string_view text);
void flush_output();
/// A user's document: exact in a pipe, harmless on a terminal.
void print_document(std::string_view text);
/// One document, with `schema_version` put first.
void print_json(const Json& document);
/// A line on standard error.
void print_note(std::string_view text);

/// Whether both standard input and standard output are a terminal.
bool person_is_present();

enum class Colour { red, green, yellow, cyan, bold, dim };

/// Standard output is a terminal, and NO_COLOR is not set.
bool shows_colour();
/// Plain unless `shows_colour`.
std::string coloured(std::string_view text, Colour colour);

/// Aligned columns under a heading row. Cells are made printable, and an empty one shows as "-". If the
/// terminal is too narrow and there is a `fold`, each row goes on in a second line from that column.
void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view indent = "",
                 std::optional<size_t> fold = std::nullopt);

/// A count that overwrites itself on standard error, shown only on a terminal and only once work has taken a
/// while.
class ProgressLine {
 public:
  explicit ProgressLine(std::string label);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(size_t done, size_t total);

 private:
  std::string m_label;
  int64_t m_next_update;
  bool m_shown = false;
};

}  // namespace planguard
