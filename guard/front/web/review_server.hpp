#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

namespace planguard {

struct ReviewOptions {
  /// The project whose plans are listed.
  std::string root;
  /// The plan to open, or empty for the list.
  std::string plan_path;
  /// 0 takes a free one.
  int port = 0;
  bool opens_browser = true;
  /// The announced URL holds the ticket, not the secret.
  bool single_use = false;
  /// It ends once no page has called for this long.
  std::optional<std::chrono::seconds> idle_limit;
};

/// Gets the URL as soon as it works.
using Announce = std::function<void(const std::string& url, bool is_running_already)>;

/// Serves the review page until it is stopped. If a server runs already, and no other port is asked for, the
/// URL leads to that one, and this returns at once.
void serve_review(const ReviewOptions& options, const Announce& announce);

}  // namespace planguard
