#pragma once

#include <string>

#include "policy/plans/plan_name.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/sessions.hpp"

// Which file is whose plan, and the files that planguard writes on a session's behalf.
namespace planguard {

/// A path in `directory` whose name no session has and where no plan lies or lay. Call it under the write
/// lock.
std::string unused_plan_path(Database& store, const std::string& directory, const std::string& pattern,
                             const PlanNaming& naming, PlanLayout layout = PlanLayout::file);
/// What a plan is called whose name `plans.filename` gives as `file_name`.
std::string plan_name_under(PlanLayout layout, const std::string& file_name);

/// It exists, or did.
bool was_written(Database& store, const std::string& path);

/// The session's plan file, given where the policy puts plans now: until its first write, a plan follows the
/// policy.
std::string plan_path_under(Database& store, const Session& session, const std::string& directory);

/// The sessions whose plan this file is, the latest first.
std::vector<Session> sessions_with_plan(Database& store, const std::string& path);

/// Fills in the session and the project of a plan, where it has them.
void attribute_plan(Database& store, const PlanPolicies& policies, Plan& plan);

/// Starts a plan that was never written with this text. If its folder cannot be written, it stays unwritten.
void seed_plan(Database& store, const std::string& path, const std::string& text);

/// The same for a plan that the host holds only in chat, which also replaces an earlier one from there.
/// Returns why the file could not be written, or nothing. The session then keeps the text for another try.
std::string save_chat_plan(Database& store, Session& session, const std::string& text);
/// Gives a finished plan, with its history and its sessions, a name of its own in its folder, so that its
/// host can use the file again.
void set_plan_aside(Database& store, const std::string& path, const std::string& pattern, PlanNaming naming);
/// Writes the latest revision of a plan whose file is gone.
void put_plan_back(Database& store, const std::string& path);

}  // namespace planguard
