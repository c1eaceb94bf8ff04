// Claude Code with a scripted model on one side, and a person in Chromium on the other.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { DOCS_POLICY, inTurn, openGuarded, write } from "../hosts/command-hosts.js";
import { GATE_POLICY } from "../hosts/gate.js";
import { waitFor } from "../hosts/support/process.js";
import { Terminal, terminalSkipReason } from "../hosts/support/terminal.js";
import { PLAN, commentOn, confirm, follow, forwarded, press, sees, serve, visit } from "./support.js";

test("a plan is written, rejected, revised, approved and built, through a forwarded port", async (t) => {
  const { scratch, host } = await openGuarded(t, "claude", { policy: `${DOCS_POLICY}handoff: {require: approved, gate: planned}\n` });
  const page = await visit(t, await forwarded((await serve(t, scratch)).url));
  const revised = PLAN.replace("refuse every request", "let requests through");
  const bucket = scratch.path("src/limits/bucket.ts");
  let plan;

  const resume = await host.run({ agent: "plan", next: inTurn((request) => write((plan = host.planFile(request)), PLAN)) });
  await page.getByRole("link", { name: /Rate limits/ }).first().click();
  await commentOn(page, "refuse every request", "An outage of Redis must not be ours.");
  await confirm(page, "Request changes", "Request changes", "One change.");

  await host.run({ agent: "plan", resume, next: inTurn(write(plan, revised)) });
  assert.match(host.requests.at(-1), /An outage of Redis must not be ours/);
  await host.run({ agent: "build", resume, next: inTurn(write(bucket)) });
  assert.ok(!scratch.exists(bucket));

  await follow(page, "See what changed");
  await sees(page.locator(".diff ins"), "let requests through");
  await confirm(page, "Approve version 2", "Approve", "Start with the bucket.");

  await follow(page, "Build");
  await host.run({ agent: "build", resume, next: inTurn(write(bucket), write(scratch.path("src/extra.ts")), write(plan, revised.replace("[ ]", "[x]"))) });
  assert.match(host.requests.at(-1), /Start with the bucket/);
  assert.ok(scratch.exists(bucket));
  await sees(page.locator(".build"), "1/4");
  await sees(page.locator(".files.planned"), "src/limits/bucket.ts");
  await sees(page.locator(".files.unplanned"), "src/extra.ts");
  await sees(page.locator(".denials"), "not been cleared for building");
});

test("the page's buttons start the turns that revise and build, with no keystroke in the terminal", { skip: terminalSkipReason() }, async (t) => {
  const settings = { disableAutoMode: "disable", promptSuggestionEnabled: false };
  const { scratch, host } = await openGuarded(t, "claude", { policy: GATE_POLICY, settings });
  const page = await visit(t, (await serve(t, scratch)).url);
  const plans = (text) => [(request) => write(host.planFile(request), text), { kind: "tool", name: "ExitPlanMode" }];
  const { command, env } = host.forTerminal(inTurn(...plans(PLAN), ...plans(PLAN.replace("a week", "a month")), write(scratch.path("src/built.txt"))));
  const terminal = await Terminal.open(t, scratch, [...command, "--permission-mode", "acceptEdits"], env);
  await terminal.see("accept edits on");
  await terminal.press("BTab");
  await terminal.see("plan mode on");
  await terminal.enter("Limit the API.");

  await page.locator(".rows.waiting a", { hasText: "Claude Code" }).click({ timeout: 60_000 });
  await commentOn(page, "a week", "Too short.");
  await confirm(page, "Request changes", "Request changes and send");
  await sees(page.locator("article"), "a month");
  await sees(page.locator(".bar"), "waits for you");
  assert.match(host.requests.at(-1), /Too short/);
  await confirm(page, "Approve version 2", "Approve", "Bucket first.");
  await sees(page, "The agent has not started");
  assert.ok(!scratch.exists("src/built.txt"));
  await press(page, "Start");
  await waitFor("the build", () => scratch.exists("src/built.txt"));
  assert.match(host.requests.at(-1), /Bucket first/);
  await follow(page, "Plans");
  await sees(page.locator(".agents"), "idle");
});

test("/planguard review opens the session's plan once, and the model never sees the link", async (t) => {
  const { scratch, host } = await openGuarded(t, "claude", { policy: DOCS_POLICY });
  const resume = await host.run({ agent: "plan", next: inTurn((request) => write(host.planFile(request), PLAN)) });
  const asked = host.requests.length;
  await host.run({ agent: "plan", resume, prompt: "/planguard review" });
  assert.equal(host.requests.length, asked);

  // The host keeps what it showed, which is why the link must wear out.
  const [folder] = fs.readdirSync(scratch.path("~/.claude/projects"));
  const [link, ticket] = scratch.read(`~/.claude/projects/${folder}/${resume}.jsonl`).match(/http:\S+#key=(\w+)\S*/);
  await host.run({ agent: "plan", resume, prompt: "Go on" });
  assert.ok(!host.requests.at(-1).includes(ticket));

  await sees((await visit(t, new URL(link))).locator("article"), "token bucket");
  await sees((await visit(t, new URL(link))).getByRole("alert"), "This link has been used");
});
