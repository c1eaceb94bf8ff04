#include "watch/store/verdict_log.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdio>
#include <set>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

/// Starts each record, and cannot occur inside one, where quotes are escaped. So a torn record spoils no
/// other.
constexpr std::string_view k_record_start = "{\"time\":";
constexpr size_t k_most_path_bytes = 256 * size_t{1024};

std::string newer_file() {
  return data_directory() + "/verdicts.jsonl";
}
std::string older_file() {
  return data_directory() + "/verdicts.1.jsonl";
}

Json record_of(const LoggedVerdict& verdict) {
  Json paths = Json::array();
  size_t bytes = 0;
  for (auto path = verdict.paths.begin(); path != verdict.paths.end() && bytes < k_most_path_bytes; ++path) {
    paths.push_back(shorten(*path, k_max_path));
    bytes += path->size();
  }
  Json record = Json::object();

  record["time"] = verdict.time;
  record["root"] = verdict.root;
  record["session"] = verdict.session;
  record["agent"] = verdict.agent;
  record["tool"] = verdict.tool;
  record["kind"] = verdict.kind;
  record["allowed"] = verdict.allowed;
  record["rule"] = verdict.rule;
  record["reason"] = shorten(verdict.reason, k_max_path);
  record["paths"] = std::move(paths);
  record["under_planner"] = verdict.under_planner;
  return record;
}

std::optional<LoggedVerdict> verdict_in(std::string_view line) {
  try {
    const Json record = parse_json(std::string(line), "a logged verdict");
    return LoggedVerdict{record["time"].integer(),
                         text_member(record, "root"),
                         text_member(record, "session"),
                         text_member(record, "agent"),
                         text_member(record, "tool"),
                         text_member(record, "kind"),
                         member(record, "allowed") == true,
                         text_member(record, "rule"),
                         text_member(record, "reason"),
                         record["paths"].texts(),
                         member(record, "under_planner") == true};
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

/// With its key and the comma after it.
std::string_view session_field(std::string_view line) {
  line.remove_prefix(std::min(line.find("\"session\":"), line.size()));
  return line.substr(0, line.find("\"agent\":"));
}

Fd open_log(const std::string& path) {
  return Fd(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC, 0600));
}

/// Of several processes that find the file full, only one may move it.
void rotate(const Fd& full, const struct stat& opened, const std::string& path) {
  struct stat current {};
  if (flock(full.get(), LOCK_EX | LOCK_NB) == 0 && stat(path.c_str(), &current) == 0 &&
      current.st_ino == opened.st_ino) {
    std::rename(path.c_str(), older_file().c_str());
  }
}

}  // namespace

void log_verdict(const LoggedVerdict& verdict) noexcept {
  try {
    const std::string line = json_text(record_of(verdict)) + '\n';
    const std::string path = newer_file();
    Fd file = open_log(path);
    struct stat info {};
    if (!file || fstat(file.get(), &info) != 0 || !S_ISREG(info.st_mode)) {
      return;
    }
    if (info.st_size + line.size() > k_verdict_file_size) {
      rotate(file, info, path);
      file = open_log(path);
    }
    write_all(file.get(), line);
  } catch (const std::exception&) {
    // The verdict stands.
  }
}

void visit_verdicts(const VerdictFilter& filter, const std::function<bool(LoggedVerdict&&)>& visit) {
  // Matching the text spares parsing the records that are not wanted.
  const auto field = [](std::string_view key, const std::string& value) {
    return value.empty() ? "" : fmt::format("\"{}\":{},", key, json_text(value));
  };
  const std::string root = field("root", filter.root);
  const std::string session = field("session", filter.session);
  std::set<std::string, std::less<>> sessions;
  for (const std::string& id : filter.sessions) {
    sessions.insert(field("session", id));
  }
  for (const std::string& path : {newer_file(), older_file()}) {
    const std::string text = read_file(path, 4 * k_verdict_file_size).value_or("");
    std::string_view rest = text;
    for (size_t start = 0; (start = rest.rfind(k_record_start)) != std::string_view::npos;
         rest = rest.substr(0, start)) {
      const std::string_view line = rest.substr(start, rest.find('\n', start) - start);
      if (!contains(line, root) || !contains(line, session) ||
          (!sessions.empty() && !sessions.contains(session_field(line))) ||
          (filter.denied_only && !contains(line, "\"allowed\":false"))) {
        continue;
      }
      if (auto verdict = verdict_in(line); verdict && !visit(std::move(*verdict))) {
        return;
      }
    }
  }
}

}  // namespace planguard
