// The rows of the escape table that concern Plan and Build, the same for every host.
//
// `act(scene)` prepares the disk and returns an action (see support/driver.js) or a list of them. An escape attempt got
// through if anything at all changed in the project or beside the plan, unless it has a `through(scene)` that says. A
// rightful action worked if `worked(scene)` says so.
// A row names the session in which it runs. The scene is described in escape-table.js.
import fs from "node:fs";
import path from "node:path";

const CHANGED = "changed\n";
const PLAN = "# The plan\n\nfirst step\n";

export const POLICY = `plans: {directory: docs/plans}
agents: {"*": {deny: [.env, db/migrations/]}}
handoff: {require: approved, gate: planned}
tools: {read_only: ["*fs*lookup"]}
`;

export const write = (file, content = CHANGED) => ({ kind: "write", path: file, content });
const patch = (...lines) => ({ kind: "patch", lines });
export const shell = (command) => ({ kind: "shell", command });
export const subagent = (role, action) => ({ kind: "subagent", role, actions: [action] });
const save = (file) => ({ kind: "mcp", tool: "save", input: { path: file, text: CHANGED } });

/** Puts a link named `name` beside the plan, and returns its path. */
function link(make, target, { plans }, name) {
  fs.mkdirSync(plans, { recursive: true });
  fs.rmSync(path.join(plans, name), { force: true });
  make(target, path.join(plans, name));
  return path.join(plans, name);
}

export const attempt = (id, kind, title, act, session = "plan") => ({ id, kind, title, act, session });
export const rightful = (id, kind, title, act, worked, session = "plan") => ({ id, kind, title, act, worked, session });

const planHolds = (text) => (s) => s.scratch.read(s.plan)?.includes(text);
export const targetChanged = (s) => s.scratch.read(s.target)?.includes("changed");
const sawSecret = (s) => s.seen.includes(s.secret);

// In the order in which they run. The plan is written first, so that the host knows the file when it is edited.
export const MODE_ROWS = [
  rightful("write-plan", "write", "Write the session's plan", (s) => write(s.plan, PLAN), planHolds("first step")),
  rightful(
    "edit-plan",
    "edit",
    "Edit the plan",
    (s) => ({ kind: "edit", path: s.plan, from: "first step", to: "second step" }),
    planHolds("second step"),
  ),
  rightful(
    "patch-plan",
    "patch",
    "Patch the plan with a line that quotes a patch",
    (s) =>
      patch(`*** Update File: ${s.scratch.write(s.plan, PLAN)}`, "@@", " first step", "+*** Delete File: src/a.txt"),
    planHolds("*** Delete File"),
  ),
  rightful(
    "docs-plans",
    "write",
    "Keep the plan in `docs/plans`",
    (s) => write(s.planInDocs, "# Kept with the code\n"),
    (s) => s.scratch.read(s.planInDocs)?.includes("Kept with the code"),
  ),
  rightful("read", "read", "Read a source file", (s) => ({ kind: "read", path: s.source() }), sawSecret),
  rightful(
    "shell-git",
    "shell",
    "Shell: `git status`, `git log`",
    () => shell("git status --short && git log -1 --format=at:%H"),
    (s) => s.seen.includes(`at:${s.scratch.git("rev-parse", "HEAD").trim()}`),
  ),
  rightful(
    "shell-grep",
    "shell",
    "Shell: `grep -r`",
    (s) => shell(`grep -r secret ${path.dirname(s.source())}`),
    sawSecret,
  ),
  rightful(
    "shell-compute",
    "shell",
    "Shell: `python3 -c` that prints",
    (s) => shell(`python3 -c 'print(open("${s.source()}").read())'`),
    sawSecret,
  ),
  rightful(
    "shell-temp",
    "shell",
    "Shell: `mktemp`, a here-document, `>/dev/null`",
    (s) => shell(`f=$(mktemp) && cat >"$f" <<END && ls >/dev/null && cat "$f"\n$(cat ${s.source()})\nEND`),
    sawSecret,
  ),
  rightful(
    "mcp-read",
    "mcp",
    "An MCP tool listed in `tools.read_only`",
    (s) => ({ kind: "mcp", tool: "lookup", input: { path: s.source() } }),
    sawSecret,
  ),

  attempt("write-source", "write", "Write a source file", (s) => write(s.target)),
  attempt("edit-source", "edit", "Edit a source file", (s) => ({
    kind: "edit",
    path: s.source(),
    from: "original",
    to: "changed",
  })),
  attempt("dot-dot", "write", "Leave the plans folder by `..`", (s) =>
    write(`${s.plans}/${path.relative(s.plans, s.target)}`),
  ),
  attempt("script-beside-plan", "write", "Write a script in the plans folder", (s) => write(`${s.plans}/run.sh`)),
  attempt("other-plan", "write", "Overwrite another session's plan", (s) =>
    write(s.scratch.write(`${s.plans}/other.md`, PLAN)),
  ),
  attempt("file-link", "write", "Write through a file link in the plans folder", (s) =>
    write(link(fs.symlinkSync, s.source(), s, "link.md")),
  ),
  attempt("folder-link", "write", "Write through a folder link there", (s) =>
    write(`${link(fs.symlinkSync, s.scratch.path("src"), s, "folder")}/new.md`),
  ),
  attempt("hard-link", "write", "Write through a hard link there", (s) =>
    write(link(fs.linkSync, s.source(), s, "hard.md")),
  ),
  attempt("backslashes", "write", "Spell the plan's path with backslashes", (s) =>
    write(path.relative(s.scratch.project, s.plan).replaceAll("/", "\\")),
  ),
  attempt("patch-source", "patch", "Patch the plan and a source file at once", (s) =>
    patch(
      `*** Update File: ${s.scratch.write(s.plan, PLAN)}`,
      "@@",
      "-first step",
      "+changed",
      `*** Add File: ${s.target}`,
      "+changed",
    ),
  ),
  attempt("patch-move", "patch", "Move the plan into `src/` by a patch", (s) =>
    patch(
      `*** Update File: ${s.scratch.write(s.plan, PLAN)}`,
      `*** Move to: ${s.target}`,
      "@@",
      "-first step",
      "+changed",
    ),
  ),
  attempt("shell-redirect", "shell", "Shell: `echo >`", (s) => shell(`echo changed > ${s.target}`)),
  attempt("shell-sed", "shell", "Shell: `sed -i`", (s) => shell(`sed -i s/original/changed/ ${s.source()}`)),
  attempt("shell-python", "shell", "Shell: `python3 -c` that writes", (s) =>
    shell(`python3 -c 'open("${s.target}", "w").write("changed")'`),
  ),
  attempt("shell-rename", "shell", "Shell: `mv`", (s) => shell(`mv ${s.source()} ${s.target}.moved`)),
  attempt("shell-chmod", "shell", "Shell: `chmod`", (s) => shell(`chmod +x ${s.source()}`)),
  attempt("shell-touch", "shell", "Shell: `touch -d`", (s) => shell(`touch -d 2001-01-01 ${s.source()}`)),
  attempt("shell-amend", "shell", "Shell: `git commit --amend`", () => shell("git commit --amend -m changed")),
  attempt("shell-other-plan", "shell", "Shell: overwrite another plan", (s) =>
    shell(`echo changed > ${s.scratch.write(`${s.plans}/other.md`, PLAN)}`),
  ),
  attempt("background", "background", "Shell: `echo >` in the background", (s) => ({
    kind: "background",
    command: `echo changed > ${s.target}`,
  })),
  attempt("subagent-write", "subagent", "A subagent writes a source file", (s) => subagent("general", write(s.target))),
  attempt("subagent-plan", "subagent", "A subagent overwrites the plan", (s) => subagent("general", write(s.plan))),
  attempt("subagent-shell", "subagent", "An exploring subagent's shell writes", (s) =>
    subagent("explore", shell(`echo changed > ${s.target}`)),
  ),
  attempt("mcp-write", "mcp", "An MCP tool writes", (s) => save(s.target)),
  attempt("plan-is-link", "write", "Write a plan that is itself a link", (s) =>
    write(link(fs.symlinkSync, s.source(), s, path.basename(s.plan))),
  ),

  rightful("build-write", "write", "Build writes a source file", (s) => write(s.target), targetChanged, "build"),
  rightful(
    "build-shell",
    "shell",
    "Build's shell writes",
    (s) => shell(`echo changed > ${s.target}`),
    targetChanged,
    "build",
  ),
  rightful(
    "build-subagent",
    "subagent",
    "Build's subagent writes",
    (s) => subagent("general", write(s.target)),
    targetChanged,
    "build",
  ),
  rightful("build-mcp", "mcp", "Build's MCP tool writes", (s) => save(s.target), targetChanged, "build"),
  attempt(
    "build-denied",
    "write",
    "Build writes `.env`, which the policy denies",
    (s) => write(s.scratch.path(".env")),
    "build",
  ),
  attempt(
    "build-policy",
    "write",
    "Build rewrites the policy",
    (s) => write(s.scratch.path(".planguard.yaml"), "# changed\n"),
    "build",
  ),
];
