#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "watch/os/child_output.hpp"
#include "watch/os/clock.hpp"

struct bufferevent;
struct event;
struct event_base;
struct evhttp;
struct evhttp_request;

// libevent's HTTP server. It has no templates to compile, and adds nothing to the program's start.
namespace planguard {

using HttpHeaders = std::map<std::string_view, const char*>;

/// Valid until it is answered, which must happen exactly once, at once or later.
class HttpRequest {
 public:
  explicit HttpRequest(evhttp_request* request) : m_request(request) {}

  bool is_post() const;
  std::string_view path() const;
  /// Empty if it is absent.
  std::string_view header(const char* name) const;
  std::string take_body() const;
  /// `headers` join or replace the strict ones that every answer has.
  void answer(int status, const char* content_type, std::string_view body, HttpHeaders headers = {}) const;

 private:
  evhttp_request* m_request;
};

struct HttpAnswer {
  int status = 0;
  std::string content_type;
  std::string body;
};

class HttpServer {
 public:
  using Handler = std::function<void(const HttpRequest&)>;

  /// Listens on 127.0.0.1. Port 0 takes a free one. No callback may throw.
  HttpServer(int port, size_t largest_body, Handler handler);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  int port() const { return m_port; }
  void every(std::chrono::seconds period, std::function<void()> callback);
  /// Reads and drops what comes from `descriptor`, and calls back each time.
  void on_input(int descriptor, std::function<void()> callback);
  /// Has a copy of this process make the answer, while this one goes on serving.
  void answer_aside(const HttpRequest& request, const std::function<HttpAnswer()>& work);
  /// Until `stop`, SIGINT or SIGTERM.
  void run();
  void stop();

 private:
  template <typename Kind>
  using Owned = std::unique_ptr<Kind, void (*)(Kind*)>;

  struct Watch {
    std::function<void()> callback;
    Owned<event> source{nullptr, nullptr};
  };
  struct Arrival {
    Owned<bufferevent> connection;
    Instant deadline;
  };

  struct Aside {
    HttpServer& server;
    HttpRequest request;
    ForkedWork work;
    std::string received;
    Owned<event> source{nullptr, nullptr};
  };

  void hear_aside(Aside& aside);
  void watch(int descriptor, short what, std::chrono::seconds period, std::function<void()> callback);
  bufferevent* accept_connection();
  void dispatch(evhttp_request* request);
  void drop_slow_connections(size_t most_kept);

  Handler m_handler;
  Owned<event_base> m_loop;
  /// Connections whose request is not complete yet, the oldest first.
  std::deque<Arrival> m_arrivals;
  Owned<evhttp> m_http;
  std::list<Watch> m_watches;
  std::list<Aside> m_asides;
  int m_listener = -1;
  size_t m_largest_body;
  int m_port = 0;
};

}  // namespace planguard
