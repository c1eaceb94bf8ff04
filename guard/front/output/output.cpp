#include "guard/front/output/output.hpp"

#include <array>

#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/terminal.hpp"

namespace planguard {
namespace {

std::string& pending_output() {
  static std::string pending;
  return pending;
}

bool to_terminal() {
  static const bool k_terminal = is_terminal(Stream::output);
  return k_terminal;
}

}  // namespace

void print(std::string_view text) {
  constexpr size_t k_buffer_size = 65536;
  pending_output() += text;
  if (pending_output().size() >= k_buffer_size || to_terminal()) {
    flush_output();
  }
}

void print_line(std::string_view text) {
  pending_output() += text;
  print("\n");
}

void flush_output() {
  const bool written = write_all(k_standard_output, pending_output());
  pending_output().clear();
  if (!written) {
    throw system_failure("write to", "standard output");
  }
}

void print_document(std::string_view text) {
  if (to_terminal()) {
    print(printable_lines(text) + (text.empty() || text.ends_with('\n') ? "" : "\n"));
  } else {
    print(text);
  }
}

void print_json(const Json& document) {
  Json whole = {{"schema_version", "1"}};
  whole.update(document);
  // JSON escapes the ASCII controls itself, but not the others that a terminal obeys.
  print_line(printable_json(json_text(whole, 2)));
}

void print_note(std::string_view text) {
  write_all(k_standard_output, std::exchange(pending_output(), {}));
  write_all(k_standard_error, fmt::format("{}\n", text));
}

bool person_is_present() {
  return to_terminal() && is_terminal(Stream::input);
}

bool shows_colour() {
  static const bool k_wanted =
      to_terminal() && !environment_variable("NO_COLOR") && environment_variable("TERM") != "dumb";
  return k_wanted;
}

std::string coloured(std::string_view text, Colour colour) {
  constexpr std::array<std::string_view, 6> k_codes{"31", "32", "33", "36", "1", "2"};
  return shows_colour() && !text.empty()
             ? fmt::format("\x1b[{}m{}\x1b[0m", k_codes[static_cast<size_t>(colour)], text)
             : std::string(text);
}

ProgressLine::ProgressLine(std::string label) : m_label(std::move(label)), m_next_update(now_ms() + 300) {}

ProgressLine::~ProgressLine() {
  if (m_shown) {
    write_all(k_standard_error, "\r\x1b[K");
  }
}

void ProgressLine::update(size_t done, size_t total) {
  if (const int64_t now = now_ms(); now >= m_next_update) {
    m_next_update = now + 100;
    m_shown = is_terminal(Stream::error) &&
              write_all(k_standard_error, fmt::format("\r{} {}/{}\x1b[K", m_label, done, total));
  }
}

}  // namespace planguard
