// A project, its review server and Debian's Chromium. tests/hosts/run.sh keeps them all to loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import readline from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { Scratch, pinned } from "../hosts/support/scratch.js";

export const PLAN = fs.readFileSync(new URL("../fixtures/plans/rate-limits.md", import.meta.url), "utf8");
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

/** The test fails if the page throws, or asks anything of another origin. */
export async function visit(t, url, options = {}) {
  const context = await (await (browser ??= launchBrowser())).newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => new URL(request.url()).origin === url.origin || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url.href);
  return page;
}

/** The page of one new plan, named "limits". */
export async function openPlan(t, text = PLAN, options = {}) {
  const scratch = await project({ limits: text });
  const { url, server } = await serve(t, scratch, ["limits", "--no-open"]);
  const page = await visit(t, url, options);
  await page.getByRole("button", { name: "Approve version 1" }).waitFor();
  return { scratch, page, server };
}

export const press = (place, name) => place.getByRole("button", { name, exact: true }).click();
export const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();
export const sees = (place, text) => place.getByText(text).first().waitFor();
export const json = async (scratch, ...args) => JSON.parse(await scratch.planguard(...args, "--json"));
export const stateOf = async (scratch, name = "limits") => (await json(scratch, "plans", "get", name)).plan;
export const revise = (scratch, text) => scratch.planguard("plans", "update", "limits", "--force", "--file", scratch.write("~/draft.md", text));

/** Answers the dialog that the button `opener` opens. */
export async function confirm(page, opener, answer, note) {
  await press(page, opener);
  const dialog = page.getByRole("dialog");
  if (note) await dialog.getByRole("textbox").fill(note);
  await press(dialog, answer);
  await dialog.waitFor({ state: "detached" });
}

/** Drags the mouse from the start of `first` to the end of `last`. */
export async function select(page, first, last = first) {
  await page.locator("article").getByText(first).first().scrollIntoViewIfNeeded();
  const [from, to] = await page.locator("article").evaluate((article, ends) => ends.map((words, isLast) => {
    const walk = article.ownerDocument.createTreeWalker(article, 4);
    while (walk.nextNode() && !walk.currentNode.data.includes(words));
    const at = walk.currentNode.data.indexOf(words) + (isLast ? words.length - 1 : 0);
    const range = article.ownerDocument.createRange();
    range.setStart(walk.currentNode, at);
    range.setEnd(walk.currentNode, at + 1);
    const box = range.getBoundingClientRect();
    return [isLast ? box.right - 1 : box.left + 1, box.top + box.height / 2];
  }), [first, last]);
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
  await page.getByLabel("Comment on this passage").waitFor();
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
