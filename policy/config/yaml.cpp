#include "policy/config/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/config/yaml_slips.hpp"

namespace planguard {
namespace {

using Kind = YamlNode::Kind;

std::string_view line_of(std::string_view text, int line) {
  const std::vector<std::string_view> lines = split(text, '\n');
  return lines[std::clamp<size_t>(line, 1, lines.size()) - 1];
}

/// Builds the tree from yaml-cpp's events. Its own tree would hide repeated keys and the cost of aliases.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view file, std::string_view text) : m_file(file), m_text(text) {}

  YamlNode root;

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Value value = start(Kind::null, mark, "", anchor);
    value.node.text = source_at(mark).starts_with('~') ? "~" : "";
    finish(std::move(value));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Value value = start(Kind::text, mark, tag, anchor);
    if (const std::string slip = scalar_slip(text, source_at(mark), tag == "?"); !slip.empty()) {
      fail(value.node, slip);
    }
    value.node.text = text;
    m_size += text.size();
    finish(std::move(value));
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Value value = start(Kind::null, mark, "", YAML::NullAnchor);
    const auto found = m_anchors.find(anchor);
    if (found == m_anchors.end()) {
      fail(value.node, "this alias refers to a value that holds it. Write the value out");
    }
    grow(value.node, found->second.size);
    check_depth(value.node, found->second.height);
    value.height = found->second.height;
    value.node = found->second.node;
    finish(std::move(value));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    m_open.push_back(start(Kind::list, mark, tag, anchor));
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    m_open.push_back(start(Kind::map, mark, tag, anchor));
  }

  void OnSequenceEnd() override { close(); }

  void OnMapEnd() override {
    settle_keys(m_open.back().node);
    close();
  }

 private:
  struct Value {
    YamlNode node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    /// The document's size when the value began; for a finished, anchored one, its own size.
    size_t size = 0;
    size_t height = 1;
  };

  [[noreturn]] void fail(const YamlNode& node, std::string_view message) const {
    throw policy_error(m_file, node.line, node.column, message);
  }

  std::string_view source_at(const YAML::Mark& mark) const {
    return m_text.substr(std::min<size_t>(mark.pos, m_text.size()));
  }

  void grow(const YamlNode& node, size_t bytes) {
    m_size += bytes;
    if (m_size > k_max_policy_size) {
      fail(node, fmt::format("with its aliases expanded, the policy is larger than the limit of {}",
                             size_in_words(k_max_policy_size)));
    }
  }

  void check_depth(const YamlNode& node, size_t height) const {
    if (m_open.size() + height > k_max_nesting) {
      fail(node, fmt::format("values nest deeper than the limit of {}", k_max_nesting));
    }
  }

  Value start(Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    Value value{{.kind = kind, .line = mark.line + 1, .column = mark.column + 1}, anchor, m_size};
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org")) {
      fail(value.node,
           fmt::format("YAML reads {} as a tag.{}", tag, yaml_advice(line_of(m_text, value.node.line))));
    }
    grow(value.node, 1);
    check_depth(value.node, 1);
    return value;
  }

  void close() {
    Value value = std::move(m_open.back());
    m_open.pop_back();
    finish(std::move(value));
  }

  void finish(Value value) {
    if (value.anchor != YAML::NullAnchor) {
      const size_t size = m_size - value.size;
      // Each anchor keeps a copy, so anchors within anchors multiply the memory as aliases do.
      grow(value.node, m_anchor_copies > k_max_policy_size ? size : 0);
      m_anchor_copies += size;
      m_anchors[value.anchor] = {value.node, value.anchor, size, value.height};
    }
    if (!m_open.empty()) {
      m_open.back().height = std::max(m_open.back().height, value.height + 1);
      m_open.back().node.children.push_back(std::move(value.node));
    } else if (value.node.kind != Kind::null) {
      if (root.kind != Kind::null) {
        fail(value.node, "a second document starts here. Remove the \"---\" line before it");
      }
      root = std::move(value.node);
    }
  }

  /// Refuses a repeated key, and merges in what a "<<" key refers to.
  void settle_keys(YamlNode& map) const {
    std::map<std::string, int> lines;
    std::vector<YamlNode> entries;
    std::vector<YamlNode> merged;
    for (size_t at = 0; at + 1 < map.children.size(); at += 2) {
      YamlNode& key = map.children[at];
      if (key.kind != Kind::text) {
        fail(key, "a key must be plain text." + yaml_advice(line_of(m_text, key.line)));
      }
      if (const auto [first, is_new] = lines.emplace(key.text, key.line); !is_new) {
        fail(key,
             fmt::format("the key \"{}\" is repeated from line {}. Join the two", key.text, first->second));
      }
      // An empty value has no place of its own: yaml-cpp gives it that of the next token.
      if (YamlNode& value = map.children[at + 1]; value.kind == Kind::null && value.text.empty()) {
        value.line = key.line;
        value.column = key.column;
      }
      if (key.text == "<<" && map.children[at + 1].kind == Kind::map) {
        merged = std::move(map.children[at + 1].children);
      } else {
        entries.push_back(std::move(key));
        entries.push_back(std::move(map.children[at + 1]));
      }
    }
    for (size_t at = 0; at + 1 < merged.size(); at += 2) {
      if (!lines.contains(merged[at].text)) {
        entries.push_back(std::move(merged[at]));
        entries.push_back(std::move(merged[at + 1]));
      }
    }
    map.children = std::move(entries);
  }

  std::string_view m_file;
  std::string_view m_text;
  std::vector<Value> m_open;
  std::map<YAML::anchor_t, Value> m_anchors;
  size_t m_size = 0;
  size_t m_anchor_copies = 0;
};

/// yaml-cpp spends as long on a comment as on a value, and most of a documented policy is comments.
std::string without_comment_lines(std::string_view text) {
  std::string kept;
  bool in_block_scalar = false;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view content = trim(line);
    const bool is_comment = content.starts_with('#') && !in_block_scalar;
    kept.append(is_comment || content.empty() ? "" : line).append("\n");
    in_block_scalar =
        in_block_scalar || (!is_comment && content.find_first_of("|>") != std::string_view::npos);
  }
  return kept;
}

}  // namespace

Error policy_error(std::string_view file, int line, int column, std::string_view message) {
  constexpr size_t k_longest_message = 600;
  return {ErrorCode::invalid_policy,
          fmt::format("{}:{}:{}: {}", file, line, column, shorten(message, k_longest_message))};
}

YamlNode read_yaml(std::string_view file, std::string_view bytes) {
  const std::string text =
      without_comment_lines(replace_all(replace_all(decode_text(bytes), "\r\n", "\n"), "\r", "\n"));
  if (trim(text).empty()) {
    return {};
  }
  check_yaml_layout(file, text);
  TreeBuilder builder(file, text);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    // At a stray "," yaml-cpp reports empty documents without end.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == 16) {
        throw policy_error(file, builder.root.line, 1,
                           "this is not valid YAML. Look for a stray comma or \"---\" lines");
      }
    }
  } catch (const YAML::Exception& error) {
    const int line = std::max(error.mark.line + 1, 1);
    const std::string advice = yaml_advice(line_of(text, line));
    throw policy_error(
        file, line, std::max(error.mark.column + 1, 1),
        fmt::format(
            "this is not valid YAML ({}).{}", error.msg,
            advice.empty() ? " Check the indentation, quotes and brackets here and just above" : advice));
  }
  return std::move(builder.root);
}

}  // namespace planguard
