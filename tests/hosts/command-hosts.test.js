// What Claude Code, Codex and Gemini all get, judged from the disk and from the requests that the model received.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DOCS_POLICY, inTurn, occurrences, openGuarded, overflow, own, read, write } from "./command-hosts.js";
import { findPlanFile, skipReason } from "./support/driver.js";

const REMINDER = "Plan mode is active: investigate";

/** A long reply, without which Gemini finds nothing worth summarising. */
const ramble = (name) => (name === "gemini" ? [{ kind: "say", text: "filler ".repeat(3000) }] : []);

for (const name of ["claude", "codex", "gemini"]) {
  const skip = skipReason(name);

  test(`${name}: the plan is guarded, recorded, kept through compaction and restart, and handed off`, { skip }, async (t) => {
    const { scratch, host } = await openGuarded(t, name, { policy: DOCS_POLICY, project: "My Projects/app" });
    const plans = scratch.path("docs/plans");
    let plan;
    const writePlan = (request) => write((plan = findPlanFile(request, plans)), "# First\n");
    const session = await host.run({ agent: "plan", next: inTurn(writePlan, () => write(plan, "# Second\n"), write(scratch.path("src/a.txt")), ...ramble(name)) });
    assert.equal(occurrences(host.requests[0], REMINDER), 1);
    assert.equal((await scratch.planguard("plans", "path", "--session", session)).trim(), plan);
    assert.match(plan, /add-a-cache/);
    assert.equal(scratch.read("src/a.txt"), "original\n");
    assert.equal(await scratch.planguard("plans", "get", "--session", session, "--version", "1"), "# First\n");
    assert.equal(scratch.read(plan), "# Second\n");

    const source = read(scratch.path("src/a.txt"));
    await host.run({ agent: "plan", resume: session, next: inTurn(source, overflow, source) });
    const compacted = host.requests.at(-1);
    assert.ok(!compacted.includes("# First"), "the host did not compact");
    assert.ok(compacted.includes(REMINDER) && compacted.includes(plan));
    assert.deepEqual(await scratch.events("handoff"), []);

    const before = host.requests.length;
    await host.run({ agent: "build", resume: session });
    assert.equal(host.requests.length, before + 1);
    assert.equal(occurrences(host.requests.at(-1), `The plan for this session is ${plan}`), 1);
    assert.deepEqual((await scratch.events("handoff")).map(({ path }) => path), [plan]);
    assert.deepEqual(host.prompts ?? [], []);
    assert.equal(scratch.git("status", "--porcelain"), "?? .planguard.yaml\n?? docs/\n");
    await scratch.planguard("doctor");
  });

  test(`${name}: wired twice, there is one reminder, the tools work in plan mode, and no plan means no handoff`, { skip }, async (t) => {
    const { scratch, host } = await openGuarded(t, name, { policy: DOCS_POLICY });
    await scratch.planguard("init", "--host", name, "--global");
    await host.trustHooks?.();
    const session = await host.run({ agent: "plan", next: inTurn(own("worklog_add", { title: "Measure the cache" }), own("checkpoint_save", { summary: "Half way" })) });
    assert.equal(occurrences(host.requests[0], REMINDER), 1);
    assert.equal(occurrences(await scratch.planguard("worklog", "todo", "list"), "Measure the cache"), 1);
    assert.match(await scratch.planguard("checkpoint", "show", "--session", session), /Half way/);
    assert.deepEqual(host.prompts ?? [], []);

    await host.run({ agent: "build", resume: session, next: inTurn(write(scratch.path("src/b.txt"))) });
    assert.equal(occurrences(host.requests.at(-1), "and so have its limits"), 1);
    assert.ok(scratch.exists("src/b.txt"));
    assert.deepEqual(await scratch.events("handoff"), []);
    await scratch.planguard("doctor");
  });

  test(`${name}: with no policy, the plan lies outside the project and outlives a restart`, { skip }, async (t) => {
    const { scratch, host } = await openGuarded(t, name);
    let plan;
    const writePlan = (request) => write((plan = findPlanFile(request, scratch.path("~/.opencode/plan")) ?? host.planFile(request)), "# Plan\n");
    const session = await host.run({ agent: "plan", next: inTurn(writePlan) });
    await host.run({ agent: "build", resume: session });
    assert.ok(plan.startsWith(scratch.path({ claude: "~/.claude/plans/", codex: "~/.opencode/plan/", gemini: "~/.gemini/tmp/" }[name])));
    assert.equal(scratch.read(plan), "# Plan\n");
    assert.deepEqual((await scratch.events("handoff")).map(({ path }) => path), [plan]);
    assert.equal(scratch.git("status", "--porcelain"), "");
  });
}
