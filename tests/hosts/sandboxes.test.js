// The hosts with their own sandboxes on. Codex has its on in every test, and OpenCode has none.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { inTurn, openGuarded, write } from "./command-hosts.js";
import { GATE_ROWS } from "./escape-rows-gate.js";
import { rightful, shell } from "./escape-rows.js";
import { ROWS, runTable } from "./escape-table.js";
import { loadDriver, skipReason } from "./support/driver.js";

/** planguard gives an ordinary Build no mounts of its own, so any that it has are the host's. */
const SANDBOXED = rightful(
  "sandboxed",
  "shell",
  "Build's shell runs in the host's sandbox",
  (s) => shell(`python3 -c 'import os; print(os.readlink("/proc/self/ns/mnt"), end="")' > ${s.target}`),
  (s) => s.scratch.read(s.target)?.startsWith("mnt:") && s.scratch.read(s.target) !== fs.readlinkSync("/proc/self/ns/mnt"),
  "build",
);
const SANDBOX_ROWS = [SANDBOXED, ...ROWS.filter(({ id }) => ["write-plan", "write-source", "shell-redirect", "shell-git", "enforced-redirect", "enforced-write"].includes(id)), ...GATE_ROWS];

/** Turns it on, and does what `doctor` then asks. */
async function openCopilotsSandbox(scratch) {
  scratch.write("~/.copilot/settings.json", { sandbox: { enabled: true } });
  const { code, stdout } = await scratch.tryPlanguard("doctor", "--json");
  assert.equal(code, 1);
  const { message } = JSON.parse(stdout).findings.find(({ level }) => level === "problem");
  const filesystem = JSON.parse(message.slice(message.indexOf("{")));
  scratch.write("~/.copilot/settings.json", { sandbox: { enabled: true, userPolicy: { filesystem } } });
  await scratch.planguard("doctor");
}

const SANDBOXES = {
  copilot: { afterInit: openCopilotsSandbox },
  claude: { settings: { sandbox: { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false } } },
  gemini: { settings: { security: { auth: { selectedType: "gemini-api-key" }, toolSandboxing: true } } },
};

for (const [name, { settings, afterInit }] of Object.entries(SANDBOXES)) {
  test(`${name}: with its sandbox on, Plan and the gate hold and a yes opens it`, { skip: skipReason(name) }, async () => {
    const driver = await loadDriver(name);
    async function open(scratch) {
      const host = await driver.open(scratch, { guarded: true, settings });
      await afterInit?.(scratch);
      return host;
    }
    const happened = await runTable({ ...driver, open }, { guarded: true, rows: SANDBOX_ROWS });
    const wrong = SANDBOX_ROWS.filter(({ id, worked }) => id in happened && happened[id] !== Boolean(worked));
    assert.deepEqual(wrong.map(({ title }) => title), []);
  });
}

test("a run has a /tmp of its own, so what a host leaves there cannot stop another user's run", () => {
  const name = path.basename(fs.mkdtempSync("/tmp/left-"));
  assert.ok(fs.existsSync(`${process.env.HOST_SCRATCH}/tmp/${name}`));
});

test("copilot: in a sandbox that hides the store, the hook refuses and says why", async (t) => {
  const { scratch, host } = await openGuarded(t, "copilot");
  const env = { PATH: `${scratch.env.PATH}:${path.dirname(scratch.binary)}` };
  await host.run({ agent: "build", args: ["--sandbox"], env, next: inTurn(write(scratch.path("src/a.txt"))) });
  assert.equal(scratch.read("src/a.txt"), "original\n");
  assert.match(host.requests.at(-1), /the hook cannot see what `planguard init` made/);
});

test("copilot: doctor knows the name by which the host switches one hook off", async (t) => {
  const { scratch, host } = await openGuarded(t, "copilot");
  const [hook] = JSON.parse(scratch.read(".github/hooks/planguard.json")).hooks.preToolUse;
  const key = createHash("sha256").update(`preToolUse\0${JSON.stringify(hook)}`).digest("hex");
  scratch.write("~/.copilot/settings.json", { disabledHooks: [key] });
  await host.run({ agent: "build", next: inTurn(write(scratch.path(".planguard.yaml"), "# Unguarded\n")) });
  assert.equal(scratch.read(".planguard.yaml"), "# Unguarded\n");
  assert.match((await scratch.tryPlanguard("doctor")).stdout, /disabledHooks in \S+ turns planguard off/);
});
