#pragma once

#include <string>
#include <string_view>

struct cmark_node;

// What a plan's own markup becomes on the page. Nothing in it runs, loads or hides.
namespace planguard {

/// For HTML's text and its quoted attributes.
std::string html_escaped(std::string_view text);

/// Keeps a few tags without attributes, and shows all other HTML as text. Images become their captions, and
/// a link keeps its target only if that is the web, mail or a path. The document can then be rendered with
/// CMARK_OPT_UNSAFE. Returns the size of its links, which references can multiply.
size_t make_inert(cmark_node* document);

}  // namespace planguard
