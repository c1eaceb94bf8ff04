// Nothing typed is lost or misdirected.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { PLAN, anotherTab, commentsOf, confirm, follow, openPlan, press, sees, select, serve, visit } from "./support.js";

const editor = (page) => page.getByLabel("The plan's text");

test("each tab keeps its own edit", async (t) => {
  const { scratch, page } = await openPlan(t);
  await follow(page, "Edit");
  const tab = await anotherTab(page);
  await editor(tab).fill("# Second tab\n");
  await editor(page).fill("# First tab\n");
  await press(page, "Save");
  await sees(page, "Saved as version 2");
  await tab.reload();
  await sees(tab, "Your draft is kept");
  assert.equal(await editor(tab).inputValue(), "# Second tab\n");
  assert.equal(scratch.read("docs/plans/limits.md"), "# First tab\n");
});

test("typing outlasts the server, and is found again on another port", async (t) => {
  const { scratch, page, server, url } = await openPlan(t);
  const stop = (running) => running.kill() && once(running, "exit");
  await follow(page, "Edit");
  await stop(server);
  await editor(page).fill("# Typed in the dark\n");
  await press(page, "Save");
  await sees(page.getByRole("status"), "nothing more can be saved");

  const again = await serve(t, scratch, ["--no-open", "--port", url.port]);
  await Promise.all([page.context().waitForEvent("response", (response) => response.url().endsWith("keep-draft") && response.ok()), (await page.context().newPage()).goto(again.url.href)]);
  await stop(again.server);

  const later = await visit(t, (await serve(t, scratch, ["limits", "--no-open"])).url);
  await press(later, "Continue here");
  await follow(later, "Edit");
  await press(later, "Save");
  await sees(later, "Saved as version 2");
  assert.equal(scratch.read("docs/plans/limits.md"), "# Typed in the dark\n");
});

test("what is typed during a slow save stays", async (t) => {
  const { scratch, page } = await openPlan(t);
  let release;
  await page.route(/api\/(update|comment)$/, async (route) => {
    await new Promise((resume) => (release = resume));
    await route.continue();
  });
  for (const [box, sign] of [[page.getByLabel("Comment on the whole plan"), "Whole plan"], [editor(page), "not saved yet"]]) {
    await follow(page, "Edit");
    await box.fill("Sent.");
    await page.keyboard.press("Control+Enter");
    await page.keyboard.type(" Later.");
    release();
    await sees(page, new RegExp(sign));
  }
  assert.deepEqual([await page.getByLabel("Comment on the whole plan").inputValue(), await editor(page).inputValue()], [" Later.", "Sent. Later."]);
  await page.unrouteAll();
  await press(page, "Save");
  await sees(page, "Saved as version 3");
  assert.equal(scratch.read("docs/plans/limits.md"), "Sent. Later.");
});

test("typing follows a plan that is renamed", async (t) => {
  const { scratch, page } = await openPlan(t);
  await select(page, "search cluster");
  await page.keyboard.type("Half a tho");
  fs.renameSync(scratch.path("docs/plans/limits.md"), scratch.path("docs/plans/quotas.md"));
  await scratch.planguard("plans", "list");
  await sees(page.locator(".side"), "quotas");
  await page.keyboard.type("ught");
  await page.reload();
  await press(page, "Comment");
  await sees(page.locator(".note"), "Half a thought");
  assert.equal((await commentsOf(scratch, "quotas"))[0].quote, "search cluster");
});

test("a stray selection takes no typing with it, and discarding can be undone", async (t) => {
  const { page } = await openPlan(t);
  const whole = page.getByLabel("Comment on the whole plan");
  await whole.fill("A long thought.");
  await select(page, "search cluster");
  await press(page.locator(".active"), "Cancel");
  assert.equal(await whole.inputValue(), "A long thought.");

  await follow(page, "Edit");
  await editor(page).fill("# An hour's work\n");
  await confirm(page, "Discard my edits", "Discard");
  await follow(page, "Edit");
  assert.equal(await editor(page).inputValue(), PLAN);
  await press(page, "Undo");
  assert.equal(await editor(page).inputValue(), "# An hour's work\n");
});

test("a draft that the server cannot keep is said to be unkept, and a damaged one costs nothing else", async (t) => {
  const { scratch, page } = await openPlan(t);
  const folder = scratch.path(`~/.local/share/planguard/review/${fs.readdirSync(scratch.path("~/.local/share/planguard/review")).find(Number)}`);
  fs.writeFileSync(`${folder}/dead.jsonl`, '{"id": "dea');
  await page.route(/keep-draft$/, (route) => route.fulfill({ status: 500, json: { error: { message: "the disk is full" } } }));
  await page.getByLabel("Comment on the whole plan").fill("Only here.");
  await sees(page.locator("#trouble"), /only in this tab.*The disk is full/);
  await page.unrouteAll();
  await page.locator("#trouble:empty").waitFor({ state: "attached" });
  await sees((await anotherTab(page)).locator(".strays"), "Only here.");
});

test("an edit keeps the line ends that most of the plan has", async (t) => {
  for (const [text, saved] of [["# T\r\n\r\na\r\n", "# U\r\n"], ["# T\r\n\na\n", "# U\n"]]) {
    const { scratch, page } = await openPlan(t, text);
    await follow(page, "Edit");
    await editor(page).fill("# U\n");
    await press(page, "Save");
    await sees(page, "Saved as version 2");
    assert.equal(scratch.read("docs/plans/limits.md"), saved);
  }
});
