#pragma once

#include <string>
#include <string_view>

#include "policy/config/policy.hpp"

// Which plan a path is, or is a part of. Paths are absolute and normal.
namespace planguard {

constexpr std::string_view k_archive_folder = "archive";

/// Where in a plans directory the plans lie.
enum class PlanShape { files, nested_files, folders };
PlanShape plan_shape_of(const Policy& policy);

/// Ends in ".md" and is not hidden, which leaves out editors' temporary and lock files.
bool is_plan_file_name(std::string_view name);
/// Every plan of one file ends in ".md", so a plan's path says which kind it is under any policy.
bool is_folder_plan(std::string_view plan);
/// For a folder directly in a plans directory.
bool is_plan_folder_name(std::string_view name);
/// Nothing below a folder of this name is a part of a plan.
bool is_tools_folder(std::string_view name);
/// False for what editors, systems and planguard itself leave in a plan's folder. `name` is from that folder.
bool counts_in_folder(std::string_view name);

bool is_archived(std::string_view plan);
/// Where an archived plan lay before: OpenSpec puts the date before its name. Any other plan's own path.
std::string path_before_archive(std::string_view plan);

/// The plan that `path` is or lies in, whether or not it exists. Empty if the directory has none there.
std::string plan_holding(std::string_view directory, PlanShape shape, std::string_view path);
std::string plan_holding(const Policy& policy, std::string_view path);

/// Whether `path` is the plan's file, its folder, or a file that counts in that folder.
bool is_in_plan(std::string_view path, std::string_view plan);
/// The same, and also where the plan lay before it was archived, or will lie afterwards.
bool is_in_plan_or_archive(std::string_view path, std::string_view plan);

/// The file in which spec-kit notes the folder that it works on. Empty unless plans are folders.
std::string folder_pointer_of(const Policy& policy);

}  // namespace planguard
