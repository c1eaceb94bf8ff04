#include "watch/exchange/handoff_document.hpp"

#include <algorithm>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/exchange/markdown_lines.hpp"
#include "watch/exchange/reading.hpp"
#include "watch/os/clock.hpp"
#include "watch/worklog/entry.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_no_title = "Untitled Task";
constexpr std::string_view k_no_objective = "Not set";
constexpr std::string_view k_no_summary = "No summary recorded.";

std::string or_else(const std::string& text, std::string_view placeholder) {
  return text.empty() ? std::string(placeholder) : text;
}

std::string list_marker(const CheckpointList& list, size_t index) {
  if (list.member == &Checkpoint::current_plan) {
    return fmt::format("{}. ", index + 1);
  }
  return list.member == &Checkpoint::completed_steps ? "- [x] "
         : list.member == &Checkpoint::next_steps    ? "- [ ] "
                                                     : "- ";
}

/// What follows the bullet or number, the box and the picture; nothing unless the line starts an item.
std::optional<std::string_view> item_text(std::string_view line) {
  const size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  const std::string_view marker = line.substr(digits, 2);
  if (!(digits > 0 ? is_one_of(marker, {". ", ") "}) : is_one_of(marker, {"- ", "* ", "+ "}))) {
    return std::nullopt;
  }
  line = trim(line.substr(digits + 2));
  for (const std::string_view ornament : {"[x]", "[X]", "[ ]", "⚠", "\uFE0F", "📄"}) {
    line = line.starts_with(ornament) ? trim(line.substr(ornament.size())) : line;
  }
  return line;
}

std::string restored(std::string_view text, std::string_view placeholder = "") {
  const std::string plain =
      replace_all(replace_all(replace_all(tidy(text), "&lt;", "<"), "&gt;", ">"), "&quot;", "\"");
  return plain == placeholder ? "" : plain;
}

class HandoffReader {
 public:
  explicit HandoffReader(std::vector<std::string>& warnings) : m_warnings(warnings) {}

  void read(const FormatLine& line) {
    using enum FormatLine::Kind;
    const bool in_head = m_list == nullptr && m_text != &m_checkpoint.summary;
    if ((line.kind == heading && start_section(line.label)) ||
        (line.kind == field && in_head && start_field(line))) {
      m_recognised = true;
    } else if (m_list != nullptr && (line.kind == rule || line.kind == heading)) {
      m_list = nullptr;
      m_text = nullptr;
      m_in_footer = line.kind == rule;
    } else if (const auto item = m_list != nullptr ? item_text(line.whole) : std::nullopt) {
      m_text = &m_list->emplace_back(*item);
    } else if (m_text != nullptr) {
      const size_t indent =
          std::min(line.whole.find_first_not_of(' '), m_list != nullptr ? k_item_indent : 0);
      m_text->append("\n").append(line.whole.substr(std::min(indent, line.whole.size())));
    } else if (!m_in_footer && !is_one_of(plain_word(line.whole), {"", "none", "nonerecorded"})) {
      m_warnings.push_back(
          fmt::format("handoff.md:{}: left out a line that belongs to no field", line.number));
    }
  }

  Checkpoint finish() {
    if (!m_recognised) {
      throw Error(ErrorCode::corrupt, "handoff.md has none of the headings of a handoff document");
    }
    m_checkpoint.title = restored(m_checkpoint.title, k_no_title);
    m_checkpoint.objective = restored(m_checkpoint.objective, k_no_objective);
    m_checkpoint.summary = restored(m_checkpoint.summary, k_no_summary);
    for (const CheckpointList& list : k_checkpoint_lists) {
      for (std::string& item : m_checkpoint.*list.member) {
        item = restored(item);
      }
      std::erase(m_checkpoint.*list.member, "");
    }
    settle_status(m_checkpoint, "handoff.md", m_warnings);
    return m_checkpoint;
  }

  static constexpr size_t k_item_indent = 4;

 private:
  bool start_section(std::string_view heading) {
    constexpr std::string_view k_handoff = "handoff";
    const std::string word = plain_word(heading);
    const auto* list = std::ranges::find_if(
        k_checkpoint_lists, [&](const auto& each) { return plain_word(each.heading) == word; });
    if (!m_recognised && lowercase(heading).starts_with(k_handoff)) {
      m_checkpoint.title = after_separator(heading.substr(k_handoff.size()));
      return true;
    }
    if (word != "summary" && list == k_checkpoint_lists.end()) {
      return false;
    }
    m_text = word == "summary" ? &m_checkpoint.summary : nullptr;
    m_list = word == "summary" ? nullptr : &(m_checkpoint.*list->member);
    m_in_footer = false;
    return true;
  }

  bool start_field(const FormatLine& line) {
    const std::string word = plain_word(line.label);
    if (word == "status") {
      m_checkpoint.status = line.value;
    } else if (word == "updated") {
      m_checkpoint.updated = loose_time(line.value);
    } else if (word == "objective") {
      m_text = &(m_checkpoint.objective = line.value);
    }
    return is_one_of(word, {"status", "updated", "objective"});
  }

  std::vector<std::string>& m_warnings;
  Checkpoint m_checkpoint;
  /// The list that takes the next item, and the text that takes a line of any other kind.
  std::vector<std::string>* m_list = nullptr;
  std::string* m_text = nullptr;
  bool m_recognised = false;
  bool m_in_footer = false;
};

}  // namespace

std::string handoff_document(const Checkpoint& checkpoint) {
  std::string document = fmt::format(
      "# Handoff — {}\n\n**Status:** {}  \n**Updated:** {}  \n**Objective:** {}\n\n## Summary\n\n{}\n",
      or_else(on_one_line(checkpoint.title), k_no_title), checkpoint.status,
      checkpoint.updated == 0 ? "Unknown" : iso_time(checkpoint.updated),
      or_else(escape_markers(tidy(checkpoint.objective), false), k_no_objective),
      or_else(escape_markers(tidy(checkpoint.summary), true), k_no_summary));
  const std::string indent = "\n" + std::string(HandoffReader::k_item_indent, ' ');
  for (const CheckpointList& list : k_checkpoint_lists) {
    const std::vector<std::string>& items = checkpoint.*list.member;
    document += fmt::format("\n## {}\n\n{}", list.heading, items.empty() ? "None.\n" : "");
    for (size_t i = 0; i < items.size(); ++i) {
      document += fmt::format("{}{}\n", list_marker(list, i),
                              replace_all(escape_markers(tidy(items[i]), false), "\n", indent));
    }
  }
  return document;
}

Checkpoint read_handoff_document(std::string_view text, std::vector<std::string>& warnings) {
  HandoffReader reader(warnings);
  for (const FormatLine& line : format_lines(text)) {
    reader.read(line);
  }
  return reader.finish();
}

}  // namespace planguard
