#include "watch/verify/rewind.hpp"

#include <algorithm>
#include <set>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file_events.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/os/swap.hpp"
#include "watch/verify/kept_contents.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_changed_meanwhile = "it changed meanwhile. Look at it, then try again";

std::string obstacle_to(const FileVersion& before, const std::optional<FileInfo>& info) {
  using Kind = FileVersion::Kind;
  if (before.entangled) {
    return "a change from elsewhere touches the same lines, and would go too. Edit it by hand";
  }
  if (before.mode == k_submodule_mode || (info && info->kind == FileKind::directory && before.is_absent())) {
    return "it is a repository of its own. Use git there";
  }
  if (before.kind == Kind::unknown || (before.kind == Kind::on_disk && !has_kept_contents(before.id))) {
    return "what it held at the baseline was not kept";
  }
  if (info && info->kind == FileKind::other) {
    return "it is neither a file nor a link. Remove it by hand";
  }
  if (info && info->size > k_largest_kept_file) {
    return fmt::format("it is larger than the {} that can be kept for an undo. Move it away by hand",
                       size_in_words(k_largest_kept_file));
  }
  return "";
}

/// Git knows only whether a file may be run.
unsigned restored_mode(const FileVersion& before, const FileVersion& now) {
  const bool is_from_git = before.kind == FileVersion::Kind::in_git ||
                           (before.kind == FileVersion::Kind::merged && !before.id.empty());
  if (!is_from_git || !before.is_file()) {
    return before.mode;
  }
  return now.is_file() && now.may_run() == before.may_run()
             ? now.mode
             : k_file_mode | masked_mode(before.may_run() ? 0777 : 0666);
}

void keep_ends(const Git& git, FileMove& move) {
  if (!move.to.is_absent()) {
    const auto bytes = contents_of(move.to, move.path, git);
    if (!bytes) {
      throw Error(ErrorCode::not_found, "what it held at the baseline cannot be read any more");
    }
    move.to = {FileVersion::Kind::on_disk, restored_mode(move.to, move.from),
               keep_contents(*bytes, Keeping::quick), "0 0"};
  }
  if (!move.from.is_absent()) {
    const std::string absolute = join_path(git.top(), move.path);
    if (move.from.is_file() && writers_of(absolute) == Writers::present) {
      throw Error(ErrorCode::conflict, "a program has it open for writing. End that, then try again");
    }
    move.from.id = keep_contents(bytes_on_disk(absolute, move.from), Keeping::synced);
  }
}

bool holds(const std::string& absolute, const std::optional<FileInfo>& info, const FileVersion& end) {
  const FileVersion now = version_on_disk(info);
  return info && now.kind == FileVersion::Kind::on_disk && now.kind == end.kind &&
         now.is_link() == end.is_link() && info->size <= k_largest_kept_file &&
         sha256_of(bytes_on_disk(absolute, now)) == end.id;
}

/// As git does, since it knows no folders.
void remove_emptied_folders(const std::string& top, const std::string& absolute) {
  for (std::string folder(parent_of(absolute)); folder != top && remove_empty_folder(folder);) {
    folder = parent_of(folder);
  }
}

void make_move(const std::string& top, const FileMove& move) {
  const std::string absolute = join_path(top, move.path);
  const std::string_view folder = parent_of(absolute);
  if (follow_links(folder, top).real != folder) {
    throw Error(ErrorCode::conflict, "a link stands in the place of its folder. Revert that too");
  }
  if (const auto info = entry_info(absolute);
      info && info->kind == FileKind::directory && !remove_empty_folder(absolute)) {
    throw Error(ErrorCode::conflict, "a folder with files in it stands in its place. Move that away");
  }
  std::optional<NewEntry> entry;
  if (!move.to.is_absent()) {
    auto bytes = kept_contents(move.to.id);
    if (!bytes) {
      throw Error(ErrorCode::corrupt, "the contents that were kept for it are lost");
    }
    entry = {std::move(*bytes), move.to.is_link(), move.to.mode & ~k_type_bits};
  }
  if (!swap_entry(absolute, entry,
                  [&](const std::string& aside) { return holds(aside, entry_info(aside), move.from); })) {
    throw Error(ErrorCode::conflict, std::string(k_changed_meanwhile));
  }
  if (!entry) {
    remove_emptied_folders(top, absolute);
  }
}

template <typename Step>
void attempt(FileMove& move, const Step& step) {
  try {
    if (move.obstacle.empty()) {
      step();
    }
  } catch (const Error& error) {
    move.obstacle = error.what();
  }
}

std::set<std::string> folders_of(const std::string& top, const std::vector<FileMove>& moves) {
  std::set<std::string> folders;
  for (const FileMove& move : moves) {
    folders.emplace(parent_of(join_path(top, move.path)));
  }
  return folders;
}

}  // namespace

FileMove propose_move(const Git& git, const std::string& path, const FileVersion& before) {
  const auto info = worktree_entry(git.top(), path);
  const bool is_folder = info && info->kind == FileKind::directory;
  return {path, is_folder ? FileVersion{} : version_on_disk(info), before, obstacle_to(before, info)};
}

std::string keep_ends_of(const Git& git, std::vector<FileMove>& moves) {
  std::vector<FileMove> ready;
  for (FileMove& move : moves) {
    attempt(move, [&] {
      keep_ends(git, move);
      ready.push_back(move);
    });
  }
  return ready.empty() ? "" : keep_journal(ready);
}

std::string keep_journal(const std::vector<FileMove>& moves) {
  std::string bytes;
  for (const FileMove& move : moves) {
    bytes +=
        fmt::format("{0}{3}{1}{3}{2}{3}", move.path, version_text(move.from), version_text(move.to), '\0');
  }
  return keep_contents(bytes, Keeping::synced);
}

std::optional<std::vector<FileMove>> read_journal(const std::string& digest) {
  const auto bytes = kept_contents(digest);
  if (!bytes) {
    return std::nullopt;
  }
  std::vector<FileMove> moves;
  const std::vector<std::string_view> fields = split(*bytes, '\0');
  for (size_t at = 0; at + 2 < fields.size(); at += 3) {
    moves.push_back(
        {std::string(fields[at]), version_from_text(fields[at + 1]), version_from_text(fields[at + 2])});
  }
  return moves;
}

bool is_at(const std::string& top, const std::string& path, const FileVersion& end) {
  const auto info = worktree_entry(top, path);
  if (end.is_absent()) {
    return !info || info->kind == FileKind::directory;
  }
  return holds(join_path(top, path), info, end) && version_on_disk(info).may_run() == end.may_run();
}

void make_moves(const std::string& top, std::vector<FileMove>& moves) {
  // Removals first, since a file or a link may stand where a folder belongs, and the other way round.
  for (const bool removes : {true, false}) {
    for (FileMove& move : moves) {
      if (move.to.is_absent() == removes) {
        attempt(move, [&] { make_move(top, move); });
      }
    }
  }
  for (const std::string& folder : folders_of(top, moves)) {
    sync_folder(folder);
  }
}

void clear_leftovers(const std::string& top, const std::vector<FileMove>& moves) {
  for (const std::string& folder : folders_of(top, moves)) {
    remove_abandoned_files(folder);
  }
}

}  // namespace planguard
