// spec-kit's steps and Kiro's layout on real hosts. tests/web/folders.test.js has OpenSpec, with the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { inTurn, openGuarded, shell, write } from "./command-hosts.js";
import { OpenCode, V1, V2 } from "./opencode-host.js";

const example = (name) => fs.readFileSync(new URL(`../../config/examples/${name}.yaml`, import.meta.url), "utf8");
const TASKS = "# Tasks\n\n- [ ] T001 Create `src/cache.txt`\n";

/** The plan is done, and the work is just what it named. */
async function assertBuilt(scratch, name) {
  const { plans } = JSON.parse(await scratch.planguard("plans", "list", "--json"));
  assert.deepEqual(plans.map((plan) => [plan.name, plan.status]), [[name, "done"]]);
  const { planned, unplanned, denied } = JSON.parse(await scratch.planguard("plans", "verify", name, "--strict", "--json"));
  assert.deepEqual([planned, unplanned, denied], [["src/cache.txt"], [], []]);
}

for (const name of ["claude", "codex", "copilot"]) {
  test(`${name}: spec-kit's steps make one plan, which holds Build until it is approved`, async (t) => {
    const { scratch, host } = await openGuarded(t, name, {
      policy: example("spec-kit"),
      prepare: (project) => project.write(".specify/templates/empty.md", "# [FEATURE NAME]\n\n- [ ] The rules are met\n"),
    });
    const file = (part) => scratch.path(`specs/001-cache/${part}`);
    const cache = scratch.path("src/cache.txt");
    const resume = await host.run({
      agent: "build",
      next: inTurn(
        shell(`mkdir -p specs/001-cache && cp .specify/templates/empty.md specs/001-cache/spec.md && echo '{"feature_directory":"specs/001-cache"}' > .specify/feature.json`),
        write(cache),
        shell("mkdir specs/001-cache/checklists specs/001-cache/contracts"),
        write(file("checklists/requirements.md"), "- [ ] Nothing is unclear\n"),
        shell("cp .specify/templates/empty.md specs/001-cache/plan.md"),
        write(file("contracts/api.yaml"), "paths: {}\n"),
        write(file("tasks.md"), TASKS),
        shell("echo early > src/cache.txt"),
      ),
    });
    assert.deepEqual([cache, file("plan.md"), file("contracts/api.yaml")].map((path) => scratch.exists(path)), [false, true, true]);

    await scratch.planguard("plans", "approve", "001-cache");
    await host.run({ agent: "build", resume, next: inTurn(write(cache), shell("sed -i 's/\\[ \\]/[X]/' specs/001-cache/tasks.md")) });
    await assertBuilt(scratch, "001-cache");
  });
}

for (const version of [V2, V1]) {
  test(`${version.host}: in Plan mode, Kiro's three files make one plan, which holds Build until it is approved`, async (t) => {
    const host = await OpenCode.guarded(t, version, { policy: example("kiro") });
    const { scratch } = host;
    const server = await host.serve();
    const session = await server.newSession();
    const file = (part) => `.kiro/specs/cache/${part}`;
    const tasks = "# Implementation Plan\n\n- [ ] 1. Create `src/cache.txt`\n  - _Requirements: 1.1_\n- [ ]* 2. Measure it\n";
    await server.say(session, "plan", [
      host.write(file("requirements.md"), "# Requirements Document\n\nLookups are cached.\n"),
      host.write(file("design.md"), "# Design Document\n"),
      host.write(file("tasks.md"), tasks),
      host.write(".kiro/specs/second/tasks.md"),
    ]);
    await server.say(session, "build", [host.write("src/cache.txt")]);
    assert.deepEqual([file("tasks.md"), ".kiro/specs/second", "src/cache.txt"].map((path) => scratch.exists(path)), [true, false, false]);

    await server.command(session, "planguard", "approve");
    await server.say(session, "build", [host.write("src/cache.txt"), host.shell(`sed -i 's/\\[ \\] /[x] /' ${file("tasks.md")}`)]);
    await assertBuilt(scratch, "cache");
  });
}
