// Usage: tests/hosts/run.sh --script diff.js [--quick]. $PLANGUARD names the binary.
// What ten times the diff costs the Build tab in Chromium, the server's part included.
import { spawn } from "node:child_process";
import { once } from "node:events";
import readline from "node:readline";
import { chromium } from "playwright-core";
import { Scratch } from "../hosts/support/scratch.js";

const quick = process.argv.includes("--quick");
const LINES = quick ? 500 : 5000;
const ROUNDS = quick ? 1 : 5;
const LINES_IN_FILE = 500;

/** The address of a plan whose work has rewritten that many lines, half of them removed and half added. */
async function serveWork(lines) {
  const scratch = new Scratch();
  const writeAll = (verb) => {
    for (let file = 0; file < lines / LINES_IN_FILE; file++) {
      const line = (_, at) => `export const ${verb}${at} = (name) => ${verb}("${file}", name, ${at}); // A remark.\n`;
      scratch.write(`src/part${file}.js`, Array.from({ length: LINES_IN_FILE / 2 }, line).join(""));
    }
  };
  writeAll("load");
  scratch.git("add", "-A");
  scratch.git("commit", "-qm", "Parts");
  await scratch.planguard("plans", "create", "work", "--file", scratch.write("~/plan.md", "# Work\n\n- [ ] Rewrite `src/`\n"));
  writeAll("fetch");
  const server = spawn(scratch.binary, ["review", "work", "--no-open"], { ...scratch.options(), stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  return (await once(readline.createInterface(server.stdout), "line"))[0];
}

/** Runs in the page. Gives the milliseconds until the first lines are on the screen, and until all have been if it `scrolls`. */
async function openAndRead({ lines, scrolls }) {
  const { document, requestAnimationFrame } = globalThis;
  const until = async (isSo) => {
    do await new Promise(requestAnimationFrame);
    while (!isSo());
  };
  const start = performance.now();
  document.querySelector(".tabs a[href*=build]").click();
  await until(() => document.querySelector(".diff-row .token"));
  const shown = performance.now() - start;
  if (!scrolls) return [shown];
  let drawn = 0;
  for (const block of document.querySelectorAll(".block")) {
    block.scrollIntoView();
    await until(() => block.firstChild);
    drawn += block.querySelectorAll(".plus, .minus").length;
  }
  const read = performance.now() - start;
  if (drawn !== lines) throw new Error("not every line was drawn");
  return [shown, read];
}

const browser = await chromium.launch({
  executablePath: "/usr/bin/chromium",
  args: ["--disable-background-networking", "--disable-component-update", "--no-proxy-server", "--disable-gpu"],
});
const sides = [];
for (const lines of [LINES, 10 * LINES]) sides.push({ lines, url: await serveWork(lines), times: [] });
for (let round = 0; round < ROUNDS; round++) {
  for (const { lines, url, times } of sides) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(url);
    await page.locator("article").waitFor();
    times.push(await page.evaluate(openAndRead, { lines, scrolls: round === ROUNDS - 1 }));
    await page.close();
  }
}
await browser.close();
const median = (all) => all.sort((a, b) => a - b)[all.length >> 1];
for (const [step, what] of [`Build tab: show a diff of ${10 * LINES} lines / ${LINES}`, "        scroll through all of it"].entries()) {
  const [low, high] = sides.map(({ times }) => median(times.flatMap((pair) => pair[step] ?? [])));
  const figure = (number, width) => number.toFixed(2).padStart(width);
  console.log(`${what.padEnd(64)} ${figure(high, 8)} / ${figure(low, 8)} ms = ${figure(high / low, 6)}x  <= 10.00  ${high <= 10 * low ? "met" : "MISSED"}`);
}
process.exit();
