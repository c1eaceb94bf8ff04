#pragma once

#include <cstdint>
#include <string>

#include "guard/sandbox/scratch/run.hpp"
#include "watch/os/file.hpp"

namespace planguard {

/// Holds a session's kept folders, and what its commands tell each other.
class SessionFolder {
 public:
  /// One command at a time changes the kept folders. Taking a turn also marks the session as in use.
  class Turn {
   public:
    explicit Turn(const SessionFolder& folder);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

   private:
    int m_folder;
  };

  /// Makes it if need be. Throws if its file system could not serve.
  explicit SessionFolder(const std::string& session);

  const std::string& path() const { return m_path; }
  /// False once the session has left Plan.
  bool exists() const;
  void drop() const;

  /// The tool has left output in the worktree.
  void note_builder(const std::string& tool) const;
  bool is_builder(const std::string& tool) const;

  void note_untold_drop() const;
  bool take_untold_drop() const;

  /// Why the layers may not stay, now that they have grown by that many bytes.
  Settlement::Loss excess_after(uint64_t added) const;

 private:
  /// A mark is an empty file.
  void leave_mark(const std::string& name) const;

  std::string m_path;
  Fd m_handle;
};

}  // namespace planguard
