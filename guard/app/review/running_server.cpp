#include "guard/app/review/running_server.hpp"

#include <sha2.h>

#include <array>

#include "guard/sandbox/confine.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/open_file.hpp"
#include "watch/os/process.hpp"

namespace planguard {
namespace {

/// Its server holds a lock on it.
std::string listing_path() {
  return data_directory() + "/review/server";
}

std::string invitations_folder() {
  return data_directory() + "/review/invitations";
}

std::string invitation_path(std::string_view key) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> hash{};
  return fmt::format("{}/{}", invitations_folder(),
                     SHA256Data(reinterpret_cast<const uint8_t*>(key.data()), key.size(), hash.data()));
}

}  // namespace

std::optional<int> running_review_port() {
  refuse_if_confined("review");
  const Fd listing = open_to_read(listing_path());
  const auto lock = listing ? range_lock_on(listing) : std::nullopt;
  const std::string text = lock ? read_at(listing, 0, k_max_path) : "";
  // A mere reader can lock the file too, but cannot put its number there.
  const std::string owner = fmt::format("{} {} ", PLANGUARD_VERSION, lock ? lock->pid : 0);
  const auto port = text.starts_with(owner) ? parse_integer(trim(std::string_view(text).substr(owner.size())))
                                            : std::nullopt;
  return port ? std::optional(static_cast<int>(*port)) : std::nullopt;
}

void invite_to_review(std::string_view key, const Invitation& invitation) {
  const int64_t until = invitation.single_use ? now_ms() + Milliseconds(k_ticket_life).count() : 0;
  write_atomically(invitation_path(key), json_text({{"root", invitation.root}, {"until", until}}),
                   IfExists::replace, 0600);
}

ServerListing::ServerListing(int port) {
  try {
    make_directories(invitations_folder(), 0700);
    Fd listing = open_to_update(listing_path());
    if (try_lock_range(listing, 0) && resize_file(listing, 0)) {
      // Those of an earlier run.
      for (const FolderEntry& entry : list_folder(invitations_folder())) {
        remove_file(entry.path);
      }
      if (write_at(listing, 0, fmt::format("{} {} {}\n", PLANGUARD_VERSION, own_pid(), port))) {
        m_lock = std::move(listing);
      }
    }
  } catch (const Error&) {
    // A store that can only be read is still worth a page.
  }
}

std::optional<std::string> ServerListing::accept(std::string_view key) const {
  const std::string path = invitation_path(key);
  auto text = m_lock ? read_file(path, k_mebibyte) : std::nullopt;
  if (!text) {
    return std::nullopt;
  }
  const Json invitation = parse_json(std::move(*text), path);
  const int64_t until = invitation["until"].integer();
  if (until != 0 && (!remove_file(path) || now_ms() > until)) {
    return std::nullopt;
  }
  return invitation["root"].text();
}

bool ServerListing::has_invitation_since(int64_t time_ms) const {
  const auto folder =
      m_lock && is_directory(invitations_folder()) ? file_info(invitations_folder()) : std::nullopt;
  return folder && std::chrono::nanoseconds(folder->modified_ns) > Milliseconds(time_ms);
}

}  // namespace planguard
