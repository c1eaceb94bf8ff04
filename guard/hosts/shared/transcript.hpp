#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "watch/json/json.hpp"
#include "watch/os/file.hpp"
#include "watch/store/hook_memory.hpp"

namespace planguard {

/// A host's record of a session, one JSON document a line, which may be far too long to read for each hook.
/// It is searched from its end, and only lines that hold a given text are parsed. Callers go by a record's
/// structure, so nothing that a model or a tool put inside one can pass for the host's word.
class Transcript {
 public:
  using Test = std::function<bool(const Json& record)>;

  /// What is absent or no regular file reads as empty.
  explicit Transcript(const std::string& path);

  size_t size() const { return m_size; }
  /// Where the line that holds the byte at `offset` starts.
  size_t line_start(size_t offset) const;
  /// The line that starts at `offset`. Null if it is no JSON, as when the host is still writing it.
  Json record_at(size_t offset) const;
  /// The start of the last line, at or after `floor`, that holds `text` and passes `test`.
  std::optional<size_t> find_last(std::string_view text, const Test& test, size_t floor = 0) const;

 private:
  std::string read(size_t begin, size_t end) const;

  Fd m_file;
  size_t m_size = 0;
};

/// The part of a session's transcript that earlier hooks have not searched, as their memory has it.
class TranscriptNews {
 public:
  TranscriptNews(const std::string& path, HookMemory& memory);

  const Transcript& transcript() const { return m_transcript; }
  /// The last new record that holds `text` and passes `test`, or null.
  Json find_last(std::string_view text, const Transcript::Test& test);
  /// Call once what was found has been acted on. Changes the memory only after a find or a long stretch.
  void mark_as_read();

 private:
  Transcript m_transcript;
  HookMemory& m_memory;
  std::string m_file_tag;
  size_t m_floor = 0;
  bool m_found = false;
};

}  // namespace planguard
