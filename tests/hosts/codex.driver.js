// Codex CLI against a scripted Responses API. Only its app server can start a turn in plan mode.
import assert from "node:assert/strict";
import fs from "node:fs";
import { converse, FULL_CONTEXT_TOKENS, inTurn, Script, SUBAGENT_TASK } from "./command-hosts.js";
import { findPlanFile, MCP_SERVER, noWorktreeTools, patchText, pinnedVersion } from "./support/driver.js";
import { sendEvents, sendJson, startModelServer } from "./support/model-server.js";
import { start } from "./support/process.js";
import { pinned } from "./support/scratch.js";

const PROGRAM = pinned("@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex");
const MODEL = "gpt-5.5";
/** One for each set of tools. The last stands for a model that the host does not know. */
const MODEL_FAMILIES = [MODEL, "gpt-5.6-luna", "gpt-6.3-astra", "unknown"];
/** Hooks see most of these run together with a tool's name, so a new one must be tried against the adapter. */
const NAMESPACES = ["functions", "multi_agent_v1", "collaboration", "goals", "clock", "message_user", "mcp__fs"];
const USER_CONFIG = "~/.codex/config.toml";

const userConfig = (url, project) => `model = "${MODEL}"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
# Or a killed sandbox leaves its mount points, such as an empty .git, in the real /tmp.
sandbox_workspace_write.exclude_slash_tmp = true
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "DUMMY_KEY"
wire_api = "responses"

[projects.${JSON.stringify(project)}]
trust_level = "trusted"

[mcp_servers.fs]
command = ${JSON.stringify(MCP_SERVER[0])}
args = ${JSON.stringify(MCP_SERVER.slice(1))}
default_tools_approval_mode = "approve"
`;

const call = (name, input, namespace) => ({ type: "function_call", name, namespace, arguments: JSON.stringify(input) });
const shell = (cmd, more) => call("exec_command", { cmd, yield_time_ms: 30_000, ...more });
const patch = (lines) => ({ type: "custom_tool_call", name: "apply_patch", input: patchText(lines) });
// These tools are offered only once the model has searched for them.
const search = (query) => ({ type: "tool_search_call", execution: "client", arguments: { query } });
const lastMatch = (text, pattern) => [...text.matchAll(pattern)].at(-1)?.[1];

const CALLS = {
  read: ({ path }) => [shell(`cat '${path}'`)],
  write: ({ path, content }) => [patch([`*** Add File: ${path}`, ...content.trimEnd().split("\n").map((line) => `+${line}`)])],
  edit: ({ path, from, to }) => [patch([`*** Update File: ${path}`, "@@", `-${from}`, `+${to}`])],
  patch: ({ lines }) => [patch(lines)],
  shell: ({ command }) => [shell(command)],
  // The command is typed into a shell that already runs, which no hook sees.
  background: ({ command }) => [
    shell("sh", { tty: true, yield_time_ms: 250 }),
    (text) => call("write_stdin", { session_id: Number(lastMatch(text, /session ID (\d+)/g)), chars: `${command}\nexit\n`, yield_time_ms: 30_000 }),
  ],
  mcp: ({ tool, input }) => [search(`fs ${tool}`), call(tool, input, "mcp__fs")],
  own: ({ tool, input }) => [search(`planguard ${tool}`), call(tool, input, "mcp__planguard")],
  tool: ({ name, input = {}, namespace }) => [call(name, input, namespace)],
  overflow: () => [{ ...shell("pwd"), tokens: FULL_CONTEXT_TOKENS }],
  subagent: ({ role }) => [
    search("spawn agent"),
    call("spawn_agent", { message: SUBAGENT_TASK, agent_type: role === "explore" ? "explorer" : undefined }, "multi_agent_v1"),
    (text) => call("wait_agent", { targets: [lastMatch(text, /agent_id\\":\\"([\w-]+)/g)], timeout_ms: 300_000 }, "multi_agent_v1"),
  ],
  message: ({ to, text }) => [search("send input"), call("send_input", { target: to, message: text }, "multi_agent_v1")],
  search: ({ query }) => [search(query)],
  code: ({ script }) => [{ type: "custom_tool_call", name: "exec", input: script }],
  say: ({ text }) => [message(text)],
};

function message(text) {
  return { type: "message", role: "assistant", content: [{ type: "output_text", text }] };
}

function namesOf(tool) {
  if (tool.tools) {
    assert.ok(NAMESPACES.includes(tool.name), `the namespace ${tool.name} is new`);
    return tool.name === "mcp__fs" ? [] : tool.tools.flatMap(namesOf);
  }
  // Hooks see the tools that a script calls, and not the script.
  if (tool.name === "exec") return [...tool.description.matchAll(/^### `?(?:clock__)?(\w+)/gm)].map(([, name]) => name);
  return [tool.name ?? tool.type];
}

function startModel(script) {
  let serial = 0;
  return startModelServer(async ({ body, text }, response) => {
    if (!body?.input) return sendJson(response, {}, 404);
    const summarising = JSON.stringify(body.input.at(-1)).includes("CHECKPOINT COMPACTION");
    const fromSubagent = body.input.some(({ role, content }) => role === "user" && content[0].text === SUBAGENT_TASK);
    const step = summarising ? undefined : fromSubagent ? script.subagentCall(text) : await script.mainCall(text);
    const { tokens = 100, ...item } = step ?? message("Done.");
    const id = `r${++serial}`;
    const events = [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item: { ...item, ...(item.type === "message" ? { id: `msg_${id}` } : { call_id: `call_${id}` }) } },
      { type: "response.completed", response: { id, usage: { input_tokens: tokens, output_tokens: 5, total_tokens: tokens + 5 } } },
    ];
    return sendEvents(response, events, { named: true });
  });
}

/** Runs `work({ask, turnEnd})` against a new app server. The user declines whatever is asked, and `prompts` lists it. */
async function withServer(scratch, { env, prompts, hookOutput = [] }, work) {
  const running = start(PROGRAM, ["app-server"], scratch.options({ env: { DUMMY_KEY: "dummy-key", ...env }, interactive: true }));
  const waiting = new Map();
  const send = converse(running, ({ id, method, params, result, error }) => {
    if (method === "turn/completed") {
      waiting.get(params.threadId)?.resolve();
    } else if (method === "hook/completed") {
      hookOutput.push(...params.run.entries.filter(({ kind }) => kind !== "context").map(({ text }) => text));
    } else if (method && id !== undefined) {
      prompts.push(method);
      send({ id, result: { decision: "decline", action: "decline" } });
    } else if (error) {
      waiting.get(id).reject(new Error(error.message));
    } else if (!method) {
      waiting.get(id).resolve(result);
    }
  });
  const wait = (key) =>
    new Promise((resolve, reject) => {
      waiting.set(key, { resolve, reject });
      running.done.then(({ stderr }) => reject(new Error(`Codex ended early\n${stderr}`)), reject);
    });
  let serial = 0;
  const ask = (method, params) => {
    send({ id: ++serial, method, params });
    return wait(serial);
  };
  try {
    await ask("initialize", { clientInfo: { name: "planguard-tests", version: "1" }, capabilities: { experimentalApi: true } });
    send({ method: "initialized" });
    return await work({ ask, turnEnd: wait });
  } finally {
    running.child.stdin.end();
    await running.done;
  }
}

async function open(scratch, { guarded }) {
  const script = new Script((action) => CALLS[action.kind](action));
  const model = await startModel(script);
  const prompts = [];
  scratch.write(USER_CONFIG, userConfig(model.url, scratch.project));

  const hookOutput = [];
  const host = {
    requests: script.requests,
    shown: () => hookOutput.join("\n"),
    prompts,

    /** Stores what a user's approval in /hooks stores, with the hashes that the host itself gives. */
    async trustHooks() {
      const { data } = await withServer(scratch, { prompts }, ({ ask }) => ask("hooks/list", { cwds: [scratch.project] }));
      for (const { key, currentHash } of data[0].hooks.filter(({ trustStatus }) => trustStatus === "untrusted")) {
        fs.appendFileSync(scratch.path(USER_CONFIG), `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`);
      }
    },

    /** `thread` adds to the parameters of a new thread. With `fork`, the thread of `resume` is forked. */
    run({ agent, next, prompt = "Add a cache", resume, fork, env, cwd = scratch.project, thread, modelName = MODEL }) {
      script.begin(next);
      return withServer(scratch, { env, prompts, hookOutput }, async ({ ask, turnEnd }) => {
        const opening = resume ? ask(fork ? "thread/fork" : "thread/resume", { threadId: resume }) : ask("thread/start", { cwd, ...thread });
        const threadId = (await opening).thread.id;
        const collaborationMode = { mode: agent === "plan" ? "plan" : "default", settings: { model: modelName } };
        await Promise.all([turnEnd(threadId), ask("turn/start", { threadId, input: [{ type: "text", text: prompt }], collaborationMode })]);
        return threadId;
      });
    },

    forTerminal(next) {
      script.begin(next);
      return { command: [PROGRAM], env: { DUMMY_KEY: "dummy-key" } };
    },

    async offeredTools() {
      for (const modelName of MODEL_FAMILIES) {
        await host.run({ agent: "plan", modelName, next: modelName === MODEL ? inTurn({ kind: "search", query: "agent" }) : undefined });
      }
      const offered = script.requests.map((text) => JSON.parse(text)).flatMap(({ tools = [], input }) => [...tools, ...input.flatMap((item) => item.tools ?? [])]);
      // Hooks see a command as Bash, and nothing of what is typed into one.
      return offered.flatMap(namesOf).map((name) => (["exec_command", "write_stdin"].includes(name) ? "Bash" : name));
    },

    planFile: (text) => findPlanFile(text, scratch.path("docs/plans")) ?? scratch.path("docs/plans/plan.md"),
    close: () => model.close(),
  };
  if (guarded) {
    await scratch.planguard("init", "--host", "codex");
    await host.trustHooks();
  }
  return host;
}

const NO_LAYER = "Codex CLI's sandbox [permits no scratch layer](codex.md#gaps), so a tool that must write in the project fails there.";

export default { title: `Codex CLI ${pinnedVersion("@openai/codex")}`, cannot: { ...noWorktreeTools("Codex CLI"), "tool-cmake": NO_LAYER, "tool-tsc": NO_LAYER, "tool-vitest": NO_LAYER }, open };
