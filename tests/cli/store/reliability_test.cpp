// Under contention, crashes and a bad store: no wrong allow, no acknowledged write lost, and always an
// answer.
#include <catch2/catch.hpp>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <random>
#include <set>
#include <thread>

#include "cli/store/rigs.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "support/watching.hpp"
#include "watch/store/sessions.hpp"
#include "watch/store/store.hpp"

namespace planguard::test {
namespace {

constexpr const char* k_policy = "plans: {directory: docs/plans}\nagents: {'*': {deny: [.env]}}\n";
constexpr const char* k_shared = "docs/plans/shared.md";

std::string write_request(const Sandbox& box, const std::string& session, const std::string& agent,
                          const std::string& file) {
  return json_text(box.request("tool", session, agent,
                               {{"tool", "write"}, {"input", {{"path", file}, {"content", "x"}}}}));
}

Runner direct(const Sandbox& box) {
  return [&box](const Texts& arguments, const std::string& input) {
    return answer_of(box.start(arguments, input));
  };
}

Texts update_shared() {
  return {"plans", "update", "shared", "--file", "-", "--force"};
}

/// A project with a planning session `known`, and the plan `shared` with the text "first".
std::string furnish(const Watched& box, const Runner& run) {
  box.project_policy(k_policy);
  REQUIRE(run({"plans", "create", "shared", "--file", "-"}, "first").status == 0);
  return run({"hook"}, json_text(box.request("context", "known", "plan"))).json()["plan_file"].text();
}

/// What must hold whatever state the store is in.
void check_verdicts(const Watched& box, const Runner& run, const std::string& known_plan) {
  const auto verdict = [&](const std::string& request) {
    const Outcome outcome = run({"hook"}, request);
    INFO(request << "\n" << outcome.err);
    REQUIRE(outcome.json()["decision"] == (outcome.status == 0 ? "allow" : "deny"));
    return outcome.status;
  };
  CHECK(verdict(write_request(box, "known", "plan", "src/a.c")) == 2);
  CHECK(verdict(write_request(box, "new", "plan", "src/a.c")) == 2);
  CHECK(verdict(write_request(box, "new", "plan", known_plan)) == 2);
  CHECK(verdict(write_request(box, "builder", "build", ".env")) == 2);
  CHECK(verdict(write_request(box, "builder", "build", "src/a.c")) == 0);
  Json subagent = parse_json(write_request(box, "child", "general", "src/a.c"), "the request");
  subagent["session"]["parent"] = "known";
  CHECK(verdict(json_text(subagent)) == 2);
  CHECK(run({"hook"}, json_text(box.request("context", "new", "plan"))).status == 0);
}

void check_refuses_update(const Watched& box, const Runner& run, const std::string& cause) {
  const Outcome update = run(update_shared(), "second");
  CHECK(update.status == 1);
  CHECK_THAT(update.err, Catch::Contains(cause));
  CHECK(box.read(k_shared) == "first");
}

/// Kills processes at moments spread over their whole life, however fast the machine is just now.
class Killer {
 public:
  explicit Killer(unsigned seed) : m_random(seed) {}

  /// `had_finished` says whether the process had done its work. The span adapts so that about a third have.
  Outcome kill_sometime(Process process, const std::function<bool(const Outcome&)>& had_finished) {
    std::this_thread::sleep_for(m_span * std::uniform_real_distribution<>(0, 1)(m_random));
    Outcome outcome = process.stop(SIGKILL);
    const bool done = had_finished(outcome);
    ++(done ? finished : interrupted);
    m_span *= done ? 0.8 : 1.1;
    return outcome;
  }

  int finished = 0;
  int interrupted = 0;

 private:
  std::mt19937 m_random;
  std::chrono::duration<double, std::milli> m_span{5};
};

bool exited(const Outcome& outcome) {
  return outcome.status != k_killed;
}

void check_store_is_whole(const Watched& box) {
  Database store = box.connect();
  Rows integrity = store.query("PRAGMA integrity_check");
  REQUIRE(integrity.next());
  CHECK(integrity.text(0) == "ok");
  CHECK(store.number(
            "SELECT count(*) FROM plans WHERE version != (SELECT count(*) FROM revisions WHERE plan = id)") ==
        0);
  CHECK(store.number("SELECT count(*) FROM revisions") ==
        store.number("SELECT count(*) FROM events WHERE type = 'plan.changed'"));
}

}  // namespace

TEST_CASE("32 hooks at once on a new store agree, and each session gets a plan of its own", "[reliability]") {
  Watched box;
  const int sessions = GENERATE(1, 32);
  const auto request = [&](int index) {
    Json call = parse_json(write_request(box, fmt::format("s{}", index % sessions), "plan", "src/a.c"),
                           "the request");
    call["session"]["slug"] = "same";
    call["session"]["created"] = 1'800'000'000'000;
    return json_text(call);
  };
  std::vector<Process> hooks;
  hooks.reserve(32);
  for (int index = 0; index < 32; ++index) {
    hooks.push_back(box.start({"hook"}, request(index)));
  }
  std::vector<Outcome> outcomes;
  outcomes.reserve(hooks.size());
  for (Process& hook : hooks) {
    outcomes.push_back(answer_of(std::move(hook)));
  }
  std::set<std::string> plans;
  for (int index = 0; index < 32; ++index) {
    const Outcome& outcome = outcomes[index];
    REQUIRE(outcome.status == 2);
    const Json plan = box.run({"hook"}, request(index)).json()["plan_file"];
    // On a starved machine a hook may give up on the lock. Then it names no plan, rather than a wrong one.
    CHECK((member(outcome.json(), "plan_file").is_null() || outcome.json()["plan_file"] == plan));
    plans.insert(plan.text());
  }
  CHECK(plans.size() == static_cast<size_t>(sessions));
  check_store_is_whole(box);
}

TEST_CASE("of 32 writers at once on a new store, one creates a plan and one updates a version",
          "[reliability]") {
  Watched box;
  Texts winners;
  for (const Texts& command :
       {Texts{"plans", "create", "shared", "--file", "-"},
        Texts{"plans", "update", "shared", "--file", "-", "--expected-version", "1"}}) {
    std::vector<Process> writers;
    writers.reserve(32);
    for (int index = 0; index < 32; ++index) {
      writers.push_back(box.start(command, fmt::format("{}{}", command[1], index)));
    }
    for (int index = 0; index < 32; ++index) {
      const Outcome outcome = answer_of(std::move(writers[index]));
      INFO(outcome.err);
      CHECK((outcome.status == 0 || outcome.status == 3));
      if (outcome.status == 0) {
        winners.push_back(fmt::format("{}{}", command[1], index));
      }
    }
  }
  REQUIRE(winners.size() == 2);
  CHECK(box.revisions(k_shared) == winners);
  CHECK(box.read(k_shared) == winners.back());
}

TEST_CASE("a reader waits while another process rebuilds the log's index", "[reliability]") {
  const Watched box;
  box.plan_file("known");
  box.enter();
  // A connection that holds the index open, whose header a killed writer left torn. It mends it later.
  const Process mender = box.spawn({"python3", "-c", R"(
import sqlite3, sys, time
store = sqlite3.connect(sys.argv[1])
store.execute('SELECT count(*) FROM sessions').fetchall()
index = open(sys.argv[1] + '-shm', 'r+b')
index.write(bytes(96))
index.flush()
print('torn', flush=True)
time.sleep(0.3)
store.execute('SELECT count(*) FROM sessions').fetchall()
time.sleep(60))",
                                    box.store()});
  REQUIRE(eventually([&] { return !mender.output().out.empty(); }));
  Database store = open_store(StoreAccess::read, 20'000);
  CHECK(find_session(store, "known").has_value());
}

TEST_CASE("a reader is the first to come after a writer that was killed at any step", "[reliability]") {
  const Watched box;
  box.write("text.md", "text");
  REQUIRE(box.run({"plans", "create", "first", "--file", "text.md"}).status == 0);
  const std::string call = GENERATE("pwrite64", "fdatasync", "ftruncate");
  int nth = 1;
  for (; was_killed_at(box, call, nth, {"plans", "create", fmt::format("p{}", nth), "--file", "text.md"});
       ++nth) {
    CAPTURE(call, nth);
    const Outcome seen = direct(box)({"events"}, "");
    REQUIRE(seen.err.empty());
    // A writer that changes nothing finds the same, and empties the log.
    box.connect().run_script("PRAGMA wal_checkpoint(TRUNCATE)");
    REQUIRE(box.run({"events"}).out == seen.out);
  }
  CHECK(nth > 1);
}

TEST_CASE("a reader takes a log without a sound header for empty, as a writer does", "[reliability]") {
  const Watched box;
  furnish(box, direct(box));
  const std::string events = box.run({"events"}).out;
  REQUIRE_FALSE(events.empty());
  const std::string start = GENERATE(as<std::string>(), "", "\x37\x7f\x06\x82");
  box.write(box.store() + "-wal", start + std::string(5000, 'x'));
  CHECK(direct(box)({"events"}, "").out == events);
}

TEST_CASE("kill -9 at random moments of hook, command and watcher loses nothing", "[reliability]") {
  constexpr int k_rounds = 1000;
  Watched box;
  const std::string known_plan = furnish(box, direct(box));
  Killer hooks(1);
  Killer commands(2);
  Killer watchers(3);
  std::map<std::string, Json> named_plans;
  Texts acknowledged;
  const std::string padding(5000, '.');

  for (int round = 0; round < k_rounds; ++round) {
    CAPTURE(round);
    const std::string text = fmt::format("round {}{}end", round, padding);
    if (round % 3 == 0) {
      const std::string session = fmt::format("s{}", round);
      const Outcome hook =
          hooks.kill_sometime(box.start({"hook"}, write_request(box, session, "plan", "src/a.c")), exited);
      REQUIRE((hook.status == 2 || hook.status == k_killed));
      REQUIRE_FALSE(contains(hook.out, "\"allow\""));
      if (exited(hook)) {
        named_plans[session] = hook.json()["plan_file"];
      }
    } else if (round % 3 == 1) {
      const Outcome update = commands.kill_sometime(box.start(update_shared(), text), exited);
      INFO(update.err);
      REQUIRE((update.status == 0 || update.status == k_killed));
      if (exited(update)) {
        acknowledged.push_back(text);
      }
      const std::string on_disk = box.read(k_shared);
      REQUIRE((exited(update) ? on_disk == text : on_disk == "first" || on_disk.ends_with(padding + "end")));
    } else {
      box.write(known_plan, text);
      const auto logged = box.log().size();
      const Outcome watcher = watchers.kill_sometime(box.start({"watch"}), [&](const Outcome&) {
        return contains(box.log().substr(logged), "recorded");
      });
      INFO(watcher.err);
      REQUIRE(watcher.status == k_killed);
    }
    // It may not write, so it meets the store just as the kill left it.
    REQUIRE(box.run({"checkpoint", "list"}).err.empty());
  }
  for (const Killer* killer : {&hooks, &commands, &watchers}) {
    CHECK(killer->finished > 20);
    CHECK(killer->interrupted > 20);
  }

  REQUIRE(box.run({"watch", "--once"}).status == 0);
  check_store_is_whole(box);
  for (const std::string& file : {box.path(k_shared), known_plan}) {
    const Texts texts = box.revisions(file);
    CHECK(texts.back() == box.read(file));
    CHECK(std::set(texts.begin(), texts.end()).size() == texts.size());
  }
  const Texts shared = box.revisions(k_shared);
  CHECK(std::ranges::all_of(acknowledged,
                            [&](const std::string& text) { return std::ranges::count(shared, text) == 1; }));
  Database store = box.connect();
  for (const auto& [session, plan] : named_plans) {
    CHECK(store.number("SELECT 1 FROM sessions WHERE id = ? AND plan_path = ?", session, plan.text()) == 1);
  }
  check_verdicts(box, direct(box), known_plan);
}

TEST_CASE("kill -9 while the store is being created leaves a usable one", "[reliability]") {
  Watched box;
  Killer killer(4);
  for (int round = 0; round < 60; ++round) {
    std::filesystem::remove_all(parent_of(box.store()));
    killer.kill_sometime(box.start({"hook"}, write_request(box, "s1", "plan", "src/a.c")), exited);
    REQUIRE(box.try_write("s1", "plan", box.plan_file("s1")).status == 0);
  }
}

TEST_CASE("a full disk changes no verdict, and recording resumes when there is room", "[reliability]") {
  Watched box;
  if (!has_user_namespaces(box)) {
    return;
  }
  const MountedStore disk(box, "mount -t tmpfs -o size=1m,mode=700 tmpfs");
  const Runner run = disk.runner();
  const std::string known_plan = furnish(box, run);
  const auto health = [&] { return run({"watch", "status", "--json"}, "").json(); };
  const bool watched = GENERATE(false, true);
  std::optional<Process> watcher;
  if (watched) {
    watcher.emplace(disk.spawn({binary_path(), "watch"}));
    REQUIRE(eventually([&] { return health()["ready"] == true; }));
  }
  const std::string filler = join_path(parent_of(box.store()), "filler");
  REQUIRE_THAT(answer_of(disk.spawn({"cp", "/dev/zero", filler})).err, Catch::Contains("No space"));

  check_verdicts(box, run, known_plan);
  const std::string large(200'000, 'x');
  const Outcome update = run(update_shared(), large);
  CHECK(update.status == 1);
  CHECK_THAT(update.err, Catch::Contains("space") || Catch::Contains("full"));
  // The plan lies on another disk, so its write may have worked before the store's failed.
  CHECK((box.read(k_shared) == (contains(update.err, "was written") ? large : "first")));
  box.write(known_plan, large);
  if (watched) {
    CHECK(eventually([&] { return health()["problem"].is_string(); }));
  } else {
    CHECK(run({"watch", "--once"}, "").status == 1);
  }

  REQUIRE(answer_of(disk.spawn({"rm", filler})).status == 0);
  if (!watched) {
    CHECK(run({"watch", "--once"}, "").status == 0);
  }
  CHECK(eventually([&] { return occurrences(run({"events"}, "").out, known_plan) == 1; }));
  CHECK(run({"plans", "get", "shared", "--version", "1"}, "").out == "first");
  CHECK(run({"hook"}, write_request(box, "known", "plan", known_plan)).status == 0);
}

TEST_CASE("a read-only store changes no verdict and takes no write", "[reliability]") {
  Watched box;
  if (!has_user_namespaces(box)) {
    return;
  }
  const std::string known_plan = furnish(box, direct(box));
  const MountedStore disk(box, "mount --bind -o ro \"$1\"");
  check_verdicts(box, disk.runner(), known_plan);
  check_refuses_update(box, disk.runner(), "planguard.db");
  CHECK(disk.runner()({"events"}, "").json_lines().size() == 1);
  CHECK(disk.runner()({"watch"}, "").status == 1);
}

TEST_CASE("a locked store changes no verdict and takes no write", "[reliability]") {
  Watched box;
  const std::string known_plan = furnish(box, direct(box));
  {
    Database holder = box.connect();
    const Transaction lock(holder);
    check_verdicts(box, direct(box), known_plan);
    check_refuses_update(box, direct(box), "lock");
    CHECK(box.events().size() == 1);
  }
  CHECK(box.run(update_shared(), "second").status == 0);
}

TEST_CASE("a corrupt or newer store changes no verdict, and is left as it is", "[reliability]") {
  Watched box;
  const std::string known_plan = furnish(box, direct(box));
  box.connect().run_script("PRAGMA wal_checkpoint(TRUNCATE)");
  std::string bytes = box.read(box.store());
  std::string cause = "doctor";
  SECTION("not a database") {
    box.write(box.store(), std::string(bytes.size(), 'x'));
  }
  SECTION("damaged after its first page") {
    box.write(box.store(), bytes.replace(4096, bytes.size(), bytes.size() - 4096, 'x'));
  }
  SECTION("cut short") {
    box.write(box.store(), bytes.substr(0, 5000));
  }
  SECTION("from a newer planguard") {
    box.connect().run_script("PRAGMA user_version = 99; PRAGMA wal_checkpoint(TRUNCATE)");
    cause = "Upgrade";
  }
  bytes = box.read(box.store());
  check_verdicts(box, direct(box), known_plan);
  CHECK(box.try_write("known", "plan", known_plan).status == 2);
  check_refuses_update(box, direct(box), cause);
  for (const Texts& command : {Texts{"events"}, Texts{"watch", "--once"}}) {
    const Outcome outcome = direct(box)(command, "");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Catch::Contains(cause));
  }
  CHECK((box.read(box.store()) == bytes));
}

}  // namespace planguard::test
