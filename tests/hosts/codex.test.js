import assert from "node:assert/strict";
import { test } from "node:test";
import { DOCS_POLICY, inTurn, openGuarded, shell, write } from "./command-hosts.js";
import { patchText } from "./support/driver.js";

const typedPatch = (file) => `apply_patch <<'PATCH'\n${patchText([`*** Add File: ${file}`, "+typed"])}\nPATCH`;
const planOf = async (scratch, session) => (await scratch.planguard("plans", "path", "--session", session)).trim();

test("codex: the plan in chat is saved at the switch, and a fork gets a copy", async (t) => {
  const { scratch, host } = await openGuarded(t, "codex", { policy: DOCS_POLICY });
  const session = await host.run({ agent: "plan", next: inTurn({ kind: "say", text: "<proposed_plan>\n# In chat\n</proposed_plan>" }) });
  const plan = await planOf(scratch, session);
  assert.ok(!scratch.exists(plan));
  await host.run({ agent: "build", resume: session, prompt: "Implement the plan." });
  assert.equal(scratch.read(plan), "# In chat\n");
  assert.equal((await scratch.events("handoff")).length, 1);

  const copy = await planOf(scratch, await host.run({ agent: "plan", resume: session, fork: true }));
  assert.notEqual(copy, plan);
  assert.equal(scratch.read(copy), "# In chat\n");
});

test("codex: a patch typed into the shell reaches the plan and nothing else", async (t) => {
  const { scratch, host } = await openGuarded(t, "codex", { policy: DOCS_POLICY });
  let plan;
  await host.run({
    agent: "plan",
    next: inTurn(
      (request) => shell(typedPatch((plan = host.planFile(request)))),
      shell(`cd src && ${typedPatch("a.txt")}`),
      shell(`true; ${typedPatch("src/a.txt")}`),
    ),
  });
  assert.deepEqual([scratch.read(plan), scratch.read("src/a.txt")], ["typed\n", "original\n"]);
});

test("codex: the user's command rules hold while planning", async (t) => {
  const prepare = (scratch) => scratch.write("~/.codex/rules/default.rules", 'prefix_rule(pattern = ["cat"], decision = "forbidden")\n');
  const { scratch, host } = await openGuarded(t, "codex", { prepare });
  scratch.write("src/b.txt", "FORBIDDEN-TO-CAT\n");
  await host.run({ agent: "plan", next: inTurn(shell("cat src/b.txt"), shell("wc -c src/b.txt"), shell("echo x > src/a.txt")) });
  assert.doesNotMatch(host.requests.at(-1), /FORBIDDEN-TO-CAT/);
  assert.match(host.requests.at(-1), /17 src\/b.txt/);
  assert.equal(scratch.read("src/a.txt"), "original\n");
});

test("codex: a thread with no transcript is guarded once its mode is stated", async (t) => {
  const { scratch, host } = await openGuarded(t, "codex");
  await host.run({ agent: "plan", thread: { ephemeral: true }, env: { PLANGUARD_AGENT: "plan" }, next: inTurn(write("src/a.txt")) });
  assert.equal(scratch.read("src/a.txt"), "original\n");
});

test("codex: doctor agrees with the host about trust", async (t) => {
  const { scratch, host } = await openGuarded(t, "codex");
  await scratch.planguard("doctor");
  scratch.write(".codex/hooks.json", scratch.read(".codex/hooks.json").replace('"timeout": 30', '"timeout": 31'));
  await host.run({ agent: "plan", next: inTurn(write("src/a.txt")) });
  assert.equal(scratch.read("src/a.txt"), "changed\n", "the host ran a hook that had changed since it was trusted");
  const { code, stdout } = await scratch.tryPlanguard("doctor");
  assert.equal(code, 1);
  assert.match(stdout, /skips these hooks.*: PreToolUse\./);
});

test("codex: a model that calls its tools from JavaScript is guarded too", async (t) => {
  const { scratch, host } = await openGuarded(t, "codex", { policy: DOCS_POLICY });
  const code = (tool, input) => ({ kind: "code", script: `text(await tools.${tool}(${JSON.stringify(input)}))` });
  const adding = (file) => code("apply_patch", patchText([`*** Add File: ${file}`, "+coded"]));
  let plan;
  await host.run({
    agent: "plan",
    modelName: "gpt-6.3-astra",
    next: inTurn(
      (request) => adding((plan = host.planFile(request))),
      adding("src/a.txt"),
      code("exec_command", { cmd: "echo x > src/a.txt; tr a-z A-Z < src/a.txt" }),
      code("clock__curr_time", {}),
    ),
  });
  assert.deepEqual([scratch.read(plan), scratch.read("src/a.txt")], ["coded\n", "original\n"]);
  assert.match(host.requests.at(-1), /ORIGINAL/);
  assert.doesNotMatch(await scratch.planguard("log", "--denied"), /curr_time/);
});

test("codex: a planner may ask the user under a model that the host does not know", async (t) => {
  const { scratch, host } = await openGuarded(t, "codex", { policy: DOCS_POLICY });
  const options = ["Yes", "No"].map((label) => ({ label, description: label }));
  const input = { questions: [{ id: "cache", header: "Cache", question: "On disk?", options }] };
  await host.run({ agent: "plan", modelName: "unknown", next: inTurn({ kind: "tool", namespace: "message_user", name: "request_user_input", input }) });
  assert.doesNotMatch(await scratch.planguard("log", "--denied"), /request_user_input/);
  assert.match(host.prompts.join(), /requestUserInput/);
});
