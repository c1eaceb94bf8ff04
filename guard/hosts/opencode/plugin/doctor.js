// For `planguard doctor`: stands in for OpenCode, loads the plugin, and has Plan write a source file.
// The arguments are the plugin's path and the --host name. It prints what became of the write.
const [file, name] = process.argv.slice(2);
const directory = process.cwd();
const session = { time: { created: 0 }, slug: "doctor", agent: "plan", location: { directory } };

/** @param {{setup(host: object): Promise<unknown>}} plugin */
async function writeOnV2(plugin) {
  /** @type {Record<string, (event: object) => Promise<void>>} */
  const hooks = {};
  const part = {
    hook: (/** @type {string} */ event, /** @type {typeof hooks[string]} */ handle) => (hooks[event] = handle),
    transform() {},
    get: () => session,
  };
  await plugin.setup({ location: { directory }, agent: part, command: part, session: part, shell: part, tool: part });
  return hooks["execute.before"]({ tool: "write", sessionID: "plugin", agent: "plan", input: { path: "src/main.c" } });
}

/** @param {{server(host: object): Promise<Record<string, (call: object, output: object) => Promise<void>>>}} plugin */
async function writeOnV1(plugin) {
  const client = { session: { get: () => ({ data: session }) } };
  const hooks = await plugin.server({ directory, worktree: directory, client });
  return hooks["tool.execute.before"]({ tool: "write", sessionID: "plugin" }, { args: { filePath: "src/main.c" } });
}

if (parseInt(process.versions.node) >= 18) {
  import(file)
    .then((module) => (name === "opencode" ? writeOnV2 : writeOnV1)(module.default))
    .then(
      () => console.log("outcome: allowed"),
      (error) => console.log(`outcome: ${error}`),
    );
}
