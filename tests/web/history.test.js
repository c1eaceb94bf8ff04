// A plan's way from its agent to its build: who did what, what the agent has received, and stopping it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { GATE, PLAN, agent, assertAccessible, commentOn, confirm, follow, json, press, project, sees, serve, visit } from "./support.js";

async function proposal(t, policy = GATE) {
  const scratch = await project({}, policy);
  scratch.env.USER = "dev";
  const builder = await agent(scratch, "a").propose(PLAN);
  const page = await visit(t, (await serve(t, scratch, ["latest", "--no-open"])).url);
  await sees(page.locator("article"), "token bucket");
  async function rewrites(text) {
    await builder.write("build", builder.plan, text);
    await builder.context("build");
  }
  return { scratch, builder, page, rewrites };
}

test("the timeline says who wrote, approved and rejected what, and folds ticks away", async (t) => {
  const { scratch, builder, page, rewrites } = await proposal(t);
  await confirm(page, "Request changes", "Request changes", "Too <i>strict</i>.");
  scratch.write(builder.plan, `${PLAN}\nBy an editor.\n`);
  await builder.context("build");
  let text = `${PLAN}\nBy hand.\n`;
  await scratch.planguard("plans", "update", "--session", "a", "--force", "--file", scratch.write("~/draft.md", text));
  await scratch.planguard("plans", "approve", "--session", "a", "Mind the cache.");
  await builder.context("build");
  for (let ticks = 0; ticks < 2; ticks++) await rewrites((text = text.replace("[ ]", "[x]")));

  const { revisions } = await json(scratch, "plans", "history", "latest");
  assert.deepEqual(revisions.map(({ by, session }) => by ?? session), ["a", null, "dev", "a", "a"]);
  await follow(page, "History");
  await sees(page, "2 versions with only ticks: 2 of 4 done");
  assert.deepEqual(await page.locator(".timeline > li > :is(span, blockquote)").allTextContents(), [
    "dev approved version 3",
    "Mind the cache.",
    "dev wrote version 3",
    "The file changed to version 2",
    "dev requested changes to version 1",
    "Too <i>strict</i>.",
    "The agent wrote version 1",
  ]);
  await sees(page.locator(".timeline .approve"), "in a terminal");
  await page.locator(".timeline summary").click();
  await sees(page, "The agent wrote version 5: 2 of 4 done");
  await assertAccessible(page);
  await follow(page, "What changed in version 3");
  await sees(page.locator(".diff ins"), "hand");
});

test("a comment is received once its whole text has gone to the agent, and again after each change", async (t) => {
  const { scratch, builder, page } = await proposal(t);
  const [short, long] = [page.locator("[data-note='1']"), page.locator("[data-note='2']")];
  const shows = (card, progress) => card.getByText(progress, { exact: true }).waitFor();
  await commentOn(page, "search cluster", "Which one?");
  await scratch.planguard("plans", "comment", "--session", "a", "Too long for the context. ".repeat(1000));
  await builder.context("plan");
  await confirm(page, "Request changes", "Request changes");
  await shows(short, "not received yet");

  await builder.context("plan");
  await shows(short, "received");
  await shows(long, "not received yet");
  await builder.calls("plan_comments");
  await shows(long, "received");
  await builder.calls("plan_comments", { id: 1, reply: "The old one." });
  await shows(short, "answered");
  await press(short, "Reply");
  await page.keyboard.type("Say so.");
  await press(short, "Send");
  await shows(short, "not received yet");
});

test("Request changes holds Build, although it ticks a box while the dialog is open", async (t) => {
  const { builder, page, rewrites } = await proposal(t);
  await confirm(page, "Approve version 1", "Approve");
  // This host cannot start a turn.
  await sees(page.getByRole("status"), 'type "Build the plan"');
  await press(page, "Request changes");
  await sees(page.getByRole("dialog"), 'type "Revise the plan"');
  assert.equal(await page.getByRole("button", { name: "and send" }).count(), 0);
  await rewrites(PLAN.replace("[ ]", "[x]"));
  await sees(page.locator(".tabs"), "1/4");
  await press(page.getByRole("dialog"), "Request changes");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal(await builder.write("build", "src/late.c"), false);
});

test("Stop the build holds Build whatever is unread or unsent, and counts nothing as read", async (t) => {
  const { builder, page, rewrites } = await proposal(t);
  assert.equal(await page.getByRole("button", { name: "Stop the build" }).count(), 0);
  await confirm(page, "Approve version 1", "Approve");
  await follow(page, "History");
  await page.getByLabel("Comment on the whole plan").fill("Not sent.");
  await rewrites(`${PLAN}\nDrop the users table.\n`);
  assert.ok(await builder.write("build", "src/early.c"));
  await confirm(page, "Stop the build", "Stop the build", "Wrong branch.");
  assert.equal(await builder.write("build", "src/late.c"), false);
  assert.match(JSON.stringify(await builder.context("build")), /Stop the build. Wrong branch./);
  await press(page, "Approve version 2");
  await sees(page.getByRole("dialog").locator("ins"), "Drop the users table");
});

test("without a gate, Stop the build says that it only tells the agent, and does", async (t) => {
  const { builder, page } = await proposal(t, "");
  await press(page, "Stop the build");
  await sees(page.getByRole("dialog"), "Its writes are not refused");
  await press(page.getByRole("dialog"), "Stop the build");
  await sees(page, "Build is told to stop");
  assert.match(JSON.stringify(await builder.context("build")), /Stop the build/);
});

test("the dialog shows a verdict that came meanwhile, an answer that the agent resolved, and the text marks a removal", async (t) => {
  const { scratch, builder, page, rewrites } = await proposal(t);
  const dialog = page.getByRole("dialog");
  await commentOn(page, "search cluster", "Why not memory?");
  await press(page, "Approve version 1");
  await scratch.planguard("plans", "reject", "--session", "a", "This is unsafe.");
  await sees(dialog, "while this was open: This is unsafe.");
  assert.ok(await dialog.getByRole("button", { name: "Approve" }).isDisabled());
  await press(dialog, "Cancel");

  await builder.calls("plan_comments", { id: 1, reply: "Three servers share it.", resolve: true });
  await rewrites(PLAN.replace(/## The check[^]*(?=## Rollout)/, ""));
  await sees(page.locator(".note"), "Three servers share it.");
  await sees(page.locator(".shortened"), "Rollout");
  assert.equal(await page.locator(".changed").count(), 0);
  await press(page, "Approve version 2");
  await sees(dialog, "Three servers share it.");
  await press(dialog, "Approve");
  await page.locator(".note").waitFor({ state: "detached" });
});

test("an edit is merged with the agent's change to other lines, and with none to the same", async (t) => {
  const { scratch, builder, page, rewrites } = await proposal(t);
  const mine = (text) => text.replace("| 60 |", "| 120 |");
  const theirs = PLAN.replace("One client", "A single client").replace("a week", "a month");
  await follow(page, "Edit");
  await page.getByLabel("The plan's text").fill(mine(PLAN));
  await Promise.all([page.waitForResponse(/compare$/), rewrites(PLAN.replace("| Free |", "| Trial |"))]);
  await sees(page, "now at version 2");
  await page.waitForResponse(/api\/plan$/);
  assert.equal(await page.getByRole("button", { name: "Merge" }).count(), 0);
  await rewrites(theirs);
  await press(page, "Merge it into my draft");
  await press(page, "Save");
  await sees(page, "Saved as version 4");
  assert.equal(scratch.read(builder.plan), mine(theirs));
});
