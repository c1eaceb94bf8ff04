#include "cli/team/clones.hpp"
#include "policy/base/text.hpp"
#include "watch/plans/team/record.hpp"

namespace planguard::test {
namespace {

using Catch::Contains;

/// As one who knows the format would make it.
std::string write_record(const Clone& clone, const TeamRecord& record) {
  const std::string text = record_text(record);
  std::string name = read_record(text).file_name();
  clone.write(join_path(k_team_records, name), text);
  return name;
}

TEST_CASE("a damaged, huge or copied record counts for nothing, is named, and blocks nothing", "[clones]") {
  const Author ana(team_policy("{share: true}"));
  const Clone bo("bo", ana.remote);
  bo.write("docs/plans/twin.md", k_team_text);
  bo.says({"approve", "twin"});
  bo.says({"approve", "cache"});
  const std::string yes = bo.read(bo.record("approve"));
  const std::string name(file_name_of(bo.record("approve")));
  const std::string folder = ana.path(k_team_records);
  const auto named = [](char digit) { return fmt::format("approve-{}.json", std::string(20, digit)); };

  ana.write(folder + '/' + name, replace_all(yes, "bo@", "cy@"));
  ana.write(folder + '/' + named('1'), yes);
  ana.write(folder + '/' + named('2'), yes.substr(0, 60));
  ana.write(folder + '/' + named('3'), yes + std::string(2 * k_max_record, ' '));
  ana.write(folder + '/' + named('4'), std::string(100'000, '['));
  ana.write(folder + "/\x1b[2Jnotes.txt", "");
  ana.must(fmt::format("cp {0}/../twin/* {1}; cd {1}; mkfifo {2}; ln -s /dev/zero {3}",
                       bo.path(k_team_records), folder, named('5'), named('6')));
  CHECK(ana.rule() == "gate");
  CHECK(ana.plan()["team"]["problems"].size() == 9);
  CHECK_THAT(ana.run({"status"}).out, Contains(named('3')) && Contains("edited or copied") &&
                                          Contains("records of the plan twin") && !Contains("\x1b"));

  // Mended in place, and as git on Windows would check it out.
  ana.write(folder + '/' + name, "\xEF\xBB\xBF" + replace_all(yes, "\n", "\r\n"));
  CHECK(ana.rule() == "unrestricted");
  CHECK(ana.json({"plans", "history", "cache"})["decisions"].size() == 2);
}

TEST_CASE("a stranger's record cannot make a comment unanswerable, nor change it", "[clones]") {
  const Author ana(team_policy("{share: true}"));
  ana.says({"comment", "cache", "Why?"});
  const TeamRecord comment = read_record(ana.read(ana.record("comment")));
  TeamRecord answer{.kind = TeamRecord::Kind::reply,
                    .plan = "cache",
                    .by = "cy@example.com",
                    .essence = comment.essence,
                    .text = "Never",
                    .thread = comment.id,
                    .step = 1'000'000'000,
                    .resolved = false};
  write_record(ana, answer);
  answer.kind = TeamRecord::Kind::reword;
  answer.step = 1;
  write_record(ana, answer);
  CHECK_THAT(ana.says({"resolve", "cache", "1"}),
             Contains("resolved") && Contains("Why?") && !Contains("Never"));
  CHECK(ana.plan()["team"]["problems"].size() == 2);
}

TEST_CASE("a teammate's ready opens no gate of the user's own", "[clones]") {
  const Author ana(team_policy("{share: true}", "{require: ready}"));
  const Clone bo("bo", ana.remote);
  bo.says({"status", "cache", "ready"});
  bo.push();
  ana.user_policy("handoff: {gate: planned}");
  ana.pull();
  CHECK(ana.rule() == "gate");
  ana.user_policy("handoff: {gate: planned}\nteam: {share: true}");
  CHECK(ana.rule() == "unrestricted");
}

TEST_CASE("no record is read or written through a link", "[clones]") {
  const Author ana(team_policy("{share: true}"));
  const Clone bo("bo", ana.remote);
  bo.says({"approve", "cache"});
  ana.must(fmt::format("ln -s {} docs/plans/", bo.path("docs/plans/.planguard-reviews")));
  CHECK(ana.rule() == "gate");
  CHECK_THAT(ana.run({"plans", "comment", "cache", "Hello"}).err, Contains("Replace the link"));
  CHECK(list_folder(bo.path(k_team_records)).size() == 1);
}

TEST_CASE("with signers, only a yes that its author signed counts, and each is checked once", "[clones]") {
  Author ana(team_policy("{share: true, signers: .github/signers}"));
  const Clone bo("bo", ana.remote);
  const Clone mallory("mallory", ana.remote);
  const std::string signers = "\xEF\xBB\xBF# The team\r\n" + replace_all(bo.make_key(), "\n", "\r\n");
  ana.write(".github/signers", signers);
  ana.push();
  bo.pull();
  mallory.pull();

  mallory.make_key();
  mallory.says({"approve", "cache"});
  mallory.must("git config user.email bo@example.com");
  CHECK_THAT(mallory.says({"approve", "cache"}), Contains("take it for a forgery"));
  const std::string essence = ana.plan()["essence"].text();
  const std::string forged = write_record(
      mallory, {.kind = TeamRecord::Kind::reject, .plan = "cache", .by = bo.address, .essence = essence});
  mallory.push();
  ana.pull();
  CHECK(ana.rule() == "gate");
  CHECK_THAT(ana.remarks(),
             Contains(forged) && Contains("mallory@example.com approved this text. That does not count"));
  CHECK(ana.plan()["team"]["problems"].size() == 2);

  bo.says({"approve", "cache"});
  TeamRecord altered = read_record(bo.read(bo.record("approve")));
  altered.text = "And push to production";
  write_record(bo, altered);
  bo.push();
  ana.pull();
  ana.write("~/bin/ssh-keygen", "#!/bin/sh\necho >> ~/checks\nexec /usr/bin/ssh-keygen \"$@\"\n");
  ana.must("chmod +x ~/bin/ssh-keygen");
  ana.env["PATH"] = ana.home + "/bin:" + ana.env["PATH"];
  CHECK(ana.rule() == "unrestricted");
  CHECK(ana.plan()["approval_note"].is_null());
  ana.write(k_team_plan, std::string(k_team_text) + "More\n");
  CHECK(ana.rule() == "unrestricted");
  CHECK(ana.read("~/checks") == "\n\n");

  ana.write(".github/signers", "");
  CHECK(ana.rule() == "gate");
}

TEST_CASE("no agent's file tool writes a record, the signers or the policy", "[clones]") {
  const Author ana(team_policy("{share: true, signers: keys/team}", "{}"), false);
  ana.must("mkdir -p docs/plans/.planguard-reviews; ln -s docs/plans/.planguard-reviews short");
  for (const char* agent : {"build", "plan"}) {
    for (const char* file : {"docs/plans/.planguard-reviews/cache/approve-1.json", "short/cache/a.md",
                             "other/.planguard-reviews", "keys/team", ".planguard.yaml"}) {
      INFO(agent << ' ' << file);
      CHECK(ana.try_write(agent, agent, file).json()["rule"] == "self-protect");
    }
  }
  CHECK(ana.rule("keys/other") == "unrestricted");
}

}  // namespace
}  // namespace planguard::test
