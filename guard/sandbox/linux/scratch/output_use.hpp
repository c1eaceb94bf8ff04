#pragma once

#include "guard/sandbox/boundary.hpp"
#include "guard/sandbox/linux/descriptor_channel.hpp"

namespace planguard {

/// Tells whether a command has looked at any file that earlier commands left on a layer. Each command has a
/// mount of its own, so the names that the kernel has cached for it are those that the command looked up.
class OutputUse {
 public:
  /// `base` is a descriptor of the kept folder, which a command beside this one may drop. It must stay open.
  OutputUse(Layer layer, int base);

  /// In the command's process, once the layer is mounted.
  void hand_over_mount();
  /// In the keeper's. True on doubt. Unless it is still `mounted` for children, lets the mount go.
  bool was_used(bool mounted);

 private:
  bool is_cached(const std::string& path) const;
  bool has_cached_file(const std::string& prefix);

  Layer m_layer;
  DescriptorChannel m_channel;
  Fd m_mount;
  int m_questions = 0;
};

}  // namespace planguard
