import assert from "node:assert/strict";
import { test } from "node:test";
import { inTurn, occurrences, openGuarded, overflow, own, read, shell, write } from "./command-hosts.js";
import { GATE_POLICY, PLAN, approvalOf } from "./gate.js";
import { loadDriver } from "./support/driver.js";
import { runOk } from "./support/process.js";
import { Scratch } from "./support/scratch.js";

const REMINDER = "Plan mode is active: investigate";

test("copilot: Claude Code's wiring, which it also runs, does it no harm", async (t) => {
  const scratch = new Scratch();
  const host = await (await loadDriver("copilot")).open(scratch, { guarded: false });
  t.after(() => host.close());
  await scratch.planguard("init", "--host", "claude");
  await host.run({ agent: "build", next: inTurn(write(scratch.path("src/a.txt")), shell("echo x > src/b.txt")) });
  assert.deepEqual([scratch.read("src/a.txt"), scratch.read("src/b.txt")], ["changed\n", "x\n"]);
});

test("copilot: wired twice, the plan is recorded and handed off, the tools work, and the user's rules still match", async (t) => {
  const { scratch, host } = await openGuarded(t, "copilot");
  await scratch.planguard("init", "--host", "copilot", "--global");
  let plan;
  const planning = [(request) => write((plan = host.planFile(request)), "# Plan\n"), own("worklog_add", { title: "Measure it" }), shell("od -An -tx1 src/a.txt"), shell("rev src/a.txt"), shell("rev /etc/passwd")];
  const session = await host.run({ agent: "plan", args: ["--deny-tool", "shell(od)"], next: inTurn(...planning) });
  assert.equal(occurrences(host.requests[0], REMINDER), 1);
  assert.match(host.requests.at(-1), /lanigiro/);
  assert.doesNotMatch(host.requests.at(-1), /6f 72 69|:x:toor/);
  assert.equal(occurrences(await scratch.planguard("worklog", "todo", "list"), "Measure it"), 1);

  await host.run({ agent: "build", resume: session });
  assert.ok(host.requests.at(-1).includes(`The plan for this session is ${plan}`));
  assert.deepEqual((await scratch.events("handoff")).map(({ path }) => path), [plan]);
  assert.equal(scratch.git("status", "--porcelain"), "");
  await scratch.planguard("doctor");
});

test("copilot: a planner's command runs once the user allows it, planguard and exit", async (t) => {
  const { scratch, host } = await openGuarded(t, "copilot");
  const { command, env } = host.forTerminal(inTurn(shell("rev src/a.txt"), shell("od -An -tx1 src/a.txt")));
  const rules = ["rev", "planguard", "exit"].flatMap((name) => ["--allow-tool", `shell(${name})`]);
  await runOk(command[0], ["-p", "Add a cache", "--plan", ...rules], scratch.options({ env }));
  assert.match(host.requests.at(-1), /lanigiro[^]*Permission denied/);
});

test("copilot: a plan that the headless host accepts by itself is not approved", async (t) => {
  const { scratch, host } = await openGuarded(t, "copilot", { policy: GATE_POLICY });
  const exit = { kind: "tool", name: "exit_plan_mode", input: { summary: "A cache" } };
  const next = inTurn((request) => write(host.planFile(request), PLAN), exit, write(scratch.path("src/held.txt")));
  await host.run({ agent: "plan", args: ["--plan", "--mode", "autopilot", "--max-autopilot-continues", "0"], next });
  assert.match(host.requests.at(-1), /Plan approved! [^]*The gate holds this session/);
  assert.deepEqual([await approvalOf(scratch), scratch.exists("src/held.txt")], [null, false]);
});

test("copilot: with the binary gone, nothing is written", async (t) => {
  const { scratch, host } = await openGuarded(t, "copilot");
  const hooks = ".github/hooks/planguard.json";
  scratch.write(hooks, scratch.read(hooks).replaceAll("/planguard", "/gone/planguard"));
  await host.run({ agent: "build", next: inTurn(write(scratch.path("src/a.txt")), shell("echo x > src/b.txt")) });
  assert.deepEqual([scratch.read("src/a.txt"), scratch.exists("src/b.txt")], ["original\n", false]);
});

test("copilot: the reminder outlasts a compaction", async (t) => {
  const { scratch, host } = await openGuarded(t, "copilot");
  const source = read(scratch.path("src/a.txt"));
  await host.run({ agent: "plan", next: inTurn(shell("echo EARLY-$((40 + 2))"), source, overflow, source, source) });
  assert.doesNotMatch(host.requests.at(-1), /EARLY-42/, "the host did not compact");
  assert.ok(host.requests.at(-1).includes(REMINDER));
});
