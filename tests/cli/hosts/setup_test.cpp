#include <catch2/catch.hpp>
#include <filesystem>

#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

constexpr const char* k_plugin = ".opencode/plugins/planguard.js";
constexpr const char* k_settings = ".opencode/opencode.jsonc";

/// Every file under home, with its content.
std::map<std::string, std::string> files_of(const Sandbox& box) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(box.home)) {
    if (entry.is_regular_file()) {
      files[entry.path()] = box.read(entry.path());
    }
  }
  return files;
}

void make_repository(const Sandbox& box) {
  REQUIRE(box.shell("git init -q .").status == 0);
}

Json init(const Sandbox& box, std::vector<std::string> flags = {}, const std::string& host = "opencode") {
  flags.insert(flags.begin(), {"init", "--host", host});
  return box.json(flags);
}

std::string problems(const Sandbox& box) {
  const Outcome doctor = box.run({"doctor", "--json"});
  const Json report = doctor.json();
  std::string found;
  for (const Json& finding : report["findings"]) {
    found += finding["level"] == "problem" ? text_member(finding, "message") + "\n" : "";
  }
  CHECK(doctor.status == (found.empty() ? 0 : 1));
  return found;
}

}  // namespace

TEST_CASE("init does what its dry run said, repeats without change, and is removed without trace") {
  const Sandbox box("My Projects/it's [here]");
  make_repository(box);
  box.write("opencode.jsonc", "{\n  // shared\n  \"model\": \"a/b\",\n}\n");
  box.write(box.home + "/.config/opencode/opencode.json",
            GENERATE("{\r\n\t\"plugins\": [\"mine\"] // keep\r\n}\r\n",
                     R"({"agent": {"plan": {"permission": {"edit": "ask"}}}})",
                     R"({"plugins": ["-opencode.plan", "mine"], "agents": {"plan": {"steps": 9}}})"));
  const std::vector<std::string> scope =
      GENERATE(std::vector<std::string>{}, std::vector<std::string>{"--global"});
  const auto with = [&](const std::string& flag) {
    std::vector<std::string> flags = scope;
    flags.push_back(flag);
    return flags;
  };
  const auto before = files_of(box);
  const std::string status = box.shell("git status --porcelain -uall").out;

  const Json planned = init(box, with("--dry-run"))["changes"];
  CHECK(files_of(box) == before);
  CHECK(init(box, scope)["changes"] == planned);
  CHECK(box.shell("git status --porcelain -uall").out == status);
  CHECK(init(box, scope)["changes"].empty());
  CHECK(problems(box).empty());

  init(box, with("--remove"));
  CHECK(files_of(box) == before);
  CHECK_FALSE(box.exists(".opencode"));
}

TEST_CASE("init edits a linked settings file through the link, and keeps its mode") {
  const Sandbox box;
  const std::string real = box.home + "/dotfiles/opencode.json";
  const std::string link = box.home + "/.config/opencode/opencode.json";
  box.write(real, "{}\n");
  fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_directories(fs::path(link).parent_path());
  fs::create_symlink(real, link);

  init(box, {"--global"});
  CHECK_THAT(box.read(real), Contains("-opencode.plan"));
  CHECK(fs::status(real).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  init(box, {"--global", "--remove"});
  CHECK(fs::is_symlink(link));
  CHECK(box.read(real) == "{}\n");
}

TEST_CASE("init leaves a project's own settings file alone, also in a worktree") {
  Sandbox box;
  make_repository(box);
  box.write(k_settings, "{ /* the team's */ }\n");
  REQUIRE(box.shell("git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm first && git "
                    "worktree add -q ../side")
              .status == 0);
  box.cwd = box.home + "/side";
  init(box);
  CHECK(box.exists(box.cwd + "/.opencode/opencode.json"));
  CHECK(box.shell("git status --porcelain -uall").out.empty());
}

TEST_CASE("init changes nothing if a settings file is not valid") {
  const Sandbox box;
  box.write(k_settings, "{\n  \"model\" \"a\"\n}");
  const auto before = files_of(box);
  const Outcome outcome = box.run({"init", "--host", "opencode"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("opencode.jsonc") && Contains("2"));
  CHECK(files_of(box) == before);
}

TEST_CASE("the two versions of OpenCode share the plugin until both are removed") {
  const Sandbox box;
  init(box);
  init(box, {}, "opencode-v1");
  init(box, {"--remove"});
  CHECK(problems(box).empty());
  CHECK(box.run({"doctor", "--host", "opencode"}).status == 1);
  init(box, {"--remove"}, "opencode-v1");
  CHECK_FALSE(box.exists(k_plugin));
}

TEST_CASE("init without a host lists those that it finds, and runs none") {
  Sandbox box;
  box.env["PATH"] = box.home + "/bin";
  CHECK(box.json({"init"})["hosts"].empty());

  box.write(box.home + "/bin/opencode", "#!/bin/sh\n: > ran\n");
  fs::permissions(box.home + "/bin/opencode", fs::perms::owner_all);
  init(box);
  const Json hosts = box.json({"init"})["hosts"];
  REQUIRE(hosts.size() == 2);
  CHECK(hosts[0]["found"] == box.home + "/bin/opencode");
  CHECK(hosts[0]["wired"] == Json{"project"});
  CHECK(hosts[1]["wired"].empty());
  CHECK_FALSE(box.exists("ran"));
}

TEST_CASE("init and doctor name each MCP server with the line that would permit it") {
  const Sandbox box;
  box.write("opencode.json",
            R"({"mcp": {"servers": {"my.docs": {"type": "local"}}, "db": {"type": "remote"}}})");
  box.project_policy("tools: {read_only: [db_select]}");
  for (const Outcome& outcome : {box.run({"init", "--host", "opencode"}), box.run({"doctor"})}) {
    CHECK_THAT(outcome.out, Contains(R"(read_only: ["my_docs_*"])") && Contains("may call db_select"));
  }
}

TEST_CASE("doctor proves a denial and leaves nothing behind") {
  const Sandbox box;
  CHECK_THAT(problems(box), Contains("No host is wired"));
  init(box);
  const auto before = files_of(box);
  CHECK_THAT(box.run({"doctor"}).out, Contains("refused Plan a write") && Contains("All is well"));
  CHECK(files_of(box) == before);
}

TEST_CASE("doctor finds what disables the guard") {
  const Sandbox box;
  init(box);
  const auto [file, content, finding] = GENERATE(table<std::string, std::string, std::string>({
      {k_plugin, "export default {", "damaged"},
      {k_settings, "{}", "would let Plan edit"},
      {k_settings, "{}", "built-in plan plugin is on"},
      {k_settings, "{", "opencode.jsonc"},
      {"opencode.json", R"({"plugins": ["-planguard.*"]})", "turns planguard off"},
      {".planguard.yaml", "plan: {}", ".planguard.yaml:1"},
  }));
  box.write(file, content);
  CHECK_THAT(problems(box), Contains(finding));
}

TEST_CASE("doctor finds a binary that has moved or does not deny, and init mends it") {
  const Sandbox box;
  const std::string copy = box.home + "/planguard";
  fs::copy_file(binary_path(), copy);
  REQUIRE(box.spawn({copy, "init", "--host", "opencode"}).wait().status == 0);
  CHECK(problems(box).empty());

  box.write(copy, "#!/bin/sh\nexit 0\n");
  CHECK_THAT(problems(box), Contains("did not refuse"));
  fs::remove(copy);
  CHECK_THAT(problems(box), Contains(copy + ", which is gone"));
  init(box);
  CHECK(problems(box).empty());
}

TEST_CASE("doctor repairs a damaged store only when asked, and keeps the damaged file") {
  const Sandbox box;
  init(box);
  const std::string rubbish(8192, 'x');
  box.write(box.store(), rubbish);
  CHECK_THAT(problems(box), Contains("--repair"));
  CHECK(box.read(box.store()) == rubbish);

  CHECK(box.run({"doctor", "--repair"}).status == 0);
  CHECK(problems(box).empty());
  const auto files = files_of(box);
  CHECK(std::ranges::count_if(files, [&](const auto& file) { return file.second == rubbish; }) == 1);
}

TEST_CASE("a confined shell cannot unwire a host") {
  const Sandbox box;
  init(box);
  const Outcome outcome = box.run({"exec", "--", binary_path(), "init", "--host", "opencode", "--remove"});
  CHECK(outcome.status == 2);
  CHECK(box.exists(k_plugin));
}

}  // namespace planguard::test
