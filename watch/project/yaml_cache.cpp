#include "watch/project/yaml_cache.hpp"

#include <array>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

/// Kind, line, column, the size of the text and the number of children.
using NodeHeader = std::array<uint32_t, 5>;

std::string cache_path(const PolicyFile& file) {
  return fmt::format("{}/policy-cache/{}", data_directory(), fingerprint(file.name));
}

/// Another release may read the same bytes differently.
std::string preamble(const PolicyFile& file) {
  return fmt::format("{}{}\n{}", PLANGUARD_VERSION " ", file.bytes.size(), file.bytes);
}

void append_node(std::string& out, const YamlNode& node) {
  const NodeHeader header{static_cast<uint32_t>(node.kind), static_cast<uint32_t>(node.line),
                          static_cast<uint32_t>(node.column), static_cast<uint32_t>(node.text.size()),
                          static_cast<uint32_t>(node.children.size())};
  out.append(reinterpret_cast<const char*>(header.data()), sizeof header).append(node.text);
  for (const YamlNode& child : node.children) {
    append_node(out, child);
  }
}

YamlNode take_node(std::string_view& rest) {
  NodeHeader header{};
  rest.copy(reinterpret_cast<char*>(header.data()), sizeof header);
  const auto [kind, line, column, text_size, children] = header;
  YamlNode node{static_cast<YamlNode::Kind>(kind),
                std::string(rest.substr(sizeof header, text_size)),
                {},
                static_cast<int>(line),
                static_cast<int>(column)};
  rest = rest.substr(sizeof header + text_size);
  node.children.reserve(children);
  while (node.children.size() < children) {
    node.children.push_back(take_node(rest));
  }
  return node;
}

std::optional<YamlNode> cached_tree(const PolicyFile& file) {
  try {
    const std::string entry = read_file(cache_path(file), 32 * k_max_policy_size).value_or("");
    const std::string start = preamble(file);
    const size_t checksum_size = fingerprint("").size();
    if (!entry.starts_with(start) || entry.size() < start.size() + checksum_size) {
      return std::nullopt;
    }
    std::string_view tree = std::string_view(entry).substr(start.size() + checksum_size);
    return entry.compare(start.size(), checksum_size, fingerprint(tree)) == 0 ? std::optional(take_node(tree))
                                                                              : std::nullopt;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

YamlNode read_yaml_cached(const PolicyFile& file) {
  auto tree = cached_tree(file);
  return tree ? std::move(*tree) : read_yaml(file.name, file.bytes);
}

YamlNode read_yaml_and_cache(const PolicyFile& file) {
  if (auto tree = cached_tree(file)) {
    return std::move(*tree);
  }
  YamlNode root = read_yaml(file.name, file.bytes);
  std::string tree;
  append_node(tree, root);
  try {
    const std::string path = cache_path(file);
    make_directories(std::string(parent_of(path)), 0700);
    write_atomically(path, fmt::format("{}{}{}", preamble(file), fingerprint(tree), tree), IfExists::replace,
                     0600);
  } catch (const Error&) {
    // The next call parses again.
  }
  return root;
}

}  // namespace planguard
