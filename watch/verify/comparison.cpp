#include "watch/verify/comparison.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/verify/companions.hpp"

namespace planguard {
namespace {

/// Gives each name the one tracked file that ends so, if there is just one.
std::vector<std::string> full_paths(const std::vector<const Mention*>& names, const Git& git) {
  std::multimap<std::string_view, size_t> by_file_name;
  for (size_t at = 0; at < names.size(); ++at) {
    by_file_name.emplace(file_name_of(names[at]->path), at);
  }
  const std::string tracked = names.empty() ? "" : git.output({"ls-files", "-z"});
  std::vector<std::pair<std::string_view, size_t>> fits(names.size());
  for (const std::string_view file : split(tracked, '\0')) {
    const auto [first, last] = by_file_name.equal_range(file_name_of(file));
    for (auto entry = first; entry != last; ++entry) {
      if (const Mention& name = *names[entry->second]; !name.anchored && file.ends_with('/' + name.path)) {
        fits[entry->second] = {file, fits[entry->second].second + 1};
      }
    }
  }
  std::vector<std::string> paths;
  for (size_t at = 0; at < names.size(); ++at) {
    if (fits[at].second == 1) {
      paths.emplace_back(fits[at].first);
    } else if (names[at]->certain) {
      paths.push_back(names[at]->path);
    }
  }
  return paths;
}

std::vector<std::string> untouched_files(const std::vector<Mention>& mentions, const std::vector<bool>& met,
                                         const std::string& package, const Git& git) {
  std::set<std::string> paths;
  std::vector<const Mention*> unplaced;
  for (size_t place = 0; place < mentions.size(); ++place) {
    const Mention& mention = mentions[place];
    if (met[place] || mention.off_limits || mention.kind != Mention::Kind::file) {
      continue;
    }
    const std::string in_package = package.empty() ? mention.path : join_path(package, mention.path);
    if (is_regular_file(join_path(git.top(), in_package))) {
      paths.insert(in_package);
    } else if (is_regular_file(join_path(git.top(), mention.path))) {
      paths.insert(mention.path);
    } else if (!is_directory(join_path(git.top(), in_package))) {
      unplaced.push_back(&mention);
    }
  }
  for (std::string& path : full_paths(unplaced, git)) {
    paths.insert(std::move(path));
  }
  return {paths.begin(), paths.end()};
}

}  // namespace

PlanCoverage compare_with_plan(const std::vector<Mention>& mentions, const std::set<std::string>& changed,
                               const std::string& package, const Git& git) {
  const MentionIndex index(mentions);
  PlanCoverage coverage;
  std::vector<bool> met(mentions.size());
  std::vector<std::string> unnamed;
  for (const std::string& path : changed) {
    std::vector<size_t> places = !package.empty() && is_within(path, package)
                                     ? index.naming(path_below(path, package))
                                     : std::vector<size_t>();
    std::ranges::copy(index.naming(path), std::back_inserter(places));
    for (const size_t place : places) {
      met[place] = true;
    }
    (places.empty()                        ? unnamed
     : mentions[places.front()].off_limits ? coverage.unplanned
                                           : coverage.planned)
        .push_back(path);
  }
  coverage.untouched = untouched_files(mentions, met, package, git);
  coverage.names_files = !coverage.planned.empty() || !coverage.untouched.empty() ||
                         std::ranges::any_of(mentions, [](const Mention& mention) {
                           return mention.certain && !mention.off_limits;
                         });
  if (!coverage.names_files) {
    return coverage;
  }
  Companions companions;
  for (const auto* list : {&coverage.planned, &coverage.untouched}) {
    for (const std::string& path : *list) {
      companions.add_planned(path);
    }
  }
  for (std::string& path : unnamed) {
    (companions.include(path) ? coverage.related : coverage.unplanned).push_back(std::move(path));
  }
  std::ranges::sort(coverage.unplanned);
  return coverage;
}

}  // namespace planguard
