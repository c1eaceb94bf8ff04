#pragma once

#include <span>
#include <string>
#include <vector>

#include "policy/config/parse.hpp"
#include "policy/config/yaml.hpp"

namespace planguard {

/// One value of a policy file, read as the type that its key calls for. Each failure names the key and the
/// place.
class PolicyValue {
 public:
  struct Entry;

  PolicyValue(const PolicyFile& file, const Surroundings& surroundings, const YamlNode& node, std::string key)
      : m_file(&file), m_surroundings(&surroundings), m_node(&node), m_key(std::move(key)) {}

  const std::string& key() const { return m_key; }
  bool trusted() const { return m_file->trusted; }
  const Surroundings& surroundings() const { return *m_surroundings; }
  /// Where relative paths start: beside a project's file, and for the user's at the project root.
  const std::string& folder() const { return m_file->folder.empty() ? m_surroundings->root : m_file->folder; }
  /// Where patterns start. The user's start at the worktree's top, so that they mean the same in every
  /// package.
  const std::string& pattern_folder() const {
    return trusted() && !m_surroundings->top.empty() ? m_surroundings->top : folder();
  }
  Origin origin() const { return {m_file->name, m_node->line}; }
  bool is_null() const { return m_node->kind == YamlNode::Kind::null; }

  [[noreturn]] void fail(std::string_view message) const;

  std::string text() const;
  bool boolean() const;
  /// The index of the value among `names`.
  size_t choice(std::span<const std::string_view> names) const;
  /// A lone text counts as a list of one, and no value as an empty list.
  std::vector<PolicyValue> items() const;
  std::vector<std::string> texts() const;
  /// No value counts as an empty map.
  std::vector<Entry> entries() const;

  /// The text with each ${VAR} replaced.
  std::string expanded() const;
  /// `text` as a normal absolute path: "~" is home, and a relative one starts at `folder`.
  std::string path_from(const std::string& text) const;
  /// The same, with `{project}` replaced in `text` alone: a folder's own name is never syntax.
  std::string path_with_project(const std::string& text) const;

 private:
  [[noreturn]] void fail_type(std::string_view wanted) const;
  /// What `text` starts at, and the rest.
  std::pair<std::string_view, std::string_view> split_path(const std::string& text) const;

  const PolicyFile* m_file;
  const Surroundings* m_surroundings;
  const YamlNode* m_node;
  std::string m_key;
};

struct PolicyValue::Entry {
  std::string name;
  /// For the place of the key itself.
  PolicyValue key;
  PolicyValue value;

  /// Suggests the nearest of `valid`, which are the keys that may stand here.
  [[noreturn]] void fail_unknown(const std::vector<std::string>& valid) const;
};

}  // namespace planguard
