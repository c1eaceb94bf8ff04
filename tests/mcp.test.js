// The official MCP SDK's client against the real binary.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import Ajv from "ajv";

const binary = resolve(process.env.PLANGUARD ?? fileURLToPath(new URL("../build/planguard", import.meta.url)));

/** Makes a scratch home with a project, and returns a function that connects a session to a server there. */
function scratch(t) {
  const home = mkdtempSync(join(tmpdir(), "planguard-mcp-"));
  const cwd = join(home, "project");
  mkdirSync(cwd);
  writeFileSync(join(cwd, ".planguard.yaml"), "watch: {autostart: false}\n");
  const clients = [];
  t.after(async () => {
    await Promise.all(clients.map((client) => client.close()));
    rmSync(home, { recursive: true });
  });
  return async (session, agent) => {
    const client = new Client({ name: "test", version: "1" });
    clients.push(client);
    const env = { HOME: home, PLANGUARD_SESSION: session, PLANGUARD_AGENT: agent };
    await client.connect(new StdioClientTransport({ command: binary, args: ["mcp"], cwd, env }));
    return client;
  };
}

async function call(client, name, input) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  assert.equal(isError, false, content[0].text);
  return JSON.parse(content[0].text);
}

test("the client lists a small set of tools with valid, flat schemas", async (t) => {
  const client = await scratch(t)("a", "build");
  assert.equal(client.getServerVersion().name, "planguard");
  assert.match(client.getInstructions(), /checkpoint_save/);
  assert.deepEqual(await client.ping(), {});

  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.filter((tool) => tool.annotations.readOnlyHint).map((tool) => tool.name),
    ["plan_read", "plan_list", "checkpoint_load", "worklog_list"],
  );
  assert.equal(tools.length, 11);
  for (const { inputSchema } of tools) {
    new Ajv({ strict: true }).compile(inputSchema);
    assert.doesNotMatch(JSON.stringify(inputSchema), /oneOf|anyOf|allOf|\$ref/);
  }
  const sentToModel = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  assert.ok(JSON.stringify(sentToModel).length < 4000);
});

test("the client calls every tool, and a second session shares only the worklog", async (t) => {
  const connect = scratch(t);
  const first = await connect("a", "plan");
  const content = "# Plan ✓\n" + "- [ ] step\n".repeat(20_000);
  const { path } = await call(first, "plan_write", { content });
  assert.equal(readFileSync(path, "utf8"), content);
  assert.equal((await call(first, "plan_read")).content, content);
  assert.equal((await call(first, "plan_ready")).status, "ready");

  await call(first, "checkpoint_save", { title: "early", next_steps: ["measure"], snapshot: "safe" });
  await call(first, "checkpoint_save", { title: "late" });
  await call(first, "checkpoint_restore", { snapshot: "safe" });
  assert.equal((await call(first, "checkpoint_load")).checkpoint.title, "early");
  const { added } = await call(first, "worklog_add", { title: "Tell operations" });
  await call(first, "worklog_update", { id: added, priority: "high" });

  const second = await connect("b", "build");
  assert.deepEqual(await call(second, "checkpoint_load"), { checkpoint: null, snapshots: [] });
  assert.deepEqual(await call(second, "plan_list"), { plans: [] });
  const { todos } = await call(second, "worklog_list");
  assert.deepEqual(
    todos.map(({ title, priority }) => [title, priority]),
    [["Tell operations", "high"]],
  );
});

test("bad arguments are a result for the model, and an unknown tool is a protocol error", async (t) => {
  const client = await scratch(t)("a", "build");
  const result = await client.callTool({ name: "plan_write", arguments: {} });
  assert.equal(result.isError, true);
  assert.match(result.content[0].text, /"content"/);
  await assert.rejects(client.callTool({ name: "plan_approve" }), { code: -32602 });
});
