// A folder on the page, and the real OpenSpec CLI in a real host.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { inTurn, openGuarded, shell, write } from "../hosts/command-hosts.js";
import { runOk } from "../hosts/support/process.js";
import { Scratch, pinned } from "../hosts/support/scratch.js";
import { assertAccessible, commentOn, commentsOf, confirm, follow, json, press, sees, serve, visit } from "./support.js";

const OPENSPEC = [process.execPath, pinned("@fission-ai/openspec/bin/openspec.js")];
const OFFLINE = { OPENSPEC_TELEMETRY: "0", DO_NOT_TRACK: "1" };
const openspec = (words) => shell(`OPENSPEC_TELEMETRY=0 DO_NOT_TRACK=1 ${OPENSPEC.join(" ")} ${words}`);
const example = (name) => fs.readFileSync(new URL(`../../config/examples/${name}.yaml`, import.meta.url), "utf8");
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

    const page = await visit(t, (await serve(t, scratch)).url);
    await page.getByRole("link", { name: /Add cache/ }).first().click();
    await sees(page.locator("article"), "the disk is not read");
    const { version } = (await json(scratch, "plans", "get", "add-cache")).plan;
    await confirm(page, `Approve version ${version}`, "Approve");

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

test("a folder's files are one document, with their names in the contents and working links", async (t) => {
  const scratch = new Scratch();
  scratch.write(".planguard.yaml", example("spec-kit"));
  const filler = "Words.\n\n".repeat(60);
  const files = {
    "spec.md": `# Faster lookups\n\n[the steps](tasks.md#setup), [the other](../002-other/tasks.md#later), [the code](../../src/a.txt)\n\n${filler}## Setup\n\n\`\`\`\nleft open\n`,
    "contracts/api.yaml": "# no heading\npaths: {<b>: first}\n",
    "contracts/notes.md": `[back](../spec.md)\n\n${filler}`,
    "tasks.md": `---\nwrite_scope: [src/]\n---\n## Setup\n\n- [x] Make the bucket\n\n${filler}`,
    "data.bin": "\0\x01",
  };
  for (const [name, text] of Object.entries(files)) scratch.write(`specs/001-cache/${name}`, text);
  scratch.write("specs/002-other/tasks.md", `${filler}## Later\n\n${filler}`);
  const page = await visit(t, (await serve(t, scratch, ["001-cache", "--no-open"])).url);
  const article = page.locator("article");
  const focusIsOn = (section) => article.locator(`[data-section="${section}"]:focus`).waitFor();

  await sees(article, "This file is not text, 2 bytes");
  const contents = page.getByRole("navigation", { name: "Contents" });
  assert.deepEqual(await contents.locator(".plan-file").allTextContents(), ["spec.md", "data.bin", "contracts/api.yaml", "contracts/notes.md", "tasks.md"]);
  assert.equal(await article.locator("pre.whole-file").textContent(), files["contracts/api.yaml"]);
  assert.equal(await article.getByRole("checkbox", { checked: true }).count(), 1);
  await sees(article.locator(".front-matter"), "write_scope");
  await assertAccessible(page);

  await follow(page, "the steps");
  await focusIsOn("tasks.md#setup");
  await commentOn(page, "the bucket", "Which one?");
  await sees(page.locator(".note"), "tasks.md:6");
  // Highlighting replaces the nodes that a drag would start in.
  await press(contents, "contracts/api.yaml");
  await article.locator("pre.whole-file .token").first().waitFor();
  await commentOn(page, "first", "Name it.");
  assert.deepEqual((await commentsOf(scratch, "001-cache")).map(({ file, quote }) => [file, quote]), [["tasks.md", "the bucket"], ["contracts/api.yaml", "first"]]);
  await follow(page, "back");
  await focusIsOn("spec.md");
  await follow(page, "the code");
  await sees(page.getByRole("dialog"), "original");
  await press(page.getByRole("dialog"), "Close");
  await follow(page, "the other");
  await focusIsOn("tasks.md#later");
});
