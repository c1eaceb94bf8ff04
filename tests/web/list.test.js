import assert from "node:assert/strict";
import { test } from "node:test";
import { runOk } from "../hosts/support/process.js";
import { PLAN, assertAccessible, follow, json, press, project, sees, serve, visit } from "./support.js";

/** Waits until the list has just these titles. */
const lists = (page, ...titles) =>
  page.waitForFunction((wanted) => [...globalThis.document.querySelectorAll(".plans .title")].map((title) => title.textContent).join() === wanted, titles.join());

test("plans are searched and filtered, and those that wait come first", async (t) => {
  const scratch = await project({ limits: PLAN, cache: "# Cache\n- [x] a\n- [ ] b\n", login: "# Login\n\nDie Überweisung.\n" });
  await scratch.planguard("plans", "status", "limits", "ready");
  await scratch.planguard("plans", "approve", "cache");
  scratch.write("~/other/.planguard.yaml", "plans: {directory: plans}\n");
  await runOk(scratch.binary, ["plans", "create", "far", "--file", scratch.write("~/far.md", "# Far\n")], scratch.options({ cwd: scratch.path("~/other") }));
  const page = await visit(t, (await serve(t, scratch)).url);
  await sees(page.locator(".plans li").first(), "waits for you");
  await sees(page.locator(".plans li", { hasText: "Cache" }), "1/2");
  await page.getByRole("button", { name: "Approved 1" }).click();
  await lists(page, "Cache");
  await page.getByRole("button", { name: "All 3" }).click();
  await page.keyboard.type("/redis");
  await lists(page, "Rate limits for the public API");
  await page.getByLabel("Search plans").fill("überweisung");
  await lists(page, "Login");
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

test("a plan opens in a new tab, and Back and a reload keep the filter and the place", async (t) => {
  const scratch = await project();
  for (let at = 0; at < 40; at++) scratch.write(`docs/plans/p${at}.md`, `# Kept ${at}\n\n${"A line.\n\n".repeat(80)}## The end\n`);
  scratch.write("docs/plans/other.md", "# Other\n");
  const page = await visit(t, (await serve(t, scratch, ["--no-open", "--single-use"])).url, { viewport: { width: 1000, height: 700 } });
  const isAt = (top) => page.waitForFunction((wanted) => globalThis.scrollY === wanted, top);
  const scroll = async (top) => {
    await page.mouse.wheel(0, top);
    await page.waitForFunction((wanted) => Object.values(globalThis.sessionStorage).includes(String(wanted)), top);
  };
  await page.getByLabel("Search plans").fill("kept");
  await sees(page, "All 40");
  const [tab] = await Promise.all([page.context().waitForEvent("page"), page.locator(".plans a").first().click({ modifiers: ["Control"] })]);
  await sees(tab.locator("article"), "Kept");
  await tab.close();

  await scroll(900);
  await page.mouse.click(500, 400);
  await sees(page.locator("article"), "Kept");
  await scroll(1200);
  await page.reload();
  await isAt(1200);
  await press(page, "Contents");
  await press(page, "The end");
  assert.equal(await page.locator(":focus").textContent(), "The end");
  await page.goBack();
  await isAt(900);
  await page.reload();
  await isAt(900);
  assert.equal(await page.getByLabel("Search plans").inputValue(), "kept");
  await sees(page, "All 40");
});

test("copies of a plan are told apart by worktree and branch, and one on another branch is not called deleted", async (t) => {
  const scratch = await project({ limits: PLAN });
  scratch.git("add", ".");
  scratch.git("commit", "-qm", "Plan");
  for (const name of ["left", "right"]) {
    scratch.git("worktree", "add", "-q", "-b", `try-${name}`, scratch.path(`~/${name}`));
    const file = scratch.write("~/draft.md", `${PLAN}\nFrom the ${name}.\n`);
    await runOk(scratch.binary, ["plans", "update", "limits", "--force", "--file", file], scratch.options({ cwd: scratch.path(`~/${name}`) }));
  }
  scratch.git("switch", "-qc", "ideas");
  scratch.write("docs/plans/idea.md", "# An idea\n");
  await json(scratch, "plans", "status", "idea", "ready");
  scratch.git("add", ".");
  scratch.git("commit", "-qm", "Idea");
  scratch.git("switch", "-q", "main");

  const page = await visit(t, (await serve(t, scratch)).url);
  for (const words of ["limits · branch main", "worktree left · branch try-left", "worktree right · branch try-right"]) await sees(page, words);
  await page.getByRole("link", { name: /branch main/ }).click();
  await follow(page, "History");
  await follow(page, "version 3");
  await sees(page, "This is version 3 of 3. The file holds version 1.");

  scratch.git("worktree", "remove", "--force", scratch.path("~/right"));
  await follow(page, "Plans");
  await page.getByRole("button", { name: /^Deleted/ }).click();
  await sees(page, "on branch ideas");
  await page.getByRole("link", { name: /worktree right \(removed\)/ }).click();
  await press(page, "Restore version 3");
  await sees(page, "Restored as version");
  await page.getByText("Its versions are kept").waitFor({ state: "detached" });
  assert.match(scratch.read("docs/plans/limits.md"), /From the right/);
});
