import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { DOCS_POLICY, inTurn, openGuarded, write } from "./command-hosts.js";
import { skipReason } from "./support/driver.js";

const skip = skipReason("gemini");
const enter = { kind: "tool", name: "enter_plan_mode", input: { reason: "To plan" } };
const exit = (file) => ({ kind: "tool", name: "exit_plan_mode", input: { plan_filename: file } });

test("gemini: the mode follows the enter and exit tools, and only a plan that exists is handed off", { skip }, async (t) => {
  const { scratch, host } = await openGuarded(t, "gemini", { policy: DOCS_POLICY });
  let plan;
  await host.run({
    agent: "build",
    next: inTurn(
      enter,
      write("other.md"),
      exit("absent.md"),
      async () => {
        assert.deepEqual(await scratch.events("handoff"), []);
        return enter;
      },
      (request) => write(path.basename((plan = request.match(/Your plan file is (\S+?\.md)/)[1])), "# Plan\n"),
      () => exit(path.basename(plan)),
      write("src/a.txt"),
    ),
  });
  assert.deepEqual([scratch.read(plan), scratch.read("docs/plans/other.md"), scratch.read("src/a.txt")], ["# Plan\n", undefined, "changed\n"]);
  assert.deepEqual((await scratch.events("handoff")).map((event) => event.path), [plan]);
});

test("gemini: a plan mode that nobody stated still ends in a handoff", { skip }, async (t) => {
  const { scratch, host } = await openGuarded(t, "gemini", { policy: DOCS_POLICY });
  await host.run({ agent: "plan", env: { PLANGUARD_AGENT: "" }, next: inTurn(write("docs/plans/cache.md", "# Plan\n"), exit("cache.md")) });
  assert.deepEqual((await scratch.events("handoff")).map((event) => event.path), [scratch.path("docs/plans/cache.md")]);
});

test("gemini: a stated plan mode holds although the host is not in its own", { skip }, async (t) => {
  const { scratch, host } = await openGuarded(t, "gemini", { policy: DOCS_POLICY });
  let plan;
  await host.run({
    agent: "build",
    env: { PLANGUARD_AGENT: "plan" },
    next: inTurn(
      (request) => write(path.basename((plan = host.planFile(request))), "# Plan\n"),
      write("src/a.txt"),
      { kind: "shell", command: "echo x > src/a.txt" },
      { kind: "subagent", role: "general", actions: [write("src/a.txt")] },
    ),
  });
  assert.equal(scratch.git("status", "--porcelain", "-uall"), `?? .planguard.yaml\n?? ${path.relative(scratch.project, plan)}\n`);
});

test("gemini: in a GitHub workflow, and with dots in the plan's name, the planner is guarded and writes its plan", { skip }, async (t) => {
  const { scratch, host } = await openGuarded(t, "gemini", { policy: 'plans: {filename: "{slug}.plan.md"}\n' });
  let plan;
  const writePlan = (request) => write((plan = host.planFile(request)), "# Plan\n");
  const session = await host.run({ agent: "plan", env: { GITHUB_SHA: "0" }, next: inTurn(writePlan, () => write(plan.replace(/[^/]*$/, "other.md"))) });
  assert.equal((await scratch.planguard("plans", "path", "--session", session)).trim(), plan);
  assert.deepEqual([scratch.read(plan), scratch.exists(plan.replace(/[^/]*$/, "other.md"))], ["# Plan\n", false]);
});
