#pragma once

#include <string>

#include "watch/os/file.hpp"

namespace planguard {

/// For a person's command inside a host: starts a review server that ends when it has long been idle, and
/// returns its URL. Hosts keep what they show in files that an agent can read, so the URL works only once,
/// and only for a few minutes. It must never reach the model. Without a file at `plan_path`, it opens the
/// list.
std::string start_review(const std::string& root, const std::string& plan_path);

/// Runs the first command of $BROWSER that starts, else the desktop's own opener, and never waits
/// for it. Colons part the commands, and "%s" stands for the URL. Throws if none starts.
void open_in_browser(const std::string& url);

/// Becomes readable at each event about any plan. Its writer ends when it is closed.
Fd follow_plan_events();

}  // namespace planguard
