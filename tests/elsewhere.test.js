// What users meet outside the tests' usual setting: the manual's npm line, and a system without /proc.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

test("npm takes the manual's line for files, and not for a repository on GitHub", (t) => {
  const cwd = fs.mkdtempSync(join(tmpdir(), "planguard-npm-"));
  t.after(() => fs.rmSync(cwd, { recursive: true }));
  const env = { PATH: process.env.PATH, HOME: cwd, npm_config_prefix: join(cwd, "prefix"), npm_config_offline: "true", npm_config_git: "false" };
  const names = ["planguard", "planguard-linux-x64"];
  for (const name of names) {
    fs.mkdirSync(join(cwd, "package"), { recursive: true });
    fs.writeFileSync(join(cwd, "package/package.json"), JSON.stringify({ name, version: "1.0.0" }));
    execSync(`mkdir -p dist && tar czf dist/${name}-1.0.0.tgz package`, { cwd });
  }
  const [line] = fs.readFileSync(new URL("../docs/install.md", import.meta.url), "utf8").match(/npm install --global [^`]+/);
  execSync(line, { cwd, env, stdio: "pipe" });
  assert.deepEqual(fs.readdirSync(join(cwd, "prefix/lib/node_modules")), names);
});

test("without /proc, OpenCode's plugin still refuses a command while an agent's script runs", async (t) => {
  const source = fs.readFileSync(new URL("../guard/hosts/opencode/plugin/opencode-person.js", import.meta.url), "utf8");
  const { agentIsConnected, runningScripts } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  t.mock.method(fs, "existsSync", () => false);
  assert.equal(agentIsConnected(), false);
  runningScripts.add("script");
  assert.equal(agentIsConnected(), true);
});
