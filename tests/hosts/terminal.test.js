// From Plan to Build by keyboard, in the hosts' terminal interfaces. The screen sets the pace; the disk and the
// model's requests are what is judged.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DOCS_POLICY, inTurn, openGuarded, shell, write } from "./command-hosts.js";
import { OpenCode, V2 } from "./opencode-host.js";
import { pinned } from "./support/scratch.js";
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

  // One headless run connects `next` to the driver's model, and shows the environment that leads the host there.
  let next = inTurn();
  const options = t.mock.method(scratch, "options");
  await host.run({ agent: "build", next: (request) => next(request) });
  const { env } = options.mock.calls[0].result;

  const firstStartDone = { hasCompletedOnboarding: true, customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY] } };
  scratch.write("~/.claude.json", { ...JSON.parse(scratch.read("~/.claude.json")), ...firstStartDone });
  const command = [pinned("@anthropic-ai/claude-code-linux-x64/claude"), "--permission-mode", "acceptEdits"];
  const terminal = await Terminal.open(t, scratch, command, env);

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
