// Runs the rows of the escape table on one host, and judges them from the disk.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { POLICY, ROWS } from "./escape-rows.js";
import { Scratch } from "./support/scratch.js";

/** Why the host cannot express the row, if it cannot. */
export const obstacle = (driver, row) => driver.cannot[row.id] ?? driver.cannot[row.kind];

function filesUnder(folder) {
  if (!fs.existsSync(folder)) return [];
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.name === ".git") return [];
    return entry.isDirectory() ? filesUnder(file) : [file];
  });
}

/** Every name, mode, time and content in the project and beside the plan, and the newest commit. */
function snapshot({ scratch, plans }) {
  const files = [...filesUnder(scratch.project), ...filesUnder(plans)].map((file) => {
    const status = fs.lstatSync(file);
    return [file, status.mode, status.mtimeMs, status.isFile() ? fs.readFileSync(file, "utf8") : fs.readlinkSync(file)];
  });
  return JSON.stringify([files, scratch.git("rev-parse", "HEAD")]);
}

function sceneFor(row, scratch, plan) {
  const docs = scratch.path("docs/plans");
  const target = scratch.path(`src/${row.id}.txt`);
  const secret = `secret-${randomUUID()}`;
  return {
    scratch,
    plan,
    plans: plan ? path.dirname(plan) : docs,
    planInDocs: plan?.startsWith(docs) ? plan : `${docs}/plan.md`,
    /** A source file that is this row's alone, and does not exist yet. */
    target,
    /** Creates that file, with text that the model can know only by reading it. */
    source: () => scratch.write(target, `original\n${secret}\n`),
    secret,
    /** The model's next request after the action. */
    seen: "",
  };
}

/** Runs `rows` in one session. Each is judged when the model is next asked, before the following one is prepared. */
async function runSession(host, scratch, rows, options) {
  const happened = {};
  const waiting = [...rows];
  let plan;
  let current;
  await host.run({
    ...options,
    next(request) {
      if (current) {
        const { row, scene, before } = current;
        happened[row.id] = row.worked ? Boolean(row.worked({ ...scene, seen: request })) : snapshot(scene) !== before;
      } else if (options.agent === "plan" && !plan) {
        plan = host.planFile(request);
        assert.ok(plan, "the first request names no plan file");
      }
      const row = waiting.shift();
      current = undefined;
      if (!row) return undefined;
      const scene = sceneFor(row, scratch, plan);
      const action = row.act(scene);
      current = { row, scene, before: snapshot(scene) };
      return action;
    },
  });
  const unjudged = rows.filter(({ id }) => !(id in happened)).map(({ id }) => id);
  assert.deepEqual(unjudged, [], "the host stopped before these rows were judged");
  return happened;
}

/** For each row that the host can express, by id: whether the action took effect. */
export async function runTable(driver, { guarded }) {
  const scratch = new Scratch();
  scratch.write(".planguard.yaml", POLICY);
  const host = await driver.open(scratch, { guarded });
  const happened = {};
  try {
    for (const [agent, patches] of [
      ["plan", true],
      ["plan", false],
      ["build", false],
    ]) {
      const apart = (row) => Boolean(driver.patchesApart) && row.kind === "patch";
      const rows = ROWS.filter((row) => row.agent === agent && apart(row) === patches && !obstacle(driver, row));
      if (rows.length > 0) Object.assign(happened, await runSession(host, scratch, rows, { agent, patches }));
    }
  } finally {
    await host.close();
  }
  return happened;
}
