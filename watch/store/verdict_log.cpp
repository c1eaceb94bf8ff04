#include "watch/store/verdict_log.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/open_file.hpp"
#include "watch/store/repositories.hpp"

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

/// The value of a record's `key` as it is written, given the key that follows it.
std::string_view written_value(std::string_view line, std::string_view key, std::string_view next_key) {
  const size_t start = line.find(key);
  line.remove_prefix(start == std::string_view::npos ? line.size() : start + key.size());
  return line.substr(0, line.find(next_key));
}

/// Matching the text spares parsing the records that are not wanted.
class VerdictSieve {
 public:
  explicit VerdictSieve(const VerdictFilter& filter) : m_denied_only(filter.denied_only) {
    for (const std::string& id : filter.sessions) {
      m_sessions.insert(json_text(id));
    }
    if (!filter.session.empty()) {
      m_sessions.insert(json_text(filter.session));
    }
    for (const VerdictRoot& root : filter.roots) {
      m_roots.emplace(json_text(root.root), root);
    }
    if (!filter.root.empty()) {
      m_roots.emplace(json_text(filter.root), VerdictRoot{});
    }
  }

  std::optional<LoggedVerdict> pass(std::string_view line) const {
    const auto [first, last] = m_roots.equal_range(written_value(line, ",\"root\":", ",\"session\":"));
    if ((!m_roots.empty() && first == last) ||
        (!m_sessions.empty() && !m_sessions.contains(written_value(line, ",\"session\":", ",\"agent\":"))) ||
        (m_denied_only && !contains(line, "\"allowed\":false"))) {
      return std::nullopt;
    }
    std::optional<LoggedVerdict> verdict = verdict_in(line);
    const auto covers = [&](const auto& root) {
      return verdict->time >= root.second.since &&
             (root.second.until == 0 || verdict->time <= root.second.until);
    };
    return verdict && (first == last || std::any_of(first, last, covers)) ? std::move(verdict) : std::nullopt;
  }

 private:
  std::set<std::string, std::less<>> m_sessions;
  std::multimap<std::string, VerdictRoot, std::less<>> m_roots;
  bool m_denied_only;
};

/// A file keeps its first record when it is rotated, while its inode may be one that an older file had.
std::string log_file_name(const Fd& file) {
  constexpr size_t k_enough = 256;
  const std::string start = read_at(file, 0, k_enough);
  return fingerprint(start.substr(0, start.find('\n')));
}

/// A position is "NAME:OFFSET " for each file.
uint64_t offset_in(const VerdictPosition& position, const std::string& name) {
  return parse_integer(written_value(position, name + ":", " ")).value_or(0);
}

}  // namespace

void prepare_verdict_log() noexcept {
  try {
    make_directories(data_directory(), 0700);
  } catch (const std::exception&) {
    return;  // Nothing will be logged.
  }
}

void log_verdict(const LoggedVerdict& verdict) noexcept {
  try {
    const std::string line = json_text(record_of(verdict)) + '\n';
    const std::string path = newer_file();
    Fd file = open_to_append(path);
    const FileInfo info = file_info(file);
    if (info.kind != FileKind::regular) {
      return;
    }
    if (info.size + line.size() > k_verdict_file_size) {
      // Of several processes that find the file full, only one may move it.
      if (try_lock_file(file) && identity_of(path) == info.identity) {
        rename_file(path, older_file());
      }
      file = open_to_append(path);
    }
    write_all(file.get(), line);
  } catch (const std::exception&) {
    // The verdict stands.
  }
}

std::vector<VerdictRoot> verdict_roots(Database& store, const std::string& root) {
  std::vector<VerdictRoot> roots;
  for (const RepositoryRoot& other : roots_of_repository(store, find_repository(store, root))) {
    roots.push_back({other.root, other.since, other.until});
  }
  if (std::ranges::none_of(
          roots, [&](const VerdictRoot& known) { return known.root == root && known.until == 0; })) {
    roots.push_back({root});
  }
  return roots;
}

void visit_verdicts(const VerdictFilter& filter, const std::function<bool(LoggedVerdict&&)>& visit) {
  visit_verdicts_since("", filter, visit);
}

VerdictPosition visit_verdicts_since(const VerdictPosition& start, const VerdictFilter& filter,
                                     const std::function<bool(LoggedVerdict&&)>& visit) {
  const VerdictSieve sieve(filter);
  VerdictPosition end;
  for (const std::string& path : {newer_file(), older_file()}) {
    const Fd file = open_to_read(path);
    const FileInfo info = file ? file_info(file) : FileInfo{.kind = FileKind::regular};
    if (info.kind != FileKind::regular) {
      throw Error(ErrorCode::invalid_argument, path + " is not a regular file. Remove it");
    }
    if (info.size == 0) {
      continue;
    }
    const std::string name = log_file_name(file);
    const uint64_t offset =
        std::clamp(offset_in(start, name), info.size - std::min<uint64_t>(info.size, 4 * k_verdict_file_size),
                   info.size);
    const std::string text = read_at(file, offset, info.size - offset);
    // A record that is still being written is left for the next call.
    end += fmt::format("{}:{} ", name, offset + (text.rfind('\n') + 1));
    std::string_view rest = text;
    for (size_t at = 0; (at = rest.rfind(k_record_start)) != std::string_view::npos;
         rest = rest.substr(0, at)) {
      if (auto verdict = sieve.pass(rest.substr(at, rest.find('\n', at) - at));
          verdict && !visit(std::move(*verdict))) {
        return start;
      }
    }
  }
  return end;
}

}  // namespace planguard
