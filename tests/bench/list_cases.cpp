// How listing plans grows with the store.
#include "bench/cases.hpp"
#include "bench/scratch.hpp"
#include "policy/base/text.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/sessions.hpp"
#include "watch/store/store.hpp"

namespace planguard::bench {
namespace {

/// Every project has five sessions with a plan each, in the one directory that the default policy gives them.
Job listing_of_all(Scratch& scratch, int projects) {
  scratch.plan_file();
  Database store(file_uri(scratch.home + "/.local/share/planguard/planguard.db"), true);
  Transaction transaction(store);
  for (int number = 0; number < projects; ++number) {
    Project project{.root = fmt::format("{}/projects/{}", scratch.home, number)};
    scratch.write(fmt::format("projects/{}/README", number), "");
    project.policy.plans_directory = scratch.home + "/plans";
    introduce_project(store, project);
    for (int session = 0; session < 5; ++session) {
      const std::string id = fmt::format("{}-{}", number, session);
      save_session(store, {.id = id,
                           .root = project.root,
                           .plan_path = scratch.write("plans/" + id + ".md", "# Plan " + id + "\n")});
    }
  }
  transaction.commit();
  Job job = scratch.planguard({"plans", "list", "--all"});
  job.prints = fmt::format("Plan {}-4", projects - 1);
  output_of(job);
  return job;
}

void more_projects(Effort effort) {
  Scratch small;
  Scratch large;
  const int projects = effort.size(100);
  const auto times =
      race({listing_of_all(small, projects), listing_of_all(large, 10 * projects)}, effort.rounds(15));
  report(fmt::format("list: plans list --all with {} projects / a tenth", 10 * projects), times[1], times[0],
         Goal::at_most, 12);
}

const Benchmark k_list("list", more_projects);

}  // namespace
}  // namespace planguard::bench
