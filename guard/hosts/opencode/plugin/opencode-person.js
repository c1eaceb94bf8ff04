// Whether a command comes from a person. OpenCode's commands are routes of its server, which an agent's shell or
// script can call too, so this looks at who is connected.
import fs from "node:fs";

/** Set in every shell command that OpenCode runs, and so in whatever that starts. */
export const AGENT_MARK = "PLANGUARD_IN_HOST_SHELL";

export const NOT_A_PERSON =
  "/planguard is for a person, and a program that an agent started is connected to OpenCode. Nothing was done. " +
  "If you typed this, let that program end, or use `planguard plans` in a terminal.";

/** @type {Set<string>} The code-mode scripts that are running. They call from inside the server, in any directory. */
export const runningScripts = (/** @type {any} */ (globalThis)[Symbol.for("planguard.scripts")] ??= new Set());

/** Also true if this server itself runs in an agent's shell. */
export function agentIsConnected() {
  if (process.env[AGENT_MARK]) return true;
  // Without /proc, as on macOS, nothing tells who is connected. A running script is then reason enough.
  if (!fs.existsSync("/proc/self/net/tcp")) return runningScripts.size > 0;
  const clients = clientSockets();
  const isAgents = (/** @type {string} */ pid) =>
    (pid === String(process.pid) && runningScripts.size > 0) || whileAlive(() => fs.readFileSync(`/proc/${pid}/environ`, "latin1"))?.includes(AGENT_MARK);
  return fs.readdirSync("/proc").some(
    (pid) => /^\d+$/.test(pid) && isAgents(pid) && socketsOf(pid).some((inode) => clients.has(inode)),
  );
}

/** The inodes of the local sockets that are connected to a port on which this process listens. */
function clientSockets() {
  const LISTENING = "0A";
  const own = new Set(socketsOf("self"));
  const sockets = ["tcp", "tcp6"]
    .flatMap((table) => whileAlive(() => fs.readFileSync(`/proc/self/net/${table}`, "utf8").trim().split("\n").slice(1)) ?? [])
    .map((line) => line.trim().split(/\s+/))
    .map((field) => ({ from: field[1].slice(-4), to: field[2].slice(-4), state: field[3], inode: field[9] }));
  const ports = sockets.filter(({ state, inode }) => state === LISTENING && own.has(inode)).map(({ from }) => from);
  return new Set(sockets.filter(({ to }) => ports.includes(to)).map(({ inode }) => inode));
}

/** @param {string} pid */
function socketsOf(pid) {
  const descriptors = whileAlive(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? [];
  return descriptors.flatMap((fd) => whileAlive(() => fs.readlinkSync(`/proc/${pid}/fd/${fd}`))?.match(/(?<=^socket:\[)\d+/) ?? []);
}

/**
 * Nothing if what it reads has gone, or is another user's.
 * @template Value
 * @param {() => Value} read
 */
function whileAlive(read) {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(/** @type {{code: string}} */ (error).code)) return undefined;
    throw error;
  }
}
