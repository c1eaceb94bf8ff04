#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "policy/base/error.hpp"

namespace planguard {

/// Owns a file descriptor.
class Fd {
 public:
  explicit Fd(int descriptor = -1) : m_descriptor(descriptor) {}
  Fd(Fd&& other) noexcept : m_descriptor(std::exchange(other.m_descriptor, -1)) {}
  Fd& operator=(Fd&& other) noexcept;
  ~Fd();

  int get() const { return m_descriptor; }
  explicit operator bool() const { return m_descriptor >= 0; }
  /// For when something else has taken over closing it.
  void release() { m_descriptor = -1; }

 private:
  int m_descriptor;
};

/// "cannot <action> <path>: <errno's text>", with a cure where one is known.
Error system_failure(std::string_view action, std::string_view path);

/// True for a dangling link too. Throws where it cannot tell, as below an unsearchable folder.
bool path_exists(const std::string& path);
bool is_directory(const std::string& path);
bool is_regular_file(const std::string& path);
/// With its parents.
void make_directories(const std::string& path, mode_t mode = 0777);

/// Waits for the next bytes, and returns the part of `buffer` that they fill. Empty at the end.
std::string_view read_some(int descriptor, std::span<char> buffer, std::string_view what);

/// Reads to the end. Throws past `limit` bytes, or once `patience` has passed; `what` names the source.
std::string read_stream(int descriptor, size_t limit, std::string_view what,
                        std::optional<std::chrono::milliseconds> patience = std::nullopt);
/// Nothing if the file is absent. Throws, without blocking, if it is not regular or is over `limit` bytes.
std::optional<std::string> read_file(const std::string& path, size_t limit);

/// False, with errno set, if not all of it was written.
bool write_all(int descriptor, std::string_view bytes);

enum class IfExists { replace, fail };

/// Publishes a whole, synced file or nothing, making its folder if need be. A replaced file keeps its mode
/// and owner, and a link at `path` is replaced, not followed. Returns false if `IfExists::fail` found a file.
bool write_atomically(const std::string& path, std::string_view bytes, IfExists if_exists = IfExists::replace,
                      mode_t mode = 0666);

/// `write_atomically` in its steps, so that the waits for the disk can lie outside a lock.
class StagedFile {
 public:
  /// Writes and syncs a hidden file beside `path`, which goes with this object unless it is published.
  StagedFile(std::string path, std::string_view bytes, mode_t mode = 0666);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  bool publish(IfExists if_exists = IfExists::replace);
  void sync_folder() const;
  const std::string& staged_path() const { return m_staged; }

 private:
  std::string m_path;
  std::string m_staged;
};

/// Removes the files that killed processes left staged in `folder`, as far as it can.
void remove_abandoned_files(const std::string& folder);

}  // namespace planguard
