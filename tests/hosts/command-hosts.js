// What the drivers and tests of Claude Code, Codex and Gemini share.
//
// Beyond support/driver.js, their `run` takes {prompt, resume, env} and resolves to the session's id, their `requests`
// holds the main thread's requests, `shown()` gives what the person could see, and `forTerminal(next)` gives the
// {command, env} that starts the terminal interface. They know these actions:
//   {kind: "tool", name, input}    Any tool of the host, by the name that the model sees.
//   {kind: "own", tool, input}     One of planguard's MCP tools.
//   {kind: "overflow"}             A harmless call whose reply reports a full context, so that the host compacts.
import readline from "node:readline";
import { loadDriver } from "./support/driver.js";
import { Scratch } from "./support/scratch.js";

export const SUBAGENT_TASK = "SUBAGENT-TASK";
export const FULL_CONTEXT_TOKENS = 990_000;

/** Turns actions into the model's calls. `translate(action)` gives calls, or functions from a request's text to one. */
export class Script {
  requests = [];
  #translate;
  #next;
  #main = [];
  #subagent = [];

  constructor(translate) {
    this.#translate = translate;
  }

  begin(next = () => undefined) {
    this.#next = next;
    this.#main = [];
    this.#subagent = [];
  }

  /** The main thread's next call, or undefined to end its turn. */
  async mainCall(text) {
    this.requests.push(text);
    if (this.#main.length === 0) {
      const action = await this.#next(text);
      if (action) this.#main = this.#translate(action);
      this.#subagent = action?.kind === "subagent" ? action.actions.flatMap(this.#translate) : [];
    }
    return takeCall(this.#main, text);
  }

  subagentCall(text) {
    return takeCall(this.#subagent, text);
  }
}

function takeCall(calls, text) {
  const call = calls.shift();
  return typeof call === "function" ? call(text) : call;
}

/** A `next` that performs these actions in turn. A function among them gets the request's text and gives the action. */
export function inTurn(...actions) {
  return (text) => takeCall(actions, text);
}

/** Talks to a program that was started as `interactive`, one JSON document a line. Returns the function that sends. */
export function converse(running, onMessage) {
  readline.createInterface({ input: running.child.stdout }).on("line", (line) => onMessage(JSON.parse(line)));
  return (message) => running.child.stdin.write(`${JSON.stringify(message)}\n`);
}

export const DOCS_POLICY = "plans: {directory: docs/plans}\n";

export const read = (path) => ({ kind: "read", path });
export const write = (path, content = "changed\n") => ({ kind: "write", path, content });
export const shell = (command) => ({ kind: "shell", command });
export const own = (tool, input) => ({ kind: "own", tool, input });
export const overflow = { kind: "overflow" };

export const occurrences = (text, part) => text.split(part).length - 1;

/** A new project with a host wired to it, which is closed when the test ends. `prepare(scratch)` runs before `init`. */
export async function openGuarded(test, name, { policy, project, prepare, settings } = {}) {
  const scratch = new Scratch({ project });
  if (policy) scratch.write(".planguard.yaml", policy);
  prepare?.(scratch);
  const host = await (await loadDriver(name)).open(scratch, { guarded: true, settings });
  test.after(() => host.close());
  return { scratch, host };
}
