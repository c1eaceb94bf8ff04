// One verdict starts one turn: a plan is rejected, revised, approved and built with no keystroke after the first prompt.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { inTurn, openGuarded, write } from "./command-hosts.js";
import { GATE_POLICY, PLAN } from "./gate.js";
import { OpenCode, V1, V2 } from "./opencode-host.js";
import { waitFor } from "./support/process.js";
import { Terminal, terminalSkipReason } from "./support/terminal.js";

const skip = terminalSkipReason();
const REVISED = `${PLAN}- [ ] second step\n`;
const REJECTION = `Add a second step. ${"It matters. ".repeat(120)}Keep the first.`;
const NOTE = "Never touch the schema.";

const onlyPlan = async (scratch) => JSON.parse(await scratch.planguard("plans", "list", "--json")).plans[0];

async function giveVerdict(scratch, verb, note, text) {
  await waitFor("the plan's text", async () => scratch.read((await onlyPlan(scratch))?.path ?? "src/a.txt") === text);
  await waitFor("the agent to be idle", async () => (await scratch.planguard("status")).includes("plans approve"));
  const { start } = JSON.parse(await scratch.planguard("plans", verb, (await onlyPlan(scratch)).name, note, "--start", "--json"));
  assert.notEqual(start.state, "manual", start.message);
}

/** `requests()` gives the texts of the model's requests so far. */
async function rejectThenApprove(scratch, requests) {
  await giveVerdict(scratch, "reject", REJECTION, PLAN);
  await giveVerdict(scratch, "approve", NOTE, REVISED);
  await waitFor("the build", () => scratch.exists("src/built.txt"));
  const first = (words) => requests().find((text) => text.includes(words));
  assert.ok(first("The user has asked for changes").includes(REJECTION), "the revising turn began without the review");
  assert.ok(first("The plan for this session is").includes(NOTE));
}

async function assertDecisions(scratch) {
  const { decisions } = JSON.parse(await scratch.planguard("plans", "history", "latest", "--json"));
  assert.deepEqual(decisions.map(({ kind, via }) => `${kind} ${via}`), ["reject cli", "approve cli"]);
}

for (const version of [V2, V1]) {
  test(`${version.host}: verdicts start the turns that revise and build`, { skip }, async (t) => {
    const host = await OpenCode.guarded(t, version, { policy: GATE_POLICY });
    const { scratch } = host;
    const terminal = await Terminal.open(t, scratch, [version.binary, ...version.runFlags]);
    const turns = () => host.model.requests.filter(({ kind }) => kind === "turn").map(({ text }) => text);
    await terminal.see("Build · m");
    await terminal.press(version === V2 ? "BTab" : "Tab");
    await terminal.see("Plan · m");
    const script = [host.writePlan(PLAN), undefined, host.writePlan(REVISED), undefined, host.write("src/built.txt")];
    await terminal.enter(`Add a cache. ${host.model.mainCue(script)}`);
    await rejectThenApprove(scratch, turns);
    await terminal.see("asks you to start", "Done.", "Build · m");
    await assertDecisions(scratch);
    assert.equal(turns().length, 6);
  });
}

const EXIT = { kind: "tool", name: "ExitPlanMode" };
for (const [where, pause, resume] of [["its turn has ended", undefined, [EXIT]], ["its plan dialog is open", EXIT, []]]) {
  test(`claude: verdicts start the turns that revise and build, when ${where}`, { skip }, async (t) => {
    const settings = { disableAutoMode: "disable", promptSuggestionEnabled: false };
    const { scratch, host } = await openGuarded(t, "claude", { policy: GATE_POLICY, settings });
    const plan = (text) => (request) => write(host.planFile(request), text);
    const steps = inTurn(plan(PLAN), pause, plan(REVISED), pause, ...resume, write(scratch.path("src/built.txt")));
    let asked = 0;
    const { command, env } = host.forTerminal((request) => (asked++, steps(request)));
    const terminal = await Terminal.open(t, scratch, [...command, "--permission-mode", "acceptEdits"], env);
    await terminal.see("accept edits on");
    await terminal.press("BTab");
    await terminal.see("plan mode on");
    await terminal.enter("Add a cache.");
    await rejectThenApprove(scratch, () => host.requests);
    await terminal.see("built.txt", "Done.", "accept edits on");
    await assertDecisions(scratch);
    assert.equal(asked, 6 + resume.length);
  });
}

test("codex: a reject starts the turn that revises, and an approval in Plan mode says what to type", { skip }, async (t) => {
  const { scratch, host } = await openGuarded(t, "codex", { policy: GATE_POLICY });
  const step = (request) => {
    const text = request.includes(REJECTION) ? REVISED : PLAN;
    const file = host.planFile(request);
    // The host also asks the model for a title, with no plan in the request.
    return request.includes("Plan mode is active: investigate") && !(scratch.exists(file) && scratch.read(file) === text) ? write(file, text) : undefined;
  };
  const { command, env } = host.forTerminal(step);
  fs.mkdirSync(scratch.path("~/bin"));
  fs.symlinkSync(command[0], scratch.path("~/bin/codex"));
  const terminal = await Terminal.open(t, scratch, command, { ...env, PATH: `${scratch.path("~/bin")}:${scratch.env.PATH}` });
  await terminal.choose(2, "Use existing model");
  await terminal.see("Ask Codex to do anything", "default ·");
  await terminal.enter("/plan Add a cache.");
  await terminal.pressUntil("Enter", "the first request", () => host.requests.length > 0);
  await giveVerdict(scratch, "reject", REJECTION, PLAN);
  await terminal.see("Done.", "The user has asked for changes", "Done.");
  const { name, path } = await onlyPlan(scratch);
  assert.equal(scratch.read(path), REVISED);
  assert.match(await scratch.planguard("plans", "approve", name, "--start"), /in Codex CLI, leave Plan mode and type/);
});

test("claude: a plain approval leaves the dialog to the person, and their answer sends the waiting hook away", { skip }, async (t) => {
  const settings = { disableAutoMode: "disable", promptSuggestionEnabled: false };
  const { scratch, host } = await openGuarded(t, "claude", { policy: GATE_POLICY, settings });
  const steps = inTurn((request) => write(host.planFile(request), PLAN), EXIT, undefined, (request) => write(host.planFile(request), REVISED));
  const { command, env } = host.forTerminal(steps);
  const terminal = await Terminal.open(t, scratch, [...command, "--permission-mode", "plan"], env);
  await terminal.see("plan mode on");
  await terminal.enter("Add a cache.");
  await terminal.see("Yes, auto-accept edits");
  await scratch.planguard("plans", "approve", (await onlyPlan(scratch)).name);
  await terminal.accept("Yes, auto-accept edits");
  await terminal.see("Done.");
  await terminal.enter("/planguard status");
  await terminal.see("Done.", "version 1");
  await scratch.planguard("plans", "reject", (await onlyPlan(scratch)).name, "--start");
  await waitFor("the revised plan", async () => scratch.read((await onlyPlan(scratch)).path) === REVISED);
  await terminal.see("Done.", "going on after your review", "Done.");
  await terminal.enter("/exit", "Exit");
  await terminal.ended();
});
