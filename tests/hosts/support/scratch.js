// A throwaway home that holds a git project.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { run, runOk } from "./process.js";

if (!process.env.HOST_SCRATCH || Object.keys(os.networkInterfaces()).some((name) => name !== "lo")) {
  throw new Error("Real hosts run only in isolation: start this through tests/hosts/run.sh");
}

export const PLANGUARD = process.env.PLANGUARD;

/** The full path of a file of a pinned npm package. */
export const pinned = (file) => fileURLToPath(new URL(`../../node_modules/${file}`, import.meta.url));

/** The project starts with one commit, which holds src/a.txt. run.sh removes all scratch folders at its end. */
export class Scratch {
  /** `project` is relative to home. The watcher starts by itself only with `autostart`. */
  constructor({ project = "project", autostart = false } = {}) {
    this.root = fs.mkdtempSync(path.join(process.env.HOST_SCRATCH, "s"));
    this.home = path.join(this.root, "home");
    this.project = path.join(this.home, project);
    this.binary = PLANGUARD;
    this.env = {
      PATH: process.env.PATH,
      LANG: "C.UTF-8",
      SHELL: "/bin/bash",
      HOME: this.home,
      TMPDIR: path.join(this.root, "tmp"),
      XDG_CONFIG_HOME: path.join(this.home, ".config"),
      XDG_DATA_HOME: path.join(this.home, ".local/share"),
      XDG_STATE_HOME: path.join(this.home, ".local/state"),
      XDG_CACHE_HOME: path.join(this.home, ".cache"),
    };
    fs.mkdirSync(this.env.TMPDIR);
    this.write("~/.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n");
    this.write("~/.config/planguard/policy.yaml", `watch: {autostart: ${autostart}}\n`);
    this.write("src/a.txt", "original\n");
    this.git("init", "-q");
    this.git("add", ".");
    this.git("commit", "-qm", "First commit");
  }

  /** Resolves `~/x` from home and any other relative path from the project. */
  path(file) {
    return file.startsWith("~/") ? path.join(this.home, file.slice(2)) : path.resolve(this.project, file);
  }

  /** Writes text, or any other value as JSON, and returns the full path. */
  write(file, content) {
    const target = this.path(file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
    return target;
  }

  exists(file) {
    return fs.existsSync(this.path(file));
  }

  /** The file's text, or undefined if there is none. */
  read(file) {
    return this.exists(file) ? fs.readFileSync(this.path(file), "utf8") : undefined;
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.project, env: this.env, encoding: "utf8" });
  }

  /** Options for process.js that put a program in the project. `env` adds to the scratch environment. */
  options({ cwd = this.project, env, ...rest } = {}) {
    return { cwd, env: { ...this.env, PWD: cwd, ...env }, ...rest };
  }

  /** Runs planguard, which must succeed, and returns its standard output. */
  async planguard(...args) {
    return (await runOk(this.binary, args, this.options())).stdout;
  }

  /** Runs planguard and returns {code, stdout, stderr}. */
  tryPlanguard(...args) {
    return run(this.binary, args, this.options());
  }

  /** The recorded events of one type. */
  async events(type) {
    const lines = (await this.planguard("events")).split("\n").filter(Boolean);
    return lines.map((line) => JSON.parse(line)).filter((event) => event.type === type);
  }
}
