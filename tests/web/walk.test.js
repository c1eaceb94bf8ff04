// A seeded walk of a careless person in two tabs, beside a busy agent. `node walk.test.js SEED STEPS` takes another.
import assert from "node:assert/strict";
import { test } from "node:test";
import { anotherTab, commentsOf, follow, openPlan, press, sees, select } from "./support.js";

const [SEED = 1, STEPS = 70] = process.argv.slice(2).map(Number);
const WORDS = ["apples", "berries", "cherries", "damsons"];

test(`no typing is lost or misdirected, and no verdict is given unasked (seed ${SEED})`, async (t) => {
  let random = SEED;
  const pick = (choices) => choices[Math.floor(((random = (random * 48271) % 2147483647) / 7) % choices.length)];
  let agentLines = "";
  const planText = () => `# Harvest\n\n${agentLines}${WORDS.map((word) => `- [ ] Pick the ${word} today\n`).join("")}`;
  const { scratch, page: first } = await openPlan(t, planText());
  const tabs = [first, await anotherTab(first)];
  let page = first;
  /** Each phrase that was typed, with its tab and the passage that it was for. */
  const typed = [];
  const verdicts = [];
  first.context().on("request", (request) => verdicts.push(...(request.url().match(/(?<=api\/)(approve|reject)$/g) ?? [])));

  const dialog = () => page.getByRole("dialog");
  /** Its letters are the page's own keys. */
  async function typePhrase(quote = "") {
    typed.push({ phrase: `a rc jk 2 #${typed.length}.`, page, quote });
    await page.keyboard.type(typed.at(-1).phrase);
  }
  async function showTab(name) {
    await page.keyboard.press("Escape");
    await follow(page, name);
    await page.locator(".tabs [aria-current]", { hasText: name }).waitFor();
  }
  async function agentWrites() {
    agentLines += `Remark ${agentLines.length}.\n\n`;
    scratch.write("docs/plans/limits.md", planText());
    await scratch.planguard("plans", "list");
  }
  const sendNow = () => Promise.all([page.waitForResponse(/api\/(comment|reply)$/), page.keyboard.press("Control+Enter")]);

  const ACTIONS = {
    async selectAndType() {
      await showTab("Plan");
      const word = pick(WORDS);
      // The agent's edit may move the words from under the mouse.
      await sees(page.locator("article"), agentLines.trim().split("\n").at(-1) || "Harvest");
      await select(page, word);
      if (pick([true, false])) await agentWrites();
      await page.keyboard.press("Enter");
      await page.keyboard.press("Control+End");
      await typePhrase(word);
      if (pick([true, false])) await sendNow();
    },
    async typeOnTheWhole() {
      await showTab(pick(["Plan", "Changes", "History"]));
      await page.getByLabel("Comment on the whole plan").press("Control+End");
      await typePhrase();
      if (pick([true, false])) await sendNow();
    },
    async typeInEdit() {
      await showTab("Edit");
      await page.getByLabel("The plan's text").press("Control+End");
      await typePhrase();
    },
    async openApproveAndType() {
      await page.keyboard.press("Escape");
      await page.getByRole("button", { name: /^Approve version/ }).click();
      await dialog().getByRole("textbox").press("Control+End");
      await typePhrase();
      await page.keyboard.press("Control+Enter");
      await (pick([true, false]) ? page.keyboard.press("Escape") : ACTIONS.reload());
    },
    async reload() {
      await page.reload();
      await page.locator(".tabs").waitFor();
    },
    async back() {
      await showTab("Build");
      await showTab("History");
      await press(page, "Request changes");
      await page.goBack();
      await dialog().waitFor({ state: "detached" });
    },
    async otherTab() {
      page = tabs[1 - tabs.indexOf(page)];
      await page.bringToFront();
    },
    async agentResolves() {
      const [open] = (await commentsOf(scratch)).filter(({ state }) => state === "open");
      if (open) await scratch.planguard("plans", "resolve", "limits", String(open.id));
    },
    agentWrites,
  };
  const taken = [];
  for (let step = 0; step < STEPS; step++) {
    taken.push(pick(Object.keys(ACTIONS)));
    await ACTIONS[taken.at(-1)]().catch((error) => assert.fail(`${taken.join(" ")}: ${error.stack}`));
  }
  assert.deepEqual(new Set(taken), new Set(Object.keys(ACTIONS)));
  assert.deepEqual(verdicts, []);

  // Each phrase is in one place: a comment on its own words, or a box of its own tab.
  const found = (await commentsOf(scratch)).map(({ text, quote }) => ({ text, quote: quote ?? "" }));
  for (page of tabs) {
    await ACTIONS.reload();
    await showTab("Edit");
    await page.getByRole("button", { name: /^Approve version/ }).click();
    const boxes = await page.locator("textarea").evaluateAll((all) => all.map((area) => ({ text: area.value, quote: area.parentElement.querySelector(":scope > blockquote")?.textContent ?? "" })));
    found.push(...boxes.map((box) => ({ ...box, page })));
  }
  for (const { phrase, quote, page: tab } of typed) {
    const places = found.filter(({ text }) => text.includes(phrase));
    assert.deepEqual(places.map((place) => [place.quote, (place.page ?? tab) === tab]), [[quote, true]], phrase);
  }
});
