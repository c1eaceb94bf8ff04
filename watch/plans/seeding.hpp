#pragma once

#include <string>

#include "watch/store/sessions.hpp"

// The plan files that planguard writes on a session's behalf. A folder that cannot be written must not cost
// the session its store, so then the file simply stays as it is.
namespace planguard {

/// Starts a plan that was never written with this text.
void seed_plan(Database& store, const std::string& path, const std::string& text);

/// The same for a plan that the host holds only in chat, which also replaces an earlier one from there.
void save_chat_plan(Database& store, Session& session, const std::string& text);

/// Writes the latest revision of a plan whose file is gone.
void put_plan_back(Database& store, const std::string& path);

}  // namespace planguard
