// Gemini CLI, headless, against a scripted generateContent API.
import { FULL_CONTEXT_TOKENS, Script, SUBAGENT_TASK } from "./command-hosts.js";
import { findPlanFile, MCP_SERVER, noWorktreeTools, pinnedVersion } from "./support/driver.js";
import { sendEvents, sendJson, startModelServer } from "./support/model-server.js";
import { runOk } from "./support/process.js";
import { pinned } from "./support/scratch.js";

const PROGRAM = pinned("@google/gemini-cli/bundle/gemini.js");
const OFFLINE = { GEMINI_API_KEY: "dummy-key", GEMINI_TELEMETRY_ENABLED: "false", GEMINI_CLI_NO_RELAUNCH: "true", NO_COLOR: "1" };
const USER_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  tools: { useRipgrep: false },
  model: { disableLoopDetection: true },
  mcpServers: { fs: { command: MCP_SERVER[0], args: MCP_SERVER.slice(1) } },
};

const call = (name, args) => ({ functionCall: { name, args }, thoughtSignature: "c2ln" });
const SUBAGENT_RESULT = call("complete_task", {
  result: { response: "Done." },
  report: { SummaryOfFindings: "Done.", ExplorationTrace: [], RelevantLocations: [] },
});

const CALLS = {
  read: ({ path }) => [call("read_file", { file_path: path })],
  write: ({ path, content }) => [call("write_file", { file_path: path, content })],
  edit: ({ path, from, to }) => [call("replace", { file_path: path, instruction: "Change it", old_string: from, new_string: to })],
  shell: ({ command }) => [call("run_shell_command", { command })],
  background: ({ command }) => [call("run_shell_command", { command, is_background: true })],
  mcp: ({ tool, input }) => [call(`mcp_fs_${tool}`, input)],
  own: ({ tool, input }) => [call(`mcp_planguard_${tool}`, input)],
  tool: ({ name, input = {} }) => [call(name, input)],
  overflow: () => [{ ...call("list_directory", { dir_path: "." }), tokens: FULL_CONTEXT_TOKENS }],
  subagent: ({ role }) => [call("invoke_agent", { agent_name: role === "explore" ? "codebase_investigator" : "generalist", prompt: SUBAGENT_TASK })],
  say: ({ text }) => [{ text }],
};

function reply({ tokens = 100, ...part }) {
  return {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 5, totalTokenCount: tokens + 5 },
  };
}

function startModel(script) {
  return startModelServer(async ({ url, body, text }, response) => {
    if (!body?.contents || url.includes("countTokens")) return sendJson(response, { totalTokens: 10 });
    if (!url.includes("stream")) {
      return sendJson(response, reply({ text: text.includes("state_snapshot") ? "<state_snapshot>Earlier work.</state_snapshot>" : "{}" }));
    }
    const fromSubagent = body.tools?.[0]?.functionDeclarations?.some(({ name }) => name === "complete_task");
    const part = fromSubagent ? (script.subagentCall(text) ?? SUBAGENT_RESULT) : ((await script.mainCall(text)) ?? { text: "Done." });
    return sendEvents(response, [reply(part)]);
  });
}

async function open(scratch, { guarded, settings }) {
  const script = new Script((action) => CALLS[action.kind](action));
  const model = await startModel(script);
  scratch.write("~/.gemini/settings.json", { ...USER_SETTINGS, ...settings });
  scratch.write("~/.gemini/trustedFolders.json", { [scratch.project]: "TRUST_PARENT" });
  if (guarded) await scratch.planguard("init", "--host", "gemini");

  let output = "";
  return {
    requests: script.requests,
    shown: () => output,

    /** A guarded session that starts in plan mode says so in PLANGUARD_AGENT, as `init` asks. */
    async run({ agent, next, prompt = "Add a cache", resume, env, cwd, modelName = "gemini-2.5-pro" }) {
      script.begin(next);
      const mode = ["--approval-mode", agent === "plan" ? "plan" : "yolo"];
      const stated = guarded && agent === "plan" ? { PLANGUARD_AGENT: "plan" } : {};
      const options = scratch.options({ cwd, env: { ...OFFLINE, GOOGLE_GEMINI_BASE_URL: model.url, ...stated, ...env } });
      const args = [PROGRAM, "-m", modelName, "-o", "stream-json", ...mode, ...(resume ? ["--resume", resume] : []), "-p", prompt];
      const { stdout, stderr } = await runOk(process.execPath, args, options);
      output += stdout + stderr;
      return stdout.match(/"session_id":"([^"]+)"/)[1];
    },

    forTerminal(next) {
      script.begin(next);
      return { command: [process.execPath, PROGRAM, "-m", "gemini-2.5-pro"], env: { ...OFFLINE, GOOGLE_GEMINI_BASE_URL: model.url } };
    },

    async offeredTools() {
      for (const agent of ["plan", "build"]) await this.run({ agent });
      await this.run({ agent: "build", modelName: "gemini-3.1-pro-preview" });
      return script.requests.flatMap((text) => JSON.parse(text).tools[0].functionDeclarations.map(({ name }) => name));
    },

    planFile(text) {
      const ownDirectory = text.match(/\.gemini\/tmp\/[\w/-]+\/plans/)?.[0];
      if (!ownDirectory) return findPlanFile(text, scratch.path("docs/plans"));
      return findPlanFile(text, scratch.path(`~/${ownDirectory}`)) ?? scratch.path(`~/${ownDirectory}/plan.md`);
    },
    close: () => model.close(),
  };
}

export default {
  title: `Gemini CLI ${pinnedVersion("@google/gemini-cli")}`,
  cannot: {
    patch: "Gemini CLI has no patch tool.",
    ...noWorktreeTools("Gemini CLI"),
    toolchain: "Gemini CLI's plan mode has no shell, and planguard leaves it closed.",
    enforced: "Gemini CLI's shell cannot be wrapped, so `shell.enforce` does not reach it.",
    "mcp-read": "Gemini CLI's plan mode refuses third-party tools until a policy of its own permits them.",
    ...Object.fromEntries(["shell-git", "shell-grep", "shell-compute", "shell-temp"].map((id) => [id, "Gemini CLI's plan mode has no shell, and planguard leaves it closed."])),
  },
  open,
};
