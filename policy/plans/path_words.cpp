#include "policy/plans/path_words.hpp"

#include <algorithm>
#include <cctype>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

constexpr size_t k_longest_mention = 512;

/// Endings that tell a file from "user.name". A word with another one counts only where such a file exists.
constexpr std::string_view k_file_endings =
    " astro bash bat bzl c cc cfg cjs clj cmake conf cpp cs csproj css csv cts cxx dart ex exs erl fs gd go "
    "gql "
    "gradle graphql h hcl hh hpp hs htm html ini ipynb java jl jpg js json jsonc jsonl jsx kt kts less lock "
    "lua "
    "md mdc mdx mjs mk ml mod mts nix php pl plist png prisma properties proto ps1 py pyi rb rs rst sass "
    "scala scss "
    "sh sol sql svelte svg swift tex tf toml ts tsx txt vue xml yaml yml zig zsh ";

/// Names that look like files, in prose.
constexpr std::string_view k_products =
    " node.js next.js nuxt.js vue.js react.js express.js three.js d3.js chart.js nest.js alpine.js auth.js ";

bool is_listed(std::string_view list, std::string_view word) {
  return contains(list, fmt::format(" {} ", word));
}

bool is_known_file_name(std::string_view name) {
  const size_t dot = name.rfind('.');
  // ".agent.md" may be no more than an ending.
  return (dot != std::string_view::npos && !name.starts_with('.') &&
          is_listed(k_file_endings, name.substr(dot + 1))) ||
         name.starts_with(".env") ||
         is_one_of(name, {"Makefile", "Dockerfile", "Gemfile", "Rakefile", "Procfile", "Justfile", "justfile",
                          "Jenkinsfile", "LICENSE", "CODEOWNERS", ".gitignore", ".gitattributes",
                          ".dockerignore", ".editorconfig", ".npmrc"});
}

size_t count_of(std::string_view word, char letter) {
  return std::count(word.begin(), word.end(), letter);
}

/// Keeps the brackets of "app/(shop)/[id]".
std::string_view without_brackets(std::string_view word) {
  for (const std::string_view pair : {"()", "[]", "{}"}) {
    const size_t opened = count_of(word, pair[0]);
    const size_t closed = count_of(word, pair[1]);
    if (word.starts_with(pair[0]) && (opened > closed || word.ends_with(pair[1]))) {
      return word.substr(1, word.size() - (opened > closed ? 1 : 2));
    }
    if (word.ends_with(pair[1]) && closed > opened) {
      return word.substr(0, word.size() - 1);
    }
  }
  return word;
}

/// Keeps the stars of "src/**" and "*.md", and the underscores of "__init__.py".
std::string_view without_emphasis(std::string_view word) {
  if (word.size() > 2 && word[0] == word.back() && (word[0] == '*' || word[0] == '_')) {
    return word.substr(1, word.size() - 2);
  }
  if (word.starts_with("**") && !word.starts_with("**/")) {
    return word.substr(2);
  }
  return word.ends_with("**") && !word.ends_with("/**") ? word.substr(0, word.size() - 2) : word;
}

bool could_be_path(std::string_view word) {
  return word.find_first_of("=$\\^%!?&:") == std::string_view::npos && !contains(word, "//") &&
         std::any_of(word.begin(), word.end(),
                     [](unsigned char letter) { return std::isalpha(letter) != 0 || letter >= 0x80; });
}

/// Makes `path` start at the root or inside it. False if it lies outside.
bool place_in_project(Mention& mention, std::string_view root) {
  std::string& path = mention.path;
  if (path.starts_with('/')) {
    const std::string normal = normal_path(path);
    const bool inside = is_within(normal, root);
    // Any other is a route, lies outside, or starts at the root in the manner of a link.
    mention.certain = mention.certain && inside;
    mention.anchored = true;
    path = inside ? std::string(path_below(normal, root)) : normal.substr(1);
  }
  // A link starts at the plan's folder, and an ellipsis stands for any; the rest is a path's tail.
  while (path.starts_with("./") || path.starts_with("../") || path.starts_with(".../") ||
         path.starts_with("@/")) {
    path.erase(0, path.find('/') + 1);
  }
  path = replace_all(path, "/.../", "/**/");
  path.resize(path.find_last_not_of('/') + 1);
  return !path.empty() && !path.starts_with('~');
}

void add_path(std::vector<Mention>& found, std::string_view word, std::string_view root, bool is_code) {
  const std::string_view name = word.substr(word.rfind('/') + 1);
  const bool has_folder = name.size() < word.size();
  Mention mention{.path = std::string(word)};
  mention.certain =
      name.empty() || (has_folder && name.starts_with('.') && is_known_file_name(name.substr(1))) ||
      (is_known_file_name(name) && (is_code || has_folder || !is_listed(k_products, lowercase(name))));
  if (!could_be_path(word) || !(mention.certain || has_folder || contains(name, ".")) ||
      !place_in_project(mention, root)) {
    return;
  }
  if (contains(mention.path, "*")) {
    mention.kind = Mention::Kind::glob;
    mention.certain = mention.certain || (!mention.anchored && name.starts_with('*') && has_folder);
  } else if (name.empty()) {
    mention.kind = Mention::Kind::folder;
  }
  found.push_back(std::move(mention));
}

}  // namespace

std::string_view bare_word(std::string_view word, bool is_code) {
  if (word.size() > k_longest_mention || contains(word, "://")) {
    return {};
  }
  constexpr int k_most_layers = 6;
  for (int layer = 0; layer < k_most_layers; ++layer) {
    const size_t size = word.size();
    word = word.substr(0, word.find_last_not_of(".,:;!?") + 1);
    word = without_brackets(is_code ? word : without_emphasis(word));
    if (word.size() == size) {
      break;
    }
  }
  if (word.starts_with('@') && !word.starts_with("@/")) {
    word.remove_prefix(1);
  }
  // A line, a range, a symbol or an anchor.
  return word.substr(0, word.find_first_of(":#"));
}

bool could_be_stem(std::string_view word, bool is_code) {
  const auto is_capital = [](unsigned char letter) { return std::isupper(letter) != 0; };
  return word.size() > 2 && word.size() <= k_longest_mention &&
         std::ranges::all_of(word,
                             [](unsigned char letter) {
                               return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
                             }) &&
         (is_code || std::ranges::any_of(word, is_capital));
}

std::string_view compound_name_in(std::string_view word) {
  const std::string_view name = word.substr(0, word.find_first_of(".("));
  const auto joins_words = [](unsigned char before, unsigned char letter) {
    return std::islower(before) != 0 && std::isupper(letter) != 0;
  };
  return could_be_stem(name, true) && std::ranges::adjacent_find(name, joins_words) != name.end() ? name : "";
}

std::vector<Mention> paths_in_word(std::string_view word, std::string_view root, bool is_code) {
  std::vector<Mention> found;
  if (word.size() > k_longest_mention ||
      (word.find_first_of("./") == std::string_view::npos && !is_known_file_name(word))) {
    return found;
  }
  const size_t open = word.find('{');
  const size_t close = word.find('}', open);
  if (close == std::string_view::npos) {
    add_path(found, word, root, is_code);
    return found;
  }
  constexpr size_t k_most_choices = 16;
  auto choices = split(word.substr(open + 1, close - open - 1), ',');
  if (choices.size() == 1 || choices.size() > k_most_choices) {
    choices = {"*"};
  }
  for (const std::string_view choice : choices) {
    add_path(found, fmt::format("{}{}{}", word.substr(0, open), trim(choice), word.substr(close + 1)), root,
             is_code);
  }
  return found;
}

}  // namespace planguard
