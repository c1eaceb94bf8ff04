#include "watch/plans/markdown.hpp"

#include <cmark-gfm.h>

#include <algorithm>
#include <memory>

#include "policy/text/text.hpp"
#include "policy/text/unicode.hpp"

// cmark finds the list items, and the boxes are read from the source. Its task-list extension is not used:
// that takes an "[x]" anywhere on a line for a tick, and misses tasks in quotes.
namespace planguard {
namespace {

std::vector<size_t> line_offsets(std::string_view text, size_t start) {
  std::vector<size_t> offsets{start};
  for (size_t at = start; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) {
      offsets.push_back(at + 1);
    }
  }
  return offsets;
}

std::optional<Task> task_at(std::string_view markdown, size_t offset) {
  const std::string_view rest = markdown.substr(std::min(offset, markdown.size()));
  if (rest.size() < 4 || !is_one_of(rest.substr(0, 3), {"[ ]", "[x]", "[X]"}) ||
      (rest[3] != ' ' && rest[3] != '\t')) {
    return std::nullopt;
  }
  return Task{rest[1] != ' ', std::string(trim(rest.substr(3, rest.find_first_of("\r\n") - 3))), offset + 1};
}

}  // namespace

Progress Outline::progress() const {
  const auto done = std::count_if(tasks.begin(), tasks.end(), [](const Task& task) { return task.done; });
  return {static_cast<int>(done), static_cast<int>(tasks.size())};
}

Outline outline_of(std::string_view markdown) {
  constexpr size_t k_longest_heading = 200;
  const size_t start = markdown.starts_with(k_byte_order_mark) ? k_byte_order_mark.size() : 0;
  const std::vector<size_t> lines = line_offsets(markdown, start);
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
      cmark_parse_document(markdown.data() + start, markdown.size() - start, CMARK_OPT_DEFAULT),
      cmark_node_free);
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(document.get()),
                                                                cmark_iter_free);

  Outline outline;
  bool in_first_heading = false;
  for (cmark_event_type step{}; (step = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_HEADING) {
      // Front matter reads as a heading underlined with dashes.
      const bool front_matter =
          markdown.substr(start).starts_with("---") && cmark_node_get_start_line(node) == 2;
      in_first_heading = step == CMARK_EVENT_ENTER && outline.heading.empty() && !front_matter;
    } else if (const char* words = cmark_node_get_literal(node); in_first_heading && words != nullptr) {
      outline.heading = shorten(outline.heading + words, k_longest_heading);
    } else if (step == CMARK_EVENT_ENTER && type == CMARK_NODE_PARAGRAPH &&
               cmark_node_previous(node) == nullptr &&
               cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_ITEM) {
      const size_t line = std::clamp<size_t>(cmark_node_get_start_line(node), 1, lines.size());
      if (auto task = task_at(markdown, lines[line - 1] + cmark_node_get_start_column(node) - 1)) {
        outline.tasks.push_back(std::move(*task));
      }
    }
  }
  return outline;
}

std::string without_ticks(std::string_view markdown) {
  std::string text(markdown);
  for (const Task& task : outline_of(markdown).tasks) {
    text[task.offset] = ' ';
  }
  return text;
}

}  // namespace planguard
