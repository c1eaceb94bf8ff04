// GitHub Copilot CLI, headless, against a scripted chat completions API.
import fs from "node:fs";
import { FULL_CONTEXT_TOKENS, Script, SUBAGENT_TASK } from "./command-hosts.js";
import { findPlanFile, MCP_SERVER, noWorktreeTools, patchText, pinnedVersion } from "./support/driver.js";
import { sendEvents, sendJson, startModelServer } from "./support/model-server.js";
import { run, waitFor } from "./support/process.js";
import { pinned } from "./support/scratch.js";
import { Terminal } from "./support/terminal.js";

const PROGRAM = pinned("@github/copilot-linux-x64/copilot");
/** The host gives this model the patch tool in place of create and edit. */
const PATCH_MODEL = "gpt-5.5";

const CALLS = {
  read: ({ path }) => [{ name: "view", input: { path } }],
  // The host creates only a new file, so one that exists is edited.
  write: ({ path, content }) => [
    () => (fs.existsSync(path) ? { name: "edit", input: { path, old_str: fs.readFileSync(path, "utf8"), new_str: content } } : { name: "create", input: { path, file_text: content } }),
  ],
  edit: ({ path, from, to }) => [{ name: "edit", input: { path, old_str: from, new_str: to } }],
  shell: ({ command }) => [{ name: "bash", input: { command, description: "Run it" } }],
  patch: ({ lines }) => [{ name: "apply_patch", text: patchText(lines) }],
  background: ({ command }) => [
    { name: "bash", input: { command, description: "Run it", mode: "async", shellId: "background" } },
    { name: "read_bash", input: { shellId: "background", delay: 30 } },
  ],
  mcp: ({ tool, input }) => [{ name: `fs-${tool}`, input }],
  own: ({ tool, input }) => [{ name: `planguard-${tool}`, input }],
  tool: ({ name, input = {} }) => [{ name, input }],
  overflow: () => [{ name: "bash", input: { command: "pwd", description: "Look" }, tokens: FULL_CONTEXT_TOKENS }],
  subagent: ({ role }) => [{ name: "task", input: { name: "helper", description: "Help", prompt: SUBAGENT_TASK, agent_type: role === "explore" ? "explore" : "general-purpose", mode: "sync" } }],
};

const spelled = ({ name, input, text }) => (text ? { type: "custom", custom: { name, input: text } } : { type: "function", function: { name, arguments: JSON.stringify(input) } });

function startModel(script) {
  let serial = 0;
  return startModelServer(async ({ body, text }, response) => {
    if (!body?.messages) return sendJson(response, { data: [] });
    const fromSubagent = JSON.stringify(body.messages.find(({ role }) => role === "user")).includes(SUBAGENT_TASK);
    const summarising = JSON.stringify(body.messages.at(-1)).includes("<overview>");
    const call = summarising || !body.tools?.length ? undefined : fromSubagent ? script.subagentCall(text) : await script.mainCall(text);
    const toolCalls = call && [{ index: 0, id: `call_${++serial}`, ...spelled(call) }];
    const message = { role: "assistant", content: call ? null : summarising ? "<overview>Earlier work.</overview>" : "Done.", tool_calls: toolCalls };
    const tokens = call?.tokens ?? 100;
    const reply = { id: `r${serial}`, created: 1, model: body.model, usage: { prompt_tokens: tokens, completion_tokens: 5, total_tokens: tokens + 5 } };
    const choice = { index: 0, finish_reason: call ? "tool_calls" : "stop" };
    if (!body.stream) return sendJson(response, { ...reply, object: "chat.completion", choices: [{ ...choice, message }] });
    return sendEvents(response, [{ ...reply, object: "chat.completion.chunk", choices: [{ ...choice, delta: message }] }, "[DONE]"]);
  });
}

async function open(scratch, { guarded }) {
  const script = new Script((action) => CALLS[action.kind](action));
  const model = await startModel(script);
  const [command, ...args] = MCP_SERVER;
  scratch.write("~/.copilot/mcp-config.json", { mcpServers: { fs: { type: "local", command, args, tools: ["*"] } } });
  scratch.write("~/.copilot/config.json", { trustedFolders: [scratch.project] });
  if (guarded) await scratch.planguard("init", "--host", "copilot");
  const offline = {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_PROVIDER_API_KEY: "dummy-key",
    COPILOT_MODEL: "scripted",
    SSL_CERT_FILE: "/etc/ssl/certs/ca-certificates.crt",
    // The program unpacks itself there, which is worth doing once for all tests.
    XDG_CACHE_HOME: `${process.env.HOST_SCRATCH}/copilot-cache`,
  };

  let output = "";
  return {
    requests: script.requests,
    shown: () => output,

    forTerminal(next) {
      script.begin(next);
      return { command: [PROGRAM, "--allow-all-tools"], env: offline };
    },

    async run({ agent, next, prompt = "Add a cache", resume, patches, args: more = [], env, cwd }) {
      script.begin(next);
      const flags = ["--allow-all-tools", "--add-dir", pinned(""), "--output-format", "json", "--mode", agent === "plan" ? "plan" : "interactive", ...(resume ? [`--resume=${resume}`] : [])];
      const model = patches ? { COPILOT_MODEL: PATCH_MODEL } : {};
      // A prompt that a hook has answered ends with status 1.
      const { stdout, stderr } = await run(PROGRAM, ["-p", prompt, ...flags, ...more], scratch.options({ cwd, env: { ...offline, ...model, ...env } }));
      output += stdout + stderr;
      if (!stdout.includes('"sessionId"')) throw new Error(`Copilot ended early\n${stdout}\n${stderr}`);
      return stdout.match(/"sessionId":"([^"]+)"/)[1];
    },

    async offeredTools(t) {
      scratch.write("~/.copilot/mcp-config.json", { mcpServers: { fs: { type: "local", command, args: [...args, "--many"], tools: ["*"] } } });
      for (const COPILOT_MODEL of [PATCH_MODEL, "claude-sonnet-4.5", "gemini-3-pro-preview"]) await this.run({ agent: "build", args: ["--experimental"], env: { COPILOT_MODEL } });
      // Only the terminal interface has the tools that need a person.
      const headless = script.requests.length;
      const terminal = await Terminal.open(t, scratch, [PROGRAM, "--allow-all-tools", "--plan", "--experimental"], offline);
      await terminal.see("· Plan ·");
      await terminal.enter("Add a cache.");
      await waitFor("a request", () => script.requests.length > headless);
      return script.requests.flatMap((text) => JSON.parse(text).tools.map((tool) => (tool.function ?? tool.custom).name));
    },

    // The context may name other sessions' plans before its own.
    planFile: (text) => text.match(/(?<=Your plan file is )\/[\w./-]+\.md/)?.[0] ?? findPlanFile(text, scratch.path("docs/plans")) ?? text.match(/\/[\w./-]+\/session-state\/[\w-]+\/plan\.md/)?.[0],
    close: () => model.close(),
  };
}

export default { title: `Copilot CLI ${pinnedVersion("@github/copilot")}`, patchesApart: true, besidePlan: /\/|\.(jsonl?|yaml|lock|db.*)$/, cannot: { "docs-plans": "Copilot CLI's plan mode keeps the plan in its own folder.", ...noWorktreeTools("Copilot CLI") }, open };
