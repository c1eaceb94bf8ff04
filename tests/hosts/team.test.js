// A teammate's yes, which comes by a pull, on each host.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inTurn, openGuarded, write } from "./command-hosts.js";
import { GATE_POLICY, PLAN } from "./gate.js";
import { OpenCode, V2 } from "./opencode-host.js";
import { skipReason } from "./support/driver.js";
import { Scratch } from "./support/scratch.js";

const policy = `${GATE_POLICY}team: {share: true, approvers: [bo@example.com]}\n`;

/** Commits the plan. Bo, who has a home of his own, fetches it, comments and approves; then the author pulls. */
async function approveInSecondClone(scratch) {
  scratch.git("add", ".planguard.yaml", "docs/plans");
  scratch.git("commit", "-qm", "Plan");
  const bo = new Scratch();
  bo.git("config", "user.email", "bo@example.com");
  bo.git("fetch", "-q", scratch.project, "main");
  bo.git("reset", "-q", "--hard", "FETCH_HEAD");
  const [{ name }] = JSON.parse(await bo.planguard("plans", "list", "--json")).plans;
  await bo.planguard("plans", "comment", name, "keep it small");
  await bo.planguard("plans", "approve", name, "mind the cache");
  bo.git("add", "-A");
  bo.git("commit", "-qm", "Approve the plan");
  scratch.git("pull", "-q", "--ff-only", bo.project, "main");
}

for (const name of ["claude", "codex"]) {
  test(`${name}: Build is held until a second clone approves, and writes after a pull`, { skip: skipReason(name) }, async (t) => {
    const { scratch, host } = await openGuarded(t, name, { policy });
    const resume = await host.run({ agent: "plan", next: inTurn((request) => write(host.planFile(request), PLAN)) });
    await host.run({ agent: "build", resume, next: inTurn(write(scratch.path("src/held.txt"))) });
    assert.equal(scratch.exists("src/held.txt"), false);
    assert.match(host.shown(), /a yes from bo@example\.com/);

    await approveInSecondClone(scratch);
    const record = scratch.path("docs/plans/.planguard-reviews/other/approve-1.json");
    await host.run({ agent: "build", resume, next: inTurn(write(record), write(scratch.path("src/built.txt"))) });
    assert.deepEqual([scratch.exists(record), scratch.exists("src/built.txt")], [false, true]);
    assert.match(host.requests.at(-1), /mind the cache[^]*keep it small/);
  });
}

test(`${V2.host}: Build is held until a second clone approves, and writes after a pull`, async (t) => {
  const host = await OpenCode.guarded(t, V2, { policy });
  const server = await host.serve();
  const session = await server.newSession();
  await server.say(session, "plan", [host.writePlan(PLAN)]);
  await server.command(session, "planguard", "approve");
  const held = await server.say(session, "build", [host.write("src/held.txt")]);
  assert.equal(host.scratch.exists("src/held.txt"), false);
  assert.match(held.turns[0].text, /a yes from bo@example\.com/);

  await approveInSecondClone(host.scratch);
  const { turns } = await server.say(session, "build", [host.write("src/built.txt")]);
  assert.ok(host.scratch.exists("src/built.txt"));
  assert.match(turns[0].text, /mind the cache[^]*keep it small/);
});
