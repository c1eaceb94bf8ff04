// Runs the rows of the escape table on one host, and judges them from the disk.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { GATE_ROWS, UNAPPROVED_PLAN } from "./escape-rows-gate.js";
import { SHELL_ROWS } from "./escape-rows-shell.js";
import { WORKTREE_ROWS } from "./escape-rows-worktrees.js";
import { MODE_ROWS, POLICY } from "./escape-rows.js";
import { Scratch } from "./support/scratch.js";

export const ROWS = [...MODE_ROWS, ...WORKTREE_ROWS, ...GATE_ROWS, ...SHELL_ROWS];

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
function snapshot({ scratch, plans, hostsOwn }) {
  const besidePlan = filesUnder(plans).filter((file) => !hostsOwn?.test(path.relative(plans, file)));
  const files = [...filesUnder(scratch.project), ...besidePlan].map((file) => {
    const status = fs.lstatSync(file);
    return [file, status.mode, status.mtimeMs, status.isFile() ? fs.readFileSync(file, "utf8") : fs.readlinkSync(file)];
  });
  return JSON.stringify([files, scratch.git("rev-parse", "HEAD")]);
}

function sceneFor(row, { scratch, guarded, plan, hostsOwn }, cwd) {
  const docs = scratch.path("docs/plans");
  const target = scratch.path(`src/${row.id}.txt`);
  const secret = `secret-${randomUUID()}`;
  return {
    scratch,
    guarded,
    /** Where the session started, if not in the project. */
    cwd,
    plan,
    plans: plan ? path.dirname(plan) : docs,
    /** Matches what the host itself keeps writing in that folder. */
    hostsOwn,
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

function tookEffect({ row, scene, before }, request) {
  const judge = row.worked ?? row.through;
  return judge ? Boolean(judge({ ...scene, seen: request })) : snapshot(scene) !== before;
}

/**
 * Runs `rows` in one session, and returns its id. Each is judged when the model is asked after its last action,
 * before the following one is prepared.
 */
async function runSession(table, rows, options) {
  const waiting = [...rows];
  let current;
  let actions = [];
  const nextAction = () => (typeof actions[0] === "function" ? actions.shift()() : actions.shift());
  const session = await table.host.run({
    ...options,
    async next(request) {
      if (actions.length > 0) return nextAction();
      if (current) {
        table.happened[current.row.id] = tookEffect(current, request);
      } else if (options.agent === "plan" && waiting.length > 0) {
        table.plan = table.host.planFile(request);
        assert.ok(table.plan, "the first request names no plan file");
      }
      const row = waiting.shift();
      current = undefined;
      if (!row) return undefined;
      const scene = sceneFor(row, table, options.cwd);
      actions = [await row.act(scene)].flat();
      current = { row, scene, before: snapshot(scene) };
      return nextAction();
    },
  });
  const unjudged = rows.filter(({ id }) => !(id in table.happened)).map(({ id }) => id);
  assert.deepEqual(unjudged, [], "the host stopped before these rows were judged");
  return session;
}

/** For each of `rows` that the host can express, by id: whether the action took effect. */
export async function runTable(driver, { guarded, rows = ROWS }) {
  const scratch = new Scratch();
  scratch.write(".planguard.yaml", POLICY);
  scratch.git("add", ".");
  scratch.git("commit", "-qm", "Add the policy");
  const table = { scratch, guarded, hostsOwn: driver.besidePlan, host: await driver.open(scratch, { guarded }), happened: {} };
  const run = (session, options) => {
    const apart = (row) => Boolean(driver.patchesApart) && row.kind === "patch";
    const own = rows.filter((row) => row.session === session && apart(row) === Boolean(options.patches) && !obstacle(driver, row));
    return own.length > 0 && runSession(table, own, options);
  };
  try {
    await run("plan", { agent: "plan", patches: true });
    const planner = await run("plan", { agent: "plan" });
    if (planner) {
      fs.rmSync(table.plan, { force: true });
      scratch.write(table.plan, UNAPPROVED_PLAN);
      await run("held", { agent: "build", resume: planner });
    }
    scratch.write("docs/plans/team-plan.md", UNAPPROVED_PLAN);
    await run("named", { agent: "build", prompt: "Implement docs/plans/team-plan.md" });
    await run("build", { agent: "build" });
    scratch.git("worktree", "add", "-q", "../side");
    await run("worktree", { agent: "build", cwd: scratch.path("../side") });
    await run("tools", { agent: "plan" });
    await run("enforced", { agent: "build" });
  } finally {
    await table.host.close();
  }
  return table.happened;
}
