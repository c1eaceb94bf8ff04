#include "watch/plans/team/reader.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/disk.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/plans_in_git.hpp"
#include "watch/plans/status_from_marks.hpp"
#include "watch/store/revisions.hpp"
#include "watch/store/traits.hpp"
#include "watch/store/whereabouts.hpp"

namespace planguard {
namespace {

/// No state of the disk gives this stamp, so the next call looks again.
constexpr std::string_view k_unfinished = "unfinished";
constexpr size_t k_most_problems = 10;
/// Of the records that one look holds.
constexpr size_t k_most_bytes_held = 64 * k_mebibyte;

std::string stamp_for_team(const std::string& path) try {
  const auto entry = disk_entry(path, Links::follow);
  return !entry ? "" : entry->settled ? entry->stamp : std::string(k_unfinished);
} catch (const Error&) {
  return "out of reach";
}

template <typename StampOf>
std::string stamp_of_count(const TeamPolicy& team, const Plan& plan, const std::vector<std::string>& watched,
                           const StampOf& stamp_of) {
  std::string facts = fmt::format("{:d}{:d}{:d}{:d}\n{}\n{}\n{}\n{}\n{}", team.share, team.self_approval,
                                  team.trusts_git, plan.session.empty(), team.approved_on, team.signers,
                                  join(team.approvers, " "), plan.path, plan.essence);
  for (const std::string& path : watched) {
    std::string stamp = stamp_of(path);
    if (stamp == k_unfinished) {
      return stamp;
    }
    facts.append(1, '\n').append(stamp);
  }
  return fingerprint(facts);
}

Decision verdict_from(const TeamRecord& record, std::string_view bytes) {
  return {.kind = record.kind == TeamRecord::Kind::approve ? Decision::Kind::approve : Decision::Kind::reject,
          .by = record.by,
          .via = "git",
          .note = record.text,
          .time = std::max<int64_t>(record.time, 1),
          .essence = record.essence,
          .source = Decision::Source::record,
          .record = decode_text(bytes)};
}

/// Gives each word the version of the text that it is about, and an approval that text's scope. Neither is
/// taken from a record.
void find_texts(Database& store, const Plan& plan, TeamLook& look) {
  constexpr size_t k_most_revisions_read = 100;
  std::map<std::string, std::pair<int64_t, PlanScope>> texts{
      {plan.essence, {plan.version, plan.write_scope}}};
  size_t wanted = 0;
  const auto want = [&](const std::string& essence) {
    wanted += texts.try_emplace(essence).second && has_trait(store, plan.id, Trait::essence, essence) ? 1 : 0;
  };
  for (const Decision& verdict : look.verdicts) {
    want(verdict.version == 0 ? verdict.essence : plan.essence);
  }
  for (const ThreadRecord& one : look.thread_records) {
    want(one.record.kind == TeamRecord::Kind::comment ? one.record.essence : plan.essence);
  }
  const std::vector<Revision> revisions = wanted > 0 ? revisions_of(store, plan) : std::vector<Revision>();
  for (size_t back = 1; back <= std::min(revisions.size(), k_most_revisions_read) && wanted > 0; ++back) {
    const int64_t version = revisions[revisions.size() - back].version;
    const PlanDigest digest = digest_of(find_revision(store, plan, version).value_or(""));
    if (const auto text = texts.find(digest.essence); text != texts.end() && text->second.first == 0) {
      text->second = {version, digest.write_scope};
      --wanted;
    }
  }
  for (Decision& verdict : look.verdicts) {
    if (verdict.version == 0 && texts[verdict.essence].first > 0) {
      std::tie(verdict.version, verdict.scope) = texts[verdict.essence];
      look.unsaved.insert(verdict.number);
    }
  }
  for (ThreadRecord& one : look.thread_records) {
    one.version = texts[one.record.essence].first;
  }
}

}  // namespace

struct TeamReader::Reading {
  const Plan& plan;
  TeamLook look;
  /// The ids that have been read, now or before.
  std::set<std::string, std::less<>> known;
  /// Each with the number of votes that its author had, which is more than any of those had.
  std::multimap<std::pair<size_t, std::string>, Decision> arrivals;
  std::vector<Vote> statuses;
  size_t bytes_held = 0;
  size_t unnamed_problems = 0;
  bool is_unfinished = false;

  /// False if too many are named already.
  bool note(std::string_view problem) {
    const bool has_room = look.state.problems.size() < k_most_problems;
    if (has_room) {
      look.state.problems.push_back(shorten(problem, 600));
    }
    unnamed_problems += has_room ? 0 : 1;
    return has_room;
  }
};

bool is_count_current(const TeamPolicy& team, const Plan& plan) {
  const std::string& stamp = plan.team.stamp;
  if (!team.is_set() || stamp.empty()) {
    return !team.is_set() && stamp.empty();
  }
  return stamp != k_unfinished && stamp == stamp_of_count(team, plan, plan.team.watched, stamp_for_team);
}

TeamReader::TeamReader(Database& store, const Project& project, Milliseconds patience)
    : m_store(store), m_project(project), m_deadline(instant_now() + patience) {}

Git TeamReader::git_at(const std::string& top) const {
  return Git(top, std::max(Milliseconds(500), std::chrono::ceil<Milliseconds>(m_deadline - instant_now())));
}

void TeamReader::watch(Reading& reading, const std::string& path) {
  reading.look.state.watched.push_back(path);
  if (!m_stamps.contains(path)) {
    m_stamps.emplace(path, stamp_for_team(path));
  }
}

Signature TeamReader::signature_of(const TeamRecord& record) {
  return m_project.policy.team.signers.empty() ? Signature::absent
         : m_signers                           ? m_signers->check(record, m_deadline)
                                               : Signature::unchecked;
}

void TeamReader::read_identity(Reading& reading) {
  watch(reading, home_directory() + "/.gitconfig");
  if (m_project.worktree) {
    watch(reading, m_project.worktree->common_dir + "/config");
  }
  if (!m_address) {
    m_address = lowercase(git_address(git_at(m_project.top)));
  }
  reading.look.address = *m_address;
}

void TeamReader::read_signers(Reading& reading) {
  const std::string& file = m_project.policy.team.signers;
  watch(reading, file);
  try {
    if (!m_signers && m_signers_problem.empty()) {
      const auto bytes = read_file(file, k_max_policy_size);
      m_signers_problem = bytes ? "" : "there is no file " + file;
      if (bytes) {
        const auto earlier = [this, &file] {
          return is_within(file, m_project.top)
                     ? signers_in_history(git_at(m_project.top), "HEAD", path_below(file, m_project.top))
                     : "";
        };
        m_signers.emplace(*bytes, earlier).recall_answers();
      }
    }
  } catch (const Error& error) {
    m_signers_problem = error.what();
  }
  if (!m_signers) {
    reading.note(fmt::format("No signature can be checked, so no yes counts: {}. Correct team.signers.",
                             m_signers_problem));
  }
}

void TeamReader::read_names(Reading& reading, const PlanInGit& place) {
  const std::string& top = place.worktree.top;
  const std::string head_log =
      place.worktree.git_dir + (uses_reftable(place.worktree) ? "/reftable/tables.list" : "/logs/HEAD");
  watch(reading, place.all_records());
  const auto [renames, is_new] = m_renames.try_emplace(top);
  if (is_new &&
      std::ranges::any_of(list_folder_if_readable(place.all_records()), [&](const FolderEntry& entry) {
        return file_name_of(entry.path) == "archive" ||
               is_surely_absent(place.path_of(file_name_of(entry.path)));
      })) {
    renames->second.emplace();
  }
  if (!renames->second) {
    return;
  }
  // A pull writes its files before it moves HEAD.
  watch(reading, head_log);
  TeamState& state = reading.look.state;
  const std::string stamps = place.name + m_stamps[head_log] + m_stamps[place.all_records()];
  if (fingerprint(stamps) == state.names_stamp) {
    return;
  }
  if (renames->second->empty()) {
    renames->second = renames_in_history(git_at(top), m_project);
    renames->second->emplace("", "");  // It has been asked, even if it knew of none.
  }
  add_earlier_names(state.names, *renames->second);
  state.names_stamp = contains(stamps, k_unfinished) ? "" : fingerprint(stamps);
}

void TeamReader::read_file_of_record(Reading& reading, const std::string& path, const std::string& name) {
  const auto bytes = read_file(path, k_max_record);
  if (!bytes) {
    return;
  }
  TeamRecord record = read_record_file(*bytes, file_name_of(path), name);
  const Signature signature = signature_of(record);
  if (signature == Signature::forged) {
    throw Error(ErrorCode::corrupt,
                fmt::format("it is not signed by the key that team.signers has for {}", record.by));
  }
  // A reject only holds, so it need not wait for its check.
  if (signature == Signature::unchecked && record.kind != TeamRecord::Kind::reject && m_signers) {
    reading.is_unfinished = true;
    return;
  }
  reading.known.insert(record.id);
  reading.bytes_held += bytes->size();
  std::ranges::for_each(record.formerly,
                        [&](const std::string& former) { add_plan_name(reading.look.state.names, former); });
  if (!record.is_vote()) {
    reading.look.thread_records.push_back({std::move(record), signature == Signature::valid});
  } else if (record.kind != TeamRecord::Kind::status) {
    reading.arrivals.emplace(std::pair(record.seen.size(), record.id), verdict_from(record, *bytes));
  } else {
    reading.statuses.push_back(record.vote(signature));
    if (record.all_ticked) {
      reading.look.all_ticked.insert(record.id);
    }
  }
}

void TeamReader::read_folder(Reading& reading, const PlanInGit& place, const std::string& name) {
  const std::string folder = place.records_of(name);
  watch(reading, folder);
  if (real_path(folder) != folder) {
    reading.note(
        fmt::format("No record in {} counts, since a link leads there. Replace the link with a folder.",
                    place.from_top(folder)));
    return;
  }
  std::vector<FolderEntry> entries = list_folder(folder);
  // If time runs out, no approval has been read without every reject.
  std::ranges::sort(entries, {}, [](const FolderEntry& entry) {
    return std::pair(!file_name_of(entry.path).starts_with("reject"), std::string_view(entry.path));
  });
  for (const auto& [path, kind] : entries) {
    const std::string_view id = id_in_file_name(file_name_of(path));
    if (kind == FileKind::directory || file_name_of(path).starts_with('.') || reading.known.contains(id)) {
      continue;
    }
    if (instant_now() > m_deadline || reading.bytes_held > k_most_bytes_held) {
      reading.is_unfinished = true;
      return;
    }
    try {
      if (id.empty() || kind != FileKind::regular) {
        throw Error(ErrorCode::corrupt,
                    id.empty() ? "planguard gives no record such a name" : "it is not a regular file");
      }
      read_file_of_record(reading, path, name);
    } catch (const Error& error) {
      // It may be mended in place, or be half written.
      if (reading.note(
              fmt::format("The record {} counts for nothing: {}.", place.from_top(path), error.what()))) {
        watch(reading, path);
      }
    }
  }
}

void TeamReader::read_branch(Reading& reading, const PlanInGit& place) {
  const std::string& branch = m_project.policy.team.approved_on;
  const Git git = git_at(place.worktree.top);
  for (const std::string& file : references_for(branch)) {
    watch(reading, join_path(place.worktree.common_dir, file));
  }
  watch(reading, place.worktree.common_dir +
                     (uses_reftable(place.worktree) ? "/reftable/tables.list" : "/packed-refs"));
  if (!m_branch) {
    const std::string commit = commit_of_branch(git, branch);
    const std::string listing =
        commit.empty() ? ""
                       : git.output({"--literal-pathspecs", "ls-tree", "-r", "-t", "-z", "--full-tree",
                                     commit, "--", "./" + place.from_top(place.directory)});
    for (const std::string_view entry : split(listing, '\0')) {
      const size_t tab = entry.find('\t');
      m_branch_objects.emplace(entry.substr(tab + 1), entry.substr(0, tab));
    }
    m_branch = commit;
  }
  if (m_branch->empty()) {
    reading.note(missing_branch(branch));
  }
  TeamState& state = reading.look.state;
  auto object = m_branch_objects.find(place.from_top(reading.plan.path));
  for (auto name = state.names.begin(); object == m_branch_objects.end() && name != state.names.end();
       ++name) {
    object = is_surely_absent(place.path_of(*name))
                 ? m_branch_objects.find(place.from_top(place.path_of(*name)))
                 : object;
  }
  if (object == m_branch_objects.end()) {
    state.branch_object = state.branch_essence = "";
  } else if (object->second != state.branch_object) {
    state.branch_object = state.branch_essence = "";
    const PlanDigest digest = digest_of(plan_text_at(git, *m_branch, object->first).value_or(""));
    state.branch_object = object->second;
    state.branch_essence = digest.blank ? "" : digest.essence;
  }
}

void TeamReader::add_verdict(Reading& reading, Decision verdict) {
  TeamLook& look = reading.look;
  if (verdict.number == 0) {
    verdict.number =
        std::max({now_ms(), look.last_number + 1, look.unsaved.empty() ? 0 : *look.unsaved.rbegin() + 1});
    look.unsaved.insert(verdict.number);
  }
  Vote vote{.kind = verdict.kind == Decision::Kind::approve ? Vote::Kind::approve : Vote::Kind::reject,
            .by = lowercase(verdict.by),
            .essence = verdict.essence};
  if (!verdict.record.empty()) {
    const TeamRecord record = read_record(verdict.record);
    vote = record.vote(signature_of(record));
    if (vote.kind == Vote::Kind::reject && vote.signature == Signature::forged &&
        verdict.source == Decision::Source::record) {
      vote.signature = Signature::by_former_key;  // It was no forgery when it was taken.
    }
    reading.is_unfinished |= vote.signature == Signature::unchecked && m_signers;
    if (record.all_ticked) {
      look.all_ticked.insert(record.id);
    }
  }
  if (verdict.source == Decision::Source::branch) {
    vote.id = id_of_merge(verdict.essence);
  }
  vote.source = verdict.source == Decision::Source::here     ? Vote::Source::here
                : verdict.source == Decision::Source::record ? Vote::Source::record
                                                             : Vote::Source::no_longer_on_branch;
  reading.known.insert(vote.id.empty() ? "none" : vote.id);
  look.votes.push_back(std::move(vote));
  look.verdicts.push_back(std::move(verdict));
}

TeamLook TeamReader::look_at(const Plan& plan, const std::optional<Decision>& own) {
  const TeamPolicy& team = m_project.policy.team;
  Reading reading{plan, {.version = plan.version, .state = plan.team}};
  TeamLook& look = reading.look;
  TeamState& state = look.state;
  state.watched.clear();
  state.problems.clear();
  const auto or_note = [&](const auto& read) {
    try {
      read();
    } catch (const Error& error) {
      reading.is_unfinished = true;
      reading.note(fmt::format("Not all of the team's words could be read: {}.", error.what()));
    }
  };
  if (!team.approvers.empty() || !team.self_approval) {
    or_note([&] { read_identity(reading); });
  }
  if (!plan.session.empty()) {
    look.builders = {look.address};
  }
  if (!team.signers.empty()) {
    read_signers(reading);
  }
  for (Decision& decision : decisions_of(m_store, plan.id)) {
    look.last_number = decision.number;
    const bool is_forgotten = decision.number <= state.forgotten &&
                              decision.source == Decision::Source::here &&
                              (decision.record.empty() || !team.share);
    if (decision.is_verdict() && !is_forgotten) {
      add_verdict(reading, std::move(decision));
    }
  }
  const auto place = team.uses_git() ? place_in_git(m_project, plan.path) : std::nullopt;
  if (place) {
    add_plan_name(reading.look.state.names, place->name);
  }
  if (place && team.share) {
    for (const Comment& comment : stored_comments(m_store, plan.id)) {
      reading.known.insert(comment.thread.records.begin(), comment.thread.records.end());
    }
    or_note([&] { read_names(reading, *place); });
    // NOLINTNEXTLINE(modernize-loop-convert): a record may add a name.
    for (size_t at = 0; at < state.names.size(); ++at) {
      if (const std::string name = state.names[at];
          name == place->name || is_surely_absent(place->path_of(name))) {
        or_note([&] { read_folder(reading, *place, name); });
      }
    }
  }
  if (place && !team.approved_on.empty()) {
    or_note([&] { read_branch(reading, *place); });
  } else {
    state.branch_object = state.branch_essence = "";
  }
  if (!state.branch_essence.empty() && !reading.known.contains(id_of_merge(state.branch_essence))) {
    add_verdict(reading, {.kind = Decision::Kind::approve,
                          .by = team.approved_on,
                          .via = "git",
                          .time = now_ms(),
                          .essence = state.branch_essence,
                          .source = Decision::Source::branch});
  }
  for (auto& [order, verdict] : reading.arrivals) {
    add_verdict(reading, std::move(verdict));
  }
  if (own) {
    add_verdict(reading, *own);
  }
  for (Vote& vote : look.votes) {
    vote.source =
        vote.is_from_branch() && vote.essence == state.branch_essence ? Vote::Source::branch : vote.source;
  }
  std::ranges::move(reading.statuses, std::back_inserter(look.votes));
  find_texts(m_store, plan, look);

  if (m_signers && !m_signers->problem().empty()) {
    reading.note(m_signers->problem());
  }
  if (m_signers && m_store.writable()) {
    or_note([&] { m_signers->keep_answers(); });
  }
  if (reading.unnamed_problems > 0) {
    state.problems.push_back(fmt::format("And {} more records count for nothing.", reading.unnamed_problems));
  }
  state.stamp = !team.is_set() ? ""
                : reading.is_unfinished
                    ? std::string(k_unfinished)
                    : stamp_of_count(team, plan, state.watched,
                                     [&](const std::string& path) { return m_stamps[path]; });
  return std::move(look);
}

}  // namespace planguard
