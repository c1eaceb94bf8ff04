#include "guard/app/review/inert_html.hpp"

#include <cmark-gfm.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

struct SafeTag {
  /// Empty if the text starts with no safe tag.
  std::string name;
  bool closes = false;
  size_t size = 0;

  bool is_block() const { return name == "details" || name == "summary"; }
  std::string html() const { return fmt::format("<{}{}>", closes ? "/" : "", name); }
};

SafeTag safe_tag_at(std::string_view text) {
  constexpr size_t k_longest = 20;
  const size_t end = text.starts_with('<') ? text.substr(0, k_longest).find('>') : std::string_view::npos;
  if (end == std::string_view::npos) {
    return {};
  }
  const bool closes = text[1] == '/';
  // Only in lower case: `Router<S>` is a type.
  const std::string inside(text.substr(0, end).substr(closes ? 2 : 1));
  const std::string name = inside == "details open"             ? "details"
                           : is_one_of(inside, {"br/", "br /"}) ? "br"
                                                                : inside;
  return is_one_of(name, {"details", "summary", "br", "b", "strong", "i", "em", "code", "kbd", "sub", "sup",
                          "ins", "del", "s", "mark"})
             ? SafeTag{name, closes, end + 1}
             : SafeTag{};
}

/// Which of one block's tags are markup. An open tag would restyle all that follows, and prose that only
/// names a tag would lose the word.
std::vector<bool> working_tags(const std::vector<SafeTag>& tags) {
  std::vector<bool> works(tags.size());
  std::vector<size_t> open;
  std::map<std::string, size_t> open_by_name;
  for (size_t at = 0; at < tags.size(); ++at) {
    const SafeTag& tag = tags[at];
    if (tag.is_block()) {
      works[at] = true;
      open.clear();
      open_by_name.clear();
    } else if (tag.name == "br") {
      works[at] = !tag.closes;
    } else if (!tag.closes) {
      open.push_back(at);
      ++open_by_name[tag.name];
    }
    for (; tag.closes && !works[at] && open_by_name[tag.name] > 0; open.pop_back()) {
      --open_by_name[tags[open.back()].name];
      works[at] = works[open.back()] = tags[open.back()].name == tag.name;
    }
  }
  return works;
}

std::string position_attribute(int line, std::string_view text) {
  return fmt::format("data-sourcepos=\"{}:1-{}:1\"", line, line + std::ranges::count(text, '\n'));
}

/// A block that starts with a safe tag. Each `details` is open, so that nothing is approved unseen.
std::string with_safe_tags(std::string_view text, int line) {
  const int last_line = line + static_cast<int>(std::ranges::count(text, '\n'));
  const auto position = [&] { return fmt::format("data-sourcepos=\"{}:1-{}:1\"", line, last_line); };
  std::vector<SafeTag> tags;
  for (size_t at = text.find('<'); at != std::string_view::npos; at = text.find('<', at + 1)) {
    if (SafeTag tag = safe_tag_at(text.substr(at)); tag.size > 0) {
      tags.push_back(std::move(tag));
    }
  }
  const std::vector<bool> works = working_tags(tags);
  size_t tags_seen = 0;
  std::string html;
  // The end tag of the block that holds the text.
  std::string_view closing;
  while (!text.empty()) {
    SafeTag tag = safe_tag_at(text);
    if (tag.size > 0 && !works[tags_seen++]) {
      tag = {};
    }
    if (tag.is_block()) {
      html += std::exchange(closing, "");
      if (tag.name == "details") {
        html += tag.closes ? "</details>" : "<details open>";
      } else if (!tag.closes) {
        html += fmt::format("<summary {}>", position());
        closing = "</summary>";
      }
    } else {
      if (closing.empty() && !trim(text.substr(0, 1)).empty()) {
        html += fmt::format("<div {}>", position());
        closing = "</div>";
      }
      // Entities stay, as in any HTML.
      html += tag.size > 0 ? tag.html() : text[0] == '<' ? "&lt;" : std::string(1, text[0]);
      line += text[0] == '\n' ? 1 : 0;
    }
    text.remove_prefix(std::max<size_t>(tag.size, 1));
  }
  return html.append(closing);
}

std::string inert_block(std::string_view text, int line) {
  return safe_tag_at(trim(text)).size > 0 ? with_safe_tags(text, line)
                                          : fmt::format("<pre {}><code>{}</code></pre>",
                                                        position_attribute(line, text), html_escaped(text));
}

/// The HTML among the children of `parent`.
void tame_inline_html(cmark_node* parent) {
  std::vector<cmark_node*> nodes;
  std::vector<SafeTag> tags;
  for (cmark_node* node = cmark_node_first_child(parent); node != nullptr; node = cmark_node_next(node)) {
    if (cmark_node_get_type(node) == CMARK_NODE_HTML_INLINE) {
      const std::string_view text = cmark_node_get_literal(node);
      const SafeTag tag = safe_tag_at(text);
      nodes.push_back(node);
      tags.push_back(tag.size == text.size() && !tag.is_block() ? tag : SafeTag());
    }
  }
  const std::vector<bool> works = working_tags(tags);
  for (size_t at = 0; at < nodes.size(); ++at) {
    const std::string html =
        works[at] ? tags[at].html()
                  : fmt::format("<code>{}</code>", html_escaped(cmark_node_get_literal(nodes[at])));
    cmark_node_set_literal(nodes[at], html.c_str());
  }
}

/// "a.ts:12" is a path with a line.
bool can_be_opened(std::string_view target) {
  const size_t end = target.find_first_of(":/?#.");
  return end == std::string_view::npos || target[end] != ':' ||
         is_one_of(lowercase(target.substr(0, end)), {"http", "https", "mailto"});
}

cmark_node* html_node(const std::string& html) {
  cmark_node* node = cmark_node_new(CMARK_NODE_HTML_INLINE);
  cmark_node_set_literal(node, html.c_str());
  return node;
}

void add_after(cmark_node* node, const std::string& html) {
  if (cmark_node* added = html_node(html); cmark_node_insert_after(node, added) == 0) {
    cmark_node_free(added);
  }
}

void add_remark(cmark_node* node, std::string_view text) {
  if (!text.empty()) {
    add_after(node, fmt::format("<span class=\"aside remark\">{}</span>", html_escaped(text)));
  }
}

void tame_link(cmark_node* link) {
  const std::string target = cmark_node_get_url(link);
  add_remark(link, cmark_node_get_title(link));
  cmark_node_set_title(link, "");
  if (!can_be_opened(target) || cmark_node_first_child(link) == nullptr) {
    add_remark(link, target);
    cmark_node_set_url(link, "");
  }
}

/// The page decides whether to load it. Its alternative text has been made inert before.
void replace_image(cmark_node* image) {
  add_remark(image, cmark_node_get_title(image));
  add_after(image, "</span>");
  while (cmark_node* child = cmark_node_last_child(image)) {
    if (cmark_node_insert_after(image, child) == 0) {
      cmark_node_free(child);
    }
  }
  add_after(image, fmt::format(R"(<span class="aside caption" data-image="{}">)",
                               html_escaped(cmark_node_get_url(image))));
  cmark_node_free(image);
}

}  // namespace

std::string html_escaped(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), "\"", "&quot;");
}

size_t make_inert(cmark_node* document) {
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(document), cmark_iter_free);
  // The inner ones first.
  std::vector<cmark_node*> links;
  size_t link_size = 0;
  for (cmark_event_type step{}; (step = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_HTML_BLOCK) {
      cmark_node_set_literal(
          node, inert_block(cmark_node_get_literal(node), cmark_node_get_start_line(node)).c_str());
    } else if (step == CMARK_EVENT_ENTER) {
      tame_inline_html(node);
    } else if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) {
      link_size += std::strlen(cmark_node_get_url(node)) + std::strlen(cmark_node_get_title(node));
      links.push_back(node);
    }
  }
  for (cmark_node* node : links) {
    cmark_node_get_type(node) == CMARK_NODE_LINK ? tame_link(node) : replace_image(node);
  }
  return link_size;
}

}  // namespace planguard
