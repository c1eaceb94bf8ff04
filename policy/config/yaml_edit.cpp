#include "policy/config/yaml_edit.hpp"

#include <algorithm>

#include "policy/base/text.hpp"
#include "policy/config/yaml.hpp"

namespace planguard {
namespace {

/// A key of a map, which its value follows. Null if there is none.
const YamlNode* entry_named(const YamlNode& map, std::string_view key) {
  for (size_t at = 0; map.kind == YamlNode::Kind::map && at < map.children.size(); at += 2) {
    if (map.children[at].text == key) {
      return &map.children[at];
    }
  }
  return nullptr;
}

/// Each text with the keys that lead to it, as in "/tools/read_only=a".
void list_leaves(const YamlNode& node, const std::string& place, std::vector<std::string>& leaves) {
  if (node.kind == YamlNode::Kind::text) {
    leaves.push_back(fmt::format("{}={}", place, node.text));
  }
  const bool is_map = node.kind == YamlNode::Kind::map;
  for (size_t at = is_map ? 1 : 0; at < node.children.size(); at += is_map ? 2 : 1) {
    list_leaves(node.children[at], is_map ? fmt::format("{}/{}", place, node.children[at - 1].text) : place,
                leaves);
  }
}

std::vector<std::string> leaves_of(const YamlNode& root) {
  std::vector<std::string> leaves;
  list_leaves(root, "", leaves);
  std::sort(leaves.begin(), leaves.end());
  return leaves;
}

class Insertion {
 public:
  explicit Insertion(std::string text)
      : m_text(std::move(text)), m_newline(contains(m_text, "\r\n") ? "\r\n" : "\n") {}

  std::string into_root(const YamlNode& root, const std::string& section, const std::string& entry) {
    if (root.kind == YamlNode::Kind::map && is_flow(root)) {
      return first_in_flow(root, fmt::format("{}: {{{}}}", section, entry));
    }
    return fmt::format("{}{}{}:{}  {}{}", m_text, m_text.empty() || m_text.ends_with('\n') ? "" : m_newline,
                       section, m_newline, entry, m_newline);
  }

  std::string into_section(const YamlNode& key, const YamlNode& map, const std::string& entry) {
    if (map.kind != YamlNode::Kind::map) {
      return after_key(key, fmt::format("{{{}}}", entry));
    }
    return is_flow(map) ? first_in_flow(map, entry)
                        : m_text.insert(offset_of(map), entry + next_line_at(map));
  }

  std::string into_list(const YamlNode& key, const YamlNode& list, const std::string& item) {
    if (list.kind == YamlNode::Kind::null) {
      return after_key(key, fmt::format("[{}]", item));
    }
    const size_t start = offset_of(list);
    if (list.kind == YamlNode::Kind::text) {
      const size_t size = list.text.size() + (contains("\"'", m_text.substr(start, 1)) ? 2 : 0);
      return m_text.replace(start, size, fmt::format("[{}, {}]", m_text.substr(start, size), item));
    }
    if (is_flow(list)) {
      return first_in_flow(list, item);
    }
    const size_t end = std::min(m_text.find_first_of("\r\n", offset_of(list.children.back())), m_text.size());
    return m_text.insert(end, fmt::format("{}- {}", next_line_at(list), item));
  }

 private:
  size_t offset_of(const YamlNode& node) const {
    size_t offset = 0;
    for (int line = 1; line < node.line; ++line) {
      offset = m_text.find('\n', offset) + 1;
    }
    return std::min(offset + static_cast<size_t>(node.column - 1), m_text.size());
  }

  bool is_flow(const YamlNode& node) const {
    return node.children.empty() || contains("[{", m_text.substr(offset_of(node), 1));
  }
  std::string next_line_at(const YamlNode& node) const {
    return m_newline + std::string(static_cast<size_t>(node.column - 1), ' ');
  }

  std::string first_in_flow(const YamlNode& node, const std::string& item) {
    return m_text.insert(std::min(offset_of(node) + 1, m_text.size()),
                         node.children.empty() ? item : item + ", ");
  }

  std::string after_key(const YamlNode& key, const std::string& value) {
    return m_text.insert(m_text.find(':', offset_of(key)) + 1, ' ' + value);
  }

  std::string m_text;
  std::string m_newline;
};

bool reads_as(std::string_view file, const std::string& text, const std::vector<std::string>& leaves) {
  try {
    return leaves_of(read_yaml(file, text)) == leaves;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::string with_list_item(std::string_view file, const std::string& text, const std::string& section,
                           const std::string& key, const std::string& item) {
  const YamlNode root = read_yaml(file, text);
  std::vector<std::string> wanted = leaves_of(root);
  const std::string leaf = fmt::format("/{}/{}={}", section, key, item);
  const auto place = std::lower_bound(wanted.begin(), wanted.end(), leaf);
  if (place != wanted.end() && *place == leaf) {
    return text;
  }
  wanted.insert(place, leaf);

  const std::string quoted = fmt::format("\"{}\"", item);
  const std::string entry = fmt::format("{}: [{}]", key, quoted);
  const YamlNode* outer = entry_named(root, section);
  const YamlNode* inner = outer == nullptr ? nullptr : entry_named(outer[1], key);
  Insertion insertion(text);
  std::string edited = inner != nullptr   ? insertion.into_list(inner[0], inner[1], quoted)
                       : outer != nullptr ? insertion.into_section(outer[0], outer[1], entry)
                                          : insertion.into_root(root, section, entry);
  if (!reads_as(file, edited, wanted)) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("{} is laid out in a way that planguard cannot edit. Add {} to {}.{} there yourself",
                    file, quoted, section, key));
  }
  return edited;
}

}  // namespace planguard
