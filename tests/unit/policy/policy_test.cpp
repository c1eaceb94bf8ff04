#include <catch2/catch.hpp>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/config/parse.hpp"
#include "policy/rules/tool_rules.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

Policy policy_of(const std::string& project, const std::string& user = "") {
  const Surroundings around{"/h/shop", "/h",
                            [](const std::string& name) {
                              return name == "PLANS" ? std::optional<std::string>("/srv/plans")
                                                     : std::nullopt;
                            },
                            [](const std::string& path) {
                              return path == "/h/shop/trap" ? std::string("/h/.claude/commands") : path;
                            },
                            [](const std::string& path) { return path == "/etc"; }};
  return parse_policy({{"user.yaml", user, true}, {"project.yaml", project, false}}, around);
}

std::string rule_for(const Policy& policy, const std::string& agent, const std::string& file,
                     bool under_planner = false) {
  const Writer writer{agent, under_planner || policy.is_planning_agent(agent),
                      under_planner ? "" : policy.plans_directory + "/own.md"};
  const Verdict verdict = judge_write(policy, writer, {file.starts_with('/') ? file : "/h/shop/" + file});
  return fmt::format("{}{}", verdict.allowed ? "allow " : "deny ", std::string(name_of(verdict.rule)));
}

std::string utf16(const std::string& ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char letter : ascii) {
    bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  }
  return bytes;
}

TEST_CASE("no policy at all is a working policy") {
  const std::string text =
      GENERATE("", "# only a comment\n", "---\n", "\xEF\xBB\xBF\r\n", "plans:\nagents:\n", "{}");
  const Policy policy = policy_of(text);
  CHECK(policy.plans_directory == "/h/.opencode/plan");
  CHECK(rule_for(policy, "plan", "/h/.opencode/plan/own.md") == "allow plan-file");
  CHECK(rule_for(policy, "plan", "src/a.c") == "deny plan-mode");
  CHECK(rule_for(policy, "build", "src/a.c") == "allow unrestricted");
}

TEST_CASE("a policy reads the same however it was saved") {
  const std::string clean = "plans:\n  directory: docs/plans\nagents:\n  build:\n    deny: [.env]\n";
  const std::string text = GENERATE_COPY(
      as<std::string>(), clean, replace_all(clean, "\n", "\r\n"), replace_all(clean, "\n", "\r"),
      "\xEF\xBB\xBF" + clean, "---\n" + clean + "...\n", utf16(clean, false), utf16(clean, true),
      "# caf\xE9\n" + clean, replace_all(clean, "[.env]", ".env"), replace_all(clean, "plans\n", "plans/\n"),
      replace_all(clean, "build", "Build"),
      "{\n\t\"plans\": {\"directory\": \"docs/plans\"},\n\t\"agents\": {\"build\": {\"deny\": "
      "[\".env\"]}}\n}",
      "plans: {directory: ./docs/plans}\nagents:\n  a: &rules {deny: [.env]}\n  build: {<<: *rules}\n");
  INFO(text);
  const Policy policy = policy_of(text);
  CHECK(policy.plans_directory == "/h/shop/docs/plans");
  CHECK(rule_for(policy, "build", "api/.env") == "deny deny-list");
}

TEST_CASE("the plans directory expands home, variables and the project's name") {
  CHECK(policy_of("plans: {directory: ~/my plans}").plans_directory == "/h/my plans");
  CHECK(policy_of("plans:\n  directory: ${PLANS}/{project}").plans_directory == "/srv/plans/shop");
  CHECK(policy_of("", "plans: {directory: \"~\"}").plans_directory == "/h");
}

TEST_CASE("a mistake is reported with its place, cause and cure") {
  const auto [text, place, advice] = GENERATE(table<std::string, std::string, std::string>({
      {"plans_directory: docs/plans", "1:1", "Did you mean `plans.directory`?"},
      {"plans.directory: docs/plans", "1:1", "indented under `plans:`"},
      {"plans_dir: docs/plans", "1:1", "`plans.directory`"},
      {"colour: red", "1:1", "The keys here are version, plans"},
      {"directory: docs/plans", "1:1", "`plans.directory`"},
      {"plan:\n  directory: x", "1:1", "Did you mean `plans`?"},
      {"plans:\n  dir: x", "2:3", "`plans.directory`"},
      {"plans:\n  acess: directory", "2:3", "`plans.access`"},
      {"plans:\n  access: session_file", "2:11", "Did you mean \"session-file\"?"},
      {"plans:\n  directory: ~", "2:14", "write \"~\""},
      {"plans:\n  directory:\nwatch: {}", "2:3", "it is empty"},
      {"plans:\n\tdirectory: x", "2:1", "tab"},
      {"plans:\n\u00A0\u00A0directory: x", "2:1", "no-break"},
      {"plans:\n  directory:docs", "2:3", "space after each colon"},
      {"plans:\n  directory: docs\\plans", "2:14", "Write docs/plans"},
      {"plans:\n  directory: $HOME/plans", "2:14", "${HOME}/plans"},
      {"plans:\n  directory: ${NOPE}/plans", "2:14", "${NOPE}"},
      {"plans:\n  directory: \"docs\n", "2:", "quote"},
      {"plans:\n  filename: {created}.md", "2:", "filename: \"{created}.md\""},
      {"plans:\n  filename: \"{slog}.md\"", "2:13", "Did you mean {slug}?"},
      {"plans:\n  filename: \"../{slug}.md\"", "2:13", "plain, visible file name"},
      {"plans:\n  filename: \"{slug}.txt\"", "2:13", "end in .md"},
      {"```yaml\nplans: {}\n```", "1:1", "Markdown code fence"},
      {"plans: {}\nplans: {}", "2:1", "repeated from line 1"},
      {"agents:\n  docs: {}\n  Docs: {}", "3:3", "repeated"},
      {"agents:\n  deny: [.env]", "2:3", "agent's name"},
      {"agents:\n  *: {deny: [a]}", "2:", "\"*\""},
      {"agents:\n  a:\n    deny: [*.pem]", "3:", "\"*.pem\""},
      {"agents:\n  a:\n    deny:\n      - **/key", "4:", "\"**/key\""},
      {"agents:\n  a:\n    deny:\n      - !keep", "4:9", "in quotes: \"!keep\""},
      {"agents:\n  a:\n    deny: [“*.pem”]", "3:12", "typographic quotes"},
      {"agents:\n  a:\n    deny: .env, key", "3:11", "Write a list as"},
      {"agents:\n  a:\n    deny:\n      - x\n        - y", "4:9", "runs on"},
      {"agents:\n  a:\n    deny: |\n      .env\n      key", "3:11", "start each line with \"- \""},
      {"agents:\n  a:\n    deny: >\n      .env\n      key\n", "3:11", "start each line with \"- \""},
      {"agents:\n  a:\n    deny:\n      - |\n        .env\n        key", "4:9", "several lines"},
      {"agents:\n  a:\n    deny:\n      - .env# secret", "4:9", "space before the #"},
      {"agents:\n  a:\n    denny: [x]", "3:5", "Did you mean `deny`?"},
      {"agents:\n  a:\n    allow:", "3:5", "allow: []"},
      {"watch: {autostart: maybe}", "1:20", "true or false"},
      {"future: 1\nversion: 2", "2:10", "Upgrade planguard"},
      {"handoff:\n  trigger: auto", "2:1", "ready or approved"},
      {"tests: [{agent: a}]", "1:9", "all three keys"},
      {"plans: {}\n---\nwatch: {}", "3:1", "second document"},
      {",", "1:", "not valid YAML"},
      {"- a", "1:1", "must be a map"},
  }));
  INFO(text);
  CHECK_THROWS_WITH(policy_of(text), Catch::StartsWith("project.yaml:" + place) && Contains(advice));
}

TEST_CASE("a cloned project is not trusted, while the user is") {
  const std::string text = GENERATE(
      "self_protect: false", "shell: {confine: off}", "handoff: {run: [x]}", "shell: {writable: [~/.ssh]}",
      "shell: {writable: [trap]}", "agents: {plan: {allow: [~/.bashrc]}}",
      "agents: {plan: {allow: [../other/]}}", "agents: {plan: {allow: [/etc/]}}", "plans: {directory: \"~\"}",
      "plans: {directory: /}", "plans: {directory: ~/.claude/commands}",
      "plans: {directory: ../other/.github}", "plans: {directory: trap}");
  INFO(text);
  CHECK_THROWS_WITH(policy_of(text), Contains("user policy"));
  CHECK_NOTHROW(policy_of("", text));
}

TEST_CASE("a project may choose visible places, and those within the user's plans directory") {
  CHECK_NOTHROW(policy_of("plans: {directory: ~/plans}"));
  CHECK_NOTHROW(policy_of("plans: {directory: .plans}"));
  CHECK_NOTHROW(policy_of("plans: {directory: ~/.opencode/plan/shop}"));
  CHECK_NOTHROW(policy_of("plans: {directory: ~/.notes/shop}", "plans: {directory: ~/.notes}"));
  const Policy policy = policy_of("agents: {plan: {allow: [/notes/]}}");
  CHECK(rule_for(policy, "plan", "notes/a") == "allow allow-list");
  CHECK(rule_for(policy, "plan", "/notes/a") == "deny plan-mode");
}

TEST_CASE(
    "across the two files denials and planners add up, allow lists intersect, and the rest is replaced") {
  const Policy policy = policy_of(
      "plans: {directory: b, agents: [Architect]}\nagents: {docs: {allow: [docs/, src/], deny: [b.md]}}",
      "plans: {directory: a, create: always}\nagents: {docs: {allow: [docs/, lib/], deny: [a.md]}}");
  CHECK(policy.plans_directory == "/h/shop/b");
  CHECK(describe(policy.origin_of("plans.create")) == "user.yaml:1");
  CHECK(policy.planning_agents == std::vector<std::string>{"plan", "architect"});
  CHECK(rule_for(policy, "docs", "docs/c.md") == "allow allow-list");
  CHECK(rule_for(policy, "docs", "docs/a.md") == "deny deny-list");
  CHECK(rule_for(policy, "docs", "docs/b.md") == "deny deny-list");
  CHECK(rule_for(policy, "docs", "src/c") == "deny not-listed");
  CHECK(rule_for(policy, "docs", "lib/c") == "deny not-listed");
}

TEST_CASE("only a planning agent's own allow list widens Plan mode") {
  const Policy policy = policy_of(
      "agents: {'*': {allow: [src/, docs/, notes/]}, docs: {allow: [docs/]}, plan: {allow: [notes/]}}");
  CHECK(rule_for(policy, "plan", "notes/a") == "allow allow-list");
  CHECK(rule_for(policy, "plan", "src/a.c") == "deny plan-mode");
  CHECK(rule_for(policy, "plan", "/h/.opencode/plan/own.md") == "allow plan-file");
  CHECK(rule_for(policy, "docs", "docs/a.md") == "allow allow-list");
  CHECK(rule_for(policy, "docs", "docs/a.md", true) == "deny plan-mode");
}

TEST_CASE("a planner is told of every list that narrows its own") {
  const Policy policy =
      policy_of("agents: {plan: {allow: [src/, notes/]}}", "agents: {plan: {allow: [notes/]}}");
  const Verdict verdict = judge_write(policy, {"plan", true, "/p.md"}, {"/h/shop/src/a.c"});
  CHECK(std::string(name_of(verdict.rule)) == "not-listed");
  CHECK_THAT(verdict.reason, Contains("user.yaml:1") && Contains("src/, notes/ (and is also among: notes/)"));
}

TEST_CASE("a denied name does not count against the hidden folder that holds a plan outside the project") {
  const std::string deny = "agents: {'*': {deny: [.opencode/, '.*', plan/, private/, secret.md]}}\n";
  const Policy policy = policy_of(deny + "plans: {access: directory}");
  for (const char* agent : {"plan", "build"}) {
    CHECK_THAT(rule_for(policy, agent, "/h/.opencode/plan/own.md"), Catch::StartsWith("allow"));
    CHECK_THAT(rule_for(policy, agent, "/h/.opencode/plan/a/other.md"), Catch::StartsWith("allow"));
    for (const char* file : {"/h/.opencode/plan/private/a.md", "/h/.opencode/plan/secret.md",
                             "/h/.opencode/plan/a.sh", "/h/.opencode/a.md", ".opencode/a.md"}) {
      CHECK(rule_for(policy, agent, file) == "deny deny-list");
    }
  }
  const Writer adopter{"plan", true, "/h/.claude/plans/a.md"};
  CHECK(judge_write(policy, adopter, {adopter.plan_file}).allowed);
  CHECK(judge_write(policy, {"plan", true, "/srv/a.md"}, {"/srv/a.md", {"/h/.opencode/plan/a.md"}}).allowed);
}

TEST_CASE("a deny rule that names the plan's place holds, and the plan is then not offered") {
  const std::string text =
      GENERATE("agents: {'*': {deny: [~/.opencode/]}}", "agents: {'*': {deny: ['*.md']}}",
               "plans: {directory: ~/private}\nagents: {'*': {deny: [private/]}}",
               "plans: {directory: .opencode/plan}\nagents: {'*': {deny: [.opencode/]}}");
  const Policy policy = policy_of(text);
  const Writer planner{"plan", true, policy.plans_directory + "/own.md"};
  const Verdict verdict = judge_write(policy, planner, {planner.plan_file});
  CHECK(std::string(name_of(verdict.rule)) == "deny-list");
  CHECK_THAT(verdict.reason, Contains(planner.plan_file) && !Contains("you may write"));
}

TEST_CASE("a planner's tools and shell follow the policy") {
  const Writer planner{"plan", true, "/p.md"};
  const Policy policy = policy_of("tools: {read_only: [\"docs_*\"]}");
  CHECK(judge_planners_tool(policy, planner, "docs_search").allowed);
  CHECK_THAT(judge_planners_tool(policy, planner, "fs_save").reason,
             Contains("policy allow-tool \"fs_save\"") && Contains("/p.md"));
  CHECK(judge_planners_shell(policy, planner, "rm x", true).confine);
  CHECK_FALSE(judge_planners_shell(policy, planner, "rm x", false).allowed);
  CHECK(judge_planners_shell(policy, planner, "git status", false).allowed);
  CHECK_FALSE(
      judge_planners_shell(policy_of("", "shell: {confine: require}"), planner, "git status", false).allowed);
  const Verdict unconfined =
      judge_planners_shell(policy_of("", "shell: {confine: off}"), planner, "rm x", true);
  CHECK((unconfined.allowed && !unconfined.confine));
}

TEST_CASE("a policy past a limit is refused by name") {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 30; ++level) {
    bomb += fmt::format("a{}: &a{} [{}]\n", level, level,
                        replace_all("@,@,@,@,@,@,@,@,@", "@", fmt::format("*a{}", level - 1)));
  }
  CHECK_THROWS_WITH(policy_of(bomb), Contains("limit of 1 MiB"));
  CHECK_THROWS_WITH(policy_of(std::string(100000, '[')), Contains("limit of 256"));
  CHECK_THROWS_WITH(policy_of(replace_all(std::string(300, '-'), "-", "- ") + "x"), Contains("limit of 256"));
  CHECK_THROWS_WITH(policy_of(std::string(2000000, '#')), Contains("limit of 1 MiB"));
  CHECK_THROWS_WITH(policy_of("a: &a [*a]"), Contains("holds it"));
}

}  // namespace
}  // namespace planguard::test
