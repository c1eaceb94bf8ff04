// Who needs the person.
import assert from "node:assert/strict";
import { test } from "node:test";
import { GATE, PLAN, agent, assertAccessible, confirm, follow, json, press, project, sees, serve, visit } from "./support.js";

const titled = (page, start) => page.waitForFunction((wanted) => globalThis.document.title.startsWith(wanted), start);

test("the first screen and status agree on who waits, across repositories, and the next plan is one step away", async (t) => {
  const scratch = await project({ finished: "# Finished\n- [x] all\n" }, GATE);
  scratch.write("~/other/.planguard.yaml", `plans: {directory: plans}\n${GATE}`);
  await agent(scratch, "far", scratch.path("~/other")).propose("# Far away\n");
  await agent(scratch, "near").propose(PLAN);
  await agent(scratch, "thinker").context("plan", { prompt: "Why is <b>login</b> slow?", turn: "1" });
  await agent(scratch, "stuck").context("build", { prompt: "Deploy it", turn: "1" });
  await scratch.planguard("checkpoint", "save", "--session", "stuck", "--blocker", "No key for staging");
  const page = await visit(t, (await serve(t, scratch)).url);

  await titled(page, "(3) ");
  const { board } = await json(scratch, "status", "--all");
  const waiting = board.filter(({ waits }) => waits).map(({ title }) => title);
  assert.deepEqual(waiting, ["Deploy it", "Rate limits for the public API", "Far away"]);
  assert.deepEqual(await page.locator(".rows.waiting .title").allTextContents(), waiting);
  assert.deepEqual(await page.locator(".plans li", { hasText: "waits for you" }).locator(".title").allTextContents(), [waiting[1]]);
  await sees(page.locator(".rows.waiting"), "No key for staging");
  await sees(page.locator(".rows.waiting"), "project · branch main · just now");
  await sees(page.locator(".agents"), "Why is <b>login</b> slow?");
  await assertAccessible(page);

  await page.locator(".rows.waiting a", { hasText: "Rate limits" }).click();
  await sees(page.locator(".next"), "1");
  await confirm(page, "Approve version 1", "Approve");
  await titled(page, "(2) ");
  await press(page, "Next: Far away");
  await sees(page.locator("article"), "Far away");
  await confirm(page, "Request changes", "Request changes");
  await titled(page, "(1) Far away");
  await follow(page, "Plans");
  await sees(page.locator(".agents"), "changes requested");
});

test("a tab in the background counts and notifies, once for each agent that starts to wait", async (t) => {
  const scratch = await project({}, GATE);
  await agent(scratch, "first").propose("# Known already\n");
  const page = await visit(t, (await serve(t, scratch)).url, { permissions: ["notifications"] });
  // A headless browser has no desktop to notify, and no tab of its is ever hidden.
  await page.evaluate(() => {
    const { document } = globalThis;
    globalThis.notified = [];
    globalThis.Notification = new Proxy(globalThis.Notification, { construct: (Real, args) => (globalThis.notified.push(new Real(...args)), globalThis.notified.at(-1)) });
    document.hasFocus = () => false;
  });
  await press(page, "Notify me");
  await sees(page, "Stop notifying me");
  await page.evaluate(() => Object.defineProperty(globalThis.document, "hidden", { value: true }));
  await agent(scratch, "second").propose("# New\n");
  await titled(page, "(2) ");
  assert.deepEqual(await page.evaluate("notified.map(({ title, body }) => [title, body])"), [["New", "held for your approval · project · branch main"]]);
  await page.evaluate("notified[0].dispatchEvent(new Event('click'))");
  await sees(page.locator("article"), "New");
});
