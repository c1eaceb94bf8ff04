// The tools that each pinned host offers, under each family of models,
// are those in tests/fixtures/tools/, and a unit test holds that list against
// the host's table. So a tool that a new version brings fails here until someone has classified it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { HOSTS, loadDriver, skipReason } from "./support/driver.js";
import { Scratch } from "./support/scratch.js";

for (const name of HOSTS) {
  test(`${name}: every tool that it offers is classified`, { skip: skipReason(name) }, async (t) => {
    const driver = await loadDriver(name);
    const host = await driver.open(new Scratch(), { guarded: false });
    t.after(() => host.close());
    const offered = [...new Set(await host.offeredTools(t))].filter((tool) => !/(^|_)(fs|coded)[-_]/.test(tool)).sort();
    const listed = fs.readFileSync(new URL(`../fixtures/tools/${name}.txt`, import.meta.url), "utf8").trim().split("\n");
    assert.deepEqual(offered, listed);
  });
}
