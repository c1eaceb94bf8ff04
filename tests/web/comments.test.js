import assert from "node:assert/strict";
import { test } from "node:test";
import { PLAN, commentOn, commentsOf, marked, openPlan, press, revise, sees, select } from "./support.js";

/** For each comment's highlight, what its block shows before it. */
const markedAfter = (page) =>
  page.evaluate(() => [...globalThis.CSS.highlights.get("noted")].map((range) => {
    const before = range.cloneRange();
    before.collapse(true);
    before.setStart(range.startContainer.parentElement.closest("[data-first]"), 0);
    return `${before}[${range}]`.replace(/\s+/g, " ").trim();
  }));

test("a comment is on the very words that were selected, of several alike", async (t) => {
  const text = "# T\n\n| Tier | Read | Write |\n|---|---|---|\n| 🙂 Free | Yes | Yes |\n\n```go\nreturn err\nreturn err\n```\n\n```diff\n- limit = 1\n+ limit = 1\n```\n";
  const { scratch, page } = await openPlan(t, text);
  await page.locator(".token.inserted").first().waitFor();
  await commentOn(page, ["Yes", "Yes", 1], "The cell");
  await commentOn(page, ["return err", "return err", 1], "The code");
  await commentOn(page, "+ limit = 1", "The diff");
  const wanted = ["🙂 Free Yes [Yes]", "return err [return err]", "- limit = 1 [+ limit = 1]"];
  assert.deepEqual(await markedAfter(page), wanted);
  assert.deepEqual((await commentsOf(scratch)).map(({ line }) => line), [5, 9, 14]);
  await revise(scratch, text.replace("# T", "# T\n\nYes, return err."));
  await sees(page, "Line 7");
  assert.deepEqual(await markedAfter(page), wanted);
});

test("a selection across a link or an entity quotes those words, in whole Markdown", async (t) => {
  const { scratch, page } = await openPlan(t, "# T\n\nFirst read [the spec](https://example.invalid/then) then stop.\n\nAsk Q&amp;A about amp limits today.\n");
  await commentOn(page, ["read", "the"], "One");
  await commentOn(page, ["Q&A", "amp"], "Two");
  assert.deepEqual((await commentsOf(scratch)).map(({ quote }) => quote), ["read [the spec](https://example.invalid/then)", "Q&amp;A about amp"]);
  assert.deepEqual(await page.locator(".note blockquote").allTextContents(), ["read the spec", "Q&A about amp"]);
  assert.deepEqual(await marked(page, "noted"), ["read the spec", "Q&A about amp"]);
});

test("a comment stays through a small edit of its passage or of what is beside it", async (t) => {
  const text = "# T\n\nRefuse every request while Redis is down.\n\nOne.\nRun the tests.\n\nOne.\nRun the tests.\n\n| A | B | C |\n|---|---|---|\n| x | Yes | cheap |\n| x | Yes | slow |\n";
  const { scratch, page } = await openPlan(t, text);
  await commentOn(page, "Refuse every request while Redis", "Word");
  await commentOn(page, ["Run the tests.", "Run the tests.", 1], "Heading");
  await commentOn(page, ["Yes", "Yes", 1], "Cell");
  await revise(scratch, text.replace("every", "each").replace("| A", "## Table\n\n| A").replace("slow", "rather dear"));
  await sees(page, "text has changed");
  assert.deepEqual((await commentsOf(scratch)).map(({ line }) => line), [3, 9, 16]);
  assert.deepEqual(await marked(page, "noted"), ["Refuse each request while Redis", "Run the tests.", "Yes"]);
});

test("cards sit beside their passages, and each leads to the other", async (t) => {
  const { scratch, page } = await openPlan(t, `# Long\n\n${Array.from({ length: 80 }, (_, at) => `Paragraph ${at} of the plan.\n\n`).join("")}`);
  for (const [quote, text] of [["Paragraph 60", "First"], ["60 of the plan", "Second"]]) await scratch.planguard("plans", "comment", "limits", text, "--quote", quote);
  await sees(page, "Second");
  const passage = page.locator("article").getByText("Paragraph 60");
  const offset = async (id) => (await page.locator(`[data-note="${id}"]`).boundingBox()).y - (await passage.boundingBox()).y;
  assert.ok(Math.abs(await offset(1)) < 20 && (await offset(2)) > 60);
  await passage.click({ position: { x: 150, y: 10 } });
  await page.locator('.active[data-note="2"]').waitFor();
  assert.ok(Math.abs(await offset(2)) < 20 && (await offset(1)) < -60);
  await press(page.locator('[data-note="1"]'), "Line 123");
  await page.locator("p:focus", { hasText: "Paragraph 60" }).waitFor();
  assert.deepEqual(await marked(page, "chosen"), ["Paragraph 60"]);
});

test("a comment is edited, and its suggestion is applied", async (t) => {
  const { scratch, page } = await openPlan(t, "# T\r\n\r\nRetry, then retry, then retry.\r\n");
  await select(page, "retry", "retry", 1);
  await press(page, "Suggest");
  await page.getByLabel("Replace it with").fill("stop");
  await press(page, "Comment");
  await press(page.locator(".note"), "Edit");
  await page.keyboard.type("Twice is enough.");
  await page.getByLabel("Replace it with").fill("give\nup");
  await press(page, "Save");
  await sees(page.locator(".note p"), "Twice is enough.");
  await press(page, "Apply");
  await sees(page, "Applied as version 2");
  assert.equal(scratch.read("docs/plans/limits.md"), "# T\r\n\r\nRetry, then retry, then give\r\nup.\r\n");
  assert.deepEqual((await commentsOf(scratch)).map(({ state, text }) => [state, text]), [["resolved", "Twice is enough."]]);
  assert.equal(await page.locator(".unread").count(), 0);
});

test("a live update keeps the selection", async (t) => {
  const { scratch, page } = await openPlan(t);
  await select(page, "search cluster");
  await revise(scratch, PLAN.replace("One client", "Why now.\n\nA single client"));
  await sees(page, "Why now");
  assert.equal(await page.evaluate("String(getSelection())"), "search cluster");
});
