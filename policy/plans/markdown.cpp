#include "policy/plans/markdown.hpp"

#include <cmark-gfm.h>

#include <algorithm>
#include <memory>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

// cmark finds the list items, and the boxes are read from the source. Its task-list extension is not used:
// that takes an "[x]" anywhere on a line for a tick, and misses tasks in quotes.
namespace planguard {
namespace {

/// The parsed start of a text. cmark's tree can take a hundred times the text's size, so a long plan is read
/// in slices.
class Slice {
 public:
  explicit Slice(std::string_view text)
      : m_document(cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free) {
    for (size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) {
        m_lines.push_back(at + 1);
      }
    }
  }

  cmark_node* document() const { return m_document.get(); }

  size_t line_start(cmark_node* node) const {
    return m_lines[std::clamp<size_t>(cmark_node_get_start_line(node), 1, m_lines.size()) - 1];
  }

  /// Where its last block or top-level list item starts. More text could change how that reads, but nothing
  /// before it.
  size_t settled_size() const {
    cmark_node* last = cmark_node_last_child(document());
    if (cmark_node_get_type(last) == CMARK_NODE_LIST) {
      last = cmark_node_last_child(last);
    }
    return last == nullptr ? 0 : line_start(last);
  }

 private:
  std::unique_ptr<cmark_node, void (*)(cmark_node*)> m_document;
  std::vector<size_t> m_lines{0};
};

std::optional<Task> task_at(std::string_view markdown, size_t offset) {
  const std::string_view rest = markdown.substr(std::min(offset, markdown.size()));
  if (rest.size() < 4 || !is_one_of(rest.substr(0, 3), {"[ ]", "[x]", "[X]"}) ||
      (rest[3] != ' ' && rest[3] != '\t')) {
    return std::nullopt;
  }
  return Task{rest[1] != ' ', std::string(trim(rest.substr(3, rest.find_first_of("\r\n") - 3))), offset + 1};
}

/// Adds what lies in the first `size` bytes of a slice that begins at `start`.
void add_slice(Outline& outline, std::string_view markdown, const Slice& slice, size_t start, size_t size) {
  constexpr size_t k_longest_heading = 200;
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(slice.document()),
                                                                cmark_iter_free);
  bool in_first_heading = false;
  for (cmark_event_type step{}; (step = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    const cmark_node_type type = cmark_node_get_type(node);
    const bool opens = step == CMARK_EVENT_ENTER && slice.line_start(node) < size;
    if (type == CMARK_NODE_HEADING) {
      // Front matter reads as a heading underlined with dashes.
      const bool front_matter =
          markdown.substr(start).starts_with("---") && cmark_node_get_start_line(node) == 2;
      in_first_heading = opens && outline.heading.empty() && !front_matter;
    } else if (const char* words = in_first_heading ? cmark_node_get_literal(node) : nullptr) {
      outline.heading = shorten(outline.heading + words, k_longest_heading);
    } else if (opens && type == CMARK_NODE_PARAGRAPH && cmark_node_previous(node) == nullptr &&
               cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_ITEM) {
      if (auto task =
              task_at(markdown, start + slice.line_start(node) + cmark_node_get_start_column(node) - 1)) {
        outline.tasks.push_back(std::move(*task));
      }
    }
  }
}

bool may_hold_tasks(std::string_view text) {
  return contains(text, "[ ]") || contains(text, "[x]") || contains(text, "[X]");
}

}  // namespace

Progress Outline::progress() const {
  const auto done = std::count_if(tasks.begin(), tasks.end(), [](const Task& task) { return task.done; });
  return {static_cast<int>(done), static_cast<int>(tasks.size())};
}

Outline outline_of(std::string_view markdown, size_t slice_size) {
  Outline outline;
  const bool wants_all = may_hold_tasks(markdown);
  size_t start = markdown.starts_with(k_byte_order_mark) ? k_byte_order_mark.size() : 0;
  for (size_t wanted = slice_size; start < markdown.size();) {
    const size_t line_end = std::min(markdown.find('\n', start + wanted), markdown.size() - 1);
    const std::string_view text = markdown.substr(start, line_end + 1 - start);
    const Slice slice(text);
    const bool is_last = !wants_all || start + text.size() == markdown.size();
    const size_t settled = is_last ? text.size() : slice.settled_size();
    add_slice(outline, markdown, slice, start, settled);
    start = is_last ? markdown.size() : start + settled;
    wanted = settled == 0 ? 2 * text.size() : slice_size;
  }
  return outline;
}

bool differs_only_in_ticks(std::string other, std::string_view markdown, const Outline& outline) {
  if (other.size() != markdown.size()) {
    return false;
  }
  for (const Task& task : outline.tasks) {
    if (char& box = other[task.offset]; box == ' ' || box == 'x' || box == 'X') {
      box = markdown[task.offset];
    }
  }
  return other == markdown;
}

}  // namespace planguard
