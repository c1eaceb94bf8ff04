#include "guard/front/cli/markdown/inline_text.hpp"

#include <cmark-gfm.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

/// cmark takes quadratic time over some paragraphs, so a longer one is shown as it is written.
constexpr size_t k_longest_parsed = 4096;
/// Put in front of the text, so that it cannot start a list or a link's definition.
constexpr std::string_view k_lead_in = "a ";

std::string safe_text(std::string_view text) {
  return printable(replace_all(text, "\t", " "));
}

std::string link_target(cmark_node* link) {
  const std::string_view url = cmark_node_get_url(link);
  const std::string_view title = cmark_node_get_title(link);
  const char* words = cmark_node_get_literal(cmark_node_first_child(link));
  if (words != nullptr && url == words && title.empty()) {
    return "";
  }
  return title.empty() ? fmt::format(" ({})", url) : fmt::format(" ({} \"{}\")", url, title);
}

class SpanCollector {
 public:
  explicit SpanCollector(std::optional<Colour> colour) : m_colour(colour) {}

  void visit(cmark_node* node, bool entering) {
    const cmark_node_type type = cmark_node_get_type(node);
    const char* literal = cmark_node_get_literal(node);
    if (type == CMARK_NODE_EMPH || type == CMARK_NODE_STRONG) {
      m_emphasis += entering ? 1 : -1;
    } else if (type == CMARK_NODE_CODE) {
      m_spans.push_back({safe_text(shows_colour() ? literal : fmt::format("`{}`", literal)), Colour::cyan});
    } else if (literal != nullptr) {
      m_spans.push_back({safe_text(literal), m_emphasis > 0 ? Colour::bold : m_colour});
    } else if (!entering && (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE)) {
      m_spans.push_back({safe_text(link_target(node)), Colour::dim});
    }
  }

  Spans take() {
    m_spans.front().text.erase(0, k_lead_in.size());
    return std::move(m_spans);
  }

 private:
  std::optional<Colour> m_colour;
  int m_emphasis = 0;
  Spans m_spans;
};

std::string paint(std::string_view text, std::optional<Colour> colour) {
  return colour ? coloured(text, *colour) : std::string(text);
}

}  // namespace

Spans spans_of(std::string_view markdown, std::optional<Colour> colour) {
  if (markdown.size() > k_longest_parsed || markdown.find_first_of("*_`[<&\\") == std::string_view::npos) {
    return {{safe_text(markdown), colour}};
  }
  const std::string source = fmt::format("{}{}", k_lead_in, markdown);
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
      cmark_parse_document(source.data(), source.size(), CMARK_OPT_VALIDATE_UTF8), cmark_node_free);
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(document.get()),
                                                                cmark_iter_free);
  SpanCollector collector(colour);
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    collector.visit(cmark_iter_get_node(walk.get()),
                    cmark_iter_get_event_type(walk.get()) == CMARK_EVENT_ENTER);
  }
  return collector.take();
}

size_t width_of(const Spans& spans) {
  size_t width = 0;
  for (const Span& span : spans) {
    width += display_width(span.text);
  }
  return width;
}

std::string painted(const Spans& spans) {
  std::string text;
  for (const Span& span : spans) {
    text += paint(span.text, span.colour);
  }
  return text;
}

std::vector<std::string> wrapped(const Spans& spans, size_t width) {
  std::vector<std::string> lines(1);
  size_t used = 0;
  // A word may lie in several spans.
  std::string word;
  size_t word_width = 0;
  const auto end_word = [&] {
    if (word_width == 0) {
      return;
    }
    if (used > 0 && used + 1 + word_width > width) {
      lines.emplace_back();
      used = 0;
    }
    lines.back().append(used > 0 ? " " : "").append(std::exchange(word, {}));
    used += (used > 0 ? 1 : 0) + std::exchange(word_width, 0);
  };
  for (const Span& span : spans) {
    for (std::string_view rest = span.text; !rest.empty();) {
      const std::string_view part = rest.substr(0, rest.find(' '));
      word += paint(part, span.colour);
      word_width += part.empty() ? 0 : std::max<size_t>(display_width(part), 1);
      if (part.size() < rest.size()) {
        end_word();
      }
      rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    }
  }
  end_word();
  return lines;
}

}  // namespace planguard
