#include "guard/front/cli/diff.hpp"

#include <algorithm>
#include <dtl/dtl.hpp>

#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/folder_text.hpp"
#include "watch/os/terminal.hpp"

namespace planguard {
namespace {

using Lines = std::vector<std::string_view>;

struct Edit {
  /// ' ', '-' or '+'.
  char sign;
  std::string_view line;
};

/// Each with its line break, so that a missing one at the end is a difference too.
Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

void add_all(std::vector<Edit>& edits, char sign, Lines::const_iterator first, Lines::const_iterator last) {
  std::transform(first, last, std::back_inserter(edits), [&](std::string_view line) {
    return Edit{sign, line};
  });
}

std::vector<Edit> edits_between(const Lines& before, const Lines& after) {
  // The search is quadratic at worst, so past this size the changed middle is shown as replaced whole.
  constexpr size_t k_most_compared_lines = 40000;
  const auto [old_start, new_start] = std::mismatch(before.begin(), before.end(), after.begin(), after.end());
  const auto [old_end, new_end] = std::mismatch(before.rbegin(), std::make_reverse_iterator(old_start),
                                                after.rbegin(), std::make_reverse_iterator(new_start));
  const Lines removed(old_start, old_end.base());
  const Lines added(new_start, new_end.base());

  std::vector<Edit> edits;
  add_all(edits, ' ', before.begin(), old_start);
  if (removed.size() + added.size() > k_most_compared_lines) {
    add_all(edits, '-', removed.begin(), removed.end());
    add_all(edits, '+', added.begin(), added.end());
  } else {
    dtl::Diff<std::string_view, Lines> diff(removed, added);
    diff.onHuge();
    diff.compose();
    for (const auto& [line, info] : diff.getSes().getSequence()) {
      edits.push_back({info.type == dtl::SES_ADD ? '+' : info.type == dtl::SES_DELETE ? '-' : ' ', line});
    }
  }
  add_all(edits, ' ', old_end.base(), before.end());
  // dtl may give a replaced line's new text first.
  for (auto run = edits.begin(); run != edits.end();) {
    const auto end = std::find_if(run, edits.end(), [](const Edit& edit) { return edit.sign == ' '; });
    std::stable_partition(run, end, [](const Edit& edit) { return edit.sign == '-'; });
    run = end == edits.end() ? end : end + 1;
  }
  return edits;
}

}  // namespace

std::string unified_diff(std::string_view before, std::string_view after, std::string_view before_label,
                         std::string_view after_label) {
  constexpr ptrdiff_t k_context = 3;
  const std::vector<Edit> edits = edits_between(lines_of(before), lines_of(after));
  const auto is_change = [](const Edit& edit) { return edit.sign != ' '; };
  const auto count_without = [](char sign, auto first, auto last) {
    return std::count_if(first, last, [&](const Edit& edit) { return edit.sign != sign; });
  };
  std::string text;
  // As git names the function, a hunk names the file of a folder in which it starts.
  std::string_view file;
  auto named = edits.begin();
  ptrdiff_t old_line = 0;
  ptrdiff_t new_line = 0;
  for (auto done = edits.begin(), change = done;
       (change = std::find_if(done, edits.end(), is_change)) != edits.end();) {
    const auto first = change - std::min(k_context, change - done);
    auto last = change;
    while (change != edits.end() && change - last <= 2 * k_context) {
      last = change + 1;
      change = std::find_if(last, edits.end(), is_change);
    }
    last += std::min(k_context, edits.end() - last);
    const auto range = [&](ptrdiff_t& line, char other_sign) {
      const ptrdiff_t length = count_without(other_sign, first, last);
      line += (first - done) + length;
      return fmt::format("{},{}", line - length + (length > 0 ? 1 : 0), length);
    };
    for (const auto start = std::find_if(first, last, is_change); named <= start; ++named) {
      file =
          is_folder_text(named->line) && is_folder_text(after) ? sections_of(named->line).front().name : file;
    }
    text += fmt::format("@@ -{} +{} @@{}{}\n", range(old_line, '+'), range(new_line, '-'),
                        file.empty() ? "" : " ", file);
    for (auto edit = first; edit != last; ++edit) {
      text += fmt::format("{}{}{}", edit->sign, edit->line,
                          edit->line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
    done = last;
  }
  return text.empty() ? text : fmt::format("--- {}\n+++ {}\n{}", before_label, after_label, text);
}

void print_diff(std::string_view diff) {
  if (!is_terminal(Stream::output)) {
    return print(diff);
  }
  bool in_header = true;
  for (const std::string_view line : split_lines(diff)) {
    const std::string safe = printable_lines(line);
    in_header = in_header && !line.starts_with('@');
    if (in_header || line.starts_with('@')) {
      print_line(coloured(safe, in_header ? Colour::bold : Colour::cyan));
    } else {
      print_line(line.starts_with('+')   ? coloured(safe, Colour::green)
                 : line.starts_with('-') ? coloured(safe, Colour::red)
                                         : safe);
    }
  }
}

}  // namespace planguard
