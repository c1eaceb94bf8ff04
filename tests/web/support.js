// A project, its review server and Debian's Chromium. tests/hosts/run.sh keeps them all to loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import readline from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { run } from "../hosts/support/process.js";
import { Scratch, pinned } from "../hosts/support/scratch.js";

export const PLAN = fs.readFileSync(new URL("../fixtures/plans/rate-limits.md", import.meta.url), "utf8");
/** Each kind of Markdown that GitHub adds, but a diagram. */
export const EVERYTHING = fs.readFileSync(new URL("everything.md", import.meta.url), "utf8");
export const GATE = "handoff: {require: approved, gate: planned}\n";
const AXE = fs.readFileSync(pinned("axe-core/axe.min.js"), "utf8");

let browser;
after(async () => (await browser)?.close());

const launchBrowser = () =>
  chromium.launch({
    executablePath: "/usr/bin/chromium",
    args: ["--disable-background-networking", "--disable-component-update", "--no-proxy-server", "--disable-gpu"],
  });

/** A project whose plans lie in docs/plans. `plans` maps names to texts. */
export async function project(plans = {}, policy = "") {
  const scratch = new Scratch();
  scratch.write(".planguard.yaml", `plans: {directory: docs/plans}\n${policy}`);
  for (const [name, text] of Object.entries(plans)) await scratch.planguard("plans", "create", name, "--file", scratch.write("~/draft.md", text));
  return scratch;
}

/** Starts `planguard review` for the length of a test. */
export async function serve(t, scratch, args = ["--no-open"], env = {}) {
  const server = spawn(scratch.binary, ["review", ...args], { ...scratch.options({ env }), stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [line] = await Promise.race([once(readline.createInterface(server.stdout), "line"), once(server, "exit")]);
  const url = new URL(line);
  return { server, url, key: new URLSearchParams(url.hash.slice(1)).get("key") };
}

/** The test fails if a tab throws, or asks anything of another machine. */
export async function visit(t, url, options = {}) {
  const context = await (await (browser ??= launchBrowser())).newContext({ viewport: { width: 1440, height: 900 }, ...options });
  context.setDefaultTimeout(20_000);
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("request", (request) => ["", url.hostname].includes(new URL(request.url()).hostname) || faults.push(request.url()));
  context.on("dialog", (question) => question.accept());
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(url.href);
  return page;
}

/** A second tab of the same browser, at the same address. */
export async function anotherTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  return tab;
}

/** The URL through another port, as `ssh -L` would give it. */
export async function forwarded(url) {
  const tunnel = net.createServer((near) => {
    const far = net.connect(url.port, "127.0.0.1");
    for (const end of [near, far]) end.on("error", () => {});
    near.pipe(far).pipe(near);
  });
  await once(tunnel.listen(0, "127.0.0.1").unref(), "listening");
  return new URL(`http://localhost:${tunnel.address().port}/${url.hash}`);
}

/** The page of one new plan, named "limits". */
export async function openPlan(t, text = PLAN, options = {}) {
  const scratch = await project({ limits: text });
  const { url, server } = await serve(t, scratch, ["limits", "--no-open"]);
  const page = await visit(t, url, options);
  await page.getByRole("button", { name: "Approve version 1" }).waitFor();
  return { scratch, page, server, url };
}

/** A session of the neutral protocol. Its plan is named after it. */
export function agent(scratch, id, cwd = scratch.project) {
  const hook = async (request) => {
    const input = JSON.stringify({ session: { id, slug: id, created: 1 }, cwd, ...request });
    return JSON.parse((await run(scratch.binary, ["hook"], scratch.options({ input }))).stdout);
  };
  const self = {
    context: (mode, more) => hook({ event: "context", agent: mode, ...more }),
    /** Writes the file if the guard lets it, and says whether it did. */
    async write(mode, file, content = "") {
      const { decision } = await hook({ event: "tool", agent: mode, tool: "write", input: { path: scratch.path(file), content } });
      return decision === "allow" && Boolean(scratch.write(file, content));
    },
    calls(name, input = {}) {
      const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } };
      return run(scratch.binary, ["mcp", "--session", id], scratch.options({ input: JSON.stringify(request) }));
    },
    /** Plans, and goes on to Build. */
    async propose(text) {
      self.plan = (await self.context("plan")).plan_file;
      await self.write("plan", self.plan, text);
      await self.context("build");
      return self;
    },
  };
  return self;
}

export const press = (place, name) => place.getByRole("button", { name, exact: true }).click();
export const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();
export const sees = (place, text) => place.getByText(text).first().waitFor();
export const json = async (scratch, ...args) => JSON.parse(await scratch.planguard(...args, "--json"));
export const stateOf = async (scratch, name = "limits") => (await json(scratch, "plans", "get", name)).plan;
export const commentsOf = async (scratch, name = "limits") => (await json(scratch, "plans", "comments", name)).comments;
/** The words that have one kind of highlight. */
export const marked = (page, kind) => page.evaluate(`[...CSS.highlights.get("${kind}")].map(String)`);
export const revise = (scratch, text) => scratch.planguard("plans", "update", "limits", "--force", "--file", scratch.write("~/draft.md", text));

/** Answers the dialog that the button `opener` opens. */
export async function confirm(page, opener, answer, note) {
  await press(page, opener);
  const dialog = page.getByRole("dialog");
  if (note) await dialog.getByRole("textbox").fill(note);
  await press(dialog, answer);
  await dialog.waitFor({ state: "detached" });
}

/** Drags the mouse from the start of `first` to the end of `last`, after skipping `skipped` occurrences of `first`. */
export async function select(page, first, last = first, skipped = 0) {
  const [from, to] = await page.locator("article").evaluate((article, [head, tail, skips]) => {
    const text = article.textContent;
    let start = text.indexOf(head);
    while (skips-- > 0) start = text.indexOf(head, start + 1);
    if (start < 0) throw new Error(`the plan does not show ${head}`);
    const ranges = [start, text.indexOf(tail, start) + tail.length - 1].map((at) => {
      const walk = article.ownerDocument.createTreeWalker(article, 4);
      while (walk.nextNode() && at >= walk.currentNode.length) at -= walk.currentNode.length;
      const range = article.ownerDocument.createRange();
      range.setStart(walk.currentNode, at);
      range.setEnd(walk.currentNode, at + 1);
      return range;
    });
    ranges[0].startContainer.parentElement.scrollIntoView({ block: "center" });
    // A drag that starts in a selection would move it.
    globalThis.getSelection().removeAllRanges();
    return ranges.map((range) => range.getBoundingClientRect()).map((box, isLast) => [isLast ? box.right - 1 : box.left + 1, box.top + box.height / 2]);
  }, [first, last, skipped]);
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
  await page.locator(".active").getByLabel("Comment on this passage").waitFor();
}

export async function commentOn(page, words, text) {
  await select(page, ...[words].flat());
  await page.keyboard.type(text);
  await page.keyboard.press("Control+Enter");
  await sees(page.locator(".note"), text);
}

export async function assertAccessible(page) {
  await page.evaluate(AXE);
  const { violations, passes } = await page.evaluate("axe.run()");
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`), []);
  assert.ok(passes.length > 10);
}
