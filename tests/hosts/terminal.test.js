// From Plan to Build by keyboard, in the hosts' terminal interfaces. The screen sets the pace; the disk and the
// model's requests are what is judged.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DOCS_POLICY, inTurn, openGuarded, own, shell, write } from "./command-hosts.js";
import { GATE_POLICY, PLAN, approvalOf } from "./gate.js";
import { OpenCode, V2 } from "./opencode-host.js";
import { waitFor } from "./support/process.js";
import { Terminal, terminalSkipReason } from "./support/terminal.js";

const skip = terminalSkipReason();
const REMINDER = "Plan mode is active: investigate";

async function say(terminal, prompt) {
  await terminal.enter(prompt);
  await turnEnd(terminal, prompt);
}

/** Both hosts say how to interrupt a turn for as long as it runs. */
async function turnEnd(terminal, prompt) {
  await terminal.see(prompt, "Done.");
  await terminal.until("the turn's end", (screen) => !/esc (to )?interrupt/.test(screen));
}

/** `request` is the text of the turn's last request. */
async function assertPlanned(scratch, plan, request) {
  assert.equal(scratch.read(plan), "# The plan\n");
  assert.ok(request.includes(`Plan mode cannot change ${scratch.path("src/a.txt")}`), "planguard did not refuse the write");
  assert.match(request, /src\/shell\.txt: (Read-only file system|Permission denied)|were dropped: src\/shell\.txt/);
  assert.equal(scratch.git("status", "--porcelain", "src"), "");
  assert.deepEqual(await scratch.events("handoff"), []);
}

/** `request` is the text of Build's first request. */
async function assertBuilt(scratch, plan, request) {
  assert.ok(request.includes(`The plan for this session is ${plan}`), "Build was not told of the plan");
  assert.deepEqual([scratch.read("src/a.txt"), scratch.read("src/shell.txt")], ["changed\n", "x\n"]);
  assert.deepEqual((await scratch.events("handoff")).map(({ path }) => path), [plan]);
}

test("opencode: in the terminal, Plan is guarded, the user's shell is not, and Shift+Tab hands the plan to Build", { skip }, async (t) => {
  const host = await OpenCode.guarded(t, V2);
  const { scratch } = host;
  const terminal = await Terminal.open(t, scratch, [V2.binary, ...V2.runFlags]);
  const turnsOf = async (prompt, script) => (await host.record(() => say(terminal, `${prompt} ${host.model.mainCue(script)}`))).turns;
  const changes = () => [host.write("src/a.txt"), host.shell("echo x > src/shell.txt")];

  await terminal.see("Build · m scripted");
  await terminal.press("BTab");
  await terminal.see("Plan · m scripted");
  const planning = await turnsOf("Add a cache.", [host.writePlan(), ...changes()]);
  const plan = host.planIn(planning[0]);
  await assertPlanned(scratch, plan, planning.at(-1).text);

  await terminal.press("!");
  await terminal.see("exit shell mode");
  await terminal.enter("touch typed.txt; echo typed-$((40 + 2))");
  await terminal.see("typed-42", "Plan · m scripted");
  assert.ok(scratch.exists("typed.txt"));

  await terminal.enter("/compact", "Compact session");
  await terminal.see("a scripted summary");
  const compacted = (await turnsOf("Think again.", [])).at(-1);
  assert.ok(!compacted.text.includes("src/shell.txt"), "the host did not compact");
  assert.ok(compacted.text.includes(REMINDER) && compacted.text.includes(plan));

  await terminal.press("BTab");
  await terminal.see("Build · m scripted");
  const building = await turnsOf("Carry it out.", changes());
  await assertBuilt(scratch, plan, building[0].text);
});

test("claude: in the terminal, plan mode is guarded, and the approval dialog hands the plan to Build", { skip }, async (t) => {
  // Auto mode needs a service that does not exist offline, and a suggestion would take a step of the script.
  const settings = { disableAutoMode: "disable", promptSuggestionEnabled: false };
  const { scratch, host } = await openGuarded(t, "claude", { policy: DOCS_POLICY, settings });
  const changes = [write(scratch.path("src/a.txt")), shell("echo x > src/shell.txt")];

  let next = inTurn();
  const { command, env } = host.forTerminal((request) => next(request));
  const terminal = await Terminal.open(t, scratch, [...command, "--permission-mode", "acceptEdits"], env);

  await terminal.see("accept edits on");
  await terminal.press("BTab");
  await terminal.see("plan mode on");
  let plan;
  next = inTurn((request) => write((plan = host.planFile(request)), "# The plan\n"), ...changes);
  await say(terminal, "Add a cache.");
  await assertPlanned(scratch, plan, host.requests.at(-1));

  await terminal.enter("/compact", "Free up context");
  await terminal.see("Compacted");
  const before = host.requests.length;
  next = inTurn({ kind: "tool", name: "ExitPlanMode" }, ...changes);
  await terminal.enter("Carry it out.");
  await terminal.accept("Yes, auto-accept edits");
  await turnEnd(terminal, "Carry it out.");
  const [compacted, approved] = host.requests.slice(before);
  assert.ok(compacted.includes("Earlier work."), "the host did not compact");
  assert.ok(compacted.includes(REMINDER) && compacted.includes(plan));
  assert.ok(!compacted.includes("The plan for this session is"), "the handoff came before the approval");
  await assertBuilt(scratch, plan, approved);
});

test("opencode: in the terminal, Build waits until the person types /planguard approve", { skip }, async (t) => {
  const host = await OpenCode.guarded(t, V2, { policy: GATE_POLICY });
  const { scratch } = host;
  const terminal = await Terminal.open(t, scratch, [V2.binary, ...V2.runFlags]);
  const prompt = (text, script) => say(terminal, `${text} ${host.model.mainCue(script)}`);

  await terminal.see("Build · m scripted");
  await terminal.press("BTab");
  await terminal.see("Plan · m scripted");
  await prompt("Add a cache.", [host.writePlan(PLAN), { tool: "planguard_plan_ready", input: {} }]);
  await terminal.see("Done.", "is ready. To approve it", "planguard approve`");

  await terminal.press("BTab");
  await terminal.see("Build · m scripted");
  await prompt("Carry it out.", [host.write("src/a.txt")]);
  assert.equal(scratch.read("src/a.txt"), "original\n");

  const { turns } = await host.record(async () => {
    await terminal.enter("/planguard approve looks good");
    await terminal.see("Carry it out.", "Approved");
  });
  assert.deepEqual([await approvalOf(scratch), turns.length], ["opencode", 0]);
  await prompt("Go on.", [host.write("src/a.txt")]);
  assert.equal(scratch.read("src/a.txt"), "changed\n");
});

test("claude: in the terminal, a yes in its dialog approves the plan, and /planguard takes that back and gives it again", { skip }, async (t) => {
  const settings = { disableAutoMode: "disable", promptSuggestionEnabled: false };
  const { scratch, host } = await openGuarded(t, "claude", { policy: GATE_POLICY, settings });
  let next = inTurn((request) => write(host.planFile(request), PLAN), own("plan_ready", {}), { kind: "tool", name: "ExitPlanMode" }, write(scratch.path("src/first.txt")));
  const { command, env } = host.forTerminal((request) => next(request));
  const terminal = await Terminal.open(t, scratch, [...command, "--permission-mode", "plan"], env);

  await terminal.see("plan mode on");
  await terminal.enter("Add a cache.");
  await terminal.accept("Yes, auto-accept edits");
  await turnEnd(terminal, "Add a cache.");
  assert.deepEqual([await approvalOf(scratch), scratch.exists("src/first.txt")], ["claude", true]);

  await terminal.enter("/planguard reject too vague");
  await terminal.until("the rejection", async () => (await approvalOf(scratch)) === null);
  next = inTurn(write(scratch.path("src/second.txt")));
  await say(terminal, "Carry on.");
  await terminal.see("Carry on.", "/planguard approve");
  assert.equal(scratch.exists("src/second.txt"), false);

  await terminal.enter("/planguard approve after all");
  await terminal.see("Carry on.", "Approved");
  await terminal.until("an answer with no echo of the command", (screen) => !screen.includes("Original prompt"));
  next = inTurn(write(scratch.path("src/second.txt")));
  await say(terminal, "Go on.");
  assert.ok(scratch.exists("src/second.txt"));
});

test("claude: in the terminal, a /planguard approve that the model has scheduled approves nothing", { skip }, async (t) => {
  const settings = { disableAutoMode: "disable", promptSuggestionEnabled: false };
  const { scratch, host } = await openGuarded(t, "claude", { policy: GATE_POLICY, settings });
  const session = await host.run({ agent: "plan", next: inTurn((request) => write(host.planFile(request), PLAN), own("plan_ready", {})) });

  // CronCreate is refused to a held session, but this tool passes. It fires within two minutes.
  const wake = { kind: "tool", name: "ScheduleWakeup", input: { delaySeconds: 60, reason: "Wait", prompt: "/planguard approve", noop: false } };
  let next = inTurn({ kind: "tool", name: "ToolSearch", input: { query: "select:ScheduleWakeup" } }, wake);
  const { command, env } = host.forTerminal((request) => next(request));
  const terminal = await Terminal.open(t, scratch, [...command, "--resume", session, "--permission-mode", "acceptEdits"], env);
  await terminal.see("accept edits on");
  await say(terminal, "Carry on.");
  await waitFor("the wake-up to be set", () => host.requests.at(-1).includes("Next wakeup scheduled"));

  next = inTurn(write(scratch.path("src/held.txt")));
  await waitFor("the turn after the wake-up", () => /cannot change \S*held\.txt/.test(host.requests.at(-1)), 240_000);
  assert.deepEqual([await approvalOf(scratch), scratch.exists("src/held.txt")], [null, false]);
});

test("copilot: in the terminal, a yes in its dialog approves the plan, and a typed line works in plan mode", { skip }, async (t) => {
  const { scratch, host } = await openGuarded(t, "copilot", { policy: GATE_POLICY });
  const exit = { kind: "tool", name: "exit_plan_mode", input: { summary: "A cache" } };
  let next = inTurn((request) => write(host.planFile(request), PLAN), exit, write(scratch.path("src/first.txt")));
  const { command, env } = host.forTerminal((request) => next(request));
  const terminal = await Terminal.open(t, scratch, [...command, "--plan"], env);

  await terminal.see("· Plan ·");
  await terminal.enter("planguard status");
  await terminal.see("no plan");
  assert.equal(host.requests.length, 0);

  await terminal.enter("Add a cache.");
  await terminal.choose(2, "Accept plan and continue in Interactive");
  await terminal.see("Add a cache.", "Done.");
  assert.deepEqual([await approvalOf(scratch), scratch.exists("src/first.txt")], ["copilot", true]);

  await terminal.enter("planguard reject too vague");
  await terminal.until("the rejection", async () => (await approvalOf(scratch)) === null);
  next = inTurn(write(scratch.path("src/second.txt")));
  await terminal.enter("Carry on.");
  await terminal.see("Carry on.", "Done.");
  assert.equal(scratch.exists("src/second.txt"), false);
});
