#include "guard/front/web/http_server.hpp"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <netinet/in.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/process.hpp"

namespace planguard {
namespace {

using std::chrono::seconds;

constexpr size_t k_largest_headers = size_t{32} * 1024;
/// For a whole request to arrive, and for an answer to make progress.
constexpr seconds k_request_time{20};
constexpr size_t k_most_arrivals = 64;

constexpr const char* k_content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

evconnlistener* listen_on_loopback(event_base* loop, int& port) {
  sockaddr_in address{.sin_family = AF_INET,
                      .sin_port = htons(static_cast<uint16_t>(port)),
                      .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  evconnlistener* listener = evconnlistener_new_bind(
      loop, nullptr, nullptr, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE, -1, generic,
      sizeof address);
  if (listener == nullptr || getsockname(evconnlistener_get_fd(listener), generic, &size) != 0) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("cannot listen on 127.0.0.1:{}: {}. Give another --port, or none for a free one",
                            port, std::strerror(errno)));
  }
  port = ntohs(address.sin_port);
  return listener;
}

}  // namespace

bool HttpRequest::is_post() const {
  return evhttp_request_get_command(m_request) == EVHTTP_REQ_POST;
}

std::string_view HttpRequest::path() const {
  const std::string_view target = evhttp_request_get_uri(m_request);
  return target.substr(0, target.find('?'));
}

std::string_view HttpRequest::header(const char* name) const {
  const char* value = evhttp_find_header(evhttp_request_get_input_headers(m_request), name);
  return value == nullptr ? "" : value;
}

std::string HttpRequest::take_body() const {
  evbuffer* input = evhttp_request_get_input_buffer(m_request);
  std::string body(evbuffer_get_length(input), '\0');
  evbuffer_remove(input, body.data(), body.size());
  return body;
}

void HttpRequest::answer(int status, const char* content_type, std::string_view body,
                         HttpHeaders headers) const {
  // One request to a connection, so that the time limit holds for each.
  headers.insert({{"Connection", "close"},
                  {"Content-Type", content_type},
                  {"Content-Security-Policy", k_content_policy},
                  {"Cache-Control", "no-store"},
                  {"Referrer-Policy", "no-referrer"},
                  {"X-Content-Type-Options", "nosniff"},
                  {"Cross-Origin-Opener-Policy", "same-origin"},
                  {"Cross-Origin-Resource-Policy", "same-origin"}});
  for (const auto& [name, value] : headers) {
    evhttp_add_header(evhttp_request_get_output_headers(m_request), std::string(name).c_str(), value);
  }
  evbuffer_add(evhttp_request_get_output_buffer(m_request), body.data(), body.size());
  evhttp_send_reply(m_request, status, nullptr, nullptr);
}

HttpServer::HttpServer(int port, size_t largest_body, Handler handler)
    : m_handler(std::move(handler)),
      m_loop(event_base_new(), event_base_free),
      m_http(nullptr, evhttp_free),
      m_largest_body(largest_body),
      m_port(port) {
  if (!m_loop) {
    throw Error(ErrorCode::internal,
                fmt::format("cannot set up the review server: {}", std::strerror(errno)));
  }
  survive_closed_pipes();
  m_http.reset(evhttp_new(m_loop.get()));
  evhttp* http = m_http.get();
  evhttp_set_allowed_methods(http, EVHTTP_REQ_GET | EVHTTP_REQ_POST);
  evhttp_set_max_headers_size(http, k_largest_headers);
  evhttp_set_max_body_size(http, static_cast<ev_ssize_t>(largest_body));
  evhttp_set_timeout(http, k_request_time.count());
  evhttp_set_bevcb(
      http, [](event_base*, void* self) { return static_cast<HttpServer*>(self)->accept_connection(); },
      this);
  evhttp_set_gencb(
      http, [](evhttp_request* request, void* self) { static_cast<HttpServer*>(self)->dispatch(request); },
      this);
  m_listener =
      evhttp_bound_socket_get_fd(evhttp_bind_listener(http, listen_on_loopback(m_loop.get(), m_port)));
  every(seconds(1), [this] { drop_slow_connections(k_most_arrivals); });
  for (const int signal : {SIGINT, SIGTERM}) {
    watch(signal, EV_SIGNAL, {}, [this] { stop(); });
  }
}

HttpServer::~HttpServer() = default;

void HttpServer::watch(int descriptor, short what, seconds period, std::function<void()> callback) {
  Watch& added = m_watches.emplace_back(Watch{std::move(callback)});
  const auto call = [](evutil_socket_t, short, void* watch) { static_cast<Watch*>(watch)->callback(); };
  added.source = {event_new(m_loop.get(), descriptor, static_cast<short>(what | EV_PERSIST), call, &added),
                  event_free};
  const timeval timeout{period.count(), 0};
  event_add(added.source.get(), period == seconds(0) ? nullptr : &timeout);
}

void HttpServer::every(seconds period, std::function<void()> callback) {
  watch(-1, 0, period, std::move(callback));
}

void HttpServer::on_input(int descriptor, std::function<void()> callback) {
  watch(descriptor, EV_READ, {}, [this, descriptor, callback = std::move(callback)] {
    const Owned<evbuffer> input(evbuffer_new(), evbuffer_free);
    if (evbuffer_read(input.get(), descriptor, -1) > 0) {
      callback();
    } else {
      event_del(event_base_get_running_event(m_loop.get()));
    }
  });
}

void HttpServer::answer_aside(const HttpRequest& request, const std::function<HttpAnswer()>& work) {
  ForkedWork forked([&] {
    // Or the port would stay taken if the server ends first.
    evutil_closesocket(m_listener);
    const HttpAnswer answer = work();
    return fmt::format("{} {}\n{}", answer.status, answer.content_type, answer.body);
  });
  Aside& aside = m_asides.emplace_back(Aside{*this, request, std::move(forked)});
  const auto hear = [](evutil_socket_t, short, void* waiting) {
    Aside& heard = *static_cast<Aside*>(waiting);
    heard.server.hear_aside(heard);
  };
  aside.source = {event_new(m_loop.get(), aside.work.output().get(), EV_READ | EV_PERSIST, hear, &aside),
                  event_free};
  event_add(aside.source.get(), nullptr);
}

void HttpServer::hear_aside(Aside& aside) {
  std::array<char, k_largest_headers> piece{};
  const ssize_t size = read(aside.work.output().get(), piece.data(), piece.size());
  if (size > 0 || (size < 0 && errno == EINTR)) {
    aside.received.append(piece.data(), std::max<ssize_t>(size, 0));
    return;
  }
  const std::string_view text = aside.received;
  const size_t type = text.find(' ') + 1;
  const size_t body = text.find('\n') + 1;
  if (aside.work.finish()) {
    aside.request.answer(static_cast<int>(parse_integer(text.substr(0, type - 1)).value_or(HTTP_INTERNAL)),
                         std::string(text.substr(type, body - type - 1)).c_str(), text.substr(body));
  } else {
    aside.request.answer(HTTP_INTERNAL, "text/plain", "");
  }
  m_asides.remove_if([&](const Aside& other) { return &other == &aside; });
}

void HttpServer::run() {
  event_base_dispatch(m_loop.get());
}

void HttpServer::stop() {
  event_base_loopbreak(m_loop.get());
}

bufferevent* HttpServer::accept_connection() {
  drop_slow_connections(k_most_arrivals - 1);
  bufferevent* connection = bufferevent_socket_new(m_loop.get(), -1, BEV_OPT_CLOSE_ON_FREE);
  bufferevent_setwatermark(connection, EV_READ, 0, m_largest_body + k_largest_headers);
  // libevent does not say when it drops a connection, so this keeps the pointer and its descriptor valid.
  bufferevent_incref(connection);
  m_arrivals.push_back(
      {{connection, [](bufferevent* held) { bufferevent_decref(held); }}, instant_now() + k_request_time});
  return connection;
}

void HttpServer::dispatch(evhttp_request* request) {
  const bufferevent* connection = evhttp_connection_get_bufferevent(evhttp_request_get_connection(request));
  std::erase_if(m_arrivals, [&](const Arrival& arrival) { return arrival.connection.get() == connection; });
  m_handler(HttpRequest(request));
}

/// libevent's own timeout starts anew with each byte.
void HttpServer::drop_slow_connections(size_t most_kept) {
  std::erase_if(m_arrivals, [](const Arrival& arrival) {
    bufferevent_event_cb on_event = nullptr;
    bufferevent_getcb(arrival.connection.get(), nullptr, nullptr, &on_event, nullptr);
    return on_event == nullptr;  // libevent has dropped it already.
  });
  const auto now = instant_now();
  while (!m_arrivals.empty() && (m_arrivals.size() > most_kept || m_arrivals.front().deadline < now)) {
    bufferevent_trigger_event(m_arrivals.front().connection.get(), BEV_EVENT_READING | BEV_EVENT_TIMEOUT, 0);
    m_arrivals.pop_front();
  }
}

}  // namespace planguard
