#!/usr/bin/env node
// Runs the native binary of this platform's package. Hooks never come through here: `init` writes the binary's
// own path, so that path has to outlast an upgrade.
import { spawn } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";

const require = createRequire(import.meta.url);
const platformPackage = `planguard-${process.platform}-${process.arch}`;

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`planguard: ${message}`);
  process.exit(1);
}

function packagedBinary() {
  try {
    return require.resolve(`${platformPackage}/bin/planguard`);
  } catch {
    return platformPackage in require("../package.json").optionalDependencies
      ? fail(`the package ${platformPackage} is missing. Install planguard again, without --omit=optional`)
      : fail(`there is no binary for ${process.platform} on ${process.arch}. Build planguard from its source`);
  }
}

/**
 * `npm install --global` puts each version in the same place. npx and pnpm do not, and a project's node_modules
 * comes and goes.
 * @param {string} binary
 */
function isInLastingPlace(binary) {
  return [platformPackage, `planguard/node_modules/${platformPackage}`].some((folder) =>
    binary.endsWith(`/lib/node_modules/${folder}/bin/planguard`),
  );
}

/**
 * Brings the user's copy up to date, and returns its path.
 * @param {string} binary
 * @param {boolean} mayDowngrade Otherwise a copy of a later version stays, and `binary` is returned.
 */
function lastingCopy(binary, mayDowngrade) {
  const data = process.env.XDG_DATA_HOME?.startsWith("/") ? process.env.XDG_DATA_HOME : path.join(os.homedir(), ".local/share");
  const folder = path.join(data, "planguard-npm");
  const copy = path.join(folder, "planguard");
  const versionFile = path.join(folder, "version");
  /** @type {string} */
  const version = require(`${platformPackage}/package.json`).version;
  if (fs.existsSync(copy) && fs.readFileSync(copy).equals(fs.readFileSync(binary))) return copy;
  const present = fs.existsSync(versionFile) ? fs.readFileSync(versionFile, "utf8") : "";
  if (!mayDowngrade && present.localeCompare(version, "en", { numeric: true }) > 0) return binary;

  // By a rename, since hooks may be running the old one.
  const staged = `${copy}.${process.pid}`;
  fs.mkdirSync(folder, { recursive: true });
  try {
    fs.copyFileSync(binary, staged);
    fs.renameSync(staged, copy);
  } finally {
    fs.rmSync(staged, { force: true });
  }
  fs.writeFileSync(versionFile, version);
  return copy;
}

/** @param {string[]} words */
function binaryFor(words) {
  const binary = packagedBinary();
  const wires = words[0] === "init";
  try {
    return isInLastingPlace(binary) ? binary : lastingCopy(binary, wires);
  } catch (error) {
    // Home is read-only in a planner's shell, where other commands must still work.
    return wires ? fail(`cannot copy the binary for the hooks: ${error}. Use npm install --global planguard`) : binary;
  }
}

const words = process.argv.slice(2);
const child = spawn(binaryFor(words), words, { stdio: "inherit" });
/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of signals) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`cannot run the binary: ${error.message}`));
child.on("exit", (status, signal) => process.exit(signal ? 128 + os.constants.signals[signal] : status));
