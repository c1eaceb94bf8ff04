// OpenCode v1's hooks, translated to planguard's protocol.
import path from "node:path";
import { Bridge, COMMANDS, INSTALLED, TOOL_PREFIX, confinement, coversAll, spellings } from "./opencode-bridge.js";
import { AGENT_MARK } from "./opencode-person.js";

/**
 * @typedef {Record<string, string | Record<string, string>>} PermissionsV1 An effect, or effects by pattern, for each tool.
 * @typedef {{permission?: PermissionsV1}} AgentV1
 * @typedef {AgentV1 & {agent?: Record<string, AgentV1>, shell?: string, command?: Record<string, object>}} ConfigV1
 * @typedef {{slug: string, agent?: string, parentID?: string, time: {created: number}, metadata?: {planguard?: string}}} SessionV1
 * @typedef {{id: string, sessionID: string, role: string, agent: string}} MessageV1
 * @typedef {{type: string, text?: string, synthetic?: boolean, callID?: string, state?: {input?: {command?: unknown}}}} PartV1
 * @typedef {{tool: string, sessionID: string, callID: string}} CallV1
 *
 * @typedef {object} ContextV1 The part of the plugin interface that is used here.
 * @property {string} directory
 * @property {string} worktree
 * @property {{session: Record<"get" | "update" | "promptAsync", (request: {path: {id: string}, body?: object}) => Promise<{data: SessionV1}>>, tui: {showToast(request: {body: object}): Promise<unknown>}}} client
 */

/** OpenCode's own Plan and Build reminders, which contradict planguard's. */
const STOCK_REMINDER =
  /^<system-reminder>[^]*(Plan mode ACTIVE|Plan mode is active|mode has changed from plan to build)/;

/**
 * v1 cannot change the shell for one command. So this line goes first and hands the process to planguard-shell; the
 * command stays below it, never reached, for the user's rules to match. Without its variables the line aborts.
 */
const HANDOVER = '${PLANGUARD_EXEC:?} "$PLANGUARD_SHELL" -c "$PLANGUARD_COMMAND"';

/** Long enough to read a status, or to copy an address. */
const TOAST_MS = 20_000;

/** @param {ContextV1} host */
export async function guardV1(host) {
  /** @type {(session: string, message: string) => Promise<unknown>} */
  const show = (_, message) =>
    host.client.tui.showToast({ body: { title: "planguard", message, variant: "info", duration: TOAST_MS } });
  const planguard = new Bridge("opencode-v1", show, (id, text, agent) =>
    host.client.session.promptAsync({ path: { id }, body: { agent, parts: [{ type: "text", text }] } }),
  );
  const sessions = new SessionsV1(host);
  const { tools = [], guide } = await planguard.tools();
  /** @type {Map<string, {args: {command: string}, command: string, mode: string}>} */
  const confined = new Map();
  /** @type {string | undefined} */
  let configuredShell;
  let ownCommands = COMMANDS;

  return {
    /** @param {ConfigV1} config */
    async config(config) {
      configuredShell = config.shell;
      // A command of the user's own keeps its name.
      ownCommands = COMMANDS.filter(({ name }) => !config.command?.[name]);
      for (const { name, description } of ownCommands) (config.command ??= {})[name] = { description, template: name };
      const { writable = {} } = await planguard.access(host.directory);
      for (const [name, globs] of Object.entries(writable)) {
        const agent = name === "plan" ? ((config.agent ??= {}).plan ??= {}) : agentNamed(config, name);
        if (agent) openAgent(agent, config, globs, host.worktree);
      }
      for (const { permission } of [config, ...Object.values(config.agent ?? {})]) {
        const rules = permission?.bash;
        if (typeof rules === "object" && Object.values(rules).includes("allow")) rules[HANDOVER] = "allow";
      }
    },

    /** @type {(input: unknown, output: {message: MessageV1, parts: PartV1[]}) => Promise<void>} */
    async "chat.message"(_, { message, parts }) {
      sessions.begin(message);
      const prompt = parts.find((part) => part.type === "text" && !part.synthetic)?.text ?? "";
      const caller = await sessions.caller(message.sessionID);
      await planguard.context(caller, prompt);
      // Whatever the answer: an unmarked fork would leave its origin's limits behind.
      if (!caller.session.parent) await sessions.markForForks(message.sessionID);
    },

    /** @type {(input: {event: {type: string, properties: {sessionID: string}}}) => Promise<void>} */
    async event({ event }) {
      if (event.type === "session.idle") await planguard.idle(() => sessions.caller(event.properties.sessionID));
    },

    /** @type {(input: {command: string, sessionID: string, arguments: string}) => Promise<void>} */
    async "command.execute.before"({ command, sessionID, arguments: text }) {
      const own = ownCommands.find(({ name }) => name === command);
      if (!own) return;
      const message = await planguard.command(await sessions.caller(sessionID), own.prefix + text);
      await show(sessionID, message);
      // Only an error keeps v1 from sending the command on to the model.
      throw new Error("planguard has answered this command.");
    },

    /** @type {(input: unknown, output: {messages: {info: MessageV1, parts: PartV1[]}[]}) => Promise<void>} */
    async "experimental.chat.messages.transform"(_, { messages }) {
      for (const message of messages) {
        sessions.follow(message.info);
        message.parts = message.parts.filter((part) => !(part.synthetic && STOCK_REMINDER.test(part.text ?? "")));
        for (const { callID, state } of message.parts) {
          confined.delete(message.info.sessionID + callID);
          // A command that the user's rules refused still has the line, and a model would copy it.
          if (typeof state?.input?.command === "string")
            state.input.command = state.input.command.replace(`${HANDOVER}\n`, "");
        }
      }
    },

    /** @type {(input: {sessionID?: string}, output: {system: string[]}) => Promise<void>} */
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (!sessionID || system[0]?.startsWith("You are a title generator")) return;
      const caller = await sessions.caller(sessionID);
      const { context } = await planguard.context(caller);
      for (const text of [!caller.session.parent && guide, context]) {
        if (text) system.push(text);
      }
    },

    /** @type {(input: {sessionID: string}, output: {context: string[]}) => Promise<void>} */
    async "experimental.session.compacting"({ sessionID }, output) {
      const { context } = await planguard.compact(await sessions.caller(sessionID));
      if (context) output.context.push(context);
    },

    /** @type {(call: CallV1, output: {args: {command: string}}) => Promise<void>} */
    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const canConfine = posixShell(configuredShell) !== undefined;
      const mode = await planguard.permit(() => sessions.caller(sessionID), tool, args, canConfine);
      if (!mode) return;
      confined.set(sessionID + callID, { args, command: args.command, mode });
      args.command = `${HANDOVER}\n${args.command}`;
    },

    /** @type {(call: CallV1, output: {env: Record<string, string>}) => Promise<void>} */
    async "shell.env"({ sessionID, callID }, { env }) {
      if (callID) env[AGENT_MARK] = "1";
      const call = confined.get(sessionID + callID);
      if (!call) return;
      // OpenCode has taken its copy by now. What is left is for the history.
      call.args.command = call.command;
      Object.assign(env, confinement(call.mode, sessionID, host.directory, posixShell(configuredShell) ?? ""), {
        PLANGUARD_EXEC: "exec",
        PLANGUARD_SHELL: INSTALLED.shell,
        PLANGUARD_COMMAND: call.command,
      });
    },

    /** @type {(call: CallV1, output: {title: string}) => Promise<void>} */
    async "tool.execute.after"({ sessionID, callID }, output) {
      const call = confined.get(sessionID + callID);
      if (call) output.title = call.command;
    },

    tool: Object.fromEntries(
      tools.map(({ name, description }) => {
        /** @type {(values: unknown, call: CallV1) => Promise<string>} */
        const execute = async (values, { sessionID }) => planguard.call(() => sessions.caller(sessionID), name, values);
        return [TOOL_PREFIX + name, { description, args: {}, execute }];
      }),
    ),

    /**
     * A schema given as `args` would have every field required.
     * @type {(input: {toolID: string}, output: {jsonSchema: object}) => Promise<void>}
     */
    async "tool.definition"({ toolID }, output) {
      const tool = tools.find(({ name }) => TOOL_PREFIX + name === toolID);
      if (tool) output.jsonSchema = tool.input_schema;
    },
  };
}

/** Who is calling. In v1 the agent belongs to the newest user message, and a fork does not name its origin. */
class SessionsV1 {
  /** @type {Map<string, MessageV1>} */
  #newest = new Map();
  #host;

  /** @param {ContextV1} host */
  constructor(host) {
    this.#host = host;
  }

  /** @param {MessageV1} message */
  begin(message) {
    this.#newest.set(message.sessionID, message);
  }

  /**
   * Notices the messages that OpenCode writes itself, as when its plan_exit tool switches to Build. Ids ascend.
   * @param {MessageV1} message
   */
  follow(message) {
    const known = this.#newest.get(message.sessionID);
    if (known && message.role === "user" && message.id > known.id) this.begin(message);
  }

  /**
   * A fork copies the metadata, and so shows another session's id there.
   * @param {string} id
   */
  async markForForks(id) {
    const { metadata } = await this.#get(id);
    if (metadata?.planguard === id) return;
    await this.#host.client.session.update({ path: { id }, body: { metadata: { ...metadata, planguard: id } } });
  }

  /**
   * @param {string} id
   * @returns {Promise<import("./opencode-bridge.js").Caller>}
   */
  async caller(id) {
    const { time, slug, parentID, metadata, agent } = await this.#get(id);
    const origin = metadata?.planguard === id ? undefined : metadata?.planguard;
    return {
      session: { id, created: time.created, slug, parent: parentID, forked_from: origin },
      agent: this.#newest.get(id)?.agent ?? agent,
      cwd: this.#host.directory,
    };
  }

  /** @param {string} id */
  async #get(id) {
    return (await this.#host.client.session.get({ path: { id } })).data;
  }
}

/**
 * The shell that v1 runs commands in, or nothing if it would not understand the handover line.
 * @param {string | undefined} configured
 */
function posixShell(configured) {
  const shell = configured || process.env.SHELL || "bash";
  // OpenCode itself passes over these two.
  if (["fish", "nu"].includes(path.basename(shell))) return "bash";
  return /^(ba|da|k|z)?sh$/.test(path.basename(shell)) ? shell : undefined;
}

/**
 * @param {ConfigV1} config
 * @param {string} lowerCaseName
 */
function agentNamed(config, lowerCaseName) {
  return Object.entries(config.agent ?? {}).find(([name]) => name.toLowerCase() === lowerCaseName)?.[1];
}

/**
 * Lifts the denial of edits, and the question about a folder outside the project, for `globs`. A user who is asked
 * about every edit still is, and the user's rules about particular files come last, since the last match wins.
 * @param {AgentV1} agent
 * @param {ConfigV1} config
 * @param {string[]} globs
 * @param {string} worktree
 */
function openAgent(agent, config, globs, worktree) {
  const permission = (agent.permission ??= {});
  const wanted = {
    edit: globs.flatMap((glob) => spellings(glob, worktree)),
    external_directory: globs.map((glob) => `${path.dirname(glob)}/*`),
  };
  for (const [tool, patterns] of Object.entries(wanted)) {
    const own = rulesOf(permission[tool]);
    const all = [config.permission?.["*"], config.permission?.[tool], permission["*"]].flatMap(rulesOf).concat(own);
    const effect = all.findLast(([pattern, given]) => coversAll(pattern) && given !== "deny")?.[1] ?? "allow";
    // Keys count in the order of their creation.
    delete permission[tool];
    permission[tool] = Object.fromEntries([
      ...own.filter(([pattern]) => coversAll(pattern)),
      ...patterns.map((pattern) => [pattern, effect]),
      ...all.filter(([pattern]) => !coversAll(pattern)),
    ]);
  }
}

/**
 * @param {PermissionsV1[string] | undefined} setting
 * @returns {[string, string][]}
 */
function rulesOf(setting) {
  return typeof setting === "string" ? [["*", setting]] : Object.entries(setting ?? {});
}
