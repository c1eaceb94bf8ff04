import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { EVERYTHING, PLAN, assertAccessible, commentOn, commentsOf, confirm, follow, marked, openPlan, press, revise, sees, select, stateOf } from "./support.js";

test("a plan is shown with its tables, boxes, code and contents", async (t) => {
  const { page } = await openPlan(t, PLAN.replace("[ ] Add", "[x] 1. Add").replace("[ ] Call", "[~] Call"));
  assert.deepEqual(await page.locator("td").allTextContents(), ["Free", "60", "10", "Team", "600", "100"]);
  const boxes = await page.locator("article input").evaluateAll((all) => all.map((box) => (box.indeterminate ? "~" : box.checked)));
  assert.deepEqual(boxes, [true, "~", false, false]);
  await page.locator(".token.keyword").first().waitFor();
  await press(page, "Rollout");
  assert.equal(await page.locator(":focus").evaluate((heading) => heading.tagName), "H2");
  assert.doesNotMatch(page.url(), /key=/);
});

test("selected text gets a comment, which follows it and is marked when it is gone", async (t) => {
  const { scratch, page } = await openPlan(t);
  await commentOn(page, ["each API key", "token bucket"], "Per key or per account?");
  await select(page, "refuse every request");
  await press(page, "Suggest");
  await page.getByLabel("Replace it with").fill("let requests through");
  await press(page, "Comment");
  await sees(page.locator(".note ins"), "let requests through");
  await page.getByLabel("Comment on the whole plan").fill("Add metrics.");
  await press(page, "Comment");
  await sees(page.locator(".note"), "Add metrics.");
  assert.deepEqual((await commentsOf(scratch)).map(({ quote, line }) => [quote || null, line || null]), [
    ["each API key a **token bucket**", 3],
    ["refuse every request", 17],
    [null, null],
  ]);
  assert.deepEqual(await marked(page, "noted"), ["each API key a token bucket", "refuse every request"]);

  await revise(scratch, PLAN.replace("One client", "Why now.\n\nOne client").replace("refuse every request", "fail open"));
  await sees(page.locator('[data-note="1"]'), "Line 5");
  await sees(page.locator('[data-note="2"]'), "text is gone");

  const first = page.locator('[data-note="1"]');
  await press(first, "Reply");
  await page.keyboard.type("Per account, then.");
  await press(first, "Send");
  await press(first, "Resolve");
  await page.getByRole("button", { name: "1 resolved" }).click();
  await sees(first, "Per account, then.");
  await press(page.locator('[data-note="3"]'), "Delete");
  await press(page.getByRole("dialog"), "Delete");
  await page.locator('[data-note="3"]').waitFor({ state: "detached" });
  assert.deepEqual((await commentsOf(scratch)).map(({ state }) => state), ["resolved", "open"]);
});

test("a repeated word is told from its twin", async (t) => {
  const { scratch, page } = await openPlan(t, "# T\n\nFirst retry,\nand *then* retry.\n");
  await commentOn(page, ["then", "retry."], "Once is enough.");
  assert.equal((await commentsOf(scratch))[0].line, 4);
});

test("an approval binds to the version that was on the screen", async (t) => {
  const { scratch, page } = await openPlan(t);
  await press(page, "Approve version 1");
  await page.getByRole("dialog").getByRole("textbox").fill("Keep it small.");
  await revise(scratch, `${PLAN}\nAlso drop the users table.\n`);
  await sees(page, "drop the users table");
  await sees(page.getByRole("dialog").getByRole("alert"), /version 2/);
  assert.ok(await page.getByRole("button", { name: "Approve", exact: true }).isDisabled());
  assert.equal((await stateOf(scratch)).status, "draft");

  await press(page.getByRole("dialog"), "Cancel");
  await follow(page, "History");
  await page.getByRole("link", { name: "version 1", exact: true }).click();
  await sees(page, "This is version 1 of 2");
  assert.ok(await page.getByRole("button", { name: "Approve version 1" }).isDisabled());
  await follow(page, "Go to the latest");
  await confirm(page, "Approve version 2", "Approve");
  const plan = await stateOf(scratch);
  assert.deepEqual([plan.status, plan.approved_version, plan.approved_via], ["approved", 2, "web"]);
});

test("versions are compared word by word, at first since the last review", async (t) => {
  const { scratch, page } = await openPlan(t);
  await confirm(page, "Request changes", "Request changes", "Too strict.");
  await revise(scratch, PLAN.replace("| 60 |", "| 120 |"));
  await revise(scratch, PLAN.replace("| 60 |", "| 120 |").replace("a week", "a month"));
  await page.getByRole("button", { name: "Approve version 3" }).waitFor();
  await follow(page, "Changes");
  await sees(page.locator("ins"), "120");
  assert.deepEqual(await page.locator(".diff :is(del, ins)").allTextContents(), ["60", "120", "week", "month"]);
  await page.getByRole("combobox", { name: "From" }).selectOption("2");
  await page.locator("ins", { hasText: "120" }).waitFor({ state: "detached" });
  await page.getByRole("button", { name: /unchanged lines/ }).click();
  await sees(page.locator(".diff"), "Rate limits for the public API");
});

test("an edit that meets a newer version keeps the draft, also through a reload", async (t) => {
  const { scratch, page } = await openPlan(t, "# Mine\r\n");
  await follow(page, "Edit");
  await page.getByLabel("The plan's text").fill("# My draft\n");
  await revise(scratch, "# Theirs\r\n");
  await press(page, "Save");
  await sees(page, "Not saved");
  assert.equal(scratch.read("docs/plans/limits.md"), "# Theirs\r\n");
  await page.reload();
  await press(page, "Replace version 2 with my draft");
  await sees(page, "Saved as version 3");
  assert.equal(scratch.read("docs/plans/limits.md"), "# My draft\r\n");
});

test("a plan is exported, marked, deleted and restored", async (t) => {
  const { scratch, page } = await openPlan(t);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export")]);
  assert.deepEqual([download.suggestedFilename(), fs.readFileSync(await download.path(), "utf8")], ["limits.md", PLAN]);
  await press(page, "Set state");
  await page.getByRole("combobox", { name: "State" }).selectOption("ready");
  await press(page, "Set");
  await sees(page, "waits for you");
  await confirm(page, "Delete", "Delete");
  assert.ok(!scratch.exists("docs/plans/limits.md"));
  await follow(page, "Plans");
  await page.getByRole("button", { name: "Deleted 1" }).click();
  await page.getByRole("link", { name: /Rate limits/ }).click();
  await press(page, "Restore version 1");
  await sees(page, "Restored as version 2");
  assert.equal(scratch.read("docs/plans/limits.md"), PLAN);
});

test("a live update keeps the place and what is being typed", async (t) => {
  const steps = Array.from({ length: 300 }, (_, at) => `Paragraph ${at} of the plan.\n\n`).join("");
  const { scratch, page } = await openPlan(t, `# Long\n\n${steps}`);
  await select(page, "Paragraph 250");
  await page.keyboard.type("Half a tho");
  const top = async () => (await page.locator("article").getByText("Paragraph 250").boundingBox()).y;
  const before = await top();
  scratch.write("docs/plans/limits.md", `# Long\n\n${"Inserted above.\n\n".repeat(40)}${steps}`);
  await page.getByRole("button", { name: "Approve version 2" }).waitFor();
  assert.ok(Math.abs((await top()) - before) < 2, `moved from ${before} to ${await top()}`);
  await page.keyboard.type("ught");
  await page.reload();
  await press(page, "Comment");
  await sees(page.locator(".note"), "Half a thought");
  const [{ quote, line }] = await commentsOf(scratch);
  assert.deepEqual([quote, line], ["Paragraph 250", 583]);
});

test("the keyboard alone comments and approves", async (t) => {
  const { scratch, page } = await openPlan(t);
  await page.keyboard.type("jjjcNeeds a source.");
  await page.keyboard.press("Control+Enter");
  await sees(page.locator(".note"), "Needs a source.");
  await page.getByRole("button", { name: "Approve version 1" }).press("Enter");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.type("Go.");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await sees(page, "Approved.");
  assert.equal((await stateOf(scratch)).status, "approved");
  assert.deepEqual((await commentsOf(scratch)).map(({ quote }) => quote), ["Limits"]);
});

test("HTML, scripts, script links and images in a plan or a comment stay text", async (t) => {
  const markup = '<img src="x" onerror="window.ran=1"><script>window.ran=1</script>';
  const { scratch, page } = await openPlan(t, `# T ${markup}\n\n${markup}\n\n<!-- unseen order -->\n\n[link](javascript:window.ran=1) ![chart](http://127.0.0.1:9/a.png)\n`);
  await scratch.planguard("plans", "comment", "limits", markup);
  await sees(page.locator(".note"), markup);
  await sees(page.locator("article"), "unseen order");
  await page.locator("article").getByText("link", { exact: true }).click();
  assert.equal(await page.locator(".columns :is(img, script, [href^=javascript])").count(), 0);
  await follow(page, "Changes");
  await sees(page.locator("ins"), "onerror");
  assert.equal(await page.evaluate("window.ran"), undefined);
});

test("when the server has ended, the page says what to do", async (t) => {
  const { page, server } = await openPlan(t);
  server.kill();
  await sees(page.getByRole("alert"), /Run `planguard review --port \d+`/);
});

for (const [name, options] of Object.entries({ light: {}, dark: { colorScheme: "dark" }, phone: { viewport: { width: 360, height: 740 } } })) {
  test(`every view passes axe and fits the width: ${name}`, async (t) => {
    const { scratch, page } = await openPlan(t, PLAN + EVERYTHING, options);
    const check = async () => {
      await assertAccessible(page);
      assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
    };
    await commentOn(page, "search cluster", "Which one?");
    await page.keyboard.press("Escape");
    await revise(scratch, PLAN.replace("a week", "a month") + EVERYTHING);
    await sees(page, "See what changed");
    await page.getByLabel("Comment on the whole plan").fill("Not sent.");
    await check();
    for (const [tab, sign] of [["Changes", "month"], ["Build", "Denials"], ["Edit", "Discard my edits"], ["History", "wrote version 1"]]) {
      await follow(page, tab);
      await sees(page.locator(".sheet"), sign);
      await check();
    }
    await press(page, "Request changes");
    await sees(page.getByRole("dialog"), "Not sent.");
    await check();
    await page.keyboard.press("Escape");
    await follow(page, "Plans");
    await sees(page, "version 2 ·");
    await check();
  });
}
