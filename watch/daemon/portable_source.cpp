#include "policy/base/path.hpp"
#include "watch/daemon/event_source.hpp"
#include "watch/daemon/file_state.hpp"
#include "watch/daemon/loop.hpp"

namespace planguard {
namespace {

/// `uv_fs_event` says neither what happened nor what it dropped, so the watcher polls beside it.
class PortableSource : public EventSource {
 public:
  PortableSource(uv_loop_t& loop, HintListener listener) : m_loop(loop), m_listener(std::move(listener)) {}

  std::string_view name() const override { return "portable"; }
  bool is_complete() const override { return false; }

  Arming arm(const WatchList& folders) override {
    Arming arming;
    arming.changed =
        std::erase_if(m_watches, [&](const auto& entry) {
          const auto& [folder, watch] = entry;
          return !folders.contains(folder) || watch.doubtful || watch.identity != identity_of(folder);
        }) > 0;
    for (const auto& [folder, interests] : folders) {
      // A folder that matters only if it is renamed is left to polling: here it would report all its entries.
      if (interests == 0 || m_watches.contains(folder)) {
        continue;
      }
      Watch& watch = m_watches[folder];
      watch = {&m_listener, folder, identity_of(folder), make_handle(uv_fs_event_init, m_loop, &watch)};
      if (const int status = uv_fs_event_start(watch.handle.get(), on_event, folder.c_str(), 0); status < 0) {
        m_watches.erase(folder);
        if (status != UV_ENOENT && (interests & k_writes) != 0) {
          arming.problem = status == UV_ENOSPC || status == UV_EMFILE
                               ? "the system has no file watches left. Raise its limit"
                               : fmt::format("cannot watch {}: {}", folder, uv_strerror(status));
        }
      } else {
        arming.changed = true;
      }
    }
    return arming;
  }

 private:
  struct Watch {
    const HintListener* listener = nullptr;
    std::string folder;
    std::optional<FileIdentity> identity;
    Handle<uv_fs_event_t> handle;
    /// It may have gone silent. The identity cannot tell, because a new folder often reuses the inode.
    bool doubtful = false;
  };

  static void on_event(uv_fs_event_t* handle, const char* name, int /*events*/, int /*status*/) {
    Watch& watch = *static_cast<Watch*>(handle->data);
    // The folder's own removal looks like an event of an entry with the folder's name.
    if (name == nullptr || name == file_name_of(watch.folder)) {
      watch.doubtful = true;
      (*watch.listener)(watch.folder, Hint::touched);
    }
    if (name != nullptr) {
      (*watch.listener)(join_path(watch.folder, name), Hint::touched);
    }
  }

  uv_loop_t& m_loop;
  HintListener m_listener;
  std::map<std::string, Watch> m_watches;
};

}  // namespace

std::unique_ptr<EventSource> make_portable_source(uv_loop_t& loop, HintListener listener) {
  return std::make_unique<PortableSource>(loop, std::move(listener));
}

}  // namespace planguard
