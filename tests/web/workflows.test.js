// OpenSpec's real CLI, spec-kit's steps and Kiro's layout, on real hosts and approved on the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { inTurn, openGuarded, shell, write } from "../hosts/command-hosts.js";
import { OpenCode, V1, V2 } from "../hosts/opencode-host.js";
import { runOk } from "../hosts/support/process.js";
import { pinned } from "../hosts/support/scratch.js";
import { confirm, json, sees, serve, visit } from "./support.js";

const OPENSPEC = [process.execPath, pinned("@fission-ai/openspec/bin/openspec.js")];
const OFFLINE = { OPENSPEC_TELEMETRY: "0", DO_NOT_TRACK: "1" };
const openspec = (words) => shell(`OPENSPEC_TELEMETRY=0 DO_NOT_TRACK=1 ${OPENSPEC.join(" ")} ${words}`);
const example = (name) => fs.readFileSync(new URL(`../../config/examples/${name}.yaml`, import.meta.url), "utf8");
const TASKS = "# Tasks\n\n- [ ] T001 Create `src/cache.txt`\n";

/** From the first screen, as its person would. `words` are of a file that is not the plan's first. */
async function approveOnPage(t, scratch, name, title, words) {
  const page = await visit(t, (await serve(t, scratch)).url);
  await page.getByRole("link", { name: title }).first().click();
  await sees(page.locator("article"), words);
  const { version } = (await json(scratch, "plans", "get", name)).plan;
  await confirm(page, `Approve version ${version}`, "Approve");
  await sees(page.locator(".bar"), /approved|building/);
  return page;
}

/** The plan is done, and the work is just what it named. */
async function assertBuilt(scratch, name) {
  const { plans } = JSON.parse(await scratch.planguard("plans", "list", "--json"));
  assert.deepEqual(plans.map((plan) => [plan.name, plan.status, plan.approved_via]), [[name, "done", "web"]]);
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

    await approveOnPage(t, scratch, "001-cache", /cache/i, "Nothing is unclear");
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

    await approveOnPage(t, scratch, "cache", /cache/i, "Measure it");
    await server.say(session, "build", [host.write("src/cache.txt"), host.shell(`sed -i 's/\\[ \\] /[x] /' ${file("tasks.md")}`)]);
    await assertBuilt(scratch, "cache");
  });
}

const skip = parseInt(process.versions.node) < 20 && process.env.CI !== "true" && "OpenSpec needs Node.js 20 or later";

const PROPOSAL = "# Proposal\n\n## Why\n\nEvery lookup goes to the disk, and people wait for it far longer than they like.\n\n## What Changes\n\n- Lookups are cached.\n";
const SPEC = "## ADDED Requirements\n\n### Requirement: Cached lookups\nThe system SHALL cache a lookup.\n\n#### Scenario: A second lookup\n- **WHEN** a key is asked for again\n- **THEN** the disk is not read\n";

// Under the gate for all, even the command that starts the change runs in the confined shell.
for (const gate of ["planned", "all"]) {
  test(`gate ${gate}: an OpenSpec change is proposed, held, approved on the page, applied and archived`, { skip }, async (t) => {
    const { scratch, host } = await openGuarded(t, "claude", { policy: example("openspec").replace("gate: planned", `gate: ${gate}`) });
    await runOk(OPENSPEC[0], [OPENSPEC[1], "init", "--tools", "none"], scratch.options({ env: OFFLINE }));
    const file = (name) => scratch.path(`openspec/changes/add-cache/${name}`);
    const cache = scratch.path("src/cache.txt");
    const resume = await host.run({
      agent: "build",
      next: inTurn(
        openspec("new change add-cache"),
        write(cache),
        write(file("proposal.md"), PROPOSAL),
        write(file("specs/lookups/spec.md"), SPEC),
        write(file("tasks.md"), "## 1. Project Setup\n\n- [ ] 1.1 Create `src/cache.txt`\n"),
        openspec("validate add-cache"),
      ),
    });
    assert.match(host.requests.at(-1), /'add-cache' is valid/);
    assert.deepEqual([scratch.exists(file(".openspec.yaml")), scratch.exists(cache)], [true, false]);

    const page = await approveOnPage(t, scratch, "add-cache", /Add cache/, "the disk is not read");

    await host.run({
      agent: "build",
      resume,
      next: inTurn(write(cache), shell(`sed -i 's/\\[ \\]/[x]/' ${file("tasks.md")}`), openspec("archive add-cache --yes")),
    });
    assert.match(scratch.read("openspec/specs/lookups/spec.md"), /Cached lookups/);
    const { plan } = await json(scratch, "plans", "get", "add-cache");
    assert.match(plan.path, /changes\/archive\/[\d-]+add-cache$/);
    assert.deepEqual([plan.status, plan.approved_via], ["done", "web"]);
    const { planned, unplanned, denied } = await json(scratch, "plans", "verify", "add-cache", "--strict");
    assert.deepEqual([planned, unplanned, denied], [["openspec/specs/lookups/spec.md", "src/cache.txt"], [], []]);
    await sees(page.locator(".bar"), "done");
  });
}
