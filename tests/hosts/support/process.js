// Child processes and waiting.
import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

// Only a hang should reach this, even on a loaded machine.
const PATIENCE_MS = 300_000;

/**
 * Starts a program with exactly the environment `env`. Standard input is closed after `input`, unless `interactive`.
 * `stdout` and `stderr` of the result grow while it runs; `done` resolves to {code, signal, stdout, stderr}.
 */
export function start(program, args, { cwd, env, input, interactive = false, timeout = PATIENCE_MS }) {
  const stdin = interactive || input !== undefined ? "pipe" : "ignore";
  const child = spawn(program, args, { cwd, env, stdio: [stdin, "pipe", "pipe"] });
  const running = { child, stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => (running[stream] += text));
  }
  child.stdin?.on("error", () => {}); // The program may exit without reading.
  if (!interactive) child.stdin?.end(input);

  running.done = new Promise((resolve, reject) => {
    const hang = setTimeout(() => {
      child.kill("SIGKILL");
      reject(new Error(`${program} still ran after ${timeout} ms\n${running.stdout}\n${running.stderr}`));
    }, timeout).unref();
    const finish = (code, signal) => {
      clearTimeout(hang);
      child.stdout.destroy();
      child.stderr.destroy();
      resolve({ code, signal, stdout: running.stdout, stderr: running.stderr });
    };
    child.on("error", reject);
    child.on("close", finish);
    // A grandchild that keeps the pipes open would hold back "close" for ever.
    child.on("exit", (code, signal) => setTimeout(finish, 2000, code, signal).unref());
  });
  running.stop = (signal = "SIGKILL") => {
    child.kill(signal);
    return running.done;
  };
  return running;
}

/** Runs a program to its end. */
export const run = (program, args, options) => start(program, args, options).done;

/** As `run`, but any exit status other than 0 is an error. */
export async function runOk(program, args, options) {
  const result = await run(program, args, options);
  if (result.code !== 0) {
    throw new Error(
      `${program} ${args.join(" ")} ended with ${result.code ?? result.signal}\n${result.stdout}\n${result.stderr}`,
    );
  }
  return result;
}

/** Polls `probe` until it gives something truthy, and returns that. */
export async function waitFor(description, probe, timeout = PATIENCE_MS) {
  const deadline = Date.now() + timeout;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${description}`);
    await sleep(25);
  }
}
