#include "watch/plans/plans_in_git.hpp"

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/store/whereabouts.hpp"

namespace planguard {
namespace {

/// A hook may be waiting.
constexpr std::chrono::milliseconds k_patience_with_git{500};

struct PlanBlob {
  std::string name;
  std::string id;
  size_t size = 0;
};

std::vector<PlanBlob> blobs_of_plan(const Git& git, const std::string& revision, const std::string& path) {
  const std::string listing = git.output({"--literal-pathspecs", "ls-tree", "-r", "-z", "-l", "--full-tree",
                                          "--end-of-options", revision, path});
  std::vector<PlanBlob> blobs;
  size_t total = 0;
  // Each is "MODE TYPE ID SIZE\tPATH", with the size padded.
  for (const std::string_view line : split(listing, '\0')) {
    const std::string_view file = line.substr(line.find('\t') + 1);
    const bool is_regular = line.starts_with("100");
    if (line.empty() || !is_in_plan(file, path) || (file == path && is_folder_plan(path) && is_regular)) {
      continue;
    }
    if (!is_regular) {
      throw link_in_folder(fmt::format("{}:{}", revision, file));
    }
    const std::vector<std::string_view> fields = split(line.substr(0, line.find('\t')), ' ');
    const auto size = static_cast<size_t>(parse_integer(fields.back()).value_or(0));
    blobs.push_back({std::string(path_below(file, path)), std::string(fields.at(2)), size});
    total += size;
    if (total > k_max_plan_size || blobs.size() > k_max_folder_files) {
      throw folder_too_large(fmt::format("{}:{}", revision, path));
    }
  }
  return blobs;
}

/// Git's answer about a path in a worktree, or nothing.
std::optional<std::string> quick_answer_on(const std::string& path, Git::Words question) {
  const auto worktree = usable_worktree_of(std::string(parent_of(path)));
  if (!worktree) {
    return std::nullopt;
  }
  question.insert(question.end(), {"--", ":(literal)" + path});
  try {
    return Git(worktree->top, k_patience_with_git).output(question);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<std::string> plan_text_at(const Git& git, const std::string& revision,
                                        const std::string& path) {
  const std::vector<PlanBlob> blobs = blobs_of_plan(git, revision, path);
  if (blobs.empty()) {
    return std::nullopt;
  }
  std::string ids;
  for (const PlanBlob& blob : blobs) {
    ids += blob.id + '\n';
  }
  const std::string answer = git.output({"cat-file", "--batch"}, ids);
  std::string_view rest = answer;
  std::vector<FolderFile> files;
  for (const PlanBlob& blob : blobs) {
    const std::string header = fmt::format("{} blob {}\n", blob.id, blob.size);
    if (!rest.starts_with(header) || rest.size() <= header.size() + blob.size) {
      throw Error(ErrorCode::not_found,
                  fmt::format("git lacks a file of {} at {}. Fetch that revision whole", path, revision));
    }
    const std::string_view bytes = rest.substr(header.size(), blob.size);
    if (!is_folder_plan(path)) {
      return std::string(bytes);
    }
    files.push_back(folder_file(blob.name, bytes));
    rest.remove_prefix(header.size() + blob.size + 1);
  }
  return folder_text(path, std::move(files));
}

std::optional<int64_t> time_of_last_commit(const std::string& plan) {
  const auto seconds = parse_integer(
      trim(quick_answer_on(plan, {"log", "-1", "--no-show-signature", "--format=%ct"}).value_or("")));
  return seconds && quick_answer_on(plan, {"status", "--porcelain", "--untracked-files=normal"}) == ""
             ? std::optional(*seconds * 1000)
             : std::nullopt;
}

bool has_tracked_files(const std::string& folder) {
  return !quick_answer_on(folder, {"ls-files"}).value_or("").empty();
}

}  // namespace planguard
