// Takes the README's picture: tests/hosts/run.sh --script tests/web/screenshot.js docs/review.png
import { test } from "node:test";
import { GATE, PLAN, agent, commentOn, confirm, press, project, sees, select, serve, visit } from "./support.js";

test("screenshot", async (t) => {
  const scratch = await project({}, GATE);
  await agent(scratch, "cache").propose("# Add a cache\n");
  const planner = await agent(scratch, "rate-limits").propose(PLAN);
  const page = await visit(t, (await serve(t, scratch, ["rate-limits", "--no-open"])).url, { viewport: { width: 1440, height: 940 } });
  await sees(page.locator("article"), "token bucket");
  await commentOn(page, ["each API key", "token bucket"], "Per account, or a client can just make more keys.");
  await confirm(page, "Request changes", "Request changes");
  await planner.write("plan", planner.plan, PLAN.replace("each API key", "each account"));
  await planner.calls("plan_comments", { id: 1, reply: "Done. All of an account's keys now share a bucket." });
  await planner.context("build");
  await page.reload();
  await sees(page, "answered");
  await select(page, "refuse every request");
  await page.keyboard.type("An outage of Redis must not become ours.");
  await press(page, "Suggest");
  await page.getByLabel("Replace it with").fill("let requests through, and alert");
  await press(page, "Comment");
  await sees(page.locator(".note ins"), "alert");
  await sees(page, "Next waiting");
  await page.evaluate("document.activeElement.blur(); scrollTo(0, 0)");
  await page.mouse.move(0, 0);
  await page.screenshot({ path: process.argv[2] });
});
