#include "bench/scratch.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/store/store.hpp"
#include "watch/store/verdict_log.hpp"

namespace planguard::bench {
namespace {

Json request(const std::string& event, const std::string& agent, const std::string& cwd) {
  return {{"event", event},
          {"session", {{"id", "ses_" + agent}, {"slug", "bench"}}},
          {"agent", agent},
          {"cwd", cwd}};
}

}  // namespace

// Not under /tmp, which may be in memory, and where a confined shell treats a project as a special case.
Scratch::Scratch(const std::string& binary) : home("/var/tmp/planguard-bench.XXXXXX") {
  if (mkdtemp(home.data()) == nullptr) {
    throw system_failure("create", home);
  }
  project = home + "/project";
  write(".config/planguard/policy.yaml", "watch: {autostart: false}\n");
  write("project/.planguard.yaml",
        "plans:\n  directory: docs/plans\nagents:\n  \"*\": {deny: [.env, \"*.pem\"]}\n");
  write("project/src/a.c", "");
  // Copied, as an installation would be: a file fresh from the linker lies in the page cache in small pieces.
  std::filesystem::copy_file(
      binary.empty() ? environment_variable("PLANGUARD").value_or(BENCH_TOOLS "/../../planguard") : binary,
      home + "/planguard");
  std::filesystem::copy_file(BENCH_TOOLS "/bench_empty", home + "/empty");
  git({"init", "-q"});
}

Scratch::~Scratch() {
  try {
    output_of(planguard({"watch", "stop"}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "could not stop the watcher: %s\n", error.what());
  }
  std::error_code ignored;
  std::filesystem::remove_all(home, ignored);
}

std::string Scratch::write(const std::string& file, const std::string& content) const {
  std::string path = join_path(home, file);
  write_atomically(path, content);
  return path;
}

void Scratch::age(int sessions, int verdicts) {
  setenv("HOME", home.c_str(), 1);
  unsetenv("XDG_DATA_HOME");
  const auto id = [](int number) { return "ses_" + fingerprint(std::to_string(number)); };
  // Copies of a row that the binary itself has made, so that a release with another format can be measured.
  plan_file("ses_old");
  Database store(file_uri(store_path()), true);
  Transaction transaction(store);
  store.run_script("CREATE TEMP TABLE old AS SELECT * FROM sessions WHERE id = 'ses_old'");
  for (int number = 0; number < sessions; ++number) {
    store.run("UPDATE old SET id = ?1, plan_path = ?2 || '/docs/plans/' || ?3, plan_name = ?3", id(number),
              project, fmt::format("{}-an-old-task.md", number));
    store.run("INSERT INTO sessions SELECT * FROM old");
  }
  transaction.commit();
  for (int number = 0; number < verdicts; ++number) {
    log_verdict({.time = now_ms(),
                 .root = project,
                 .session = id(number % sessions),
                 .agent = "build",
                 .tool = "write",
                 .kind = "write",
                 .allowed = true,
                 .rule = "default",
                 .reason = "No rule restricts this path",
                 .paths = {fmt::format("{}/src/{}.c", project, number)}});
  }
}

Job Scratch::planguard(std::vector<std::string> arguments, const std::string& input, int status) {
  arguments.insert(arguments.begin(), home + "/planguard");
  return {arguments, home, write(fmt::format("input-{}", ++m_inputs), input), status};
}

Job Scratch::tool_call(const std::string& agent, const std::string& tool, const Json& input, bool allowed) {
  Json call = request("tool", agent, project);
  call["tool"] = tool;
  call["input"] = input;
  return planguard({"hook"}, json_text(call), allowed ? 0 : 2);
}

Job Scratch::write_call(const std::string& agent, const std::string& path, size_t bytes, bool allowed) {
  return tool_call(agent, "write", {{"path", path}, {"content", sample_text(bytes)}}, allowed);
}

void Scratch::git(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), find_program("git"));
  output_of({.argv = std::move(arguments), .home = home});
}

std::string Scratch::plan_file(const std::string& session) {
  Json call = request("context", "plan", project);
  call["session"]["id"] = session;
  const std::string reply = output_of(planguard({"hook"}, json_text(call)));
  return text_member(parse_json(reply, "the hook's reply"), "plan_file");
}

void Scratch::start_watcher(const std::string& more_user_policy) {
  write(".config/planguard/policy.yaml", "watch: {autostart: true}\n" + more_user_policy);
  plan_file();
  for (int attempt = 0; attempt < 200; ++attempt) {
    if (member(parse_json(output_of(planguard({"watch", "status", "--json"})), "the status"), "ready") ==
        true) {
      return;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  throw Error(ErrorCode::internal, "the watcher did not start");
}

Job Scratch::empty_program() const {
  return {.argv = {home + "/empty"}, .home = home};
}

std::string numbered_source(int number) {
  return fmt::format("src/module{}/part{}/file{}.c", number / 1000, number / 50 % 20, number);
}

void write_numbered_sources(const Scratch& scratch, int count) {
  for (int number = 0; number < count; ++number) {
    const std::string file = join_path(scratch.project, numbered_source(number));
    make_directories(std::string(parent_of(file)));
    std::ofstream(file) << "int x;\n";
  }
}

std::string sample_text(size_t bytes) {
  std::string text;
  while (text.size() < bytes) {
    text += "  if (count > limit) { report(\"too many items\", count); }\n";
  }
  return text.substr(0, bytes);
}

std::vector<std::string> sample_patterns(int count) {
  constexpr std::array k_shapes = {"*.x#", "secret#.txt", "vendor#/", "src/module#/*.gen.c", "**/cache#/**"};
  std::vector<std::string> patterns;
  patterns.reserve(count);
  for (int number = 0; number < count; ++number) {
    patterns.push_back(replace_all(k_shapes.at(number % k_shapes.size()), "#", std::to_string(number)));
  }
  return patterns;
}

std::string policy_denying(const std::vector<std::string>& patterns) {
  return fmt::format("agents:\n  \"*\":\n    deny:\n      - \"{}\"\n", join(patterns, "\"\n      - \""));
}

}  // namespace planguard::bench
