#include "guard/front/cli/memory/worklog.hpp"
#include "guard/front/memory/summary.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

int show_day(const Arguments& arguments) {
  const std::vector<Entry> logs = memory_here().day(arguments.value("--date").value_or(""));
  if (arguments.json()) {
    print_json({{"logs", entries_json(logs)}});
    return k_exit_ok;
  }
  print_line(logs.empty() ? "Nothing is logged. `planguard worklog log TEXT` adds to today's log."
                          : "# " + logs.front().created);
  for (const Entry& log : logs) {
    print_line("\n" + log_text(log));
  }
  return k_exit_ok;
}

int log_or_show(const Arguments& arguments) {
  if (!arguments.has("TEXT")) {
    return show_day(arguments);
  }
  if (arguments.has("--date")) {
    throw Error(ErrorCode::invalid_argument,
                "only today's log can be added to. Leave out --date or the text");
  }
  const Entry log = memory_here().log(join(arguments.values("TEXT"), " "));
  if (arguments.json()) {
    print_json({{"log", entry_json(log)}});
  } else {
    print_line(fmt::format("Added to the log of {}.", log.created));
  }
  return k_exit_ok;
}

int close_day(const Arguments& arguments) {
  std::vector<std::string> next = arguments.values("--next");
  next.insert(next.begin(), arguments.value("NEXT").value_or(""));
  const Entry summary = memory_here().close_day(next, arguments.value("--session").value_or(""));
  if (arguments.json()) {
    print_json({{"log", entry_json(summary)}});
  } else {
    print_line(log_text(summary));
  }
  return k_exit_ok;
}

int create_document(const Arguments& arguments) {
  const std::optional<std::string> decision = arguments.value("--decision");
  const std::string kind = arguments.value("KIND").value_or("");
  Memory memory = memory_here();
  const WorklogDocument document = memory.create_document(
      document_kind_named(kind).value_or(DocumentKind::adr), arguments.value("TITLE").value_or(""),
      decision ? std::optional(require_entry_id(*decision, EntryKind::decision)) : std::nullopt);
  if (arguments.json()) {
    print_json({{"document",
                 {{"kind", kind},
                  {"number", document.number},
                  {"path", document.path},
                  {"decision", document.decision ? Json(document.decision->id.text()) : Json()}}}});
  } else {
    print_line(document_report(document, memory.root()));
  }
  return k_exit_ok;
}

}  // namespace

Commands worklog_day_commands() {
  return {
      {"worklog log",
       "Add to today's log, or show the latest day's",
       {{"TEXT", "", "What was done or found"}, {"--date", "YYYY-MM-DD", "The day to show"}},
       log_or_show},
      {"worklog close",
       "Sum up the day: tasks ticked, commits, decisions, open todos and what comes next",
       {{"NEXT", "", "What comes next"},
        {.name = "--next", .value_name = "TEXT", .help = "The same, once per item", .repeatable = true},
        {"--session", "ID", "Also take the next steps of this session's checkpoint"}},
       close_day},
      {"worklog doc",
       "Start a numbered document from a template",
       {{.name = "KIND", .help = "The kind of document", .required = true, .choices = document_kinds()},
        {"TITLE", "", "Its title (default: the decision's)"},
        {"--decision", "ID", "The decision that an adr sets out; each then names the other"}},
       create_document},
  };
}

}  // namespace planguard
