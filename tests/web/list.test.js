import assert from "node:assert/strict";
import { test } from "node:test";
import { runOk } from "../hosts/support/process.js";
import { PLAN, assertAccessible, press, project, sees, serve, visit } from "./support.js";

/** Waits until the list has just these titles. */
const lists = (page, ...titles) =>
  page.waitForFunction((wanted) => [...globalThis.document.querySelectorAll(".rows .title")].map((title) => title.textContent).join() === wanted, titles.join());

test("plans are searched and filtered, and those that wait come first", async (t) => {
  const scratch = await project({ limits: PLAN, cache: "# Cache\n- [x] a\n- [ ] b\n", login: "# Login\n" });
  await scratch.planguard("plans", "status", "limits", "ready");
  await scratch.planguard("plans", "approve", "cache");
  scratch.write("~/other/.planguard.yaml", "plans: {directory: plans}\n");
  await runOk(scratch.binary, ["plans", "create", "far", "--file", scratch.write("~/far.md", "# Far\n")], scratch.options({ cwd: scratch.path("~/other") }));
  const page = await visit(t, (await serve(t, scratch)).url);
  await sees(page.locator(".rows li").first(), "waits for you");
  await sees(page.locator(".rows li", { hasText: "Cache" }), "1/2");
  await page.getByRole("button", { name: "Approved 1" }).click();
  await lists(page, "Cache");
  await page.getByRole("button", { name: "All 3" }).click();
  await page.keyboard.type("/redis");
  await lists(page, "Rate limits for the public API");
  await page.getByLabel("Search plans").fill("far");
  await sees(page, "No plan fits");
  await page.getByLabel("All projects").check();
  await lists(page, "Far");
});

test("an empty list says what to do, and fills as plans arrive", async (t) => {
  const scratch = await project();
  const page = await visit(t, (await serve(t, scratch)).url);
  await sees(page, "No plans yet");
  await assertAccessible(page);
  scratch.write("docs/plans/taken.md", "# From an agent\n");
  await lists(page, "From an agent");

  await press(page, "New plan");
  await page.getByLabel("Name", { exact: true }).fill("taken");
  await page.getByRole("dialog").locator("textarea").fill("# By hand\n");
  await press(page, "Create");
  await sees(page.getByRole("dialog").getByRole("alert"), "taken");
  await page.getByLabel("Name", { exact: true }).fill("mine");
  await press(page, "Create");
  await page.getByRole("button", { name: "Approve version 1" }).waitFor();
  assert.deepEqual([scratch.read("docs/plans/taken.md"), scratch.read("docs/plans/mine.md")], ["# From an agent\n", "# By hand\n"]);
});

test("a page without the key shows nothing, and says how to get one", async (t) => {
  const { url } = await serve(t, await project({ limits: PLAN }));
  const page = await visit(t, new URL(url.origin));
  await sees(page.getByRole("alert"), "planguard review");
  assert.doesNotMatch(await page.content(), /Rate limits/);
});
