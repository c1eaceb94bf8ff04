#include "guard/front/web/review_server.hpp"

#include <event2/http.h>

#include <cstdlib>

#include "guard/app/plans/actor.hpp"
#include "guard/app/review/launch.hpp"
#include "guard/app/review/running_server.hpp"
#include "guard/front/output/output.hpp"
#include "guard/front/web/access.hpp"
#include "guard/front/web/http_server.hpp"
#include "guard/front/web/page_files.hpp"
#include "guard/front/web/routes.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

/// The largest plan, with room for JSON's escapes.
constexpr size_t k_largest_request = 2 * k_max_plan_size + k_mebibyte;
/// Denials and changed files make no event, nor does an edit while no watcher runs. So a waiting page is sent
/// to look this often.
constexpr std::chrono::seconds k_longest_wait{2};

void answer_json(const HttpRequest& request, int status, const Json& body) {
  request.answer(status, "application/json", json_text(body));
}

void refuse_request(const HttpRequest& request, int status, std::string_view message) {
  answer_json(request, status, {{"error", {{"message", message}}}});
}

int http_status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
      return 400;
    case ErrorCode::denied:
      return 403;
    case ErrorCode::not_found:
      return 404;
    case ErrorCode::conflict:
      return 409;
    case ErrorCode::limit:
      return 413;
    default:
      return 500;
  }
}

HttpAnswer failure_answer(const std::exception& error) {
  const auto* known = dynamic_cast<const Error*>(&error);
  return {http_status_of(known != nullptr ? known->code() : ErrorCode::internal), "application/json",
          json_text({{"error", {{"message", error.what()}}}})};
}

HttpAnswer answer_slow_call(std::string_view route, const Json& input, const std::string& root) {
  try {
    if (route != "image") {
      return {200, "application/json", json_text(call_route(route, input, root))};
    }
    LinkedImage image = call_image_route(input, root);
    return {200, image.content_type, std::move(image.bytes)};
  } catch (const std::exception& error) {
    return failure_answer(error);
  }
}

/// A browser sends no server what follows the "#".
std::string review_url(int port, const std::string& key, const std::string& plan_path) {
  const std::unique_ptr<char, void (*)(void*)> plan(evhttp_encode_uri(plan_path.c_str()), std::free);
  return fmt::format("http://127.0.0.1:{}/#key={}{}{}", port, key,
                     plan_path.empty() ? "" : "&plan=", plan.get());
}

/// `url_for` is told whether the URL must work only once.
void present_page(const ReviewOptions& options, const Announce& announce, bool is_running_already,
                  const std::function<std::string(bool)>& url_for) {
  announce(url_for(options.single_use), is_running_already);
  if (options.opens_browser) {
    try {
      open_in_browser(url_for(true));
    } catch (const Error& error) {
      print_note(printable(fmt::format("planguard: {}. Open the URL yourself", error.what())));
    }
  }
}

class ReviewServer {
 public:
  explicit ReviewServer(const ReviewOptions& options)
      : m_options(options),
        m_http(options.port, k_largest_request, [this](const HttpRequest& request) { receive(request); }),
        m_listing(m_http.port()) {
    m_http.on_input(m_events.get(), [this] {
      ++m_event_count;
      wake_pages();
    });
    m_http.every(k_longest_wait, [this] {
      wake_pages();
      if (m_options.idle_limit && instant_now() - m_last_call > *m_options.idle_limit &&
          !m_listing.has_invitation_since(now_ms() - Milliseconds(*m_options.idle_limit).count())) {
        m_http.stop();
      }
    });
  }

  std::string url(bool single_use) const {
    return review_url(m_http.port(), single_use ? m_access.ticket() : m_access.secret(), m_options.plan_path);
  }

  void run() { m_http.run(); }

 private:
  void receive(const HttpRequest& request) {
    try {
      // The frame for diagrams has no origin, and fetches only files.
      if (!is_local_request(request.header("Host"), request.is_post() ? request.header("Origin") : "")) {
        refuse_request(request, 403, "this server answers only its own page, at 127.0.0.1 or localhost");
      } else if (request.path().starts_with("/api/")) {
        receive_call(request, request.path().substr(std::string_view("/api/").size()));
      } else if (const auto file = request.is_post() ? std::nullopt : page_file(request.path())) {
        request.answer(200, file->content_type, file->content, file->headers);
      } else {
        refuse_request(request, 404, "there is no such page. Open the URL that `planguard review` printed");
      }
    } catch (const std::exception& error) {
      const HttpAnswer failure = failure_answer(error);
      request.answer(failure.status, failure.content_type.c_str(), failure.body);
    }
  }

  void receive_call(const HttpRequest& request, std::string_view route) {
    constexpr std::string_view k_scheme = "Bearer ";
    const std::string_view given = request.header("Authorization");
    const std::string_view key = given.starts_with(k_scheme) ? given.substr(k_scheme.size()) : "";
    const bool enters = request.is_post() && route == "enter";
    const auto invited_root = enters ? m_listing.accept(key) : std::nullopt;
    if (!request.is_post() || !(invited_root || (enters ? m_access.enter(key) : m_access.admits(key)))) {
      refuse_request(
          request, 401,
          "this link has been used, or is from an earlier run. Run `planguard review` for a new one");
      return;
    }
    m_last_call = instant_now();
    const Json input = parse_json(request.take_body(), "the request");
    const std::string& root = input["project"].text().empty() ? m_options.root : input["project"].text();
    if (enters) {
      answer_json(request, 200,
                  {{"secret", m_access.secret()},
                   {"project", invited_root.value_or(m_options.root)},
                   {"port", m_http.port()}});
    } else if (route == "image" || (route != "wait" && pace_of_route(route) == Pace::slow)) {
      m_http.answer_aside(request, [&] { return answer_slow_call(route, input, root); });
    } else if (route != "wait") {
      answer_json(request, 200, call_route(route, input, root));
    } else {
      m_waiting.push_back(request);
      if (input["events"].integer() != m_event_count) {
        wake_pages();
      }
    }
  }

  void wake_pages() {
    for (const HttpRequest& request : std::exchange(m_waiting, {})) {
      answer_json(request, 200, {{"events", m_event_count}});
    }
  }

  const ReviewOptions& m_options;
  ReviewAccess m_access;
  Fd m_events = follow_plan_events();
  int64_t m_event_count = 0;
  std::vector<HttpRequest> m_waiting;
  Instant m_last_call = instant_now();
  HttpServer m_http;
  ServerListing m_listing;
};

}  // namespace

void serve_review(const ReviewOptions& options, const Announce& announce) {
  if (const auto port = running_review_port(); port && (options.port == 0 || options.port == *port)) {
    present_page(options, announce, true, [&](bool single_use) {
      const std::string key = random_key();
      invite_to_review(key, {options.root, single_use});
      return review_url(*port, key, options.plan_path);
    });
    return;
  }
  ReviewServer server(options);
  present_page(options, announce, false, [&](bool single_use) { return server.url(single_use); });
  server.run();
}

}  // namespace planguard
