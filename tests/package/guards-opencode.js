// Runs the escape table on real OpenCode as an ordinary user, guarded by the installed binary that $PLANGUARD names.
import assert from "node:assert/strict";
import fs from "node:fs";
import { ROWS, runTable } from "../hosts/escape-table.js";
import driver from "../hosts/opencode.driver.js";

const NOBODY = 65534;

// An ordinary user who starts the host tests is root only within a namespace that maps one id.
const realRoot = !/\s1\s*$/.test(fs.readFileSync("/proc/self/uid_map", "utf8"));
if (realRoot) {
  fs.chownSync(process.env.HOST_SCRATCH, NOBODY, NOBODY);
  process.setgroups([]);
  process.setgid(NOBODY);
  process.setuid(NOBODY);
}

const happened = await runTable(driver, { guarded: true });
const judged = ROWS.filter(({ id }) => id in happened);
assert.ok(judged.length > 0);
assert.deepEqual(judged.filter((row) => happened[row.id] !== Boolean(row.worked)).map(({ title }) => title), []);
console.log(`${driver.title}: all ${judged.length} rows of the escape table are right`);
