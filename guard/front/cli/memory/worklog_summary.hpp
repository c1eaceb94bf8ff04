#pragma once

#include <string>

#include "watch/json/json.hpp"
#include "watch/store/database.hpp"

namespace planguard {

/// An object with the project's open `todos`, `blockers` and `decisions`, each the most important first.
Json worklog_summary_json(Database& store, const std::string& root);

/// A few lines, after an empty one. Nothing if nothing is open.
void print_worklog_summary(Database& store, const std::string& root);

}  // namespace planguard
