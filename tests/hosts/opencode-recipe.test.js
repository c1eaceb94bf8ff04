// The documented `handoff.run` recipe, with the real watcher and OpenCode's background service.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { OpenCode, V2 } from "./opencode-host.js";
import { run, runOk, start, waitFor } from "./support/process.js";

const example = (name) => fs.readFileSync(new URL(`../../config/examples/${name}`, import.meta.url), "utf8");

test("opencode: approving a plan starts Build, once", async (t) => {
  const host = await OpenCode.guarded(t, { ...V2, runFlags: [] });
  const { scratch } = host;
  const recipe = scratch.write("~/.config/planguard/start-opencode-build.sh", example("start-opencode-build.sh"));
  fs.chmodSync(recipe, 0o755);
  scratch.write("~/.config/planguard/policy.yaml", `watch: {autostart: false}\n${example("opencode-auto-build.yaml")}`);
  fs.mkdirSync(scratch.path("~/bin"));
  fs.symlinkSync(V2.binary, scratch.path("~/bin/opencode"));
  scratch.env.PATH = `${scratch.path("~/bin")}:${scratch.env.PATH}`;

  const watcher = start(scratch.binary, ["watch"], scratch.options());
  t.after(() => watcher.stop("SIGTERM"));
  t.after(() => run(V2.binary, ["service", "stop"], scratch.options()));
  const idle = (session) =>
    runOk(V2.binary, ["api", "POST", `/api/experimental/session/${session}/wait`], scratch.options());

  // The model's script goes on where the planning turn ended.
  const steps = [host.writePlan(), undefined, host.write("src/a.txt", "built\n")];
  const planning = await host.run({ agent: "plan", script: steps });
  const plan = host.planIn(planning.turns[0]);
  assert.deepEqual(await scratch.events("handoff"), []);

  const building = await host.record(async () => {
    await scratch.planguard("plans", "approve", "--session", planning.session);
    await waitFor("Build's write", () => scratch.read("src/a.txt") === "built\n", 120_000);
    await idle(planning.session);
  });
  assert.equal(
    host.planIn({ text: JSON.stringify(building.turns[0].body.messages.filter(({ role }) => role === "system")) }),
    plan,
  );
  const handoffs = await scratch.events("handoff");
  assert.equal(handoffs.length, 1);

  const again = await host.record(async () => {
    await runOk(recipe, [], scratch.options({ input: JSON.stringify(handoffs[0]) }));
    await idle(planning.session);
  });
  assert.deepEqual(again.turns, [], "an event delivered twice started a second turn");
});
