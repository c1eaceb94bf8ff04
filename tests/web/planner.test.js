// A planner may want to look at a page. This lies here because only these tests have Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Scratch } from "../hosts/support/scratch.js";

test("headless Chromium works in a planner's shell, with no hint", async () => {
  const chromium = ["chromium", "--headless", "--no-sandbox", "--disable-background-networking", "--disable-component-update"];
  const { code, stdout, stderr } = await new Scratch().tryPlanguard("exec", "--scratch", "--", ...chromium, "--dump-dom", "data:text/html,<p>seen");
  assert.equal(code, 0, stderr);
  assert.match(stdout, /<p>seen<\/p>/);
  assert.doesNotMatch(stderr, /^planguard:/m);
});
