// The plugin's entry. `planguard init` joins the files of this folder into one, which serves both versions of
// OpenCode: v2 calls `setup`, and v1 calls `server`. The joining needs each import on one line.
import { INSTALLED, claim } from "./opencode-bridge.js";
import { guardV1 } from "./opencode-v1.js";
import { guardV2 } from "./opencode-v2.js";

export default {
  id: INSTALLED.id,

  /** @param {import("./opencode-v2.js").ContextV2} host */
  async setup(host) {
    // v1 calls this too, with something else.
    if (!host?.session?.hook || !INSTALLED.hosts.includes("opencode")) return undefined;
    const release = claim(host.location.directory);
    try {
      if (release) await guardV2(host);
    } catch (error) {
      // Another copy may do better.
      release?.();
      throw error;
    }
    return release;
  },

  /** @param {import("./opencode-v1.js").ContextV1} host */
  async server(host) {
    return INSTALLED.hosts.includes("opencode-v1") && claim(host.directory) ? guardV1(host) : {};
  },
};
