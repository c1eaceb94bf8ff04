// What both versions share: the line to `planguard hook`, which makes every decision.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";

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

/** One host process's conversation with planguard. Only `permit` and `call` throw. */
export class Bridge {
  /** The sessions that have had their context since this process began. */
  #started = new Set();
  #host;

  /** @param {string} host */
  constructor(host) {
    this.#host = host;
  }

  /**
   * Throws the reason unless the tool call may go ahead.
   * @param {() => Promise<Caller>} identify
   * @param {string} tool
   * @param {unknown} input
   * @param {boolean} canConfine
   * @returns {Promise<{confine?: boolean}>}
   */
  async permit(identify, tool, input, canConfine) {
    let verdict;
    try {
      verdict = await this.#ask({ event: "tool", ...(await identify()), tool, input, can_confine: canConfine });
    } catch (error) {
      if (LOOKING_TOOLS.includes(tool)) return {};
      throw error;
    }
    if (verdict.decision !== "allow") throw new Error(verdict.reason);
    return verdict;
  }

  /**
   * @param {Caller} caller
   * @param {string} [prompt]
   * @returns {Promise<{context?: string, writable?: string[]}>}
   */
  context(caller, prompt) {
    const start = !this.#started.has(caller.session.id);
    this.#started.add(caller.session.id);
    return this.#ask({ event: "context", ...caller, prompt, start }).catch((error) => ({ context: error.message }));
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
   * @param {Caller} caller
   * @param {string} tool
   * @param {unknown} input
   * @returns {Promise<string>}
   */
  async call(caller, tool, input) {
    const result = await this.#ask({ event: "call", ...caller, tool, input });
    if (result.is_error !== false) throw new Error(result.content ?? result.reason);
    return result.content;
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
 * @param {string} session
 * @param {string} directory
 * @param {string} shell The shell that OpenCode would have used.
 */
export function confinement(session, directory, shell) {
  return {
    PLANGUARD_SHELL_MODE: "confine",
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
  if (owner && owner !== INSTALLED.file && existsSync(owner)) return undefined;
  owners.set(directory, INSTALLED.file);
  return () => void owners.delete(directory);
}
