#include "guard/hosts/codex/shell.hpp"

#include <algorithm>
#include <cctype>

#include "guard/hosts/codex/adapter.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"

namespace planguard {
namespace {

/// What a shell acts on between double quotes, and in a here-document whose delimiter is bare.
constexpr std::string_view k_expanding = "$`\\";

/// Removes `token` and the spaces after it, if `text` starts with it.
bool take(std::string_view& text, std::string_view token) {
  if (!text.starts_with(token)) {
    return false;
  }
  text.remove_prefix(std::min(text.find_first_not_of(' ', token.size()), text.size()));
  return true;
}

/// Removes a word that means itself to a shell, and returns it without its quotes; else returns nothing.
std::string_view take_literal(std::string_view& text) {
  if (text.starts_with('\'') || text.starts_with('"')) {
    const size_t close = text.find(text.front(), 1);
    const std::string_view word = text.substr(1, close - 1);
    if (close == std::string_view::npos || word.find_first_of(k_expanding) != std::string_view::npos) {
      return {};
    }
    take(text, text.substr(0, close + 1));
    return word;
  }
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 || c == '_' || c == '.' || c == '/' || c == '-';
  };
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_plain));
  if (word.starts_with('-')) {
    return {};
  }
  take(text, word);
  return word;
}

bool holds_rules(const std::string& file) {
  try {
    const std::string text = read_file(file, k_max_policy_size).value_or("");
    return std::ranges::any_of(split_lines(text), [](std::string_view line) {
      return !trim(line).empty() && !trim(line).starts_with('#');
    });
  } catch (const Error&) {
    return true;
  }
}

std::string rules_file_in(const std::string& codex_folder) {
  for (const FolderEntry& entry : list_folder_if_readable(join_path(codex_folder, "rules"))) {
    if (entry.path.ends_with(".rules") && holds_rules(entry.path)) {
      return entry.path;
    }
  }
  return "";
}

}  // namespace

std::optional<ShellPatch> patch_in_command(std::string_view command) {
  command = trim(command);
  const size_t line_break = command.find('\n');
  std::string_view opening = command.substr(0, line_break);
  ShellPatch found;
  if (take(opening, "cd ")) {
    found.directory = take_literal(opening);
    if (found.directory.empty() || !take(opening, "&&")) {
      return std::nullopt;
    }
  }
  if (line_break == std::string_view::npos ||
      !(take(opening, "apply_patch") || take(opening, "applypatch")) || !take(opening, "<<")) {
    return std::nullopt;
  }
  const bool quoted = opening.starts_with('\'') || opening.starts_with('"');
  const std::string closing = fmt::format("\n{}", take_literal(opening));
  const std::string_view body = command.substr(line_break);
  if (closing.size() == 1 || !opening.empty() || !body.ends_with(closing) || contains(body, closing + '\n') ||
      (!quoted && body.find_first_of(k_expanding) != std::string_view::npos)) {
    return std::nullopt;
  }
  found.patch = trim(body.substr(0, body.size() - closing.size()));
  return found;
}

std::string codex_rules_file(const std::string& directory) {
  std::vector<std::string> folders = {codex_user_folder(), "/etc/codex"};
  for (std::string folder = normal_path(directory); folder != "/"; folder = std::string(parent_of(folder))) {
    folders.push_back(join_path(folder, ".codex"));
  }
  for (const std::string& folder : folders) {
    if (std::string file = rules_file_in(folder); !file.empty()) {
      return file;
    }
  }
  return "";
}

}  // namespace planguard
