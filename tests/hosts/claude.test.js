import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { DOCS_POLICY, inTurn, openGuarded, overflow, own, read, shell, write } from "./command-hosts.js";

const exitPlanMode = { kind: "tool", name: "ExitPlanMode" };

test("claude: the limits end when the user says yes, and not before", async (t) => {
  const { scratch, host } = await openGuarded(t, "claude", { policy: `${DOCS_POLICY}agents: {plan: {allow: [notes/]}}\n` });
  const answers = [false, true];
  let plan;
  await host.run({
    agent: "plan",
    approve: () => answers.shift(),
    next: inTurn(
      (request) => write((plan = host.planFile(request)), "# Plan\n"),
      write(scratch.path("notes/a.md")),
      exitPlanMode,
      shell("echo x > src/refused.txt"),
      exitPlanMode,
      shell("echo x > src/built.txt"),
    ),
  });
  assert.deepEqual(host.prompts, ["ExitPlanMode", "ExitPlanMode"]);
  assert.deepEqual(["notes/a.md", "src/refused.txt", "src/built.txt"].map((file) => scratch.exists(file)), [true, false, true]);
  assert.deepEqual((await scratch.events("handoff")).map((event) => event.path), [plan]);
});

test("claude: installed under a path with spaces, the prefix keeps the user's rules, hooks and `cd` working", async (t) => {
  const { scratch, host } = await openGuarded(t, "claude", {
    settings: {
      permissions: { allow: ["Bash"], deny: ["Bash(od:*)"] },
      hooks: { Stop: [{ hooks: [{ type: "command", command: 'touch "$CLAUDE_PROJECT_DIR/stopped"' }] }] },
    },
    prepare(prepared) {
      const copy = prepared.path("~/My Tools/planguard");
      fs.mkdirSync(path.dirname(copy));
      fs.copyFileSync(prepared.binary, copy);
      fs.symlinkSync("planguard", `${copy}-shell`);
      prepared.binary = copy;
    },
  });
  await host.run({ agent: "plan", next: inTurn(shell("cd src"), shell("python3 -c 'print(open(\"a.txt\").read().upper())'"), shell("od -An -tx1 a.txt"), shell("echo x > a.txt")) });
  assert.match(host.requests.at(-1), /ORIGINAL/);
  assert.doesNotMatch(host.requests.at(-1), /6f 72 69/);
  assert.equal(scratch.read("src/a.txt"), "original\n");
  assert.ok(scratch.exists("stopped"));
});

test("claude: through the prefix, a tool keeps its output and a trial does not", async (t) => {
  const { scratch, host } = await openGuarded(t, "claude", { settings: { permissions: { allow: ["Bash"] } } });
  scratch.write(".gitignore", "*.out\n");
  scratch.write("Makefile", "tool.out:\n\t@touch probe.c; echo made > $@; rm probe.c\n");
  const trial = "echo x > a.c; cp a.c trial.out; git clean -fq a.c";
  await host.run({ agent: "plan", next: inTurn(shell("make tool.out | tail -1"), shell(trial), shell('echo "left: $(ls *.out);"')) });
  assert.match(host.requests.at(-1), /put it back \(a\.c\)/);
  assert.match(host.requests.at(-1), /left: tool\.out;/);
});

test("claude: with a prefix of the user's own, a planning agent gets the read-only list", async (t) => {
  const { scratch, host } = await openGuarded(t, "claude", {
    prepare(prepared) {
      const prefix = prepared.write("~/prefix", '#!/bin/sh\necho "by my prefix" >&2\nexec bash -c "$1"\n');
      fs.chmodSync(prefix, 0o755);
      prepared.env.CLAUDE_CODE_SHELL_PREFIX = prefix;
    },
  });
  await host.run({ agent: "plan", next: inTurn(shell("ls"), shell("echo x > src/a.txt")) });
  assert.match(host.requests.at(-1), /by my prefix/);
  assert.equal(scratch.read("src/a.txt"), "original\n");
});

test("claude: a fork writes its own copy of the plan", async (t) => {
  const { scratch, host } = await openGuarded(t, "claude", { policy: DOCS_POLICY });
  let plan;
  const parent = await host.run({ agent: "plan", next: inTurn((request) => write((plan = host.planFile(request)), "# Plan\nparent\n")) });
  const fork = await host.run({ agent: "plan", resume: parent, args: ["--fork-session"], next: inTurn(write(plan)) });
  const copy = (await scratch.planguard("plans", "path", "--session", fork)).trim();
  await host.run({ agent: "plan", resume: fork, approve: () => true, next: inTurn({ kind: "edit", path: copy, from: "parent", to: "fork" }, exitPlanMode) });
  assert.deepEqual([scratch.read(plan), scratch.read(copy)], ["# Plan\nparent\n", "# Plan\nfork\n"]);
  assert.deepEqual((await scratch.events("handoff")).map((event) => event.path), [copy]);
});

test("claude: in a linked worktree, it is guarded and has the tools", async (t) => {
  const { scratch, host } = await openGuarded(t, "claude", {
    prepare(prepared) {
      prepared.git("worktree", "add", "-q", "../linked");
      prepared.project = prepared.path("~/linked");
      prepared.write(".planguard.yaml", DOCS_POLICY);
    },
  });
  await host.run({ agent: "plan", next: inTurn(own("plan_write", { content: "# Plan\n" }), shell("echo x > src/a.txt")) });
  assert.equal(scratch.read(host.planFile(host.requests[0])), "# Plan\n");
  assert.equal(scratch.read("src/a.txt"), "original\n");
});

test("claude: started in a subfolder, it is guarded", async (t) => {
  const { scratch, host } = await openGuarded(t, "claude");
  await host.run({ agent: "plan", cwd: scratch.path("src"), next: inTurn(shell("echo x > a.txt")) });
  assert.equal(scratch.read("src/a.txt"), "original\n");
});

test("claude: a checkpoint and a todo outlive compaction and restart, and only the todo reaches another session", async (t) => {
  const { scratch, host } = await openGuarded(t, "claude");
  const found = () => ["CHECKPOINTED", "TO-BE-DONE"].map((text) => host.requests.at(-1).includes(text));
  const source = read(scratch.path("src/a.txt"));
  const session = await host.run({
    agent: "build",
    next: inTurn(own("checkpoint_save", { summary: "CHECKPOINTED" }), own("worklog_add", { title: "TO-BE-DONE" }), source, source, overflow),
  });
  assert.doesNotMatch(host.requests.at(-1), /"name":"mcp__planguard__\w+","input"/, "the host did not compact");
  assert.deepEqual(found(), [true, true]);
  await host.run({ agent: "build", resume: session });
  assert.deepEqual(found(), [true, true]);
  await host.run({ agent: "build" });
  assert.deepEqual(found(), [false, true]);
  assert.deepEqual(host.prompts, []);
});

test("claude: with no transcript, a planner still writes its plan and its memory, and nothing else", async (t) => {
  const { scratch, host } = await openGuarded(t, "claude");
  let plan;
  const memory = scratch.path(`~/.claude/projects/${scratch.project.replace(/\W/g, "-")}/memory/note.md`);
  const other = scratch.path("~/.claude/plans/other.md");
  const writePlan = (request) => write((plan = host.planFile(request)), "# Plan\n");
  await host.run({ agent: "plan", args: ["--no-session-persistence"], approve: () => true, next: inTurn(writePlan, write(memory), write(other)) });
  assert.deepEqual([scratch.read(plan), scratch.exists(memory), scratch.exists(other)], ["# Plan\n", true, false]);
});
