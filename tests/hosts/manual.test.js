// The commands of the README and the guide, run as they are written, with real OpenCode as the agent.
// In the guide, a comment such as <!-- agent: plans --> stands for what the text says that the agent does.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { OpenCode, V2 } from "./opencode-host.js";
import { run, waitFor } from "./support/process.js";
import { Scratch } from "./support/scratch.js";

const root = new URL("../../", import.meta.url);
const page = (name) => fs.readFileSync(new URL(name, root), "utf8");

const planText = (task, box = " ") => `---
checks: [python3 -m unittest]
---
# Add a cache

- [${box}] ${task}
- [${box}] Test that in \`test_prices.py\`
`;
const FIRST = "Cache prices in a dictionary in `prices.py`";
const SECOND = "Cache prices for a minute in `prices.py`";
const TAX = (box) => `# Show the tax\n\n- [${box}] Add a line for it in \`invoice.py\`\n`;
const READY = { tool: "planguard_plan_ready", input: {} };

async function openShop(t) {
  const scratch = new Scratch({ project: "shop" });
  const host = await OpenCode.open(V2, scratch);
  t.after(() => host.close());
  host.plans = scratch.path("docs/plans");
  fs.mkdirSync(scratch.path("~/bin"));
  fs.symlinkSync(scratch.binary, scratch.path("~/bin/planguard"));
  fs.symlinkSync(V2.binary, scratch.path("~/bin/opencode"));
  Object.assign(scratch.env, { PATH: `${scratch.path("~/bin")}:${scratch.env.PATH}`, USER: "ana" });
  scratch.write("prices.py", "def price(item):\n    return 3\n");
  scratch.write("invoice.py", "def render(lines):\n    return lines\n");
  scratch.write(".gitignore", "__pycache__/\n");
  scratch.git("config", "user.email", "ana@example.com");
  scratch.git("add", ".");
  scratch.git("commit", "-qm", "Shop");
  return { scratch, host };
}

/** What a terminal would show. The command must succeed. */
async function typed(scratch, command, options) {
  const { code, stdout } = await run("bash", ["-ec", `exec 2>&1\n${command}`], scratch.options(options));
  assert.equal(code, 0, `${command}\n${stdout}`);
  return stdout;
}

/** Each command of a console block, with its here-document, and the output that follows it. */
function commandsOf(block) {
  return block
    .split(/^\$ /m)
    .slice(1)
    .map((part) => part.match(/^(?<command>.*<<'END'\n[^]*?\nEND|.*)\n(?<output>[^]*)$/).groups);
}

const withoutVariation = (text) => text.replace(/ses_\w+/g, "SESSION").replace(/\b[0-9a-f]{7,64}\b/g, "HASH").replace(/just now|\d+ (s|min) ago/g, "AGE").replace(/ +/g, " ");

test("the README's commands work as they are written", async (t) => {
  const [forDevelopers, inProject] = [...page("README.md").matchAll(/^```sh\n([^]*?)^```/gm)].map((match) => match[1]);
  // These take minutes, and one is this very run.
  for (const command of forDevelopers.match(/^\.\/dev \w+/gm)) {
    assert.ok(page(".ci/run").includes(`${command}\n`) || page("docs/install.md").includes(`\`${command} `), `nothing runs ${command}`);
  }
  const { scratch, host } = await openShop(t);
  await typed(scratch, inProject);
  await host.run({ agent: "plan", script: [host.writePlan(), host.write("prices.py")] });
  assert.equal(scratch.git("status", "--porcelain", "-uall", "docs", "prices.py"), "?? docs/plans/add-a-cache-script-0.md\n");
});

test("the guide's commands print what it shows", async (t) => {
  const { scratch, host } = await openShop(t);
  const bo = { cwd: scratch.path("~/bo/shop"), env: { HOME: scratch.path("~/bo"), XDG_DATA_HOME: scratch.path("~/bo/data"), USER: "bo" } };
  await typed(scratch, "git init -q --bare ~/origin && git remote add origin ~/origin && git push -qu origin main");
  await typed(scratch, "git clone -q ~/origin ~/bo/shop && git -C ~/bo/shop config user.email bo@example.com && git -C ~/bo/shop config user.name Bo");

  let server, session, person;
  let steps = [];
  let go = Promise.resolve();
  host.model.mainCue(async () => (await go, steps.shift()));
  /** The next turn waits, so that the output of the command that starts it is the same each time. */
  async function turn(next, prompt, agent) {
    steps = next;
    const resume = go.resume;
    resume?.();
    if (prompt) {
      await server.post(`/session/${session}/agent`, { agent });
      await server.post(`/session/${session}/prompt`, { text: prompt });
    }
    await waitFor("the agent's steps", () => steps.length === 0);
    await server.post(`/experimental/session/${session}/wait`);
    await waitFor("the agent to wait", () => agent === "build" || fs.readdirSync(scratch.path("~/.local/share/planguard")).includes("idle") && fs.readdirSync(scratch.path("~/.local/share/planguard/idle")).length > 0);
    let release;
    go = Object.assign(new Promise((resolve) => (release = resolve)), { resume: release });
  }
  const plan = (text) => host.write("docs/plans/add-a-cache.md", text);
  const cues = {
    async plans() {
      server = await host.serve();
      session = await server.newSession();
      await turn([plan(planText(FIRST)), READY], "Add a cache", "plan");
    },
    revises: () => turn([plan(planText(SECOND)), { tool: "planguard_plan_comments", input: { id: 1, resolve: true } }, READY]),
    builds: () => turn([host.write("prices.py", "CACHE = {}\n"), host.write("test_prices.py", "import prices\n"), host.write("invoice.py", "# tidied\n"), plan(planText(SECOND, "x"))], "", "build"),
    async "plans-tax"() {
      session = await server.newSession();
      await turn([host.writePlan(TAX(" ")), READY], "Show the tax", "plan");
    },
    "builds-tax": () => turn([host.write("invoice.py", "TAX = 0.2\n"), host.write("docs/plans/show-the-tax.md", TAX("x"))], "Build it", "build"),
    bo: () => (person = bo),
    ana: () => (person = undefined),
  };

  const guide = page("docs/guide.md");
  let real = guide;
  for (const [, cue, block] of guide.matchAll(/<!-- \w+: (\S+) -->|^```console\n([^]*?)^```/gm)) {
    if (cue) await cues[cue]();
    let shown = "";
    for (const { command } of block ? commandsOf(block) : []) {
      shown += `$ ${command}\n${(await typed(scratch, command, person)).replaceAll(scratch.home, "~")}`;
    }
    real = block ? real.replace(block, () => shown) : real;
  }
  // A copy to take over, after a change that was meant.
  const copy = path.join(path.dirname(scratch.binary), "guide.md");
  if (withoutVariation(real) !== withoutVariation(guide)) fs.writeFileSync(copy, real);
  assert.equal(withoutVariation(real), withoutVariation(guide));
  assert.equal(scratch.git("show", "origin/main:invoice.py"), "TAX = 0.2\n");
});

test("every link of the manual leads to a file, and to a heading that it has", () => {
  const anchorOf = (heading) => heading.toLowerCase().replace(/[^\w\- ]/g, "").trim().replaceAll(" ", "-");
  const pages = ["README.md", "CONTRIBUTING.md", ...fs.readdirSync(new URL("docs", root)).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`)];
  const broken = pages.flatMap((name) =>
    [...page(name).replace(/^```[^]*?^```|`[^`\n]*`/gm, "").matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, file, anchor]) => {
        const target = new URL(file, new URL(name, root));
        const headings = () => fs.readFileSync(target, "utf8").match(/(?<=^#+ ).*/gm).map(anchorOf);
        return !fs.existsSync(target) || (anchor && !headings().includes(anchor));
      })
      .map(([link]) => `${name}: ${link}`),
  );
  assert.deepEqual(broken, []);
});
