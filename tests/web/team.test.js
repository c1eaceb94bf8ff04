// What a team has said, on the page of a reviewer and of the author.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Scratch } from "../hosts/support/scratch.js";
import { GATE, PLAN, agent, assertAccessible, confirm, follow, project, sees, serve, visit } from "./support.js";

test("a plan that comes by a pull waits for its approver, and the author sees who said what", async (t) => {
  const ana = await project({}, `${GATE}team: {share: true, approvers: [bo@example.com]}\n`);
  const bo = new Scratch();
  bo.git("config", "user.email", "bo@example.com");
  bo.git("fetch", "-q", ana.project, "main");
  bo.git("reset", "-q", "--hard", "FETCH_HEAD");
  ana.write("docs/plans/limits.md", PLAN);
  ana.git("add", "-A");
  ana.git("commit", "-qm", "Plan");
  bo.git("pull", "-q", ana.project, "main");
  await ana.planguard("plans", "use", "limits", "--session", "s");
  const waiting = async (scratch) => JSON.parse(await scratch.planguard("status", "--json")).board.filter(({ waits }) => waits).length;
  assert.deepEqual([await waiting(ana), await waiting(bo)], [0, 1]);

  const authors = await visit(t, (await serve(t, ana, ["limits", "--no-open"])).url);
  await sees(authors, "It awaits a yes from bo@example.com.");
  await confirm(authors, "Approve version 1", "Approve");
  await sees(authors, "it does not start Build here");
  await sees(authors.getByRole("region", { name: "Your team" }), "its author is not in team.approvers");

  await bo.planguard("plans", "comment", "limits", "<b>Why so</b> low?");
  const reviewers = await visit(t, (await serve(t, bo, ["limits", "--no-open"])).url);
  await confirm(reviewers, "Approve version 1", "Approve");
  await sees(reviewers, "git add docs/plans/.planguard-reviews/limits");
  bo.git("add", "-A");
  bo.git("commit", "-qm", "Approve");
  ana.git("pull", "-q", bo.project, "main");

  await sees(authors, "bo@example.com approved this text.");
  await sees(authors.locator(".note"), "bo@example.com");
  await sees(authors.locator(".note"), "<b>Why so</b> low?");
  assert.equal(await authors.locator(".note").getByRole("button", { name: "Delete" }).count(), 0);
  assert.ok(await agent(ana, "s").write("build", "src/b.txt"));
  await assertAccessible(authors);
  await follow(authors, "History");
  await sees(authors.locator(".timeline"), "That does not count");
});
