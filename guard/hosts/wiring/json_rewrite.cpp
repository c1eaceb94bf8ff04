#include "guard/hosts/wiring/json_rewrite.hpp"

#include <algorithm>

#include "guard/hosts/wiring/json_outline.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

constexpr size_t npos = std::string_view::npos;

std::string_view without_mark(std::string_view text) {
  return text.substr(mark_length(text));
}

bool holds_no_value(std::string_view text) {
  return skip_json_blanks(text, 0) == text.size();
}

std::string key_of(const JsonOutline& member) {
  return parse_json(std::string(member.key), "a key").text();
}

/// Makes one edit at a time, since each moves the offsets of what follows.
class Rewriter {
 public:
  explicit Rewriter(std::string_view text) : m_text(text), m_newline(contains(text, "\r\n") ? "\r\n" : "\n") {
    if (holds_no_value(m_text)) {
      m_text += fmt::format("{}{{}}{}", m_text.empty() || m_text.ends_with('\n') ? "" : m_newline, m_newline);
    }
    const JsonOutline root = outline_json(m_text);
    if (!root.items.empty() && starts_line(root.items[0].item_begin)) {
      m_indent_step = indent_at(root.items[0].item_begin);
    }
  }

  std::string rewrite(const Json& wanted, std::string_view what) {
    while (edit_first_difference(outline_json(m_text), parse_settings(m_text, what), wanted)) {
    }
    return m_text;
  }

 private:
  bool edit_first_difference(const JsonOutline& place, const Json& value, const Json& wanted) {
    if (value.is_object() && wanted.is_object()) {
      return edit_object(place, value, wanted);
    }
    if (value.is_array() && wanted.is_array()) {
      return edit_array(place, value, wanted);
    }
    if (json_text(value) == json_text(wanted)) {
      return false;
    }
    m_text.replace(place.begin, place.end - place.begin, laid_out(wanted, indent_at(place.begin)));
    return true;
  }

  bool edit_object(const JsonOutline& place, const Json& value, const Json& wanted) {
    std::vector<std::string> seen;
    // Backwards, because the last of a repeated key is the one that counts.
    for (size_t index = place.items.size(); index-- > 0;) {
      const std::string key = key_of(place.items[index]);
      if (!wanted.contains(key)) {
        erase(place, index);
        return true;
      }
      if (std::ranges::count(seen, key) == 0 &&
          edit_first_difference(place.items[index], value[key], wanted[key])) {
        return true;
      }
      seen.push_back(key);
    }
    for (const auto& [key, addition] : wanted.items()) {
      if (!value.contains(key)) {
        if (!is_utf8(key)) {
          throw Error(ErrorCode::invalid_argument,
                      fmt::format("{} is not UTF-8, so no settings file can hold it.", key));
        }
        append(place, json_text(key) + ": ", addition);
        return true;
      }
    }
    return false;
  }

  bool edit_array(const JsonOutline& place, const Json& value, const Json& wanted) {
    if (value.size() < wanted.size()) {
      append(place, "", wanted[value.size()]);
      return true;
    }
    if (value.size() > wanted.size()) {
      const auto first_unwanted = std::mismatch(wanted.begin(), wanted.end(), value.begin()).second;
      erase(place, static_cast<size_t>(first_unwanted - value.begin()));
      return true;
    }
    for (size_t index = 0; index < value.size(); ++index) {
      if (edit_first_difference(place.items[index], value[index], wanted[index])) {
        return true;
      }
    }
    return false;
  }

  void append(const JsonOutline& container, const std::string& label, const Json& value) {
    const size_t closer = container.end - 1;
    const size_t after_content = m_text.find_last_not_of(" \t\r\n", closer - 1) + 1;
    // The end of that line, so that a comment stays beside what it describes.
    const size_t line_end = std::min(m_text.find_first_of("\r\n", after_content), closer);
    if (container.items.empty()) {
      const std::string outer = indent_at(container.begin);
      const std::string inner = outer + m_indent_step;
      m_text.insert(line_end, fmt::format("{}{}{}{}{}", m_newline, inner, label, laid_out(value, inner),
                                          line_end == closer ? m_newline + outer : ""));
      return;
    }
    const JsonOutline& last = container.items.back();
    const std::string_view trailing_comma = last.has_comma() ? "," : "";
    if (starts_line(last.item_begin)) {
      const std::string indent = indent_at(last.item_begin);
      m_text.insert(line_end, fmt::format("{}{}{}{}{}", m_newline, indent, label, laid_out(value, indent),
                                          trailing_comma));
    } else {
      m_text.insert(end_with_comma(last), fmt::format(" {}{}{}", label, json_text(value), trailing_comma));
    }
    if (!last.has_comma()) {
      m_text.insert(last.end, ",");
    }
  }

  /// The reverse of `append`. Comments around the item stay.
  void erase(const JsonOutline& container, size_t index) {
    const JsonOutline& item = container.items[index];
    if (item.has_comma()) {
      m_text.erase(item.comma, 1);
    }
    size_t from = m_text.find_last_not_of(" \t", item.item_begin - 1) + 1;
    const char next = m_text[m_text.find_first_not_of(" \t", item.end)];
    const size_t before_break = m_text.find_last_not_of(" \t\r\n", from - 1) + 1;
    // Joining the lines is safe unless it would pull something into a comment on the line above.
    const bool may_join = next == '\r' || next == '\n' || !contains(line_before(before_break), "//");
    if (m_text[from - 1] == '\n' && may_join) {
      from -= m_text[from - 2] == '\r' ? 2 : 1;
    }
    m_text.erase(from, item.end - from);

    if (index > 0 && !item.has_comma()) {
      m_text.erase(container.items[index - 1].comma, 1);
    }
    const size_t inside = container.begin + 1;
    const size_t content = m_text.find_first_not_of(" \t\r\n", inside);
    if (container.items.size() == 1 && m_text[content] != '/') {
      m_text.erase(inside, content - inside);
    }
  }

  static size_t end_with_comma(const JsonOutline& item) {
    return item.has_comma() ? item.comma + 1 : item.end;
  }

  std::string_view line_before(size_t offset) const {
    const std::string_view before = std::string_view(m_text).substr(0, offset);
    const size_t line_break = before.rfind('\n');
    return line_break == npos ? before : before.substr(line_break + 1);
  }

  bool starts_line(size_t offset) const { return trim(line_before(offset)).empty(); }

  std::string indent_at(size_t offset) const {
    const std::string_view line = line_before(offset);
    return std::string(line.substr(0, line.find_first_not_of(" \t")));
  }

  std::string laid_out(const Json& value, const std::string& indent) const {
    const std::string one_space_a_level = json_text(value, 1);
    std::string out;
    for (const std::string_view line : split_lines(one_space_a_level)) {
      out += out.empty() ? "" : m_newline + indent;
      const size_t depth = line.find_first_not_of(' ');
      for (size_t level = 0; level < depth; ++level) {
        out += m_indent_step;
      }
      out += line.substr(depth);
    }
    return out;
  }

  std::string m_text;
  std::string m_newline;
  std::string m_indent_step = "  ";
};

}  // namespace

Json parse_settings(std::string_view text, std::string_view what) {
  text = without_mark(text);
  if (holds_no_value(text)) {
    return Json::object();
  }
  if (text.find('\0') != npos) {
    throw Error(ErrorCode::invalid_argument, fmt::format("{} is not UTF-8 text. Save it as UTF-8.", what));
  }
  Json settings = parse_json(std::string(text), what, JsonSyntax::loose);
  if (!settings.is_object()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} must hold one JSON object, as in {{\"key\": 1}}.", what));
  }
  return settings;
}

std::string rewrite_settings(std::string_view text, const Json& wanted, std::string_view what) {
  if (parse_settings(text, what) == wanted) {
    return std::string(text);
  }
  const std::string_view body = without_mark(text);
  return fmt::format("{}{}", text.substr(0, text.size() - body.size()), Rewriter(body).rewrite(wanted, what));
}

}  // namespace planguard
