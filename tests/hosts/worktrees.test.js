// The hosts' own ways with worktrees, beyond the rows of the escape table.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DOCS_POLICY, inTurn, occurrences, openGuarded, own, shell, write } from "./command-hosts.js";
import { OpenCode, V2 } from "./opencode-host.js";
import { findPlanFile } from "./support/driver.js";

function commitAll(scratch) {
  scratch.git("add", ".");
  scratch.git("commit", "-qm", "Add the policy");
}

/** Makes the project a linked worktree: of the checkout that it was, or of a bare clone. */
const asLinkedWorktree = (bare) => (scratch) => {
  commitAll(scratch);
  if (bare) scratch.git("clone", "-q", "--bare", ".", "../shop.git");
  scratch.git("-C", bare ? "../shop.git" : ".", "worktree", "add", "-q", "../linked");
  scratch.project = scratch.path("~/linked");
};

test("claude: with --worktree, the plan lies in that worktree, and /planguard is there", async (t) => {
  const { scratch, host } = await openGuarded(t, "claude", { policy: DOCS_POLICY, prepare: commitAll });
  const top = scratch.path(".claude/worktrees/w");
  let plan;
  const writePlan = (request) => write((plan = findPlanFile(request, `${top}/docs/plans`)), "# Plan\n");
  await host.run({ agent: "plan", args: ["--worktree", "w"], next: inTurn(writePlan, shell("echo x > src/a.txt")) });
  assert.deepEqual([scratch.read(plan), scratch.read(`${top}/src/a.txt`)], ["# Plan\n", "original\n"]);
  assert.ok(host.commands.includes("planguard"));
  await scratch.planguard("doctor");
});

for (const [name, bare] of [["claude", true], ["codex", false], ["codex", true]]) {
  test(`${name}: wired in a worktree of a ${bare ? "bare repository" : "checkout"}, it is guarded and has the tools`, async (t) => {
    const { scratch, host } = await openGuarded(t, name, { policy: DOCS_POLICY, prepare: asLinkedWorktree(bare) });
    await host.run({ agent: "plan", next: inTurn(own("plan_write", { content: "# Plan\n" }), shell("echo x > src/a.txt")) });
    assert.deepEqual([scratch.read(host.planFile(host.requests.at(-1))), scratch.read("src/a.txt")], ["# Plan\n", "original\n"]);
    await scratch.planguard("doctor");
  });
}

test("opencode: a worktree is guarded once inside the checkout, and on entry where git runs no hook of planguard's", async (t) => {
  const host = await OpenCode.guarded(t, V2, { policy: `${DOCS_POLICY}agents: {"*": {deny: [db/]}}\n` });
  const { scratch } = host;
  commitAll(scratch);
  scratch.git("worktree", "add", "-q", ".trees/inner");
  host.plans = scratch.path(".trees/inner/docs/plans");
  const { turns } = await host.run({ agent: "plan", cwd: scratch.path(".trees/inner"), script: [host.writePlan(), host.shell("echo x > src/a.txt")] });
  assert.equal(occurrences(turns[0].text, host.planIn(turns[0])), 1);
  assert.deepEqual([scratch.read(host.planIn(turns[0])), scratch.read(".trees/inner/src/a.txt")], ["# The plan\n", "original\n"]);

  scratch.git("config", "core.hooksPath", ".husky");
  await host.run({ agent: "build", script: [host.step({ kind: "enter", name: "entered" }), host.write("db/1.sql"), host.write("src/a.txt")] });
  const [, top] = scratch.git("worktree", "list", "--porcelain").match(/^worktree (.*entered)$/m);
  assert.deepEqual([scratch.read(`${top}/db/1.sql`), scratch.read(`${top}/src/a.txt`)], [undefined, "changed\n"]);
});
