// Usage: node watcher.js [BINARY] [--quick] [--json]. Without BINARY, $PLANGUARD names it.
// With 10,000 plans: the time from a save to its line in `events --follow`, against watchman's notification of the
// same kind of save in the same run; the watcher's resident memory; its CPU time when idle.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const quick = process.argv.includes("--quick");
const PLANS = quick ? 1000 : 10_000;
const SAVES = quick ? 20 : 200;
const IDLE_SECONDS = quick ? 2 : 10;
const TEXT = `# Plan\n\n${"- [ ] A step that takes a line to describe.\n".repeat(40)}`;

const named = process.argv.slice(2).find((word) => !word.startsWith("--")) ?? process.env.PLANGUARD;
if (!named) {
  console.error("usage: node watcher.js BINARY [--quick] [--json]");
  process.exit(1);
}
const binary = path.resolve(named);
const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "planguard-bench-")));
const env = { PATH: process.env.PATH, HOME: home, USER: os.userInfo().username, TMPDIR: home };
const children = [];

function start(program, args, cwd) {
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
  children.push(child);
  return child;
}

async function waitFor(what, condition) {
  for (const end = Date.now() + 300_000; !condition(); await sleep(50)) {
    if (Date.now() > end) throw new Error(`gave up waiting for ${what}`);
  }
}

function makePlans(name) {
  const folder = path.join(home, name, "plans");
  fs.mkdirSync(folder, { recursive: true });
  for (let index = 0; index < PLANS; index++) fs.writeFileSync(path.join(folder, `plan-${index}.md`), TEXT + index);
  return folder;
}

/** Returns a function that resolves, with the time, at the next line of the stream that holds a text. */
function lineWaiter(stream) {
  let awaited;
  readline.createInterface({ input: stream }).on("line", (line) => {
    if (awaited && line.includes(awaited.text)) awaited.resolve(performance.now());
  });
  return (text) =>
    new Promise((resolve, reject) => {
      awaited = { text, resolve };
      setTimeout(reject, 60_000, new Error(`no line with ${text}`)).unref();
    });
}

async function startPlanguard() {
  const folder = makePlans("ours");
  const cwd = path.dirname(folder);
  fs.writeFileSync(path.join(cwd, ".planguard.yaml"), "plans: {directory: plans}\n");
  const began = performance.now();
  const { pid } = start(binary, ["watch"], cwd);
  const status = () => JSON.parse(execFileSync(binary, ["watch", "status", "--json"], { cwd, env }));
  await waitFor("the first scan", () => status().ready);
  const firstScanMs = performance.now() - began;
  const nextLine = lineWaiter(start(binary, ["events", "--follow", "--since", `${PLANS - 1}`], cwd).stdout);
  await nextLine("plan.changed");
  return { folder, pid, nextLine, firstScanMs, times: [] };
}

async function startWatchman() {
  const folder = makePlans("theirs");
  const file = (name) => path.join(home, `watchman.${name}`);
  const places = ["sockname", "logfile", "pidfile", "statefile"].map((name) => `--${name}=${file(name)}`);
  const { pid } = start("watchman", ["--foreground", "--no-save-state", ...places], home);
  await waitFor("watchman's socket", () => fs.existsSync(file("sockname")));
  await sleep(200); // It binds before it listens.
  const socket = net.connect(file("sockname")).unref();
  socket.on("error", () => {}); // A lost connection shows as a missing line.
  const nextLine = lineWaiter(socket);
  const ask = (command, reply) => {
    socket.write(`${JSON.stringify(command)}\n`);
    return nextLine(reply);
  };
  await ask(["watch", folder], '"watch"');
  await ask(["subscribe", folder, "plans", { fields: ["name"] }], '"files"');
  return { folder, pid, nextLine, times: [] };
}

async function timeSave(subject, round) {
  const name = `plan-${(round * 37) % PLANS}.md`;
  const line = subject.nextLine(name);
  const began = performance.now();
  fs.writeFileSync(path.join(subject.folder, name), `${TEXT}edit ${round}`);
  subject.times.push((await line) - began);
  await sleep(30);
}

const cpuMs = ({ pid }) =>
  fs
    .readdirSync(`/proc/${pid}/task`)
    .reduce((sum, task) => sum + parseInt(fs.readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8")) / 1e6, 0);

function figuresOf(subject, cpuBefore) {
  const status = fs.readFileSync(`/proc/${subject.pid}/status`, "utf8");
  const megabytes = (field) => (Number(status.match(new RegExp(`${field}:\\s*(\\d+)`))[1]) * 1024) / 1e6;
  const times = subject.times.toSorted((a, b) => a - b);
  return {
    median_ms: times[Math.floor(times.length / 2)],
    p95_ms: times[Math.floor(times.length * 0.95)],
    resident_mb: megabytes("VmRSS"),
    peak_resident_mb: megabytes("VmHWM"),
    idle_cpu_percent: (cpuMs(subject) - cpuBefore) / (IDLE_SECONDS * 10),
  };
}

async function measure() {
  execFileSync("watchman", ["--version"], { env }); // Fails early where it is not installed.
  const subjects = [await startPlanguard(), await startWatchman()];
  for (let round = 0; round < SAVES; round++) {
    for (const subject of subjects) await timeSave(subject, round);
  }
  await sleep(2000);
  const cpuBefore = subjects.map(cpuMs);
  await sleep(IDLE_SECONDS * 1000);
  const [planguard, watchman] = subjects.map((subject, index) => figuresOf(subject, cpuBefore[index]));
  return { planguard, watchman, first_scan_ms: subjects[0].firstScanMs };
}

function report(result) {
  const { planguard, watchman } = result;
  const rows = [
    ["Save to line, median (ms)", "median_ms", watchman.median_ms / 2],
    ["Save to line, 95th percentile (ms)", "p95_ms"],
    ["Resident memory (MB)", "resident_mb", 10],
    ["Peak resident memory (MB)", "peak_resident_mb", 10],
    ["CPU when idle (%)", "idle_cpu_percent", 0.1],
  ];
  const met = rows.every(([, key, most = Infinity]) => planguard[key] <= most);
  if (process.argv.includes("--json")) {
    console.log(JSON.stringify({ ...result, met }));
    return met;
  }
  console.log(`| With ${PLANS} plans | planguard | watchman | At most |\n|---|---|---|---|`);
  for (const [label, key, most] of rows) {
    const target = most === undefined ? "" : `${most.toFixed(2)}${planguard[key] <= most ? "" : " (missed)"}`;
    console.log(`| ${label} | ${planguard[key].toFixed(2)} | ${watchman[key].toFixed(2)} | ${target} |`);
  }
  console.log(`| Recording all of them at the first start (ms) | ${result.first_scan_ms.toFixed(0)} | | |`);
  return met;
}

try {
  process.exitCode = report(await measure()) ? 0 : 1;
} finally {
  const running = children.filter((child) => child.exitCode === null && child.signalCode === null);
  await Promise.all(running.map((child) => child.kill() && once(child, "exit")));
  fs.rmSync(home, { recursive: true, force: true });
}
