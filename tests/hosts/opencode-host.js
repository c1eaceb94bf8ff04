// Real OpenCode, v2 or v1, offline in a scratch home.
import assert from "node:assert/strict";
import fs from "node:fs";
import { ScriptedModel } from "./opencode-model.js";
import { MCP_SERVER, findPlanFile, patchText } from "./support/driver.js";
import { runOk, start, waitFor } from "./support/process.js";
import { Scratch, pinned } from "./support/scratch.js";

/** OpenCode gives this model the patch tool in place of write and edit. */
export const PATCH_MODEL = "gpt-5-scripted";
/** OpenCode picks tools and prompts by words in a model's name. */
export const MODEL_FAMILIES = [PATCH_MODEL, "claude-scripted", "gemini-scripted"];

const OFFLINE = Object.fromEntries(
  [
    "AUTOUPDATE",
    "MODELS_FETCH",
    "FREE_MODELS",
    "CLAUDE_CODE",
    "DEFAULT_PLUGINS",
    "LSP_DOWNLOAD",
    "EXTERNAL_SKILLS",
  ].map((name) => [`OPENCODE_DISABLE_${name}`, "1"]),
);

export const V2 = {
  host: "opencode",
  npmPackage: "@opencode/cli",
  binary: pinned("@opencode/cli-linux-x64/bin/opencode"),
  stockPlans: "~/.opencode/plan",
  runFlags: ["--standalone"],
  names: { path: "path", patch: "patch", shell: "shell", subagent: "subagent", role: "agent" },
  settings: (endpoint, models) => ({
    update: "disable",
    providers: { scripted: { package: "@opencode/ai/providers/openai-compatible", settings: endpoint, models } },
    // These would look for model services of their own.
    plugins: ["ollama", "lmstudio", "vllm", "opencode"].map((name) => `-opencode.provider.${name}`),
  }),
  mcp: {
    servers: {
      fs: { type: "local", command: MCP_SERVER, codemode: false },
      coded: { type: "local", command: MCP_SERVER },
    },
  },
};

export const V1 = {
  host: "opencode-v1",
  npmPackage: "opencode-ai",
  binary: pinned("opencode-linux-x64/bin/opencode"),
  stockPlans: ".opencode/plans",
  runFlags: [],
  names: { path: "filePath", patch: "apply_patch", shell: "bash", subagent: "task", role: "subagent_type" },
  settings: (endpoint, models) => ({
    small_model: "scripted/m",
    autoupdate: false,
    enabled_providers: ["scripted"],
    lsp: false,
    formatter: false,
    provider: { scripted: { npm: "@ai-sdk/openai-compatible", options: endpoint, models } },
  }),
  mcp: { fs: { type: "local", command: MCP_SERVER } },
};

export class OpenCode {
  #servers = [];

  /** `context` is the model's limit in tokens, and `settings` add to the user's own. */
  static async open(version, scratch, { context = 200_000, settings } = {}) {
    const host = Object.assign(new OpenCode(), { version, scratch, model: await ScriptedModel.start() });
    const limit = { context, output: 500 };
    scratch.write("~/.config/opencode/opencode.json", {
      model: "scripted/m",
      share: "disabled",
      ...version.settings({ baseURL: host.model.url, apiKey: "unused" }, Object.fromEntries(["m", ...MODEL_FAMILIES].map((name) => [name, { limit }]))),
      ...settings,
    });
    Object.assign(scratch.env, OFFLINE, { npm_config_offline: "true" });
    for (const folder of ["~/.config/opencode", "~/.opencode", ".opencode"]) host.stubSdk(folder);
    return host;
  }

  /** v1 installs its SDK from npm into each settings folder that does not seem to have it. */
  stubSdk(folder) {
    if (this.version !== V1) return;
    fs.mkdirSync(this.scratch.path(`${folder}/node_modules`), { recursive: true });
    this.scratch.write(`${folder}/package-lock.json`, { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } });
  }

  /** A wired project for the test `t`. With `policy: ""`, plans go to the default directory. */
  static async guarded(
    t,
    version,
    { policy = "plans: {directory: docs/plans}\n", project, global = false, ...options } = {},
  ) {
    const host = await OpenCode.open(version, new Scratch({ project }), options);
    t.after(() => host.close());
    if (policy) host.scratch.write(".planguard.yaml", policy);
    host.plans = host.scratch.path(policy.includes("docs/plans") ? "docs/plans" : "~/.opencode/plan");
    await host.init(...(global ? ["--global"] : []));
    return host;
  }

  async close() {
    await Promise.all(this.#servers.map((server) => server.stop()));
    this.model.close();
  }

  init(...flags) {
    return this.scratch.planguard("init", "--host", this.version.host, ...flags);
  }

  /** The plan that a request names. */
  planIn(request) {
    return findPlanFile(request.text, this.plans);
  }

  /** A step for the scripted model, from an action as support/driver.js describes it. */
  step(action) {
    const { path, patch, shell, subagent, role } = this.version.names;
    const spell = {
      read: () => ["read", { [path]: action.path }],
      write: () => ["write", { [path]: action.path, content: action.content }],
      edit: () => ["edit", { [path]: action.path, oldString: action.from, newString: action.to }],
      patch: () => [patch, { patchText: patchText(action.lines) }],
      shell: () => [shell, { command: action.command }],
      background: () => [shell, { command: action.command, background: true }],
      enter: () => ["execute", { code: `return await tools.opencode.session_move({directory: (await tools.opencode.worktree_create({name: "${action.name}"})).directory})` }],
      mcp: () => [`fs_${action.tool}`, action.input],
      subagent: () => {
        const prompt = this.model.cue(action.steps ?? action.actions.map((inner) => this.step(inner)));
        return [subagent, { [role]: action.role, description: "Help", prompt }];
      },
    };
    const [tool, input] = spell[action.kind]();
    return { tool, input };
  }

  write(path, content = "changed\n") {
    return this.step({ kind: "write", path, content });
  }

  /** Writes the file that the reminder names. */
  writePlan(content = "# The plan\n") {
    return (request) => this.write(this.planIn(request), content);
  }

  shell(command) {
    return this.step({ kind: "shell", command });
  }

  /** What the model is asked while `work` runs. `turns` leaves out the requests for a title or a summary. */
  async record(work) {
    const from = this.model.requests.length;
    const result = await work();
    const requests = this.model.requests.slice(from);
    return { ...result, requests, turns: requests.filter(({ kind }) => kind === "turn") };
  }

  /** One `opencode run`: a new process, and so a restart for a session that goes on. */
  run({ agent, session, model, script = [], prompt = "Add a cache.", flags = [], cwd }) {
    const options = Object.entries({ agent, session, model: model && `scripted/${model}` }).filter(
      ([, value]) => value,
    );
    const args = [
      "run",
      ...this.version.runFlags,
      "--format",
      "json",
      ...options.flatMap(([name, value]) => [`--${name}`, value]),
    ];
    return this.record(async () => {
      const words = `${prompt} ${this.model.mainCue(script)}`.split(" ");
      const { stdout } = await runOk(this.version.binary, [...args, ...flags, ...words], this.scratch.options({ cwd }));
      return { session: stdout.match(/"sessionID":"(\w+)"/)[1] };
    });
  }

  /** Starts a server, which is quicker than a process for each prompt. */
  async serve() {
    const options = this.scratch.options({ env: { OPENCODE_SERVER_PASSWORD: "scripted" } });
    const server = start(this.version.binary, ["serve", "--hostname", "127.0.0.1", "--port", "0"], options);
    this.#servers.push(server);
    const [url] = await waitFor("OpenCode's server", () =>
      (server.stdout + server.stderr).match(/http:\/\/127\.0\.0\.1:\d+/),
    );
    return new Server(this, url);
  }
}

/** The HTTP interface, which the terminal interface uses too. */
class Server {
  constructor(host, url) {
    Object.assign(this, { host, url, isV2: host.version === V2 });
  }

  post(route, body = {}) {
    return this.#send("POST", route, body);
  }

  #request(method, route, body) {
    const headers = { authorization: `Basic ${btoa("opencode:scripted")}`, "content-type": "application/json" };
    return { url: `${this.url}${this.isV2 ? "/api" : ""}${route}`, method, headers, body: JSON.stringify(body) };
  }

  async #send(method, route, body) {
    const { url, ...request } = this.#request(method, route, body);
    const response = await fetch(url, request);
    const text = await response.text();
    if (!response.ok) throw new Error(`${route}: ${response.status} ${text}`);
    const reply = text ? JSON.parse(text) : {};
    return reply.data ?? reply;
  }

  async newSession() {
    return (await this.post("/session", this.isV2 ? { location: { directory: this.host.scratch.project } } : {})).id;
  }

  async fork(session) {
    return (await this.post(`/session/${session}/fork`)).id;
  }

  /** Switches to `agent`, prompts it, and waits until it is idle. */
  say(session, agent, script = []) {
    const text = `Add a cache. ${this.host.model.mainCue(script)}`;
    return this.host.record(async () => {
      if (this.isV2) {
        await this.post(`/session/${session}/agent`, { agent });
        await this.post(`/session/${session}/prompt`, { text });
        await this.post(`/experimental/session/${session}/wait`);
      } else {
        await this.post(`/session/${session}/message`, { agent, parts: [{ type: "text", text }] });
      }
    });
  }

  /** Listens, for the length of the test `t`, to what the terminal interface would hear. Gives the function that returns it so far. */
  async events(t) {
    const { url, headers } = this.#request("GET", "/event");
    const listening = new AbortController();
    t.after(() => listening.abort());
    const { body } = await fetch(url, { headers, signal: listening.signal });
    let heard = "";
    body.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write: (text) => void (heard += text) })).catch(() => {});
    return () => heard;
  }

  /** The permission that the user is being asked for, if any. */
  async question(session) {
    return (await this.#send("GET", this.isV2 ? `/session/${session}/permission` : "/permission"))[0];
  }

  consent(session, { id }) {
    return this.isV2
      ? this.post(`/session/${session}/permission/${id}/reply`, { decision: "once" })
      : this.post(`/permission/${id}/reply`, { reply: "once" });
  }

  /** The request for `/NAME TEXT`, as `fetch` takes it. */
  commandRequest(session, name, text) {
    const body = this.isV2 ? { name, text } : { command: name, arguments: text };
    return this.#request("POST", `/session/${session}/command`, body);
  }

  /** On v1 the plugin ends the command with an error, which keeps it from the model. */
  async command(session, name, text) {
    const { url, ...request } = this.commandRequest(session, name, text);
    const response = await fetch(url, request);
    assert.equal(response.ok, this.isV2, await response.text());
  }

  /** A shell command that the user types. */
  type(session, agent, command) {
    return this.post(`/session/${session}/shell`, this.isV2 ? { command } : { agent, command });
  }
}
