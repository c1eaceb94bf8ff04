// Takes the README's picture: tests/hosts/run.sh --script tests/web/screenshot.js docs/review.png
import { test } from "node:test";
import { PLAN, commentOn, openPlan, press, sees, select } from "./support.js";

test("screenshot", async (t) => {
  const { scratch, page } = await openPlan(t, PLAN, { viewport: { width: 1440, height: 940 } });
  await scratch.planguard("plans", "status", "limits", "ready");
  await commentOn(page, ["each API key", "token bucket"], "Per account, or a client can just make more keys.");
  await select(page, "refuse every request");
  await page.keyboard.type("An outage of Redis must not become ours.");
  await press(page, "Suggest");
  await page.getByLabel("Replace it with").fill("let requests through, and alert");
  await press(page, "Comment");
  await sees(page.locator(".note ins"), "alert");
  await page.evaluate("document.activeElement.blur(); scrollTo(0, 0)");
  await page.mouse.move(0, 0);
  await page.screenshot({ path: process.argv[2] });
});
