#include "guard/app/verify/checks.hpp"

#include <algorithm>

#include "guard/app/plans/reading.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/front_matter.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/open_file.hpp"
#include "watch/os/supervised_command.hpp"

namespace planguard {
namespace {

constexpr size_t k_kept_output = 8 * size_t{1024};
constexpr size_t k_most_output = 256 * k_mebibyte;

/// Locked by whoever runs the checks of this work.
std::string running_marker(const Verification& work) {
  return join_path(data_directory(),
                   "checking-" + fingerprint(fmt::format("{} {}", work.record.plan, work.record.checkout)));
}

Launch check_launch(const std::string& root, const std::string& command, bool on_layer) {
  Launch launch{.argv = {"/bin/sh", "-c", command}, .directory = root};
  if (on_layer) {
    launch.argv.insert(launch.argv.begin(), {runnable_self(), "exec", "--scratch", "--"});
    launch.environment = {{k_session_variable, std::nullopt}, {k_project_variable, std::nullopt}};
  }
  return launch;
}

/// Without a layer, `exec` leaves the project read-only, where few checks could pass.
bool has_layer(const std::string& root) {
  return can_confine_shell() &&
         run_and_capture(check_launch(root, "mkdir .planguard-trial && rmdir .planguard-trial", true))
                 .status == 0;
}

CheckRun run_check(const Launch& launch, const std::string& command, std::chrono::seconds time_limit) {
  constexpr int k_as_timeout_reports = 124;
  const TemporaryFolder folder("planguard-check");
  const std::string log = join_path(folder.path(), "output");
  const Fd output = open_to_append(log);
  const Fd reading = open_to_read(log);
  CheckRun run{.command = command, .status = k_as_timeout_reports, .time = now_ms()};
  const Instant start = instant_now();
  {
    SupervisedCommand process(launch, "", output, output);
    std::optional<ExitStatus> status;
    while (!(status = process.status()) && run.stopped.empty()) {
      sleep_for(Milliseconds(10));
      run.stopped = instant_now() - start > time_limit
                        ? fmt::format("It was stopped after {} s.", time_limit.count())
                    : file_info(output).size > k_most_output
                        ? fmt::format("It was stopped after {} of output.", size_in_words(k_most_output))
                        : "";
    }
    if (status) {
      run.status = status->code;
      run.stopped.clear();
    }
  }
  run.duration_ms = std::chrono::ceil<Milliseconds>(instant_now() - start).count();
  const uint64_t size = file_info(output).size;
  run.output = read_at(reading, size - std::min<uint64_t>(size, k_kept_output), k_kept_output);
  if (const size_t end = run.output.find('\n'); size > k_kept_output && end + 1 < run.output.size()) {
    run.output.erase(0, end + 1);
  }
  return run;
}

Verification work_with_checks(Database& store, const PlanTarget& target, const VerifyRequest& request) {
  Verification work = verify_plan(store, target, request);
  if (!work.why_no_checks.empty()) {
    throw Error(ErrorCode::not_found, work.why_no_checks);
  }
  if (checks_are_running(work)) {
    throw Error(ErrorCode::conflict,
                "the plan's checks are running already. Wait for them, then run `planguard plans verify`");
  }
  return work;
}

std::string approved_checks_text(Database& store, const PlanTarget& target, const Plan& plan) {
  try {
    const std::vector<std::string> commands = checks_of_version(store, target, plan.version);
    return commands.empty() ? "" : fmt::format("Its checks may now be run: `{}`.", join(commands, "`, `"));
  } catch (const Error& error) {
    return fmt::format("Its checks cannot be read, so none will run: {}.", error.what());
  }
}

}  // namespace

std::vector<std::string> checks_of_version(Database& store, const PlanTarget& target, int64_t version) {
  return checks_of(decode_text(read_plan(store, target, version).bytes));
}

std::string scope_warning(const Plan& plan) {
  return plan.write_scope.problem.empty()
             ? ""
             : fmt::format("Its write_scope cannot be read, so Build may change nothing but the plan: {}.",
                           plan.write_scope.problem);
}

std::string remarks_on_approval(Database& store, const PlanTarget& target, const Plan& plan) {
  std::vector<std::string> remarks{scope_warning(plan), approved_checks_text(store, target, plan)};
  std::erase(remarks, "");
  return printable(join(remarks, " "));
}

bool checks_are_running(const Verification& work) {
  const Fd marker = open_to_read(running_marker(work));
  return marker && range_lock_on(marker).has_value();
}

CheckedWork run_checks(Database& store, const PlanTarget& target, const ProofRequest& request) {
  // A result belongs to the worktree's contents, whatever the lists are compared with.
  const Verification before =
      work_with_checks(store, target, {.cwd = request.work.cwd, .session = request.work.session});
  const Fd marker = store.writable() ? open_to_update(running_marker(before)) : Fd();
  if (marker && !try_lock_range(marker, 0)) {
    throw Error(ErrorCode::conflict, "the plan's checks have just been started. Wait for them");
  }
  const std::string contents = contents_fingerprint(before);
  const bool on_layer = has_layer(before.root);
  std::vector<CheckRun> runs;
  for (const Check& check : before.checks) {
    if (request.on_start) {
      request.on_start(check.run.command);
    }
    runs.push_back(run_check(check_launch(before.root, check.run.command, on_layer), check.run.command,
                             request.time_limit));
    runs.back().fingerprint = contents;
    if (store.writable()) {
      change_work_record(store, before.record.plan, before.record.checkout, [&](WorkRecord& record) {
        std::erase_if(record.checks, [&](const CheckRun& run) { return run.command == check.run.command; });
        record.checks.push_back(runs.back());
      });
    }
  }
  CheckedWork result{verify_plan(store, target, {before.top, std::nullopt, request.work.session}),
                     std::ranges::any_of(runs, [](const CheckRun& run) { return run.status != 0; })};
  const bool is_stale = contents_fingerprint(result.verification) != contents;
  if (request.work.base) {
    result.verification = verify_plan(store, target, request.work);
  }
  Verification& after = result.verification;
  after.checks.clear();
  for (const CheckRun& run : runs) {
    after.checks.push_back({run.status != 0 ? Check::State::failed
                            : is_stale      ? Check::State::stale
                                            : Check::State::passed,
                            run});
  }
  if (is_stale) {
    after.notes.emplace_back(
        "Files changed while the checks ran, so their results are stale. Run them again.");
  }
  if (store.writable()) {
    remove_file(running_marker(before));
  } else {
    after.notes.emplace_back(
        "The store cannot be written from this shell, so these results are not recorded.");
  }
  return result;
}

void start_checks(Database& store, const PlanTarget& target, const VerifyRequest& request,
                  const std::vector<std::string>& seen) {
  const Verification work = work_with_checks(store, target, request);
  if (!std::ranges::equal(work.checks, seen, {}, [](const Check& check) { return check.run.command; })) {
    throw Error(ErrorCode::conflict, "the plan's checks have changed, so none was run. Read them again");
  }
  const int64_t started = now_ms();
  // Through a shell that ends at once, so that the caller has no child to wait for.
  run_and_capture({.argv = {"/bin/sh", "-c", "\"$@\" >/dev/null 2>&1 &", "sh", runnable_self(), "plans",
                            "verify", "--run", "--", target.path},
                   .directory = work.root});
  const auto has_begun = [&] {
    return checks_are_running(work) ||
           std::ranges::any_of(work_records(store, work.record.plan), [&](const WorkRecord& record) {
             return !record.checks.empty() && record.checks.back().time >= started;
           });
  };
  for (const Instant limit = instant_now() + std::chrono::seconds(5);
       !has_begun() && instant_now() < limit;) {
    sleep_for(Milliseconds(10));
  }
}

}  // namespace planguard
