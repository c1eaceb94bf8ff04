// The Build tab: the diff against the plan, comments on it, revert and the checks.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { DOCS_POLICY, inTurn, openGuarded, shell, write } from "../hosts/command-hosts.js";
import { agent, assertAccessible, commentsOf, confirm, follow, press, project, sees, serve, visit } from "./support.js";

const DENIED = "agents: {'*': {deny: [.env, db/]}}\n";
const PLAN = `---
checks: [grep cached src/cache.js]
---
# A cache

- [ ] Add a cache to \`src/cache.js\`
- [ ] Describe it in \`docs/cache.md\`
- [ ] Move \`src/old.js\` to \`src/new.js\`
- [ ] Add tests
`;
const SOURCE = "/* A store\n   of values. */\nconst size = 1;\nexport const get = () => size;\n";

const sh = (scratch, script) => execFileSync("sh", ["-ec", script], scratch.options()).toString();
const changeOf = (page, path) => page.locator(`.change[data-path="${path}"]`);
const COMMIT = "git add -A; git -c user.name=t -c user.email=t@example.org commit -qm one";

/** The page of a plan that has been handed to the session "s", at its Build tab. `work` is a script. */
async function openBuild(t, work, options) {
  const scratch = await project({ limits: PLAN }, DENIED);
  scratch.write("src/cache.js", SOURCE);
  sh(scratch, `echo .env > .gitignore; echo 'paid' > src/billing.js; seq 20 > src/old.js; echo gone > src/gone.js; ${COMMIT}; echo mine >> src/billing.js`);
  await scratch.planguard("plans", "approve", "limits");
  await scratch.planguard("plans", "use", "limits", "--session", "s");
  const builder = agent(scratch, "s");
  await builder.context("build");
  sh(scratch, work);
  const page = await visit(t, (await serve(t, scratch, ["limits", "--no-open"])).url, options);
  await follow(page, "Build");
  await sees(page, /files? changed/);
  return { scratch, page, builder };
}

test("each kind of change is shown for what it is, drift first and the rest under its task", async (t) => {
  const { page, builder } = await openBuild(t, String.raw`
    sed -i 's/= 1;/= "<img src=x>";/' src/cache.js; mv src/old.js src/new.js; rm src/gone.js; echo hush > .env
    printf 'a\0b' > logo.png; seq 2500 > table.txt; head -c 5000000 /dev/zero | tr '\0' x > dump.txt; chmod +x src/billing.js
    printf 'safe\342\200\256\n' > trick.txt
    sed -i 's/\[ \] Describe/[x] Describe/; s/Add tests/Add a flag/' docs/plans/limits.md`);
  for (let tries = 0; tries < 2; tries++) await builder.write("build", "db/1.sql");
  const paths = await page.locator(".change").evaluateAll((all) => all.map((change) => change.dataset.path));
  assert.deepEqual(paths, [".env", "dump.txt", "logo.png", "src/billing.js", "src/gone.js", "table.txt", "trick.txt", "src/cache.js", "src/new.js"]);
  const facts = { ".env": /policy forbids.*may hold secrets/, "dump.txt": "too large", "logo.png": "binary", "src/billing.js": "now executable", "src/gone.js": "deleted", "src/new.js": "src/old.js" };
  for (const [path, words] of Object.entries(facts)) await sees(changeOf(page, path), words);
  assert.doesNotMatch(await page.content(), /hush/);
  assert.equal(await changeOf(page, "trick.txt").locator(".invisible").getAttribute("data-code"), "U+202E");

  const task = (words) => page.locator(".tasks > li", { hasText: words });
  await sees(task("Add a cache").locator(".plus .token.string"), "<img src=x>");
  await sees(task("Add a cache").locator(".token.comment"), "of values.");
  await sees(task("Describe it"), "its files have not changed");
  await sees(task("Add tests"), "dropped");
  await sees(task("Add a flag"), "added since");
  await sees(page.locator(".denials li", { hasText: "Change db/1.sql" }), "2 times");
  await sees(page.locator(".denials"), "The policy forbids changes to it.");
  await assertAccessible(page);

  await press(changeOf(page, "table.txt"), "Show 2500 changed lines");
  await changeOf(page, "table.txt").locator(".block").last().scrollIntoViewIfNeeded();
  await sees(changeOf(page, "table.txt").locator(".diff-row"), "2500");
});

test("a comment on a line stays with that line while the file changes, and reaches Build", async (t) => {
  const { scratch, page, builder } = await openBuild(t, "sed -i 's/= 1;/= 2;/' src/cache.js", { colorScheme: "dark" });
  const change = changeOf(page, "src/cache.js");
  await press(change, "Comment on line 3");
  await page.keyboard.type("Why ");
  sh(scratch, "sed -i '1i // first\\n// second' src/cache.js");
  await sees(change, "// second");
  await page.keyboard.type("two?");
  await page.reload();
  await press(change, "Comment");
  await sees(change.locator(".diff-row:has-text('size = 2') + .note"), "Why two?");

  await change.getByRole("button", { name: "Comment on line 1", exact: true }).focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("This was right.");
  await page.keyboard.press("Control+Enter");
  await sees(change.locator(".minus + .note"), "This was right.");
  await assertAccessible(page);
  assert.equal(await page.locator(".comments .note").count(), 0);
  assert.deepEqual((await commentsOf(scratch)).map(({ path, line, quote }) => [path, line, quote]), [["src/cache.js", 3, "const size = 2;"], ["src/cache.js", 3, "const size = 1;"]]);
  assert.match((await builder.context("build")).context, /src\/cache.js.*size = 2.*Why two\?.*a line that was removed.*size = 1/s);

  sh(scratch, "git checkout -q src/cache.js");
  await sees(page, "Comments on files with no change");
  await sees(page.locator(".note"), "Why two?");
});

test("revert shows what it will change, refuses if that has changed since, and can be undone", async (t) => {
  const { scratch, page } = await openBuild(t, "echo build >> src/billing.js; echo x > src/extra.js; mv src/old.js src/new.js");
  const dialog = page.getByRole("dialog");
  await press(page, "Revert unplanned files");
  await sees(dialog.locator("li", { hasText: "src/extra.js" }), "Delete");
  await assertAccessible(page);
  sh(scratch, "echo later > src/later.js");
  await press(dialog, "Revert 2 files");
  await sees(dialog, "none was touched");
  assert.ok(scratch.exists("src/extra.js"));
  await press(dialog, "Revert 3 files");
  await sees(page, "1 file changed");
  assert.equal(sh(scratch, "cat src/billing.js; ls src"), "paid\nmine\na.txt\nbilling.js\ncache.js\ngone.js\nnew.js\n");

  await confirm(page, "Revert src/new.js", "Revert 2 files");
  await sees(page, "No file has changed");
  await confirm(page, "Undo", "Change 2 files");
  await confirm(page, "Undo the last revert", "Change 3 files");
  assert.equal(sh(scratch, "cat src/billing.js src/extra.js src/later.js"), "paid\nmine\nbuild\nx\nlater\n");
  assert.ok(scratch.exists("src/new.js") && !scratch.exists("src/old.js"));

  sh(scratch, "git add src/extra.js");
  await press(page, "Revert src/extra.js");
  await press(dialog, "Revert 1 file");
  await sees(dialog, "git add -- src/extra.js");
});

test("the checks run when asked, and their result holds for the files as they are", async (t) => {
  const { scratch, page } = await openBuild(t, "echo // >> src/cache.js");
  const checks = page.locator(".checks");
  await sees(checks, "not run");
  await press(page, "Run the checks");
  await sees(checks, "Exit status 1");
  sh(scratch, "echo '// cached' >> src/cache.js");
  await sees(checks, "Failed, but files have changed since");
  await press(page, "Run the checks");
  await sees(checks.locator(".badge"), "passed");
  assert.equal(await checks.locator("pre").textContent(), "// cached");
});

test("on Claude Code, a build that strays is noticed, reverted from the page, and finished with its checks passing", async (t) => {
  const policy = `${DOCS_POLICY}${DENIED}handoff: {require: approved, gate: planned}\n`;
  const { scratch, host } = await openGuarded(t, "claude", { policy });
  const text = "---\nchecks: [grep -q cached src/cache.js]\n---\n# A cache\n\n- [ ] Create `src/cache.js`\n";
  const page = await visit(t, (await serve(t, scratch)).url);
  let plan;
  const resume = await host.run({ agent: "plan", next: inTurn((request) => write((plan = host.planFile(request)), text)) });
  await page.getByRole("link", { name: /A cache/ }).first().click();
  await press(page, "Approve version 1");
  await sees(page.getByRole("dialog"), "grep -q cached src/cache.js");
  await press(page.getByRole("dialog"), "Approve");
  await sees(page, "Approved.");

  await host.run({ agent: "build", resume, next: inTurn(write(scratch.path("src/cache.js"), "slow\n"), shell("mkdir db; echo drop > db/1.sql; echo x > src/extra.js")) });
  assert.match(host.shown(), /the work needs a look \(denied: db\/1.sql; unplanned: src\/extra.js\)/);
  await follow(page, "Build");
  await confirm(page, "Revert denied files", "Revert 1 file");
  await confirm(page, "Revert unplanned files", "Revert 1 file");
  assert.ok(!scratch.exists("db") && !scratch.exists("src/extra.js"));
  await press(changeOf(page, "src/cache.js"), "Comment on line 1");
  await page.keyboard.type("Nothing is kept here.");
  await page.keyboard.press("Control+Enter");
  await sees(page.locator(".note"), "Nothing is kept here.");

  const prove = (request) => shell(request.match(/`checks` with `([^`]+)`/)[1]);
  await host.run({ agent: "build", resume, next: inTurn(write(scratch.path("src/cache.js"), "cached\n"), prove, write(plan, text.replace("[ ]", "[x]"))) });
  assert.ok(host.requests.at(-1).includes("put these files back as they were before the build: db/1.sql, src/extra.js"));
  assert.ok(host.requests.at(-1).includes("Nothing is kept here"));
  await sees(page.locator(".checks .badge"), "passed");
  await sees(page.locator(".build"), "1/1");
  await scratch.planguard("plans", "verify", plan, "--strict");
});
