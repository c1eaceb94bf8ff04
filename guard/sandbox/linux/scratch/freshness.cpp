#include "guard/sandbox/linux/scratch/freshness.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>

#include "guard/sandbox/linux/scratch/output_rules.hpp"
#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

constexpr size_t k_largest_footing = 512 * k_mebibyte;

/// How much of a real entry must stay. The letter starts its field in the record.
enum Footing : char {
  /// All of it, or its absence.
  exact_entry = 'e',
  /// A folder whose other entries show through: only that it is the same folder.
  same_folder = 'f',
  /// A folder of sources: the same folder, with the same names. Its stamp is followed by the time of its last
  /// change, and their fingerprint.
  source_folder = 's',
};

/// Holds the time since which nothing had changed, the number of sources, and then a letter with a path, and
/// a stamp, for each entry. Each field ends with a NUL.
std::string footing_file(const Layer& layer) {
  return layer.kept + ".footing";
}

struct RealEntry {
  bool exists = false;
  bool is_folder = false;
  int64_t changed = 0;
  /// What a build tool sees. A link's own time tells it nothing, so that has 0.
  int64_t modified = 0;
  uint64_t inode = 0;
  unsigned mode = 0;
  int64_t born = 0;

  /// Inode numbers are used again at once.
  std::string stamp(Footing footing) const {
    return exists ? fmt::format("{} {} {};", inode, mode, footing == exact_entry ? changed : born) : "";
  }
};

/// The real files below a layer's place. A path is relative, with a slash at the end of each `prefix`.
class RealFiles {
 public:
  RealFiles(const Layer& layer, const Sources& sources)
      : m_place(layer.place),
        m_apart(sources.apart),
        m_handle(open(m_place.c_str(), O_PATH | O_CLOEXEC)),
        m_rules(layer) {}

  RealEntry look(const std::string& path, int flags = AT_SYMLINK_NOFOLLOW) const {
    struct statx info {};
    if (statx(m_handle.get(), path.c_str(), flags | AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &info) !=
        0) {
      return {};
    }
    return {true,
            S_ISDIR(info.stx_mode),
            nanoseconds_of(info.stx_ctime),
            S_ISREG(info.stx_mode) ? nanoseconds_of(info.stx_mtime) : 0,
            info.stx_ino,
            info.stx_mode,
            nanoseconds_of(info.stx_btime)};
  }

  std::vector<std::string> names(const std::string& prefix) const {
    return names_in_folder(join_path(m_place, prefix));
  }

  bool ignores(const std::string& path, bool is_folder) { return m_rules.ignores(path, is_folder); }

  /// The person's own programs have made it since then, as a test run makes `__pycache__`.
  bool is_new_output(const std::string& prefix, const std::string& name, int64_t since) {
    const RealEntry entry = look(prefix + name);
    return entry.born > since && (entry.is_folder || entry.modified > since) &&
           m_rules.is_real_output(prefix, name);
  }

  /// It may have changed since `since`, and look no newer than output from before `built`. So after `cp -p`,
  /// and not after a later save.
  bool may_mislead_a_build(const std::string& path, const RealEntry& entry, int64_t since, int64_t built) {
    const auto is_misleading = [&](const RealEntry& file) {
      return file.changed > since && file.modified <= built;
    };
    const RealEntry target = S_ISLNK(entry.mode) ? look(path, 0) : RealEntry();
    return (!entry.is_folder && is_misleading(entry)) ||
           (S_ISREG(target.mode) && is_misleading(target) && !ignores(path, false));
  }

  /// Without what git and editors keep there, and what a running program writes all day.
  std::vector<std::string> source_names(const std::string& prefix) {
    std::vector<std::string> found = names(prefix);
    const std::vector<std::string_view> apart = apart_below(prefix);
    std::erase_if(found, [&](const std::string& name) {
      return !counts_in_folder(name) || std::ranges::count(apart, name) > 0 ||
             (is_log_or_database(name) && ignores(prefix + name, false));
    });
    return found;
  }

  /// Without the folders on the way to what is no source, since writing the first plan may make them.
  std::string fingerprint_of(const std::string& prefix, std::vector<std::string> names) const {
    for (const std::string_view path : apart_below(prefix)) {
      std::erase(names, path.substr(0, path.find('/')));
    }
    return fingerprint(join(names, "/"));
  }

 private:
  /// From that folder.
  std::vector<std::string_view> apart_below(const std::string& prefix) const {
    const std::string folder = join_path(m_place, prefix);
    std::vector<std::string_view> below;
    for (const std::string_view path : m_apart) {
      if (path.starts_with(folder)) {
        below.push_back(path.substr(folder.size()));
      }
    }
    return below;
  }

  const std::string& m_place;
  const std::vector<std::string>& m_apart;
  Fd m_handle;
  OutputRules m_rules;
};

class FootingSurvey {
 public:
  FootingSurvey(const Layer& layer, const Sources& sources, int64_t since)
      : m_layer(layer), m_real(layer, sources), m_since(since) {
    note_beneath("");
    if (sources.in_worktree) {
      note_sources("");
    }
    m_record.insert(0, fmt::format("{0}{2}{1}{2}", since, m_source_count, '\0'));
  }

  bool is_steady() const { return m_steady; }
  const std::string& record() const { return m_record; }

 private:
  void write_down(const std::string& path, Footing footing, const RealEntry& entry,
                  const std::string& names = "") {
    m_record += fmt::format("{}{}{}{}{}{}", static_cast<char>(footing), path, '\0', entry.stamp(footing),
                            footing == source_folder ? fmt::format("{};{}", entry.changed, names) : "", '\0');
  }

  RealEntry note(const std::string& path, Footing footing, const std::string& names = "") {
    const RealEntry entry = m_real.look(path);
    m_steady = m_steady && entry.changed <= m_since;
    write_down(path, footing, entry, names);
    return entry;
  }

  void note_hidden(const std::string& path) {
    if (note(path, exact_entry).is_folder) {
      for (const std::string& name : m_real.names(path)) {
        note_hidden(fmt::format("{}/{}", path, name));
      }
    }
  }

  void note_beneath(const std::string& prefix) {
    note(prefix, same_folder);
    for (const std::string& name : names_in_layer(join_path(m_layer.kept, prefix))) {
      const std::string path = prefix + name;
      const std::string kept = join_path(m_layer.kept, path);
      if (is_plain_folder(kept) && !is_opaque(kept) && m_real.look(path).is_folder) {
        note_beneath(path + '/');
      } else {
        note_hidden(path);
      }
    }
  }

  void note_sources(const std::string& prefix) {
    const std::vector<std::string> names = m_real.source_names(prefix);
    note(prefix, source_folder, m_real.fingerprint_of(prefix, names));
    m_source_count += names.size();
    for (auto name = names.begin(); m_steady && name != names.end(); ++name) {
      const std::string path = prefix + *name;
      const RealEntry entry = *name == ".gitignore" ? note(path, exact_entry) : m_real.look(path);
      if (entry.is_folder && !m_real.ignores(path, true)) {
        note_sources(path + '/');
      } else if (entry.is_folder) {
        // It may hold a library to build from, but also logs that change all day.
        write_down(path, same_folder, entry);
      } else if (m_real.may_mislead_a_build(path, entry, m_since, std::numeric_limits<int64_t>::max())) {
        m_steady = false;
      }
    }
  }

  const Layer& m_layer;
  RealFiles m_real;
  int64_t m_since;
  bool m_steady = true;
  size_t m_source_count = 0;
  std::string m_record;
};

bool has_same_sources(RealFiles& real, const std::string& prefix, std::string_view stamp, int64_t since,
                      int64_t recorded) {
  std::vector<std::string> names = real.source_names(prefix);
  const auto has_same_names = [&] { return stamp.ends_with(real.fingerprint_of(prefix, names)); };
  if (!has_same_names()) {
    std::erase_if(names, [&](const std::string& name) { return real.is_new_output(prefix, name, since); });
    if (!has_same_names()) {
      return false;
    }
  }
  return std::ranges::none_of(names, [&](const std::string& name) {
    return real.may_mislead_a_build(prefix + name, real.look(prefix + name), since, recorded);
  });
}

}  // namespace

bool record_footing(const Layer& layer, const Sources& sources, int64_t since) {
  const FootingSurvey survey(layer, sources, since);
  if (!survey.is_steady() || survey.record().size() > k_largest_footing) {
    return false;
  }
  // Not synced, like the rest of the layer.
  const std::string staged = footing_file(layer) + "-new";
  const Fd file(open(staged.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (!file || !write_all(file.get(), survey.record()) ||
      std::rename(staged.c_str(), footing_file(layer).c_str()) != 0) {
    throw system_failure("write", footing_file(layer));
  }
  return true;
}

void forget_footing(const Layer& layer) {
  discard_tree(footing_file(layer));
}

Freshness freshness_of(const Layer& layer, const Sources& sources, size_t most_sources) {
  const std::string record = read_file(footing_file(layer), k_largest_footing).value_or("");
  const std::vector<std::string_view> fields = split(record, '\0');
  const auto since = fields.size() < 2 ? std::nullopt : parse_integer(fields[0]);
  const auto source_count = fields.size() < 2 ? std::nullopt : parse_integer(fields[1]);
  if (!since || !source_count) {
    return Freshness::stale;
  }
  const bool glances = static_cast<size_t>(*source_count) > most_sources;
  RealFiles real(layer, sources);
  const int64_t recorded = real.look(footing_file(layer)).modified;
  const auto holds = [&](Footing footing, const std::string& path, std::string_view stamp) {
    const RealEntry entry = real.look(path);
    const std::string own = entry.stamp(footing);
    if (footing != source_folder) {
      return stamp == own;
    }
    return entry.is_folder && stamp.starts_with(own) &&
           ((glances && stamp.starts_with(fmt::format("{}{};", own, entry.changed))) ||
            has_same_sources(real, path, stamp, *since, recorded));
  };
  for (size_t index = 2; index + 1 < fields.size(); index += 2) {
    if (fields[index].empty() || !holds(static_cast<Footing>(fields[index].front()),
                                        std::string(fields[index].substr(1)), fields[index + 1])) {
      return Freshness::stale;
    }
  }
  return glances ? Freshness::fresh_at_a_glance : Freshness::fresh;
}

}  // namespace planguard
