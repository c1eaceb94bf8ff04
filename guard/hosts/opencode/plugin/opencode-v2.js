// OpenCode v2's hooks, translated to planguard's protocol.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Bridge, COMMANDS, INSTALLED, TOOL_PREFIX, confinement, coversAll, spellings } from "./opencode-bridge.js";
import { AGENT_MARK, runningScripts } from "./opencode-person.js";

/**
 * @typedef {{action: string, resource: string, effect: string}} RuleV2
 * @typedef {{name: string, description?: string, permissions: RuleV2[]}} AgentV2
 * @typedef {{get(id: string): AgentV2 | undefined, update(id: string, edit: (agent: AgentV2) => void): void}} AgentsV2
 * @typedef {{sessionID: string, agent?: string}} EventV2
 * @typedef {EventV2 & {system: {type: "text", text: string}[], tools: Record<string, unknown>}} RequestV2
 * @typedef {{command: string, shell: string, env: Record<string, string>}} ShellV2
 * @typedef {HookV2<"prompt", EventV2 & {prompt: {text: string}}>} PromptHookV2
 * @typedef {HookV2<"context" | "compaction", RequestV2>} RequestHookV2
 * @typedef {HookV2<"execute.before" | "execute.after", EventV2 & {id: string, tool: string, input: any}>} ToolHookV2
 *
 * @typedef {object} SessionV2
 * @property {string} [agent]
 * @property {string} [parentID]
 * @property {{sessionID: string}} [fork]
 * @property {{created: number}} time
 * @property {{directory: string}} location
 *
 * @typedef {object} SessionsV2
 * @property {(query: {sessionID: string}) => Promise<SessionV2>} get
 * @property {(query: {sessionID: string}) => Promise<unknown>} wait
 * @property {(choice: {sessionID: string, agent: string}) => Promise<unknown>} switchAgent
 * @property {(message: {sessionID: string, text: string}) => Promise<unknown>} prompt
 * @property {(message: {sessionID: string, text: string, description: string, resume: boolean}) => Promise<unknown>} synthetic
 *
 * @typedef {object} ContextV2 The part of the plugin interface that is used here.
 * @property {{directory: string}} location
 * @property {{transform(edit: (agents: AgentsV2) => void): Promise<{dispose(): Promise<void>}>}} agent
 * @property {SessionsV2 & {hook: PromptHookV2 & RequestHookV2}} session
 * @property {{transform(edit: (commands: {add(command: object): void}) => void): Promise<unknown>}} command
 * @property {{hook: ToolHookV2, transform(edit: (tools: {add(tool: object): void}) => void): Promise<unknown>}} tool
 * @property {{hook: HookV2<"create.before", ShellV2>}} shell
 */

/**
 * @template Name, Event
 * @typedef {(name: Name, handle: (event: Event) => unknown) => Promise<unknown>} HookV2
 */

/** The shell hook is not told whose command it has, so the tool hook says so in a closing comment. */
const SHELL_TAG = "\n#planguard-shell:";

/** How long a command waits for its answer to be shown. In a busy session that comes later. */
const SHOWING_MS = 1000;

/**
 * What the model reads of a message for the person: its first line, as data, and without the review page's secret address.
 * @param {string} message
 */
function gistOf(message) {
  const line = message.split("\n")[0].replace(/https?:\S+/g, "its address").replaceAll("<", "&lt;").slice(0, 300);
  return `(planguard told the user this, which needs no answer from you: ${JSON.stringify(line)})`;
}

/** @param {ContextV2} host */
export async function guardV2(host) {
  /**
   * The person sees the description, and the model only the text. During a turn, the message would cause another.
   * @param {string} sessionID
   * @param {string} description
   */
  async function show(sessionID, description) {
    await host.session.wait({ sessionID });
    await host.session.synthetic({ sessionID, description, text: gistOf(description), resume: false });
  }

  const planguard = new Bridge("opencode", show, async (sessionID, text, agent) => {
    if (agent && agent !== (await host.session.get({ sessionID })).agent) await host.session.switchAgent({ sessionID, agent });
    // Not queued: a line that was shown to the person would then get a turn of its own first.
    await host.session.prompt({ sessionID, text });
  });
  const openForWriting = writeOpener(host);
  const { tools = [], guide } = await planguard.tools();

  /**
   * @param {EventV2} event
   * @returns {Promise<import("./opencode-bridge.js").Caller>}
   */
  async function callerOf({ sessionID, agent }) {
    const { time, parentID, fork, location, agent: selected } = await host.session.get({ sessionID });
    const parent = parentID ? await host.session.get({ sessionID: parentID }) : undefined;
    return {
      session: {
        id: sessionID,
        created: time.created,
        parent: parentID,
        parent_agent: parent?.agent,
        forked_from: fork?.sessionID,
      },
      agent: agent ?? selected,
      cwd: location.directory,
    };
  }

  /**
   * @param {EventV2} event
   * @param {string} [prompt]
   */
  async function contextOf(event, prompt) {
    const caller = await callerOf(event);
    const { context, writable = [] } = await planguard.context(caller, prompt);
    if (caller.agent) await openForWriting(caller.agent, writable);
    return context;
  }

  await host.tool.hook("execute.before", async (event) => {
    const mode = await planguard.permit(() => callerOf(event), event.tool, event.input, true);
    if (mode) event.input = { ...event.input, command: `${event.input.command}${SHELL_TAG}${mode}:${event.sessionID};` };
    if (event.tool === "execute") runningScripts.add(event.sessionID + event.id);
    // Each directory loads its own plugins, so this one does not follow the session.
    if (event.tool === "opencode_session_move") {
      const named = String(event.input?.directory).trim().replace(/^~(?=$|\/)/, os.homedir());
      const target = path.resolve(host.location.directory, named);
      if (fs.existsSync(target)) await planguard.inherit(target);
    }
  });

  await host.tool.hook("execute.after", ({ tool, sessionID, id }) => {
    if (tool === "execute") runningScripts.delete(sessionID + id);
  });

  // Only the shell changes, so the user's own rules still see the command as the model wrote it.
  await host.shell.hook("create.before", (event) => {
    event.env = { ...event.env, [AGENT_MARK]: "1" };
    const tagged = event.command.match(new RegExp(`^(.*)${SHELL_TAG}(\\w+):([^;]*);(.*)$`, "s"));
    if (!tagged) return;
    const [, before, mode, session, after] = tagged;
    event.command = before + after;
    event.env = { ...event.env, ...confinement(mode, session, host.location.directory, event.shell) };
    event.shell = INSTALLED.shell;
  });

  // The first prompt names the plan, and an agent's tools are chosen before the context hook runs.
  await host.session.hook("prompt", (event) => contextOf(event, event.prompt.text));

  /** @type {Set<string>} The sessions whose turn's end is being waited for. */
  const inTurn = new Set();
  /** @param {string} sessionID */
  async function awaitTurnEnd(sessionID) {
    inTurn.add(sessionID);
    await host.session.wait({ sessionID }).catch(() => {});
    inTurn.delete(sessionID);
    await planguard.idle(() => callerOf({ sessionID }));
  }

  await host.session.hook("context", async (event) => {
    if (!inTurn.has(event.sessionID)) void awaitTurnEnd(event.sessionID);
    const hasTools = Object.keys(event.tools).some((name) => name.startsWith(TOOL_PREFIX));
    for (const text of [hasTools && guide, await contextOf(event)]) {
      if (text) event.system.push({ type: "text", text });
    }
  });

  await host.session.hook("compaction", async (event) => {
    const { context } = await planguard.compact(await callerOf(event));
    if (context) event.system.push({ type: "text", text: context });
  });

  await host.tool.transform((registry) => {
    for (const { name, description, input_schema: input } of tools) {
      /** @type {(values: unknown, event: EventV2) => Promise<object>} */
      const execute = async (values, event) => ({ content: await planguard.call(() => callerOf(event), name, values) });
      registry.add({ name: TOOL_PREFIX + name, description, input, options: { codemode: false }, execute });
    }
  });

  await host.command.transform((commands) => {
    for (const { name, description, prefix } of COMMANDS) {
      /** @type {(event: EventV2 & {prompt: {text: string}}) => Promise<void>} */
      const execute = async ({ sessionID, prompt }) => {
        const message = await planguard.command(await callerOf({ sessionID }), prefix + prompt.text);
        await Promise.race([show(sessionID, message), new Promise((resolve) => setTimeout(resolve, SHOWING_MS))]);
      };
      commands.add({ name, description, execute });
    }
  });

  // The rest of what the built-in plan plugin, which init turns off, gives its agent.
  await host.agent.transform((agents) =>
    agents.update("plan", (plan) => {
      plan.name = "Plan";
      plan.description = "Explores the code and plans the work before it is built.";
      plan.permissions.push({ action: "question", resource: "*", effect: "allow" });
    }),
  );
}

/**
 * The settings deny Plan every edit, in case this plugin is not there. This opens files again, by rules that belong
 * to one agent and last only as long as the plugin does. Which session may write which of them is planguard's to say.
 * @param {ContextV2} host
 * @returns {(agent: string, globs: string[]) => Promise<void>}
 */
function writeOpener(host) {
  /** @type {Map<string, Set<string>>} */
  const opened = new Map();
  /** @type {{dispose(): Promise<void>} | undefined} */
  let registration;
  let pending = Promise.resolve();

  async function register() {
    const previous = registration;
    // Transforms run in the order of their registration, so this one follows the settings.
    registration = await host.agent.transform((agents) => {
      for (const [id, resources] of opened) {
        if (agents.get(id))
          agents.update(id, (agent) => agent.permissions.push(...opening(agent.permissions, resources)));
      }
    });
    await previous?.dispose();
  }

  return (agent, globs) => {
    const known = opened.get(agent) ?? new Set();
    const added = globs
      .flatMap((glob) => spellings(glob, host.location.directory))
      .filter((resource) => !known.has(resource));
    if (added.length > 0) {
      opened.set(agent, new Set([...known, ...added]));
      pending = pending.then(register, register);
    }
    return pending;
  };
}

/**
 * Lifts a blanket denial and nothing else: a user who is asked about every edit still is, and rules about particular
 * files are repeated, since the last match wins.
 * @param {RuleV2[]} rules
 * @param {Set<string>} resources
 * @returns {RuleV2[]}
 */
function opening(rules, resources) {
  const edits = rules.filter(({ action }) => action === "edit" || action === "*");
  const effect = edits.findLast((rule) => coversAll(rule.resource) && rule.effect !== "deny")?.effect ?? "allow";
  const particular = edits.filter(({ resource }) => !coversAll(resource));
  return [...[...resources].map((resource) => ({ resource, effect })), ...particular].map((rule) => ({
    ...rule,
    action: "edit",
  }));
}
