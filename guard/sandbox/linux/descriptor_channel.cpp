#include "guard/sandbox/linux/descriptor_channel.hpp"

#include <sys/socket.h>

#include <array>
#include <cstring>

namespace planguard {
namespace {

struct DescriptorMessage {
  DescriptorMessage() = default;
  DescriptorMessage(const DescriptorMessage&) = delete;
  DescriptorMessage& operator=(const DescriptorMessage&) = delete;

  char byte = 0;
  iovec content{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{
      .msg_iov = &content, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

}  // namespace

DescriptorChannel::DescriptorChannel() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw system_failure("make", "a socket pair");
  }
  m_sending = Fd(ends[0]);
  m_receiving = Fd(ends[1]);
}

void DescriptorChannel::send(const Fd& descriptor) {
  const Fd sending = std::move(m_sending);
  if (!descriptor) {
    return;
  }
  DescriptorMessage message;
  cmsghdr* part = CMSG_FIRSTHDR(&message.header);
  *part = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  const int number = descriptor.get();
  std::memcpy(CMSG_DATA(part), &number, sizeof number);
  if (sendmsg(sending.get(), &message.header, 0) < 0) {
    throw system_failure("hand", "a descriptor to the command's keeper");
  }
}

Fd DescriptorChannel::receive(bool waits) {
  m_sending = Fd();
  DescriptorMessage message;
  int number = -1;
  if (recvmsg(m_receiving.get(), &message.header, MSG_CMSG_CLOEXEC | (waits ? 0 : MSG_DONTWAIT)) > 0) {
    if (const cmsghdr* part = CMSG_FIRSTHDR(&message.header)) {
      std::memcpy(&number, CMSG_DATA(part), sizeof number);
    }
  }
  return Fd(number);
}

}  // namespace planguard
