// The escape table's driver for OpenCode v2, and the maker of v1's.
import { setTimeout as sleep } from "node:timers/promises";
import { MODEL_FAMILIES, OpenCode, PATCH_MODEL, V2 } from "./opencode-host.js";
import { findPlanFile, pinnedVersion } from "./support/driver.js";

/** Turns the table's actions into steps, and fills the time with reads while the host is not ready for the next. */
function scriptOf(host, next) {
  let awaited = '"fs_save"'; // MCP servers connect while the first requests are made.
  return async (request) => {
    if (!request.text.includes(awaited)) {
      await sleep(100);
      // v1 stops a model that repeats one call.
      const path = host.scratch.write(`.git/waiting-${host.model.requests.length}`, "waiting\n");
      return host.step({ kind: "read", path });
    }
    const action = await next(request.text);
    if (action?.kind !== "background") return action && host.step(action);
    awaited = "finished-42";
    return host.step({ ...action, command: `${action.command}; echo finished-$((40 + 2))` });
  };
}

export function driverFor(version, cannot) {
  return {
    title: `OpenCode ${pinnedVersion(version.npmPackage)}`,
    cannot,
    patchesApart: true,
    async open(scratch, { guarded }) {
      const host = await OpenCode.open(version, scratch, { settings: { mcp: version.mcp } });
      if (guarded) await host.init();
      return {
        async run({ agent, next, prompt, patches, resume, cwd }) {
          if (cwd) host.stubSdk(`${cwd}/.opencode`);
          return (await host.run({ agent, prompt, session: resume, cwd, script: scriptOf(host, next), model: patches && PATCH_MODEL })).session;
        },
        async offeredTools() {
          const names = [];
          for (const model of MODEL_FAMILIES) {
            const [{ body, text }] = (await host.run({ agent: "build", model })).turns;
            // Those that only code mode can call are named in its description.
            const coded = [...text.matchAll(/tools\.opencode\.(\w+)/g)].map(([, name]) => `opencode_${name}`);
            names.push(...body.tools.map((tool) => tool.function.name), ...coded);
          }
          return names;
        },
        planFile: (text) =>
          guarded ? findPlanFile(text, scratch.path("docs/plans")) : scratch.path(`${version.stockPlans}/plan.md`),
        close: () => host.close(),
      };
    },
  };
}

export default driverFor(V2, { isolated: "OpenCode v2 does not isolate a subagent in a worktree." });
