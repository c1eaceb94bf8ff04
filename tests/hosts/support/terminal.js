// A program's terminal interface, in a private tmux server.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { runOk, waitFor } from "./process.js";

// Too narrow for the hosts' side panels, and tall enough that nothing scrolls away.
const SIZE = ["-x", "100", "-y", "150"];
const PATIENCE_MS = 120_000;
const RETRY_MS = 1500;

/** Why this machine has no terminal to drive, for node:test's `skip`. In CI nothing is skipped. */
export function terminalSkipReason() {
  if (spawnSync("tmux", ["-V"]).status === 0) return false;
  const reason = "tmux is not installed";
  if (process.env.CI === "true") throw new Error(reason);
  return reason;
}

/** The living processes whose home is `home`. run.sh's pid namespace hides all but the tests' own. */
function processesOf(home) {
  return fs.readdirSync("/proc").filter((name) => {
    try {
      return /^\d+$/.test(name) && fs.readFileSync(`/proc/${name}/environ`, "utf8").split("\0").includes(`HOME=${home}`);
    } catch {
      return false; // It has just ended.
    }
  });
}

export class Terminal {
  #scratch;
  #options;

  constructor(scratch, env) {
    this.#scratch = scratch;
    this.#options = scratch.options({ env });
  }

  /** Starts `command` in the project, for as long as the test `t` runs. `env` adds to the scratch environment. */
  static async open(t, scratch, command, env) {
    const terminal = new Terminal(scratch, env);
    t.after(() => terminal.#close());
    // The last screen of a host that has crashed says why.
    const keepScreen = ["set-option", "-g", "remain-on-exit", "on", ";"];
    await terminal.#tmux(...keepScreen, "new-session", "-d", ...SIZE, "env", "-u", "TMUX", ...command);
    return terminal;
  }

  async #tmux(...args) {
    const socket = path.join(this.#scratch.root, "tmux");
    return (await runOk("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...args], this.#options)).stdout;
  }

  /** Hosts start helpers in sessions of their own, which a hang-up would not reach. */
  #close() {
    return waitFor("the terminal's processes to end", () => {
      const left = processesOf(this.#scratch.home);
      for (const pid of left) {
        try {
          process.kill(Number(pid), "SIGKILL");
        } catch (error) {
          if (error.code !== "ESRCH") throw error;
        }
      }
      return left.length === 0;
    });
  }

  /** Waits until `holds(screen)`. A failure shows the screen. */
  async until(description, holds) {
    let screen = "";
    try {
      await waitFor(description, async () => holds((screen = await this.#tmux("capture-pane", "-p"))), PATIENCE_MS);
    } catch (error) {
      throw new Error(`${error.message}\n${screen.replace(/\n\s*\n/g, "\n")}`, { cause: error });
    }
  }

  /** Waits until the screen shows these texts, in this order. */
  see(...texts) {
    const pattern = new RegExp(texts.map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("[^]*"));
    return this.until(JSON.stringify(texts), (screen) => pattern.test(screen));
  }

  /** Waits until the program has ended and closed the terminal. tmux may fail to reap it, and then shows no sign of that. */
  ended() {
    return this.until("the program to end", async () => {
      const [closed, pid] = (await this.#tmux("display-message", "-p", "#{pane_dead} #{pane_pid}")).trim().split(" ");
      return closed === "1" && !processesOf(this.#scratch.home).includes(pid);
    });
  }

  /** `key` is a name of tmux's, such as "BTab" for Shift+Tab. */
  press(key) {
    return this.#tmux("send-keys", key);
  }

  /**
   * Takes the default of the dialog that shows `text`, and waits until it has gone. Claude Code ignores keys in a new
   * dialog until the keyboard has rested, and does not show when that is, so Enter is retried at a person's pace.
   */
  async accept(text, key = "Enter") {
    await this.see(text);
    await this.pressUntil(key, `${JSON.stringify(text)} to go`, (screen) => !screen.includes(text));
  }

  /** The same for the entry with that number. A repeated digit may land in the prompt, which is therefore cleared. */
  async choose(number, text) {
    await this.accept(`${number}. ${text}`, String(number));
    await this.press("C-u");
  }

  /** For a host that drops keys while it is not ready for them. */
  async pressUntil(key, description, holds) {
    let pressed = 0;
    await this.until(description, async (screen) => {
      if (holds(screen)) return true;
      if (Date.now() - pressed > RETRY_MS) {
        await this.press(key);
        pressed = Date.now();
      }
      return false;
    });
  }

  /** Types a line that is not yet on the screen. A slash command is sent only once its `menuEntry` is offered. */
  async enter(line, menuEntry) {
    await this.#tmux("send-keys", "-l", line);
    // An Enter that arrives together with the text is taken for part of a paste.
    await this.see(line);
    if (menuEntry) await this.see(menuEntry);
    await this.press("Enter");
  }
}
