#include "watch/worklog/merge.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/worklog/entry_merge.hpp"
#include "watch/worklog/history.hpp"

namespace planguard {
namespace {

/// One entry, as stored and as it arrives.
struct Meeting {
  std::optional<Entry> stored;
  std::optional<Entry> arrived;
  /// The file gave it a uid, so its number is the one that teammates have.
  bool published = false;
  Entry result;
};

class Merge {
 public:
  Merge(std::vector<Entry>& entries, MergeSource source) : m_source(std::move(source)) {
    for (Entry& entry : entries) {
      m_by_uid.emplace(std::pair(entry.id.kind, entry.uid), m_meetings.size());
      Entry as_numbered{
          .id = entry.id, .first_number = entry.id.number, .title = entry.title, .created = entry.created};
      m_by_likeness.emplace(derived_uid(entry), m_meetings.size());
      m_by_likeness.emplace(derived_uid(as_numbered), m_meetings.size());
      m_meetings.push_back({std::move(entry)});
    }
  }

  void take_in(const std::vector<Entry>& incoming) {
    std::set<std::string> uids;
    for (const Entry& entry : incoming) {
      uids.insert(entry.uid);
    }
    for (Entry entry : incoming) {
      const bool published = !entry.uid.empty();
      const std::string likeness = derived_uid(entry);
      entry.uid = published ? entry.uid : likeness;
      Meeting& meeting =
          m_meetings[place_of(entry, published && uids.contains(likeness) ? "" : likeness, published)];
      if (!published && meeting.stored) {
        entry.uid = meeting.stored->uid;
      }
      if (meeting.arrived) {
        const int64_t number = std::max(entry.id.number, meeting.arrived->id.number);
        entry = merged_entry(*meeting.arrived, entry);
        entry.id.number = number;
      }
      meeting.arrived = std::move(entry);
      meeting.published = meeting.published || published;
    }
  }

  MergeReport finish(std::vector<Entry>& entries) {
    for (Meeting& meeting : m_meetings) {
      meeting.result = meeting.stored && meeting.arrived
                           ? combined(*meeting.stored, *meeting.arrived)
                           : meeting.stored.value_or(meeting.arrived.value_or(Entry{}));
    }
    assign_numbers();
    for (Meeting& meeting : m_meetings) {
      Entry& entry = meeting.result;
      if (const auto found = m_by_uid.find({entry.id.kind, entry.successor}); found != m_by_uid.end()) {
        entry.successor = m_meetings[found->second].result.uid;
        entry.superseded_by = m_meetings[found->second].result.id.number;
      }
      count(meeting);
    }
    entries.clear();
    for (Meeting& meeting : m_meetings) {
      entries.push_back(std::move(meeting.result));
    }
    return std::move(m_report);
  }

 private:
  /// A program that knows no uid may have carried the entry, on the way here or earlier.
  size_t place_of(const Entry& entry, const std::string& likeness, bool published) {
    size_t place = m_meetings.size();
    if (const auto known = m_by_uid.find({entry.id.kind, likeness}); known != m_by_uid.end()) {
      place = known->second;
    } else if (const auto alike = m_by_likeness.find(likeness); !published && alike != m_by_likeness.end()) {
      place = alike->second;
    }
    place = m_by_uid.emplace(std::pair(entry.id.kind, entry.uid), place).first->second;
    if (place == m_meetings.size()) {
      m_meetings.emplace_back();
    }
    return place;
  }

  Entry combined(Entry ours, Entry theirs) {
    ours.uid = theirs.uid;
    if (m_source.folder.empty()) {
      return merged_entry(ours, theirs);
    }
    account_for_hand_edits(ours, theirs, m_source.folder);
    Entry result = merged_entry(ours, theirs);
    if (!ours.is_open() && result.is_open()) {
      m_report.warnings.push_back(
          fmt::format("{} {} is open again in the files, but stays {} here, since an import reopens nothing",
                      name_of(ours.id.kind), ours.id.text(), ours.status));
      EntryField{"status", &Entry::status}.edit(result, ours.status);
      result = merged_entry(ours, result);
    }
    return result;
  }

  /// The number that it asks for, and then what decides between two that ask for the same.
  auto claim_of(const Meeting& meeting) const {
    const Entry& entry = meeting.result;
    const int64_t filed =
        m_source.shared && meeting.published && meeting.arrived ? meeting.arrived->id.number : 0;
    const int64_t number = entry.id.kind == EntryKind::log ? log_number(entry.created, entry.first_number)
                                                           : std::max(entry.id.number, filed);
    const int rank = filed == number ? 0 : meeting.stored ? 1 : 2;
    return std::tuple(entry.id.kind, number == 0 ? INT64_MAX : number, rank, entry.archived,
                      std::string_view(meeting.published ? entry.created : std::string_view()),
                      std::string_view(meeting.published ? entry.uid : std::string_view()));
  }

  void assign_numbers() {
    std::vector<std::pair<decltype(claim_of(m_meetings[0])), size_t>> claims;
    claims.reserve(m_meetings.size());
    for (size_t i = 0; i < m_meetings.size(); ++i) {
      claims.emplace_back(claim_of(m_meetings[i]), i);
    }
    std::ranges::sort(claims);
    std::map<EntryKind, int64_t> last;
    std::vector<Entry*> losers;
    for (const auto& [claim, place] : claims) {
      Entry& entry = m_meetings[place].result;
      const int64_t number = std::get<1>(claim);
      int64_t& highest = last[entry.id.kind];
      if (entry.id.kind == EntryKind::log || (number > highest && number != INT64_MAX)) {
        entry.id.number = highest = std::max(number, highest + 1);
      } else {
        losers.push_back(&entry);
      }
    }
    for (Entry* entry : losers) {
      entry->first_number = entry->first_number != 0 ? entry->first_number : entry->id.number;
      entry->id.number = ++last[entry->id.kind];
    }
  }

  void count(const Meeting& meeting) {
    const Entry& entry = meeting.result;
    const std::optional<Entry>& before = meeting.stored ? meeting.stored : meeting.arrived;
    if (before && before->id != entry.id && entry.id.kind != EntryKind::log) {
      const std::string document = entry.detail("document");
      m_report.warnings.push_back(fmt::format(
          "{} \"{}\" is now {}, since {}{}", name_of(entry.id.kind), shorten(entry.title, 60),
          entry.id.text(), before->id.number == 0 ? "it had no id" : before->id.text() + " is taken",
          document.empty() ? "" : fmt::format("; {} may still name the old id", shorten(document, 200))));
    }
    if (meeting.arrived) {
      ++(!meeting.stored                                                                ? m_report.added
         : *meeting.stored == entry || entry_json(*meeting.stored) == entry_json(entry) ? m_report.unchanged
                                                                                        : m_report.updated);
    }
  }

  MergeSource m_source;
  std::vector<Meeting> m_meetings;
  std::map<std::pair<EntryKind, std::string>, size_t> m_by_uid;
  std::map<std::string, size_t> m_by_likeness;
  MergeReport m_report;
};

}  // namespace

MergeReport merge_entries(std::vector<Entry>& entries, const std::vector<Entry>& incoming,
                          const MergeSource& source) {
  Merge merge(entries, source);
  merge.take_in(incoming);
  return merge.finish(entries);
}

}  // namespace planguard
