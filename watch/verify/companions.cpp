#include "watch/verify/companions.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

struct LockFile {
  std::string_view name;
  std::string_view manifest;
};

constexpr auto k_lock_files = std::to_array<LockFile>({
    {"package-lock.json", "package.json"},
    {"npm-shrinkwrap.json", "package.json"},
    {"yarn.lock", "package.json"},
    {"pnpm-lock.yaml", "package.json"},
    {"bun.lock", "package.json"},
    {"bun.lockb", "package.json"},
    {"deno.lock", "deno.json"},
    {"Cargo.lock", "Cargo.toml"},
    {"go.sum", "go.mod"},
    {"uv.lock", "pyproject.toml"},
    {"poetry.lock", "pyproject.toml"},
    {"pdm.lock", "pyproject.toml"},
    {"Pipfile.lock", "Pipfile"},
    {"Gemfile.lock", "Gemfile"},
    {"composer.lock", "composer.json"},
    {"mix.lock", "mix.exs"},
    {"pubspec.lock", "pubspec.yaml"},
    {"Package.resolved", "Package.swift"},
    {"Podfile.lock", "Podfile"},
    {"flake.lock", "flake.nix"},
});

/// In lower case: "UserStore.test" has "user", "store" and "test".
std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words;
  unsigned char before = '_';
  for (const unsigned char letter : name) {
    const auto separates = [](unsigned char byte) { return byte == '_' || byte == '-' || byte == '.'; };
    if (!separates(letter)) {
      if (separates(before) || (std::isupper(letter) != 0 && std::islower(before) != 0)) {
        words.emplace_back();
      }
      words.back() += static_cast<char>(std::tolower(letter));
    }
    before = letter;
  }
  return words;
}

std::vector<std::string> words_of_file(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return words_of_name(name.substr(0, name.rfind('.')));
}

bool is_test_word(const std::string& word) {
  return is_one_of(word, {"test", "tests", "spec", "unittest", "e2e"});
}

bool lies_among_tests(std::string_view path) {
  const std::vector<std::string_view> names = split(path, '/');
  return std::any_of(names.begin(), names.end() - 1, [](std::string_view folder) {
    return std::ranges::any_of(words_of_name(folder), is_test_word);
  });
}

std::string_view without_endings(std::string_view path) {
  return path.substr(0, path.find('.', path.size() - file_name_of(path).size() + 1));
}

bool is_c_family(std::string_view path) {
  return is_one_of(path.substr(path.rfind('.') + 1), {"c", "cc", "cpp", "cxx", "m", "mm", "h", "hh", "hpp"});
}

}  // namespace

void Companions::add_planned(std::string_view path) {
  if (std::ranges::count(k_lock_files, file_name_of(path), &LockFile::manifest) > 0) {
    m_manifests.emplace(path);
  }
  m_stems.emplace(without_endings(path));
  if (is_c_family(path)) {
    m_c_stems.emplace(without_endings(path));
  }
  const std::string subject = join(words_of_file(path), "_");
  m_subjects.insert(subject);
  if (is_one_of(subject, {"index", "mod", "init", "lib", "main", "page", "route"}) && contains(path, "/")) {
    m_subjects.insert(join(words_of_name(file_name_of(parent_of(path))), "_"));
  }
}

bool Companions::include(std::string_view path) const {
  return is_lock_file(path) || is_test(path) || is_twin(path);
}

/// Nav.module.css and Nav.stories.tsx go with Nav.tsx, and a.h with a.c.
bool Companions::is_twin(std::string_view path) const {
  const bool dresses = is_one_of(path.substr(path.rfind('.') + 1), {"css", "scss", "sass", "less"}) ||
                       contains(file_name_of(path), ".stories.");
  return (dresses && m_stems.contains(without_endings(path))) ||
         (is_c_family(path) && m_c_stems.contains(without_endings(path)));
}

/// A workspace has one lock file for all the manifests below it.
bool Companions::is_lock_file(std::string_view path) const {
  const auto* lock = std::ranges::find(k_lock_files, file_name_of(path), &LockFile::name);
  return lock != k_lock_files.end() && std::ranges::any_of(m_manifests, [&](const std::string& manifest) {
           return (file_name_of(manifest) == lock->manifest &&
                   manifest.starts_with(path.substr(0, path.size() - lock->name.size())));
         });
}

bool Companions::is_test(std::string_view path) const {
  std::vector<std::string> words = words_of_file(path);
  if (std::erase_if(words, is_test_word) == 0 && !lies_among_tests(path)) {
    return false;
  }
  // test_cache_expiry.py goes with cache.py.
  for (; !words.empty(); words.pop_back()) {
    if (m_subjects.contains(join(words, "_"))) {
      return true;
    }
  }
  return false;
}

}  // namespace planguard
