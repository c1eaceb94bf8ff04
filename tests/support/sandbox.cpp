#include "support/sandbox.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "support/build_facts.hpp"
#include "watch/os/argv.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"

namespace planguard::test {
namespace {

std::string content_of(const std::string& file) {
  return read_file(file, 1024 * k_mebibyte).value_or("");
}

}  // namespace

std::vector<Json> Outcome::json_lines() const {
  std::vector<Json> documents;
  for (const std::string_view line : split_lines(out)) {
    documents.push_back(parse_json(std::string(line), "a line of standard output"));
  }
  return documents;
}

Process::Process(Process&& other) noexcept
    : m_pid(std::exchange(other.m_pid, 0)), m_output_stem(std::move(other.m_output_stem)) {}

Process::~Process() {
  if (m_pid > 0) {
    kill(m_pid, SIGKILL);
    waitpid(m_pid, nullptr, 0);
  }
}

Outcome Process::output() const {
  return {-1, content_of(m_output_stem + ".out"), content_of(m_output_stem + ".err")};
}

Outcome Process::wait() {
  int status = 0;
  if (m_pid <= 0 || waitpid(std::exchange(m_pid, 0), &status, 0) < 0) {
    FAIL("the process was waited for already");
  }
  Outcome outcome = output();
  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return outcome;
}

Outcome Process::stop(int signal) {
  if (m_pid > 0) {
    kill(m_pid, signal);
  }
  return wait();
}

Sandbox::Sandbox(const std::string& project_name) {
  std::string pattern = std::filesystem::temp_directory_path() / "planguard-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw system_failure("create", pattern);
  }
  base = real_path(pattern);
  home = base + "/home";
  cwd = project = join_path(home, project_name);
  env = {{"HOME", home}, {"PATH", "/usr/bin:/bin:/usr/sbin:/sbin"}, {"LANG", "C.UTF-8"}, {"TZ", "UTC"}};
  // Current git would go on in the background after a commit, and change files that a test compares.
  env["GIT_CONFIG_PARAMETERS"] = "'maintenance.auto=false'";
  for (const char* name : {"ASAN_OPTIONS", "UBSAN_OPTIONS", "GIT_DEFAULT_REF_FORMAT"}) {
    if (const auto options = environment_variable(name)) {
      env[name] = *options;
    }
  }
  make_directories(project + "/.git");
  make_directories(base + "/output");
  user_policy("");
}

Sandbox::~Sandbox() {
  try {
    cwd = base;
    if (path_exists(home + "/.local/state/planguard")) {
      run({"watch", "stop"});
    }
    std::filesystem::remove_all(base);
  } catch (const std::exception& error) {
    WARN("could not clean up: " << error.what());
  }
}

std::string Sandbox::path(const std::string& relative) const {
  return normal_path(join_path(project, expand_home(relative, home)));
}

void Sandbox::write(const std::string& file, const std::string& content) const {
  make_directories(std::string(parent_of(path(file))));
  if (!(std::ofstream(path(file), std::ios::binary) << content << std::flush)) {
    throw system_failure("write", path(file));
  }
}

std::string Sandbox::read(const std::string& file) const {
  return content_of(path(file));
}

bool Sandbox::exists(const std::string& file) const {
  return path_exists(path(file));
}

void Sandbox::user_policy(const std::string& yaml) const {
  write("~/.config/planguard/policy.yaml",
        contains(yaml, "watch:") ? yaml : yaml + "\nwatch: {autostart: false}\n");
}

void Sandbox::enter() const {
  setenv("HOME", home.c_str(), 1);
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}) {
    unsetenv(name);
  }
}

Process Sandbox::spawn(const std::vector<std::string>& argv, const std::string& input) const {
  static int started = 0;
  const std::string stem = fmt::format("{}/output/{}", base, ++started);
  write(stem + ".in", input);
  std::vector<std::string> variables;
  variables.reserve(env.size());
  // `./dev test git` names the folder of another git, which stands in for the system's.
  const auto git = environment_variable("PLANGUARD_TEST_GIT");
  for (const auto& [name, value] : env) {
    variables.push_back(fmt::format(
        "{}={}", name, git && name == "PATH" ? replace_all(value, "/usr/bin", *git + ":/usr/bin") : value));
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, (stem + ".in").c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, (stem + ".out").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, (stem + ".err").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawn_file_actions_addchdir_np(&actions, cwd.c_str());
  pid_t pid = 0;
  errno =
      posix_spawnp(&pid, argv[0].c_str(), &actions, nullptr, argv_of(argv).data(), argv_of(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (pid == 0) {
    throw system_failure("start", argv[0]);
  }
  return {pid, stem};
}

Process Sandbox::start(std::vector<std::string> arguments, const std::string& input) const {
  arguments.insert(arguments.begin(), binary_path());
  return spawn(arguments, input);
}

Outcome Sandbox::run(const std::vector<std::string>& arguments, const std::string& input) const {
  return start(arguments, input).wait();
}

Json Sandbox::json(std::vector<std::string> arguments, const std::string& input) const {
  arguments.emplace_back("--json");
  const Outcome outcome = run(arguments, input);
  INFO("planguard " << join(arguments, " ") << "\n" << outcome.out << outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.json();
}

Outcome Sandbox::shell(const std::string& script) const {
  return spawn({"/bin/sh", "-c", script}).wait();
}

Json Sandbox::request(const std::string& event, const std::string& session, const std::string& agent,
                      const Json& more) const {
  Json request = {{"event", event},
                  {"session", {{"id", session}, {"created", 1700000000000}, {"slug", session}}},
                  {"agent", agent},
                  {"cwd", cwd}};
  merge_patch(request, more);
  return request;
}

Outcome Sandbox::try_write(const std::string& session, const std::string& agent,
                           const std::string& file) const {
  return hook(request("tool", session, agent,
                      {{"tool", "write"}, {"input", {{"path", file}, {"content", "text\n"}}}}));
}

Json Sandbox::context(const std::string& session, const std::string& agent) const {
  const Outcome outcome = hook(request("context", session, agent));
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.json();
}

std::string Sandbox::plan_file(const std::string& session) const {
  const Json reply = context(session, "plan");
  INFO(json_text(reply));
  REQUIRE(member(reply, "plan_file").is_string());
  return text_member(reply, "plan_file");
}

std::vector<Json> Sandbox::events(const std::string& type) const {
  const Outcome outcome = run({"events"});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  std::vector<Json> events = outcome.json_lines();
  std::erase_if(events,
                [&](const Json& event) { return !type.empty() && text_member(event, "type") != type; });
  return events;
}

void merge_patch(Json& document, const Json& patch) {
  if (!patch.is_object()) {
    document = patch;
    return;
  }
  if (!document.is_object()) {
    document = Json::object();
  }
  for (const auto& [key, value] : patch.items()) {
    value.is_null() ? document.erase(key) : merge_patch(document[key], value);
  }
}

std::string binary_path() {
  return environment_variable("PLANGUARD").value_or(std::string(k_build.binary));
}

std::string source_path(const std::string& relative) {
  return join_path(k_build.source_folder, relative);
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

}  // namespace planguard::test

std::ostream& planguard::operator<<(std::ostream& out, const Json& value) {
  return out << json_text(value);
}
