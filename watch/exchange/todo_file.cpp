#include "watch/exchange/todo_file.hpp"

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/exchange/reading.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/worklog/history.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_mark_key = "planguard";

/// A date that cannot be read without guessing, such as 01/02/2026, stays as it was written.
std::string date_of(const Json& value) {
  const std::string text = value.is_boolean() ? "" : on_one_line(tidy(loose_text(value)));
  std::string_view rest = text;
  return take_iso_date(rest).value_or(text);
}

/// Empty for an unknown word.
std::string status_meant(const std::string& word) {
  if (is_one_of(word, {"open", "todo", "pending", "inprogress", "active"})) {
    return "open";
  }
  if (is_one_of(word, {"done", "complete", "completed", "closed", "finished", "resolved"})) {
    return "done";
  }
  return is_one_of(word, {"dropped", "cancelled", "canceled", "wontfix", "wontdo"}) ? "dropped" : "";
}

/// Empty for an unknown word.
std::string priority_meant(const std::string& word) {
  if (is_one_of(word, {"high", "urgent", "critical"})) {
    return "high";
  }
  return word == "low" ? "low" : is_one_of(word, {"medium", "med", "normal"}) ? "medium" : "";
}

Entry todo_from(const Json& item, bool archive, const std::string& where,
                std::vector<std::string>& warnings) {
  const auto choice = [&](const char* key, std::string (*meaning)(const std::string&),
                          const std::string& fallback) {
    const std::string written = tidy(loose_text(loose_member(item, {key})));
    const std::string meant = meaning(plain_word(written));
    if (meant.empty() && !written.empty()) {
      warnings.push_back(fmt::format("{}: took the unknown {} \"{}\" as {}", where, key, written, fallback));
    }
    return meant.empty() ? fallback : meant;
  };
  Entry todo;
  todo.title = tidy(loose_text(item.is_string() ? item : loose_member(item, {"title"})));
  todo.id.number = imported_number(loose_text(loose_member(item, {"id"})));
  const Json& first_id = loose_member(item, {"firstid"});
  todo.first_number = first_id.is_null() ? todo.id.number : imported_number(loose_text(first_id));
  todo.created = date_of(loose_member(item, {"created", "createdat"}));
  const Json& closed = loose_member(item, {"closed", "completed"});
  todo.closed = date_of(closed);
  todo.status =
      choice("status", status_meant, archive || closed == true || !todo.closed.empty() ? "done" : "open");
  todo.priority = choice("priority", priority_meant, "medium");
  todo.archived = archive && !todo.is_open();
  if (item.is_object()) {
    for (const auto& field : item.items()) {
      const std::string word = plain_word(field.key);
      if (field.key == k_mark_key) {
        read_sync_mark(field.value.text(), todo);
      } else if (!is_one_of(word, {"id", "firstid", "title", "status", "priority", "created", "createdat",
                                   "closed", "completed"})) {
        todo.add_detail(is_one_of(word, {"notes", "note"}) ? "notes" : field.key, loose_text(field.value));
      }
    }
  }
  return todo;
}

}  // namespace

std::string todo_file_name(bool archive) {
  return archive ? "todos.done.json" : "todos.json";
}

std::vector<Entry> read_todo_file(const std::string& text, bool archive, std::vector<std::string>& warnings) {
  const std::string name = todo_file_name(archive);
  if (trim(text).empty()) {
    warnings.push_back(name + " is empty");
    return {};
  }
  const Json document = parse_loose_json(text, name);
  std::vector<Entry> todos;
  const auto read_list = [&](const Json& list, bool archived) {
    for (size_t i = 0; list.is_array() && i < list.size(); ++i) {
      const std::string where = fmt::format("{}, item {}", name, i + 1);
      Entry todo = todo_from(list[i], archived, where, warnings);
      if (todo.title.empty()) {
        const std::string id = todo.id.number == 0 ? "" : fmt::format(" (id {})", todo.id.text());
        warnings.push_back(fmt::format("{}{}: left out, since it has no \"title\"", where, id));
      } else {
        todos.push_back(std::move(todo));
      }
    }
    return list.is_array();
  };
  const bool has_todos =
      read_list(document.is_array() ? document : loose_member(document, {"todos"}), archive);
  if (!read_list(loose_member(document, {"archived"}), true) && !has_todos) {
    throw Error(ErrorCode::corrupt,
                fmt::format("{} has no list of \"{}\"", name, archive ? "archived" : "todos"));
  }
  return todos;
}

std::string todo_file_text(const std::vector<Entry>& todos, bool archive) {
  std::vector<std::string> lines;
  for (const Entry& todo : todos) {
    if (todo.archived != archive) {
      continue;
    }
    Json item = {{"id", todo.id.text()},
                 {"title", todo.title},
                 {"status", todo.status},
                 {"priority", todo.priority},
                 {"created", text_or_null(todo.created)},
                 {"closed", text_or_null(todo.closed)},
                 {"notes", ""}};
    for (const auto& [key, text] : todo.ordered_details()) {
      item[key] = text;
    }
    if (todo.first_number != todo.id.number && todo.first_number != 0) {
      item["first_id"] = EntryId{EntryKind::todo, todo.first_number}.text();
    }
    if (!todo.uid.empty()) {
      item[k_mark_key] = sync_mark(todo);
    }
    // On one line, or git would merge one todo's priority into another.
    std::vector<std::string> members;
    for (const auto& field : item.items()) {
      members.push_back(json_text(field.key) + ": " + json_text(field.value));
    }
    lines.push_back(fmt::format("    {{{}}}", join(members, ", ")));
  }
  return fmt::format("{{\n  \"version\": 1,\n  \"{}\": [\n{}{}  ]\n}}\n", archive ? "archived" : "todos",
                     join(lines, ",\n"), lines.empty() ? "" : "\n");
}

}  // namespace planguard
