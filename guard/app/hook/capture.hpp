#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "guard/app/sessions/visit.hpp"
#include "guard/hosts/host.hpp"
#include "watch/os/folder.hpp"

// PLANGUARD_DEBUG=DIR saves each hook call in a folder of its own, from which it can be run again.
namespace planguard {

/// Does nothing unless the variable is set. Nothing here throws, since it must change no verdict.
class CallCapture {
 public:
  /// Saves the payload, and the store as it is before the call.
  CallCapture(std::string_view host, const std::string& payload) noexcept;
  CallCapture(const CallCapture&) = delete;
  CallCapture& operator=(const CallCapture&) = delete;
  ~CallCapture();

  bool is_on() const { return !m_folder.empty(); }
  void save_reply(const HookReply& reply) const noexcept;
  /// For the call that is being captured, if one is.
  static void save_facts(const Visit& visit) noexcept;

 private:
  void save(std::string_view name, const std::string& text) const;
  void save_call() const;

  std::string m_folder;
  std::string m_host;
  /// Those that planguard has read, and so no key of the host's.
  std::map<std::string, std::string> m_variables;
};

/// Gives this process the folder and the variables of a saved call, and a throwaway copy of its store.
class CallReplay {
 public:
  explicit CallReplay(const std::string& folder);

  static bool is_running();

  std::string host;
  std::string payload;

 private:
  TemporaryFolder m_data{"planguard-replay"};
};

}  // namespace planguard
