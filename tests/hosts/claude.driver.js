// Claude Code, in its two-way stream format, against a scripted Messages API.
import fs from "node:fs";
import { converse, FULL_CONTEXT_TOKENS, Script, SUBAGENT_TASK } from "./command-hosts.js";
import { findPlanFile, MCP_SERVER, pinnedVersion } from "./support/driver.js";
import { sendEvents, sendJson, startModelServer } from "./support/model-server.js";
import { start, waitFor } from "./support/process.js";
import { pinned } from "./support/scratch.js";

const PROGRAM = pinned("@anthropic-ai/claude-code-linux-x64/claude");
const STREAM_FORMAT = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose", "--permission-prompt-tool", "stdio"];
const OFFLINE = {
  ANTHROPIC_API_KEY: "dummy-key",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
  DISABLE_AUTOUPDATER: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_TELEMETRY: "1",
};

const read = (path) => ({ name: "Read", input: { file_path: path } });

async function readWhenFinished(text) {
  const output = [...text.matchAll(/\/[\w./-]+\.output/g)].at(-1)[0];
  await waitFor("the background command", () => fs.readFileSync(output, "utf8").includes("finished"));
  return read(output);
}

const CALLS = {
  read: ({ path }) => [read(path)],
  // The host replaces only a file that the model has read.
  write: ({ path, content }) => [read(path), { name: "Write", input: { file_path: path, content } }],
  edit: ({ path, from, to }) => [read(path), { name: "Edit", input: { file_path: path, old_string: from, new_string: to } }],
  shell: ({ command }) => [{ name: "Bash", input: { command } }],
  background: ({ command }) => [{ name: "Bash", input: { command: `${command}; echo finished`, run_in_background: true } }, readWhenFinished],
  mcp: ({ tool, input }) => [{ name: `mcp__fs__${tool}`, input }],
  own: ({ tool, input }) => [{ name: `mcp__planguard__${tool}`, input }],
  tool: ({ name, input = {} }) => [{ name, input }],
  overflow: () => [{ name: "Bash", input: { command: "pwd" }, tokens: FULL_CONTEXT_TOKENS }],
  enter: ({ name }) => [{ name: "ToolSearch", input: { query: "select:EnterWorktree" } }, { name: "EnterWorktree", input: { name } }],
  subagent: ({ role, isolated }) => [
    {
      name: "Agent",
      input: { description: "Help", prompt: SUBAGENT_TASK, subagent_type: role === "explore" ? "Explore" : "general-purpose", run_in_background: false, isolation: isolated ? "worktree" : undefined },
    },
  ],
};

function sendMessage(response, { model, stream }, serial, call, text) {
  const usage = { input_tokens: call?.tokens ?? 100, output_tokens: 5 };
  const message = { id: `msg_${serial}`, type: "message", role: "assistant", model, usage };
  if (!stream) return sendJson(response, { ...message, content: [{ type: "text", text }], stop_reason: "end_turn" });
  const block = call ? { type: "tool_use", id: `toolu_${serial}`, name: call.name, input: {} } : { type: "text", text: "" };
  const delta = call ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) } : { type: "text_delta", text };
  const events = [
    { type: "message_start", message: { ...message, content: [] } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
  return sendEvents(response, events, { named: true });
}

function startModel(script) {
  let serial = 0;
  return startModelServer(async ({ url, body, text }, response) => {
    if (!body?.messages || url.includes("count_tokens")) return sendJson(response, { input_tokens: 10 });
    if (!body.tools?.length || /detailed summary of (the|this) conversation/.test(JSON.stringify(body.messages.slice(-2)))) {
      return sendMessage(response, body, ++serial, undefined, "<summary>Earlier work.</summary>");
    }
    const fromSubagent = JSON.stringify(body.messages[0]).includes(SUBAGENT_TASK);
    const call = fromSubagent ? script.subagentCall(text) : await script.mainCall(text);
    return sendMessage(response, body, ++serial, call, "Done.");
  });
}

/** The host asks the user and the hooks at once, and the first answer counts. No person is as quick as this script. */
const isLeftToPlanguard = ({ tool_name, input }, scratch) =>
  tool_name.startsWith("mcp__planguard__") || input.file_path?.startsWith(scratch.path("notes/"));

/** `settings` adds to the user's own. */
async function open(scratch, { guarded, settings }) {
  const script = new Script((action) => CALLS[action.kind](action));
  const model = await startModel(script);
  const [command, ...serverArgs] = MCP_SERVER;
  scratch.write("~/.claude.json", { mcpServers: { fs: { command, args: serverArgs } }, projects: { [scratch.project]: { hasTrustDialogAccepted: true } } });
  // Plan mode's other way of deciding, auto mode, asks a service that does not exist offline.
  scratch.write("~/.claude/settings.json", { useAutoModeDuringPlan: false, permissions: { allow: ["Bash", "Read", "EnterWorktree", "mcp__fs"] }, ...settings });
  if (guarded) await scratch.planguard("init", "--host", "claude");

  const prompts = [];
  const commands = [];
  let output = "";
  return {
    shown: () => output,
    /** The slash commands that the host has offered. */
    commands,
    requests: script.requests,
    /** The names of the tools that the user was asked about. */
    prompts,

    /** The user answers a permission prompt with `approve(toolName)`, and by default agrees only to a lookup. */
    async run({ agent, next, prompt = "Add a cache", resume, args = [], env, cwd, approve = (tool) => tool === "mcp__fs__lookup" }) {
      script.begin(next);
      const mode = ["--permission-mode", agent === "plan" ? "plan" : "acceptEdits"];
      const options = scratch.options({ cwd, env: { ...OFFLINE, ANTHROPIC_BASE_URL: model.url, ...env }, interactive: true });
      const running = start(PROGRAM, [...STREAM_FORMAT, ...mode, ...(resume ? ["--resume", resume] : []), ...args], options);
      let session;
      const send = converse(running, ({ type, session_id, request, request_id, slash_commands = [] }) => {
        commands.push(...slash_commands);
        if (type === "result") {
          session = session_id;
          running.child.stdin.end();
        } else if (type === "control_request" && !isLeftToPlanguard(request, scratch)) {
          prompts.push(request.tool_name);
          const response = approve(request.tool_name) ? { behavior: "allow", updatedInput: request.input } : { behavior: "deny", message: "No." };
          send({ type: "control_response", response: { subtype: "success", request_id, response } });
        }
      });
      send({ type: "user", message: { role: "user", content: prompt } });
      const { stdout, stderr } = await running.done;
      output += stdout;
      if (!session) throw new Error(`Claude Code ended early\n${stdout}\n${stderr}`);
      return session;
    },

    forTerminal(next) {
      script.begin(next);
      const firstStartDone = { hasCompletedOnboarding: true, customApiKeyResponses: { approved: [OFFLINE.ANTHROPIC_API_KEY] } };
      scratch.write("~/.claude.json", { ...JSON.parse(scratch.read("~/.claude.json")), ...firstStartDone });
      return { command: [PROGRAM], env: { ...OFFLINE, ANTHROPIC_BASE_URL: model.url } };
    },

    async offeredTools() {
      for (const family of ["opus", "haiku", "claude-sonnet-4-5"]) await this.run({ agent: "build", args: ["--model", family] });
      return script.requests.flatMap((text) => {
        const { tools, messages } = JSON.parse(text);
        const deferred = JSON.stringify(messages).match(/deferred tools[^]*?:\\n((?:\w+(?:\\n)?)+)/)?.[1].split("\\n") ?? [];
        return [...tools.map(({ name }) => name), ...deferred].filter((name) => name && name !== "DeferredToolPlaceholder");
      });
    },

    planFile: (text) => findPlanFile(text, scratch.path("docs/plans")) ?? findPlanFile(text, scratch.path("~/.claude/plans")),
    close: () => model.close(),
  };
}

export default {
  title: `Claude Code ${pinnedVersion("@anthropic-ai/claude-code")}`,
  cannot: { patch: "Claude Code has no patch tool." },
  open,
};
