#include "watch/daemon/event_source.hpp"
#include "watch/daemon/loop.hpp"
#include "watch/os/inotify.hpp"

namespace planguard {
namespace {

class InotifySource : public EventSource {
 public:
  InotifySource(uv_loop_t& loop, Inotify inotify, HintListener listener)
      : m_inotify(std::move(inotify)),
        m_listener(std::move(listener)),
        m_poll(make_handle(uv_poll_init, loop, this, m_inotify.descriptor())) {
    check_uv(uv_poll_start(m_poll.get(), UV_READABLE, [](uv_poll_t* poll, int /*status*/, int /*events*/) {
      auto& self = *static_cast<InotifySource*>(poll->data);
      self.m_inotify.read(self.m_listener);
    }));
  }

  std::string_view name() const override { return "inotify"; }
  bool is_complete() const override { return true; }
  Arming arm(const WatchList& folders) override { return m_inotify.arm(folders); }

 private:
  Inotify m_inotify;
  HintListener m_listener;
  Handle<uv_poll_t> m_poll;
};

}  // namespace

std::unique_ptr<EventSource> make_inotify_source(uv_loop_t& loop, HintListener listener) {
  Inotify inotify;
  if (inotify.descriptor() < 0) {
    return nullptr;
  }
  return std::make_unique<InotifySource>(loop, std::move(inotify), std::move(listener));
}

}  // namespace planguard
