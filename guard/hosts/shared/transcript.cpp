#include "guard/hosts/shared/transcript.hpp"

#include <algorithm>
#include <cstring>

#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/open_file.hpp"

namespace planguard {
namespace {

constexpr size_t k_line_step = size_t{4} << 10;
constexpr size_t k_search_step = size_t{32} << 10;
/// Searching this much again costs far less than a write to the store.
constexpr size_t k_unmarked_stretch = size_t{64} << 10;

/// `rfind` by way of memmem, which is many times faster.
size_t last_position(std::string_view window, std::string_view text) {
  size_t last = std::string_view::npos;
  while (const void* hit =
             memmem(window.data() + (last + 1), window.size() - (last + 1), text.data(), text.size())) {
    last = static_cast<const char*>(hit) - window.data();
  }
  return last;
}

}  // namespace

Transcript::Transcript(const std::string& path) : m_file(path.empty() ? Fd() : open_to_read(path)) {
  if (const FileInfo info = m_file ? file_info(m_file) : FileInfo(); info.kind == FileKind::regular) {
    m_size = info.size;
  }
}

std::string Transcript::read(size_t begin, size_t end) const {
  return read_at(m_file, begin, end - begin);
}

size_t Transcript::line_start(size_t offset) const {
  while (offset > 0) {
    const size_t begin = offset - std::min(offset, k_line_step);
    if (const size_t line_break = read(begin, offset).rfind('\n'); line_break != std::string::npos) {
      return begin + line_break + 1;
    }
    offset = begin;
  }
  return 0;
}

Json Transcript::record_at(size_t offset) const {
  std::string line;
  for (; offset < m_size && line.size() < k_max_hook_input; offset += k_line_step) {
    const std::string part = read(offset, std::min(m_size, offset + k_line_step));
    const size_t line_break = part.find('\n');
    line.append(part, 0, line_break);
    if (line_break != std::string::npos) {
      break;
    }
  }
  try {
    return parse_json(std::move(line), "a transcript's line");
  } catch (const Error&) {
    return nullptr;
  }
}

std::optional<size_t> Transcript::find_last(std::string_view text, const Test& test, size_t floor) const {
  size_t end = m_size;
  while (end >= floor + text.size()) {
    const size_t begin = end - std::min(end - floor, k_search_step);
    const size_t position = last_position(read(begin, end), text);
    if (position == std::string_view::npos) {
      // Windows overlap, in case the text lies across their border.
      end = begin + text.size() - 1;
      continue;
    }
    end = line_start(begin + position);
    if (test(record_at(end))) {
      return end;
    }
  }
  return std::nullopt;
}

TranscriptNews::TranscriptNews(const std::string& path, HookMemory& memory)
    : m_transcript(path), m_memory(memory), m_file_tag(fingerprint(path)) {
  if (memory.transcript == m_file_tag && static_cast<size_t>(memory.searched) <= m_transcript.size()) {
    m_floor = memory.searched;
  }
}

Json TranscriptNews::find_last(std::string_view text, const Transcript::Test& test) {
  const std::optional<size_t> offset = m_transcript.find_last(text, test, m_floor);
  m_found = m_found || offset;
  return offset ? m_transcript.record_at(*offset) : Json();
}

void TranscriptNews::mark_as_read() {
  if (m_found || m_transcript.size() - m_floor > k_unmarked_stretch) {
    // A last line that has no line break yet is left for the next hook.
    m_memory.transcript = m_file_tag;
    m_memory.searched = static_cast<int64_t>(m_transcript.line_start(m_transcript.size()));
  }
}

}  // namespace planguard
