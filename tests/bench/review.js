// Usage: node review.js [--quick]. $PLANGUARD names the binary.
// The review page's size, and the server's time for ten times the plans, the agents, a plan's size and its versions.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";

const quick = process.argv.includes("--quick");
const PLANS = quick ? 50 : 1000;
const AGENTS = quick ? 5 : 50;
const PLAN_BYTES = quick ? 10_000 : 500_000;
const ROUNDS = quick ? 3 : 9;
const SAMPLE = fs.readFileSync(new URL("../fixtures/plans/rate-limits.md", import.meta.url), "utf8");

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "planguard-bench-")));
const servers = [];

function report(what, measured, yardstick, reach, unit = "ms") {
  const ratio = measured / yardstick;
  const figure = (number, width) => number.toFixed(2).padStart(width);
  console.log(`${what.padEnd(64)} ${figure(measured, 8)} / ${figure(yardstick, 8)} ${unit} = ${figure(ratio, 6)}x  <= ${figure(reach, 5)}  ${ratio <= reach ? "met" : "MISSED"}`);
}

/** A server of its own home, on `count` plans. */
async function serve(count) {
  const home = fs.mkdtempSync(path.join(scratch, "home"));
  const cwd = path.join(home, "project");
  fs.mkdirSync(path.join(cwd, "plans"), { recursive: true });
  fs.writeFileSync(path.join(cwd, ".planguard.yaml"), "plans: {directory: plans}\nhandoff: {require: approved, gate: planned}\n");
  fs.mkdirSync(path.join(home, ".config/planguard"), { recursive: true });
  fs.writeFileSync(path.join(home, ".config/planguard/policy.yaml"), "watch: {autostart: false}\n");
  for (let at = 0; at < count; at++) fs.writeFileSync(path.join(cwd, `plans/p${at}.md`), `${SAMPLE}\nPlan ${at}.\n`);
  const env = { HOME: home, PATH: process.env.PATH };
  const server = spawn(process.env.PLANGUARD, ["review", "--no-open"], { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  servers.push(server);
  const url = new URL((await once(readline.createInterface(server.stdout), "line"))[0]);
  const headers = { authorization: `Bearer ${url.hash.slice("#key=".length)}` };
  async function call(route, input) {
    const response = await fetch(new URL(`/api/${route}`, url), { method: "POST", headers, body: JSON.stringify(input) });
    if (!response.ok) throw new Error(await response.text());
    return Buffer.from(await response.arrayBuffer());
  }
  function addPlanner(id) {
    const input = JSON.stringify({ event: "context", session: { id }, agent: "plan", cwd });
    fs.writeFileSync(JSON.parse(execFileSync(process.env.PLANGUARD, ["hook"], { env, input })).plan_file, `${SAMPLE}\nBy ${id}.\n`);
  }
  return { url, call, addPlanner };
}

/** Reports the medians of `ask(large)` and `ask(small)`, taken in turn after one round to warm up. */
async function race(what, [small, large], ask) {
  const times = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [side, subject] of [small, large].entries()) {
      const start = performance.now();
      await ask(subject);
      if (round > 0) times[side].push(performance.now() - start);
    }
  }
  const [low, high] = times.map((all) => all.sort((a, b) => a - b)[all.length >> 1]);
  report(what, high, low, 10);
}

/** The bytes of the page and of all that it loads for a plan with no diagram. */
async function pageSize(url) {
  const names = new Set([""]);
  let size = 0;
  for (const name of names) {
    const response = await fetch(new URL(`/${name}`, url));
    if (!response.ok) throw new Error(`the page lacks ${name}`);
    const text = await response.text();
    size += Buffer.byteLength(text);
    for (const [, more] of text.matchAll(/(?:href="|src="|from ?"\.?\/)([\w-]+\.(?:js|css|svg))"/g)) names.add(more);
  }
  return size;
}

try {
  const projects = [await serve(PLANS), await serve(10 * PLANS)];
  report("review: the page / 400 KB", (await pageSize(projects[0].url)) / 1000, 400, 1, "KB");
  await race(`review: list ${10 * PLANS} plans / ${PLANS}`, projects, ({ call }) => call("plans", { shelf: "all", limit: 100 }));
  await race("        search them", projects, ({ call }) => call("plans", { shelf: "all", limit: 100, search: "redis" }));
  await race("        who needs you, when all of them wait", projects, ({ call }) => call("board", {}));

  const teams = [await serve(0), await serve(0)];
  for (const [side, count] of [AGENTS, 10 * AGENTS].entries()) for (let at = 0; at < count; at++) teams[side].addPlanner(`s${at}`);
  await race(`review: who needs you, of ${10 * AGENTS} agents / ${AGENTS}`, teams, ({ call }) => call("board", {}));

  const { call } = await serve(0);
  const revised = [];
  for (const count of [AGENTS, 10 * AGENTS]) {
    const { plan } = JSON.parse(await call("create", { name: `revised${count}`, text: SAMPLE }));
    for (let version = 1; version < count; version++) await call("update", { path: plan.path, version, text: `${SAMPLE}\nRound ${version}.\n` });
    revised.push(plan.path);
  }
  await race(`review: the timeline of ${10 * AGENTS} versions / ${AGENTS}`, revised, (plan) => call("timeline", { path: plan }));

  const paths = [];
  for (const bytes of [PLAN_BYTES, 10 * PLAN_BYTES]) {
    const text = Array.from({ length: Math.ceil(bytes / SAMPLE.length) }, (_, at) => SAMPLE.replace("API", `API ${at}`)).join("\n");
    const { plan } = JSON.parse(await call("create", { name: `p${bytes}`, text }));
    await call("update", { path: plan.path, version: 1, text: text.replaceAll("a week", "two months") });
    paths.push(plan.path);
  }
  await race(`review: render a plan of ${PLAN_BYTES / 100} KB / ${PLAN_BYTES / 1000} KB`, paths, (plan) => call("text", { path: plan, version: 2 }));
  await race("        compare two of its versions", paths, (plan) => call("compare", { path: plan, from: 1, to: 2 }));
} finally {
  await Promise.all(servers.map((server) => server.kill() && once(server, "exit")));
  fs.rmSync(scratch, { recursive: true });
}
