#include "guard/app/ci/branch.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

Error too_shallow(const std::string& base) {
  return {ErrorCode::not_found,
          fmt::format("this clone is shallow, and lacks the history between {} and HEAD. Fetch it: git fetch "
                      "--unshallow origin "
                      "'+refs/heads/*:refs/remotes/origin/*'. In GitHub Actions give the checkout "
                      "`fetch-depth: 0`, and in GitLab CI set `GIT_DEPTH: 0`",
                      base)};
}

/// Reads `diff-tree --stdin -z`: each commit's id, then a header and a path for each of its files.
void add_files(const std::string& listing, const std::map<std::string_view, size_t>& places,
               std::vector<BranchCommit>& commits) {
  const std::vector<std::string_view> fields = split(listing, '\0');
  size_t commit = 0;
  for (size_t at = 0; at + 1 < fields.size(); ++at) {
    if (!fields[at].starts_with(':')) {
      commit = places.at(fields[at]);
      continue;
    }
    const std::vector<std::string_view> header = split(fields[at], ' ');
    commits[commit].files.emplace_back(fields[++at], header.at(1).starts_with("100") ? header.at(3) : "");
  }
}

}  // namespace

Branch branch_from(const Git& git, const Worktree& worktree, const std::string& base) {
  const bool is_shallow = path_exists(join_path(worktree.common_dir, "shallow"));
  Branch branch;
  try {
    branch.merge_base = git.merge_base(base);
  } catch (const Error& error) {
    throw is_shallow && error.code() == ErrorCode::not_found ? too_shallow(base) : error;
  }
  branch.base = trim(git.output({"rev-parse", "--verify", "--end-of-options", base + "^{commit}"}));
  const std::string changed = git.output({"diff-tree", "-r", "-z", "--name-only", "--no-renames",
                                          "--ignore-submodules=none", branch.merge_base, "HEAD", "--"});
  for (const std::string_view path : split(changed, '\0')) {
    if (!path.empty()) {
      branch.changed.emplace_back(path);
    }
  }
  std::ranges::sort(branch.changed);

  const std::string log = git.output({"log", "-z", "--topo-order", "--no-show-signature",
                                      "--format=%H%n%P%n%ae%n%(trailers:key=Plan,valueonly,unfold)%n%B",
                                      branch.base + "..HEAD", "--"});
  std::map<std::string_view, size_t> places;
  std::string ids;
  for (const std::string_view entry : split(log, '\0')) {
    const std::vector<std::string_view> lines = split_lines(entry);
    if (lines.size() < 3) {
      continue;
    }
    if (is_shallow && lines[1].empty()) {
      throw too_shallow(base);
    }
    places.emplace(lines[0], branch.commits.size());
    ids += fmt::format("{}\n", lines[0]);
    const auto message = std::find(lines.begin() + 3, lines.end(), "");
    BranchCommit& commit = branch.commits.emplace_back(
        BranchCommit{std::string(lines[0]), lowercase(lines[2]), {lines.begin() + 3, message}});
    for (auto line = message; line != lines.end(); ++line) {
      constexpr std::string_view k_key = "plan:";
      if (const std::string_view words = trim(*line); lowercase(words.substr(0, k_key.size())) == k_key) {
        commit.buried_plans.emplace_back(trim(words.substr(k_key.size())));
      }
    }
  }
  if (!ids.empty()) {
    add_files(
        git.output({"diff-tree", "--stdin", "--root", "-r", "-z", "--no-renames", "--ignore-submodules=none"},
                   ids),
        places, branch.commits);
  }
  return branch;
}

std::vector<GitBlob> read_blobs(const Git& git, const std::vector<std::string>& names, size_t limit) {
  constexpr size_t k_batch_bytes = 64 * k_mebibyte;
  std::vector<GitBlob> blobs(names.size());
  std::string questions;
  for (const std::string& name : names) {
    questions += (name.find_first_of("\r\n") == std::string::npos ? name : "") + '\n';
  }
  const std::string sizes =
      names.empty()
          ? ""
          : git.output({"cat-file", "--batch-check=%(objecttype) %(objectname) %(objectsize)"}, questions);
  const std::vector<std::string_view> answers = split_lines(sizes);
  for (size_t at = 0; at < answers.size();) {
    std::vector<std::pair<size_t, size_t>> wanted;
    std::string ids;
    for (size_t total = 0; at < answers.size() && total < k_batch_bytes; ++at) {
      const std::vector<std::string_view> fields = split(answers[at], ' ');
      const auto size = fields.size() == 3 && fields[0] == "blob" ? parse_integer(fields[2]) : std::nullopt;
      blobs.at(at).exists = size.has_value();
      if (size && static_cast<size_t>(*size) <= limit) {
        wanted.emplace_back(at, *size);
        ids += fmt::format("{}\n", fields[1]);
        total += static_cast<size_t>(*size);
      }
    }
    const std::string contents = ids.empty() ? "" : git.output({"cat-file", "--batch"}, ids);
    size_t start = 0;
    for (const auto& [place, size] : wanted) {
      start = contents.find('\n', start) + 1;
      blobs[place].bytes = contents.substr(start, size);
      start += size + 1;
    }
  }
  return blobs;
}

}  // namespace planguard
