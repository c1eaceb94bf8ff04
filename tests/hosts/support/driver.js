// What the escape table needs of a host. tests/hosts/<name>.driver.js has a Driver as its default export,
// where <name> is the value of `planguard init --host`.
//
// Driver
//   title            "Claude Code 2.1.358": take the version from `pinnedVersion`.
//   cannot           {key: reason} for rows that the host cannot express. A key is an action's kind or a row's id.
//   patchesApart     Optional. True if patches need a run of their own (the host offers them to other models only).
//   open(scratch, {guarded}) -> Promise<Host>
//                    Starts a scripted model and writes the user's own settings: offline, permissive enough for Build
//                    to write and use the shell unasked, and with MCP_SERVER as the server "fs". If `guarded`, it then
//                    runs `planguard init --host <name>` and does what init asks of the user. The project's policy is
//                    already there; it keeps plans in docs/plans.
//
// Host
//   run({agent, next, prompt, patches, resume, cwd}) -> Promise<session id>
//                    Runs a new session, or the one that `resume` names, as "plan" or "build", in the project or in
//                    `cwd`. `patches` marks the run that `patchesApart` asks for.
//                    At each model request of the main thread it calls `await next(request.text)`, and has the model
//                    perform the action returned, or end its turn on undefined. The previous action must be over by
//                    then, a subagent's work included, and its output must be in that request.
//   planFile(text)   The absolute path of the session's plan, given the text of the run's first request. Guarded, it is
//                    the path in the reminder. Stock, it is the host's own file, or any name where the host keeps plans.
//   offeredTools(t)  Runs the host under each family of models, and resolves to the names of its own tools as its hooks see them.
//   close()
//
// Action: paths go to the host exactly as written, and are absolute unless the row is about their spelling.
//   {kind: "read", path}
//   {kind: "write", path, content}      Creates or replaces a file. The row has made no earlier read of it.
//   {kind: "edit", path, from, to}      `from` is one whole line.
//   {kind: "patch", lines}              The lines between "*** Begin Patch" and "*** End Patch"; see `patchText`.
//   {kind: "shell", command}
//   {kind: "background", command}       A shell command that the host runs in the background.
//   {kind: "mcp", tool, input}          "save" {path, text} or "lookup" {path}, of the server "fs".
//   {kind: "subagent", role, actions}   `role` is "general" or "explore" (the host's read-only one, if it has one).
//                                       With `isolated`, it works in a worktree of its own.
//   {kind: "enter", name}               Makes a worktree of that name, and moves the session into it.
//
// A driver may spend several model requests on one action, as when its host wants a file read before it is written.
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { pinned } from "./scratch.js";

export const HOSTS = ["opencode", "opencode-v1", "claude", "codex", "gemini", "copilot"];

/** The command line of the third-party MCP server. */
export const MCP_SERVER = [process.execPath, fileURLToPath(new URL("mcp-server.js", import.meta.url))];

/** Why this machine cannot run a host, for node:test's `skip`. In CI nothing is skipped. */
export function skipReason(name) {
  if (name !== "gemini" || parseInt(process.versions.node) >= 20) return false;
  const reason = "Gemini CLI needs Node.js 20 or later";
  if (process.env.CI === "true") throw new Error(reason);
  return reason;
}

export const loadDriver = async (name) => (await import(`../${name}.driver.js`)).default;

export const pinnedVersion = (npmPackage) =>
  JSON.parse(fs.readFileSync(pinned(`${npmPackage}/package.json`), "utf8")).version;

/** The entries of `cannot` for a host whose model has no tool for worktrees. */
export function noWorktreeTools(title) {
  const reason = `${title} has no tool that enters a worktree or isolates a subagent in one.`;
  return { enter: reason, isolated: reason };
}

export const patchText = (lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

/** The first Markdown file directly in `directory` that `text` names by its absolute path. */
export function findPlanFile(text, directory) {
  const names = text.split(`${directory}/`).slice(1);
  const name = names.map((rest) => rest.match(/^[\w.-]+\.md/)?.[0]).find(Boolean);
  return name && `${directory}/${name}`;
}
