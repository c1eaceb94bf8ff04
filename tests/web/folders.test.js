// A folder on the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Scratch } from "../hosts/support/scratch.js";
import { assertAccessible, commentOn, commentsOf, follow, press, sees, serve, visit } from "./support.js";

const example = (name) => fs.readFileSync(new URL(`../../config/examples/${name}.yaml`, import.meta.url), "utf8");

test("a folder's files are one document, with their names in the contents and working links", async (t) => {
  const scratch = new Scratch();
  scratch.write(".planguard.yaml", example("spec-kit"));
  const filler = "Words.\n\n".repeat(60);
  const files = {
    "spec.md": `# Faster lookups\n\n[the steps](tasks.md#setup), [the other](../002-other/tasks.md#later), [the code](../../src/a.txt)\n\n${filler}## Setup\n\n\`\`\`\nleft open\n`,
    "contracts/api.yaml": "# no heading\npaths: {<b>: first}\n",
    "contracts/notes.md": `[back](../spec.md)\n\n${filler}`,
    "tasks.md": `---\nwrite_scope: [src/]\n---\n## Setup\n\n- [x] Make the bucket\n\n${filler}`,
    "data.bin": "\0\x01",
  };
  for (const [name, text] of Object.entries(files)) scratch.write(`specs/001-cache/${name}`, text);
  scratch.write("specs/002-other/tasks.md", `${filler}## Later\n\n${filler}`);
  const page = await visit(t, (await serve(t, scratch, ["001-cache", "--no-open"])).url);
  const article = page.locator("article");
  const focusIsOn = (section) => article.locator(`[data-section="${section}"]:focus`).waitFor();

  await sees(article, "This file is not text, 2 bytes");
  const contents = page.getByRole("navigation", { name: "Contents" });
  assert.deepEqual(await contents.locator(".plan-file").allTextContents(), ["spec.md", "data.bin", "contracts/api.yaml", "contracts/notes.md", "tasks.md"]);
  assert.equal(await article.locator("pre.whole-file").textContent(), files["contracts/api.yaml"]);
  assert.equal(await article.getByRole("checkbox", { checked: true }).count(), 1);
  await sees(article.locator(".front-matter"), "write_scope");
  await assertAccessible(page);

  await follow(page, "the steps");
  await focusIsOn("tasks.md#setup");
  await commentOn(page, "the bucket", "Which one?");
  await sees(page.locator(".note"), "tasks.md:6");
  // Highlighting replaces the nodes that a drag would start in.
  await press(contents, "contracts/api.yaml");
  await article.locator("pre.whole-file .token").first().waitFor();
  await commentOn(page, "first", "Name it.");
  assert.deepEqual((await commentsOf(scratch, "001-cache")).map(({ file, quote }) => [file, quote]), [["tasks.md", "the bucket"], ["contracts/api.yaml", "first"]]);
  await follow(page, "back");
  await focusIsOn("spec.md");
  await follow(page, "the code");
  await sees(page.getByRole("dialog"), "original");
  await press(page.getByRole("dialog"), "Close");
  await follow(page, "the other");
  await focusIsOn("tasks.md#later");
});
