#pragma once

#include <uv.h>

#include <memory>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"

// Owners of libuv's objects.
namespace planguard {

inline void check_uv(int status) {
  if (status < 0) {
    throw Error(ErrorCode::internal,
                fmt::format("cannot set up the watcher's event loop: {}", uv_strerror(status)));
  }
}

/// Must outlive its handles.
class Loop {
 public:
  Loop() { check_uv(uv_loop_init(&m_loop)); }
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop() {
    uv_run(&m_loop, UV_RUN_DEFAULT);  // Frees the closed handles.
    uv_loop_close(&m_loop);
  }

  uv_loop_t& get() { return m_loop; }

 private:
  uv_loop_t m_loop{};
};

/// libuv uses a handle's memory until the loop has finished closing it.
template <typename Kind>
struct HandleCloser {
  void operator()(Kind* handle) const {
    uv_close(reinterpret_cast<uv_handle_t*>(handle),
             [](uv_handle_t* closed) { delete reinterpret_cast<Kind*>(closed); });
  }
};

template <typename Kind>
using Handle = std::unique_ptr<Kind, HandleCloser<Kind>>;

/// `owner` becomes the handle's `data`.
template <typename Kind, typename... Arguments>
Handle<Kind> make_handle(int (*initialise)(uv_loop_t*, Kind*, Arguments...), uv_loop_t& loop, void* owner,
                         Arguments... arguments) {
  auto handle = std::make_unique<Kind>();
  check_uv(initialise(&loop, handle.get(), arguments...));
  handle->data = owner;
  return Handle<Kind>(handle.release());
}

}  // namespace planguard
