#include "policy/rules/patch.hpp"

#include <algorithm>
#include <optional>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

// Only the headers matter here. Where a host's treatment of a line is in doubt, the line counts as a header:
// an extra path can only make the guard stricter, and a patch that the host rejects changes nothing anyway.
namespace planguard {
namespace {

constexpr std::string_view k_begin = "*** Begin Patch";
constexpr std::string_view k_end = "*** End Patch";
constexpr std::string_view k_add = "*** Add File:";
constexpr std::string_view k_delete = "*** Delete File:";
constexpr std::string_view k_update = "*** Update File:";
constexpr std::string_view k_move = "*** Move to:";
constexpr std::string_view k_environment = "*** Environment ID:";

/// Rust's and JavaScript's `trim` differ in two characters.
bool is_space(char32_t c, PatchDialect dialect) {
  return (c >= 9 && c <= 13) || c == ' ' || c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) ||
         c == 0x2028 || c == 0x2029 || c == 0x202F || c == 0x205F || c == 0x3000 ||
         c == (dialect == PatchDialect::codex ? 0x85 : 0xFEFF);
}

class Reader {
 public:
  Reader(std::string_view text, PatchDialect dialect) : m_dialect(dialect), m_rest(trimmed(text)) {}

  PatchReading read() {
    if (m_dialect == PatchDialect::opencode_v1) {
      read_leniently();
    } else {
      read_strictly();
    }
    if (m_reading.problem.empty() && m_reading.paths.empty()) {
      m_reading.problem = "it names no file";
    }
    return std::move(m_reading);
  }

 private:
  std::string_view trimmed_end(std::string_view text) const {
    while (!text.empty()) {
      size_t start = text.size() - 1;
      while (start > 0 && text.size() - start < 3 &&
             (static_cast<unsigned char>(text[start]) & 0xC0) == 0x80) {
        --start;
      }
      if (std::string_view last = text.substr(start);
          !is_space(take_character(last), m_dialect) || !last.empty()) {
        break;
      }
      text = text.substr(0, start);
    }
    return text;
  }

  std::string_view trimmed(std::string_view text) const {
    for (std::string_view rest = text; !rest.empty() && is_space(take_character(rest), m_dialect);) {
      text = rest;
    }
    return trimmed_end(text);
  }

  std::optional<std::string_view> next_line() {
    if (m_rest.empty()) {
      return std::nullopt;
    }
    const std::string_view line = m_rest.substr(0, m_rest.find('\n'));
    m_rest.remove_prefix(std::min(line.size() + 1, m_rest.size()));
    ++m_line;
    return line;
  }

  void reject(std::string_view why) {
    if (m_reading.problem.empty()) {
      m_reading.problem = fmt::format("line {} {}", m_line, why);
    }
  }

  /// Takes the path of a header that starts with `marker`.
  bool take_header(std::string_view line, std::string_view marker) {
    if (!line.starts_with(marker)) {
      return false;
    }
    const std::string_view rest = trimmed_end(line.substr(marker.size()));
    const bool is_v1 = m_dialect == PatchDialect::opencode_v1;
    if (!is_v1 && !rest.starts_with(' ')) {
      reject("needs a space and a path after its colon");
    } else if (!rest.empty()) {
      m_reading.paths.emplace_back(m_dialect == PatchDialect::codex ? rest.substr(1) : trimmed(rest));
    }
    return true;
  }

  /// OpenCode v1 reads between the first Begin and the first End, and skips every line that it does not know.
  void read_leniently() {
    bool begun = false;
    bool after_update = false;
    while (const auto line = next_line()) {
      if (trimmed(*line) == k_end) {
        return begun ? void() : reject("ends the patch before \"*** Begin Patch\"");
      }
      if (!begun) {
        begun = trimmed(*line) == k_begin;
        continue;
      }
      if (after_update) {
        take_header(*line, k_move);
      }
      take_header(*line, k_add);
      take_header(*line, k_delete);
      after_update = take_header(*line, k_update);
    }
    reject(begun ? "should be followed by \"*** End Patch\""
                 : "is the last, and none was \"*** Begin Patch\"");
  }

  void drop_heredoc() {
    const std::string_view first = m_rest.substr(0, m_rest.find('\n'));
    if (first.starts_with("<<") || (first.starts_with("cat") && contains(first, "<<"))) {
      next_line();
      m_rest = trimmed(m_rest.substr(0, m_rest.rfind('\n')));
    }
  }

  void read_strictly() {
    drop_heredoc();
    if (trimmed(next_line().value_or("")) != k_begin) {
      return reject("should be \"*** Begin Patch\"");
    }
    bool in_update = false;
    bool in_add = false;
    bool ended = false;
    while (const auto line = next_line()) {
      // Inside an update, an indented header is a line of context.
      const std::string_view header =
          in_update && line->starts_with(' ') ? std::string_view() : trimmed(*line);
      ended = trimmed(*line) == k_end;
      if (take_header(header, k_add) || take_header(header, k_delete) || take_header(header, k_update)) {
        in_update = header.starts_with(k_update);
        in_add = header.starts_with(k_add);
      } else if (header.starts_with(k_environment)) {
        m_reading.foreign = m_dialect == PatchDialect::codex;
      } else if (in_update) {
        take_header(header, k_move);
      } else if (!ended && !header.empty() && !(in_add && line->starts_with('+'))) {
        reject("is neither a header nor part of a file");
      }
    }
    if (!ended) {
      reject("should be \"*** End Patch\"");
    }
  }

  PatchDialect m_dialect;
  std::string_view m_rest;
  int m_line = 0;
  PatchReading m_reading;
};

}  // namespace

PatchReading read_patch(std::string_view text, PatchDialect dialect) {
  return Reader(text, dialect).read();
}

}  // namespace planguard
