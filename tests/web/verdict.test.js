// A yes is for the text that the person has read, and is never given by accident.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PLAN, commentOn, commentsOf, confirm, follow, json, openPlan, press, project, revise, sees, select, serve, stateOf, visit } from "./support.js";

const SLIPS = {
  async "the file changes under the selection"({ scratch, page }) {
    await select(page, "search cluster");
    await revise(scratch, `${PLAN}\nOne more line.\n`);
    await sees(page.locator("article"), "One more line");
  },
  async "the agent resolves the comment that is being answered"({ scratch, page }) {
    await commentOn(page, "search cluster", "Which one?");
    await press(page.locator(".note"), "Reply");
    await scratch.planguard("plans", "resolve", "limits", "1");
    await sees(page, /resolved/);
  },
  async "a comment's quote is clicked"({ page }) {
    await commentOn(page, "search cluster", "Which one?");
    await page.locator(".note blockquote").click();
    await page.locator(".note.active").waitFor();
  },
  async "the quote is clicked"({ page }) {
    await select(page, "search cluster");
    await page.locator(".composer blockquote").click();
  },
};

for (const [name, slip] of Object.entries(SLIPS)) {
  test(`typing makes a comment, and no verdict, after ${name}`, async (t) => {
    const { scratch, page } = await openPlan(t);
    await slip({ scratch, page });
    await page.keyboard.type("Bad idea");
    await Promise.all([page.waitForResponse(/api\/(comment|reply|approve|reject)/), page.keyboard.press("Control+Enter")]);
    assert.equal((await stateOf(scratch)).status, "draft");
    assert.match(JSON.stringify(await json(scratch, "plans", "comments", "limits")), /"Bad idea"/);
  });
}

const LOOKING_AWAY = {
  "on another tab": (page) => follow(page, "Build"),
  "scrolled down": (page) => page.mouse.wheel(0, 5000),
};

for (const [name, lookAway] of Object.entries(LOOKING_AWAY)) {
  test(`Approve shows what changed while the person was ${name}, also after a reload`, async (t) => {
    const { scratch, page } = await openPlan(t);
    await lookAway(page);
    await revise(scratch, PLAN.replace("One client", "Drop the users table. One client"));
    for (const next of [() => page.reload(), () => {}]) {
      await press(page, "Approve version 2");
      await sees(page.getByRole("dialog").locator("ins"), "Drop the users table");
      await press(page.getByRole("dialog"), "Cancel");
      await next();
    }
  });
}

test("Approve warns of a scope that cannot be read", async (t) => {
  const { page } = await openPlan(t, "---\nwrite_scope: [src/\n---\n# Limits\n");
  await press(page, "Approve version 1");
  await sees(page.getByRole("dialog").getByRole("alert"), "Build may change nothing but the plan");
});

test("Changes stays on the versions that are being read", async (t) => {
  const { scratch, page } = await openPlan(t);
  await revise(scratch, PLAN.replace("a week", "a month"));
  await page.getByRole("button", { name: "Approve version 2" }).waitFor();
  await follow(page, "Changes");
  await sees(page.locator(".diff ins"), "month");
  await revise(scratch, PLAN.replace("a week", "a year"));
  await revise(scratch, PLAN.replace("a week", "a decade"));
  await sees(page, /version 2 of 4/);
  assert.deepEqual(await page.locator(".diff :is(del, ins)").allTextContents(), ["week", "month"]);
});

test("Back closes the dialog of the plan that is left", async (t) => {
  const scratch = await project({ first: "# First\n", second: "# Second\n" });
  const page = await visit(t, (await serve(t, scratch, ["first", "--no-open"])).url);
  await sees(page.locator("article"), "First");
  await page.evaluate((plan) => (globalThis.location.hash = new URLSearchParams({ plan })), scratch.path("docs/plans/second.md"));
  await sees(page.locator("article"), "Second");
  await press(page, "Approve version 1");
  await page.getByRole("dialog").waitFor();
  await page.goBack();
  await sees(page.locator("article"), "First");
  assert.equal(await page.getByRole("dialog").count(), 0);
});

test("no key confirms a verdict, and ticks are no difference", async (t) => {
  const { scratch, page } = await openPlan(t);
  await revise(scratch, PLAN.replace("[ ]", "[x]"));
  await press(page, "Approve version 2");
  const dialog = page.getByRole("dialog");
  await sees(dialog, "limits · project · branch main");
  await page.keyboard.type("Bad idea");
  for (const key of ["Control+Enter", "Enter"]) await page.keyboard.press(key);
  await dialog.getByRole("button", { name: "Approve" }).click({ trial: true });
  assert.equal(await page.locator(".diff, .unread").count(), 0);
  assert.equal((await stateOf(scratch)).status, "draft");
});

test("a verdict asks about typing that has not been sent", async (t) => {
  const { scratch, page } = await openPlan(t);
  const dialog = page.getByRole("dialog");
  await select(page, "search cluster");
  await page.keyboard.type("Which one?");
  await press(page, "Request changes");
  await sees(dialog, "Which one?");
  assert.ok(await dialog.getByRole("button", { name: "Request changes" }).isDisabled());
  await press(dialog, "Send it");
  await sees(dialog, "1 comment is open");
  await press(dialog, "Request changes");
  await dialog.waitFor({ state: "detached" });
  assert.deepEqual((await commentsOf(scratch)).map(({ text }) => text), ["Which one?"]);

  await follow(page, "Edit");
  await page.getByLabel("The plan's text").fill("# My own\n");
  await press(page, "Approve version 1");
  await sees(dialog, "An edit of the plan");
  assert.ok(await dialog.getByRole("button", { name: "Approve" }).isDisabled());
  await dialog.getByLabel("Go on without it").check();
  await press(dialog, "Approve");
  await sees(page, "Approved.");
  assert.equal(await page.getByLabel("The plan's text").inputValue(), "# My own\n");
});

test("a warning comes before an approval is dropped, or a finished plan is opened again", async (t) => {
  const { page } = await openPlan(t);
  await confirm(page, "Approve version 1", "Approve");
  await press(page, "Set state");
  await sees(page.getByRole("dialog"), "ends its approval");
  await press(page, "Set");
  await page.locator(".bar .badge.done").waitFor();
  await press(page, "Approve version 1");
  await sees(page.getByRole("dialog"), "This plan is done");
});

test("neither a reject in the terminal nor a tab in the background counts as reading", async (t) => {
  const scratch = await project({ limits: PLAN });
  await scratch.planguard("plans", "reject", "limits");
  const page = await visit(t, (await serve(t, scratch)).url);
  await page.locator(".plans a").waitFor();
  await page.evaluate(() => Object.defineProperty(globalThis.document, "hidden", { value: true }));
  await page.locator(".plans a").click();
  await sees(page.locator("article"), "token bucket");
  await press(page, "Approve version 1");
  await sees(page.getByRole("dialog"), "You have not had this text on the screen");
});
