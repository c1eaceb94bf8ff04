// What a person types on the page reaches the model of each real host, whole.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inTurn, openGuarded, write } from "../hosts/command-hosts.js";
import { GATE_POLICY } from "../hosts/gate.js";
import { HOSTS, skipReason } from "../hosts/support/driver.js";
import { PLAN, confirm, sees, select, serve, visit } from "./support.js";

const sentences = (count, about) => Array.from({ length: count }, (_, at) => `Point ${at} is about the ${about}.`).join(" ");
const COMMENT = `${sentences(18, "cluster")} Return Promise<Response> für alle.`;
const NOTE = `${sentences(60, "rollout")} Never touch billing.`;

for (const name of HOSTS) {
  test(`${name}: a comment and an approval's note reach the model whole`, { skip: skipReason(name) }, async (t) => {
    const { scratch, host } = await openGuarded(t, name, { policy: GATE_POLICY });
    const resume = await host.run({ agent: "plan", next: inTurn((request) => write(host.planFile(request), PLAN)) });
    const page = await visit(t, (await serve(t, scratch, ["latest", "--no-open"])).url);
    await sees(page.locator("article"), "token bucket");
    await select(page, "search cluster");
    await page.getByLabel("Comment on this passage").fill(COMMENT);
    await page.keyboard.press("Control+Enter");
    await sees(page.locator(".note"), "not received yet");
    await confirm(page, "Approve version 1", "Approve", NOTE);

    let told = "";
    await host.run({ agent: "build", resume, next: (request) => void (told += request) });
    // Gemini CLI escapes the angle brackets in whatever a hook gives it.
    assert.ok(told.includes(name === "gemini" ? COMMENT.replace("<", "&lt;").replace(">", "&gt;") : COMMENT), "the comment");
    assert.ok(told.includes(NOTE), "the note");
    await page.getByText("received", { exact: true }).waitFor();
  });
}
