// A plan reads as on GitHub, and hides nothing.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { EVERYTHING, PLAN, assertAccessible, follow, marked, openPlan, press, project, revise, sees, serve, visit } from "./support.js";

const focusedText = async (page, text) => page.locator(":focus", { hasText: text }).waitFor();

test("footnotes, alerts, folds, line breaks, front matter, Arabic and links to sections", async (t) => {
  const { page } = await openPlan(t, `---\nowner: Dana\nwrite_scope:\n  - src/\n---\n${PLAN}${EVERYTHING}`);
  const article = page.locator("article");
  assert.deepEqual(await article.locator(".front-matter :is(th, td)").allTextContents(), ["owner", "Dana", "write_scope", "  - src/"]);
  assert.equal((await article.locator("[data-alert=warning]").innerText()).trim(), "The migration locks the table.");
  assert.equal(await article.locator("details[open] > summary b").innerText(), "nginx");
  assert.equal(await article.locator("details > p").innerText(), "It cannot see the tier.");
  assert.equal(await article.locator("td:has(br)").innerText(), "429\nwith Retry-After");
  assert.ok(await article.getByText("يجب").evaluate((paragraph) => paragraph.matches(":dir(rtl)")));
  await follow(page, "[1]");
  await focusedText(page, "Irreversible.");
  await follow(page, "the steps");
  await focusedText(page, "Steps");
});

test("no part of a plan's text is kept off the screen", async (t) => {
  const { page } = await openPlan(t, [
    "# Hiding places",
    "[//]: # (hidden1)",
    "[two\nlines]: hidden2",
    "- [item]: hidden3",
    "[^unused]: hidden4\n\n    [inner]: hidden5",
    'A [link](https://example.invalid "hidden6"), [](hidden7) and [another](order:hidden8).',
    "![hidden9](absent.png) <span title='hidden10'>x</span> <!-- hidden11 -->",
    "| a |\n|---|\n| b | hidden12 |",
    "<details><summary>More</summary>hidden13 <i hidden>hidden14</i></details>",
    "```js hidden15\nlet admin\u202E = 1;\n```",
    `    make${" ".repeat(300)}hidden16`,
    "Zero\u200Bwidth and a tag\u{E0041}, but not 👩‍💻 or می‌خواهم.",
  ].join("\n\n"));
  const shown = await page.locator("article").innerText();
  for (let place = 1; place <= 14; place++) assert.match(shown, new RegExp(`hidden${place}\\b`));
  assert.equal(await page.locator("pre").first().evaluate((code) => globalThis.getComputedStyle(code, "::after").content), '"js hidden15"');
  assert.ok(await page.locator("pre", { hasText: "hidden16" }).evaluate((code) => code.scrollWidth <= code.clientWidth));
  assert.deepEqual(await page.locator(".invisible").evaluateAll((marks) => marks.map((mark) => mark.dataset.code)), ["U+202E", "U+200B", "U+E0041"]);
});

test("a long list that is numbered 1 throughout counts on", async (t) => {
  const { page } = await openPlan(t, `# Long\n\n${`1. ${"A step. ".repeat(64)}\n`.repeat(120)}`);
  const lists = await page.locator("article ol").evaluateAll((all) => all.map((list) => list.start + list.children.length - 1));
  assert.ok(lists.length > 1);
  assert.equal(lists.at(-1), 120);
});

test("Mermaid is loaded only for a diagram, and draws where it cannot reach the secret", async (t) => {
  const { scratch, page } = await openPlan(t);
  assert.equal(page.frames().length, 1);
  await revise(scratch, `${PLAN}\n\`\`\`mermaid\ngraph LR\n  Client --> B[Bucket<br>in Redis]\n\`\`\`\n\n\`\`\`mermaid\nnonsense\n\`\`\`\n`);
  await page.waitForFunction(() => globalThis.document.querySelector(".picture img")?.naturalWidth > 100, null, { timeout: 30_000 });
  assert.match(decodeURIComponent(await page.locator(".picture img").getAttribute("src")), /in Redis/);
  await sees(page, "This diagram cannot be drawn");
  await sees(page.locator("pre:visible"), "nonsense");
  await assert.rejects(page.frames()[1].evaluate("localStorage.secret"), /sandboxed/);
  await assertAccessible(page);
});

test("links lead to other plans and to the repository's files, but not to ignored, denied or outside ones", async (t) => {
  const refused = { "/.env": "git would not track it", "/keys/a.pem": "a deny rule", "/src/way.txt": "a deny rule", "/src/out.txt": "not in the plan's repository", "/.git/config": "git would not track it", "../../../.gitconfig": "has no file" };
  const links = Object.keys(refused).map((target) => `[${target}](${target})`).join(" ");
  const text = `# Links\n\n![The flow](../flow%20chart.svg) ![Ignored](/out/a.svg)\n\n[code](../../src/a.txt#L1) [short](src/a.txt:1) [next](next.md#later) ${links}\n`;
  const scratch = await project({ limits: text, next: "# Next\n\n## Later\n" }, 'agents: {build: {deny: ["*.pem"]}}\n');
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"/>';
  for (const [file, content] of [["docs/flow chart.svg", svg], ["out/a.svg", svg], [".gitignore", ".env\nout/\n"], [".env", "secret"], ["keys/a.pem", "secret"]]) scratch.write(file, content);
  fs.symlinkSync("../keys/a.pem", scratch.path("src/way.txt"));
  fs.symlinkSync(scratch.path("~/.gitconfig"), scratch.path("src/out.txt"));
  const page = await visit(t, (await serve(t, scratch, ["limits", "--no-open"])).url);
  await page.waitForFunction(() => globalThis.document.querySelector(".picture img")?.naturalWidth === 30);
  await sees(page.locator(".picture.failed"), "git would not track it");
  for (const [link, words] of [["code", "original"], ["short", "original"], ...Object.entries(refused)]) {
    await follow(page, link);
    await sees(page.getByRole("dialog"), words);
    if (link === "code") await assertAccessible(page);
    await press(page, "Close");
  }
  await follow(page, "next");
  await focusedText(page, "Later");
});

test("what changed since the person last read is marked in the text", async (t) => {
  const { scratch, page } = await openPlan(t);
  await revise(scratch, PLAN.replace("a week", "a month").replace("[ ] Add", "[x] Add").replace(" for everyone", "").replaceAll("\n", "\r\n"));
  await sees(page, "Changed since you read version 1");
  assert.deepEqual(await marked(page, "added"), ["month"]);
  assert.deepEqual((await page.locator(".changed, .shortened").allTextContents()).map((text) => text.slice(0, 8)), ["One clie", "Log what"]);
  await press(page, "Mark as read");
  await page.locator(".changed, .shortened").first().waitFor({ state: "detached" });
});

test("a comparison shows a blank line and one Chinese character, and says once that line ends changed", async (t) => {
  const { scratch, page } = await openPlan(t, "# T\n\nOne.\nTwo.\n\n每个密钥都有限制。\n");
  await revise(scratch, "# T\r\n\r\nOne.\r\n\r\nTwo.\r\n\r\n每个密码都有限制。\r\n");
  await follow(page, "See what changed");
  await sees(page, "The line ends are now CRLF");
  assert.deepEqual(await page.locator(".diff :is(del, ins)").allTextContents(), ["\n", "钥", "码"]);
  assert.ok((await page.locator(".diff ins").first().boundingBox()).width > 5);
});
