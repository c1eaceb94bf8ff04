#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// What a boundary is drawn around. Paths are absolute, and may lead through links.
struct Survey {
  std::vector<std::string> projects;
  std::vector<std::string> sealed;
  std::string home;
  /// Without a policy the plans could be anywhere, so only a private temp folder is opened.
  bool knows_policy = false;
  /// `shell.writable`.
  std::vector<std::string> entries;
  /// The folder, free of links, out of which no entry may lead.
  std::string entries_within = "/";
};

/// A folder whose changes go elsewhere. A command sees `upper` over `kept` over the real files.
struct Layer {
  std::string place;
  /// May be absent.
  std::string kept;
  std::string upper;
  std::string work;
  /// A kept folder that appears after the command began is not mounted, since nothing holds it.
  bool builds_on_kept = false;
};

/// What a confined command may change, and what it must not. Paths are absolute and free of links.
struct Boundary {
  /// A writable place may lie inside a project, where the policy says so, but never holds one.
  std::vector<std::string> projects;
  /// Plans, policies and the store. No writable place overlaps one of them.
  std::vector<std::string> sealed;
  /// Files and folders that exist. Everything else is read-only.
  std::vector<std::string> writable;
  /// The writable temp directory, or empty.
  std::string temp;
  /// Takes the place of the temp directory where that cannot be opened; else empty.
  std::string private_temp;
  std::vector<std::string> warnings;
  /// Unless the first can be mounted, none is. Within them, `sealed` stays read-only, and so does
  /// `unlayered`.
  std::vector<Layer> layers;
  std::vector<std::string> unlayered;
  /// Places that are on the layer although they are sealed, since their changes are judged afterwards.
  std::vector<std::string> carried;
  /// A sealed folder that is writable if no layer is mounted; or empty.
  std::string writable_without_layer;
  /// The command gets a loopback of its own and no other network.
  bool cuts_network = false;

  bool is_writable(std::string_view path) const;
  bool is_guarded(std::string_view path) const;
};

Boundary draw_boundary(const Survey& survey);

/// Makes, or finds, a folder that only this user can enter, in `temp`. Empty if that fails.
std::string private_folder_in(const std::string& temp);

/// Whether `path` lies in the folder that stands in for the temp directory.
bool is_in_private_temp(std::string_view path);

/// Makes one new file with this content, and makes it writable. Does nothing if it exists or its place is
/// guarded.
void admit_new_file(Boundary& boundary, const std::string& path, std::string_view content);

}  // namespace planguard
