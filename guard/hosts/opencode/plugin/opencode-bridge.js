// What both versions share: the line to `planguard hook`, which makes every decision.
import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { text as readText } from "node:stream/consumers";
import { NOT_A_PERSON, agentIsConnected } from "./opencode-person.js";

/** @type {{id: string, file: string, binary: string, shell: string, hosts: string[]}} */
export const INSTALLED = { id: "", file: "", binary: "", shell: "", hosts: [] };

/**
 * @typedef {object} Caller
 * @property {{id: string, created: number, slug?: string, parent?: string, parent_agent?: string, forked_from?: string}} session
 * @property {string} [agent]
 * @property {string} cwd
 *
 * @typedef {{name: string, description: string, input_schema: object}} AgentTool
 */

/** planguard answers within two seconds; the rest is for a machine under load. */
const PATIENCE_MS = 15_000;

/** What stays usable while planguard cannot be reached. */
const LOOKING_TOOLS = ["read", "glob", "grep", "question"];

export const TOOL_PREFIX = "planguard_";

/** Each sends planguard what was typed, after `prefix`. */
export const COMMANDS = [
  { name: "planguard", prefix: "", description: "This session's plan: status, approve [NOTE], reject TEXT, use NAME, release, review, verify" },
  { name: "worklog", prefix: "worklog ", description: "The worklog: checkpoint, end, todo, archive, blocker, decide, docs, edit, help" },
];

/** One host process's conversation with planguard. Only `permit`, `call` and `inherit` throw. */
export class Bridge {
  /** The sessions that have had their context since this process began. */
  #started = new Set();
  /** @type {Map<string, string>} What the person was last told of each session. */
  #noticed = new Map();
  /** @type {Promise<unknown>} The latest of the calls that must keep their order. */
  #latest = Promise.resolve();
  #host;
  #show;
  #startTurn;

  /**
   * @param {string} host
   * @param {(session: string, line: string) => Promise<unknown>} show Tells the person something, at no cost of a turn.
   * @param {(session: string, prompt: string, agent: string | undefined) => Promise<unknown>} startTurn
   */
  constructor(host, show, startTurn) {
    this.#host = host;
    this.#show = show;
    this.#startTurn = startTurn;
  }

  /**
   * Throws the reason unless the tool call may go ahead.
   * @param {() => Promise<Caller>} identify
   * @param {string} tool
   * @param {unknown} input
   * @param {boolean} canConfine
   * @returns {Promise<string | undefined>} The mode of planguard-shell, if the command must run through that.
   */
  async permit(identify, tool, input, canConfine) {
    let verdict;
    try {
      verdict = await this.#inOrder(async () => {
        const caller = await identify();
        const reply = await this.#ask({ event: "tool", ...caller, tool, input, can_confine: canConfine });
        this.#notice(caller, reply.notice);
        return reply;
      });
    } catch (error) {
      if (LOOKING_TOOLS.includes(tool)) return undefined;
      throw error;
    }
    if (verdict.decision !== "allow") throw new Error(verdict.reason);
    return ["confine", "enforce"].find((mode) => verdict[mode]);
  }

  /**
   * @param {Caller} caller
   * @param {string} [prompt] The one that starts a turn, even if it is empty.
   * @returns {Promise<{context?: string, writable?: string[]}>}
   */
  async context(caller, prompt) {
    try {
      const turn = prompt === undefined ? undefined : randomUUID();
      const start = !this.#started.has(caller.session.id);
      const reply = await this.#ask({ event: "context", ...caller, prompt, turn, start });
      this.#started.add(caller.session.id);
      this.#notice(caller, reply.notice);
      return reply;
    } catch (error) {
      return { context: /** @type {Error} */ (error).message };
    }
  }

  /**
   * The turn has ended. planguard tells of the same thing only once.
   * @param {() => Promise<Caller>} identify
   */
  async idle(identify) {
    try {
      const caller = await identify();
      if (caller.session.parent) return;
      void this.#awaitVerdict(caller, identify);
      const { notice } = await this.#ask({ event: "idle", ...caller });
      if (notice) await this.#show(caller.session.id, notice);
    } catch {
      // The session or the host has gone, and there is nobody to tell.
    }
  }

  /**
   * Starts the next turn if a person asks for that with their verdict. The process ends by itself at the next prompt.
   * @param {Caller} caller
   * @param {() => Promise<Caller>} identify
   */
  async #awaitVerdict(caller, identify) {
    const session = caller.session.id;
    try {
      const child = spawn(INSTALLED.binary, ["hook", "--wait", "--host", this.#host], { stdio: ["pipe", "pipe", "ignore"] });
      child.on("error", () => {}).unref();
      child.stdin.on("error", () => {}).end(JSON.stringify(caller));
      const reply = await readText(child.stdout);
      if (!reply) return;
      const { prompt, leave_plan: leavesPlan } = JSON.parse(reply);
      await this.#startTurn(session, prompt, leavesPlan ? "build" : (await identify()).agent);
    } catch (error) {
      await this.#show(session, `planguard could not start the turn (${error}). Tell the agent to go on.`).catch(() => {});
    }
  }

  /**
   * Runs what was typed after /planguard, and gives the answer for the person.
   * @param {Caller} caller
   * @param {string} text
   * @returns {Promise<string>}
   */
  async command(caller, text) {
    if (agentIsConnected()) return NOT_A_PERSON;
    this.#noticed.delete(caller.session.id);
    const reply = await this.#ask({ event: "command", ...caller, text }).catch((error) => ({ message: error.message }));
    return reply.message ?? reply.reason;
  }

  /**
   * Wires the worktree that a session is about to enter, in case git's hook has not. Throws if it stays unguarded.
   * @param {string} directory
   * @returns {Promise<void>}
   */
  inherit(directory) {
    return new Promise((resolve, reject) => {
      const options = { cwd: directory, timeout: PATIENCE_MS };
      execFile(INSTALLED.binary, ["init", "--inherit"], options, (failure, _, cause) =>
        failure ? reject(new Error(`The session would be unguarded there. ${cause || failure.message}`)) : resolve(),
      );
    });
  }

  /**
   * @param {Caller} caller
   * @returns {Promise<{context?: string}>}
   */
  compact(caller) {
    return this.#ask({ event: "compact", ...caller }).catch(() => ({}));
  }

  /**
   * The globs that each planning agent may need, in any session.
   * @param {string} cwd
   * @returns {Promise<{writable?: Record<string, string[]>}>}
   */
  access(cwd) {
    return this.#ask({ event: "access", cwd }).catch(() => ({}));
  }

  /** @returns {Promise<{tools?: AgentTool[], guide?: string}>} */
  tools() {
    return this.#ask({ event: "tools" }).catch(() => ({}));
  }

  /**
   * @param {() => Promise<Caller>} identify
   * @param {string} tool
   * @param {unknown} input
   * @returns {Promise<string>}
   */
  async call(identify, tool, input) {
    const result = await this.#inOrder(async () => this.#ask({ event: "call", ...(await identify()), tool, input }));
    if (result.is_error !== false) throw new Error(result.content ?? result.reason);
    return result.content;
  }

  /**
   * OpenCode runs a batch of tool calls side by side, and a model expects a plan to be written before it is marked ready.
   * @template Result
   * @param {() => Promise<Result>} work
   * @returns {Promise<Result>}
   */
  #inOrder(work) {
    const result = this.#latest.then(work);
    this.#latest = result.catch(() => {});
    return result;
  }

  /**
   * @param {Caller} caller
   * @param {string | undefined} line
   */
  #notice({ session }, line) {
    const onScreen = session.parent ?? session.id;
    if (!line || this.#noticed.get(onScreen) === line) return;
    this.#noticed.set(onScreen, line);
    // A line that was not shown is tried again with the next reply.
    this.#show(onScreen, line).catch(() => this.#noticed.delete(onScreen));
  }

  /**
   * @param {object} request
   * @returns {Promise<any>}
   */
  #ask(request) {
    return new Promise((resolve, reject) => {
      const options = { timeout: PATIENCE_MS, maxBuffer: Infinity };
      const child = execFile(INSTALLED.binary, ["hook", "--host", this.#host], options, (failure, reply) => {
        try {
          // A denial is a reply too, with exit status 2.
          if (failure && failure.code !== 2) throw failure;
          resolve({ ...JSON.parse(reply) });
        } catch (error) {
          reject(this.#unreachable(error));
        }
      });
      // planguard stops reading at its size limit, and says so in its reply.
      child.stdin?.on("error", () => {}).end(JSON.stringify(request));
    });
  }

  /** @param {unknown} cause */
  #unreachable(cause) {
    return new Error(
      `planguard gave no answer, so only reading is allowed (${String(cause).trim()}). Tell the user to run ` +
        `"planguard doctor", or to delete ${INSTALLED.file} if planguard was uninstalled.`,
    );
  }
}

/**
 * The variables with which planguard-shell confines one command.
 * @param {string} mode
 * @param {string} session
 * @param {string} directory
 * @param {string} shell The shell that OpenCode would have used.
 */
export function confinement(mode, session, directory, shell) {
  return {
    PLANGUARD_SHELL_MODE: mode,
    PLANGUARD_SESSION: session,
    PLANGUARD_PROJECT: directory,
    PLANGUARD_REAL_SHELL: shell,
  };
}

/**
 * The ways in which OpenCode's rules may see the files of an absolute glob: as it is, relative to `base`, and, for
 * a plan that the model reaches through a linked folder, by its name alone.
 * @param {string} glob
 * @param {string} base
 */
export function spellings(glob, base) {
  const byName = glob.endsWith(".md") ? [`*${path.basename(glob)}`] : [];
  return [glob, path.relative(base, glob), ...byName];
}

/**
 * Whether a rule's pattern covers every file.
 * @param {string} pattern
 */
export const coversAll = (pattern) => /^\*+$/.test(pattern);

/**
 * Of a global and a project copy of this plugin, the first to load guards the directory alone.
 * @param {string} directory
 * @returns {(() => void) | undefined} What gives the claim up, or nothing if the other copy has it.
 */
export function claim(directory) {
  const shared = /** @type {Record<symbol, Map<string, string>>} */ (/** @type {unknown} */ (globalThis));
  const owners = (shared[Symbol.for("planguard.owners")] ??= new Map());
  const owner = owners.get(directory);
  if (owner && owner !== INSTALLED.file && fs.existsSync(owner)) return undefined;
  owners.set(directory, INSTALLED.file);
  return () => void owners.delete(directory);
}
