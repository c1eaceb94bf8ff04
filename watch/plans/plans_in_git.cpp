#include "watch/plans/plans_in_git.hpp"

#include <algorithm>
#include <map>
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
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

/// Nothing outside a worktree, and if git fails or is slow.
std::optional<std::string> quick_answer_in(const std::string& folder, const Git::Words& question) {
  try {
    return usable_worktree_of(folder) ? std::optional(Git(folder, k_patience_with_git).output(question))
                                      : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

struct CommitTimes {
  std::string directory;
  int64_t asked = 0;
  /// By the names in the directory, without those that have changed since their last commit.
  std::map<std::string, int64_t, std::less<>> times;
};

CommitTimes commit_times_in(const std::string& directory) {
  CommitTimes found{directory, now_ms()};
  const auto log = quick_answer_in(directory, {"log", "-z", "--no-show-signature", "--no-renames",
                                               "--relative", "--name-only", "--format=/%ct", "--", "."});
  const auto changed =
      quick_answer_in(directory, {"ls-files", "-z", "--modified", "--others", "--exclude-standard"});
  if (!log || !changed) {
    return found;
  }
  int64_t time = 0;
  for (const std::string_view field : split(*log, '\0')) {
    if (const std::string_view line = trim(field); line.starts_with('/')) {
      time = parse_integer(line.substr(1)).value_or(0) * 1000;
    } else {
      found.times.emplace(line.substr(0, line.find('/')), time);
    }
  }
  for (const std::string_view path : split(*changed, '\0')) {
    found.times.erase(std::string(path.substr(0, path.find('/'))));
  }
  return found;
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

bool is_workflow_plan(std::string_view plan) {
  return is_folder_plan(plan) || parent_of(plan).ends_with("/superpowers/plans");
}

std::optional<int64_t> time_of_last_commit(const std::string& plan) {
  // A first look at a project comes here for every plan.
  static CommitTimes known;
  const std::string directory(parent_of(plan));
  const auto is_newer = [&](const FolderEntry& file) {
    return entry_info(file.path).value_or(FileInfo()).changed_ns / 1'000'000 >= known.asked;
  };
  if (known.directory != directory ||
      std::ranges::any_of(is_folder_plan(plan) ? files_of_folder(plan) : std::vector<FolderEntry>{{plan}},
                          is_newer)) {
    known = commit_times_in(directory);
  }
  const auto found = known.times.find(file_name_of(plan));
  return found == known.times.end() ? std::nullopt : std::optional(found->second);
}

std::string ignored_file_in(const std::string& folder) {
  const std::string listed =
      quick_answer_in(folder, {"ls-files", "-z", "--others", "--ignored", "--exclude-standard"}).value_or("");
  for (const std::string_view name : split(listed, '\0')) {
    if (!name.empty() && counts_in_folder(name)) {
      return join_path(folder, name);
    }
  }
  return "";
}

bool has_tracked_files(const std::string& folder) {
  return !quick_answer_in(folder, {"ls-files"}).value_or("").empty();
}

}  // namespace planguard
