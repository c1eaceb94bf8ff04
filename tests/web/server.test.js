import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { runOk, waitFor } from "../hosts/support/process.js";
import { PLAN, project, sees, serve, stateOf, visit } from "./support.js";

const ROUTES = "enter wait board timeline start stop plans plan text compare build create update status delete restore approve reject comment reply resolve withdraw reword apply read draft keep-draft link image".split(" ");

/** A request with any headers, which `fetch` would not send. */
async function send(url, path, { key, body = {}, method = "POST", headers = {} } = {}) {
  const request = http.request(new URL(path, url), { method, headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers } });
  request.end(method === "POST" ? (typeof body === "string" ? body : JSON.stringify(body)) : undefined);
  const [response] = await once(request, "response");
  return { status: response.statusCode, headers: response.headers, text: Buffer.concat(await response.toArray()).toString() };
}

test("no route answers without the secret, or to another site", async (t) => {
  const scratch = await project({ limits: PLAN });
  const { url, key } = await serve(t, scratch);
  const body = { path: scratch.path("docs/plans/limits.md"), version: 1 };
  const status = async (route, options) => (await send(url, `/api/${route}`, { body, ...options })).status;
  for (const route of ROUTES) {
    assert.deepEqual([await status(route), await status(route, { key: key.slice(0, -1) }), await status(route, { key, method: "GET" })], [401, 401, 401], route);
  }
  for (const headers of [{ host: "example.invalid" }, { host: "localhost.example.invalid:80" }, { origin: "http://127.0.0.1:1" }, { origin: "null" }]) {
    assert.equal(await status("approve", { key, headers }), 403);
  }
  assert.equal(await status("approve", { key, body: { path: body.path } }), 400);
  assert.equal(await status("text", { key, body: { ...body, path: scratch.path("src/a.txt") } }), 404);
  assert.equal(await status("plan", { key, body: "{" }), 400);
  assert.equal((await stateOf(scratch)).status, "draft");
  assert.equal(await status("approve", { key }), 200);

  assert.match((await send(url, "/", { method: "GET" })).headers["content-security-policy"], /^default-src 'none'; script-src 'self';/);
  assert.equal(spawnSync("grep", ["-rqF", key, scratch.root]).status, 1);
  assert.match(spawnSync("ss", ["-Hltn", `sport = :${url.port}`], { encoding: "utf8" }).stdout, /^LISTEN +\d+ +\d+ +127\.0\.0\.1:\d+ .*\n$/);
});

test("a second review joins the running server, from any project, with a key that is kept nowhere", async (t) => {
  const scratch = await project({ limits: PLAN });
  const { url, key, server } = await serve(t, scratch);
  scratch.write("~/other/.planguard.yaml", "plans: {directory: plans}\n");
  scratch.write("~/other/plans/far.md", "# Far away\n");
  const again = async (...args) => new URL((await runOk(scratch.binary, ["review", "--no-open", ...args], scratch.options({ cwd: scratch.path("~/other") }))).stdout);
  const [lasting, single] = [await again(), await again("--single-use")];
  assert.deepEqual([lasting.port, single.port], [url.port, url.port]);
  const keys = [lasting, lasting, single, single].map(({ hash }) => hash.slice("#key=".length));
  for (const secret of keys) assert.equal(spawnSync("sh", ["-c", 'find "$1" | grep -qF "$0" || grep -rqF "$0" "$1"', secret, scratch.root]).status, 1);
  const secrets = [];
  for (const invited of keys) secrets.push(JSON.parse((await send(url, "/api/enter", { key: invited })).text).secret);
  assert.deepEqual(secrets, [key, key, key, undefined]);
  await sees(await visit(t, lasting), "Far away");

  server.kill();
  await once(server, "exit");
  assert.equal((await send((await serve(t, scratch)).url, "/api/enter", { key: keys[0] })).status, 401);
});

test("BROWSER may have arguments, a place for the URL, and several choices", async (t) => {
  const scratch = await project();
  const browser = scratch.write("~/browser", '#!/bin/sh\necho "$@" > ~/opening && mv ~/opening ~/opened\n');
  fs.chmodSync(browser, 0o755);
  await serve(t, scratch);
  for (const [BROWSER, called] of [[`${browser} --tab %s --now`, /^--tab http:\S+ --now\n$/], [`absent:${browser}`, /^http:\S+\n$/]]) {
    await runOk(scratch.binary, ["review"], scratch.options({ env: { BROWSER } }));
    while (!scratch.exists("~/opened")) await sleep(20);
    assert.match(scratch.read("~/opened"), called);
    fs.rmSync(scratch.path("~/opened"));
  }
});

test("the browser's command line holds a ticket that works once", async (t) => {
  const scratch = await project();
  const browser = scratch.write("~/browser", '#!/bin/sh\necho "$1" > ~/opening && mv ~/opening ~/opened\n');
  fs.chmodSync(browser, 0o755);
  const { url, key } = await serve(t, scratch, [], { BROWSER: browser });
  while (!scratch.exists("~/opened")) await sleep(20);
  const ticket = scratch.read("~/opened").match(/key=(\w+)/)[1];
  assert.equal((await send(url, "/api/plans", { key: ticket })).status, 401);
  assert.equal(JSON.parse((await send(url, "/api/enter", { key: ticket })).text).secret, key);
  assert.equal((await send(url, "/api/enter", { key: ticket })).status, 401);
});

test("requests have limits of size and time, and hold up no other", { timeout: 90_000 }, async (t) => {
  const { url, key } = await serve(t, await project());
  const open = (text) => net.connect(url.port, "127.0.0.1").on("error", () => {}).setEncoding("utf8").on("connect", function () { this.write(text); });
  // More than it keeps: the oldest make way.
  const crowd = Array.from({ length: 80 }, () => open("GET").resume());
  await new Promise((closed) => crowd[0].on("close", closed));
  const slow = open("GET / HTTP/1.1\r\nX-Slow: ").resume();
  const drip = setInterval(() => slow.write("x"), 500);
  t.after(() => clearInterval(drip));
  assert.match((await once(open("POST /api/create HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999\r\n\r\n"), "data"))[0], /^HTTP\/1.1 413/);
  assert.match((await once(open(`GET / HTTP/1.1\r\nX: ${"x".repeat(40_000)}\r\n\r\n`), "data"))[0], /^HTTP\/1.1 4/);
  // One that leaves while it waits for an event.
  const gone = open(`POST /api/wait HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${key}\r\nContent-Length: 12\r\n\r\n{"events":0}`);
  await sleep(200);
  gone.destroy();
  assert.equal((await send(url, "/api/enter", { key })).status, 200);
  assert.ok(!slow.destroyed);
  assert.ok(await Promise.race([new Promise((closed) => slow.on("close", () => closed(true))), sleep(40_000, false, { ref: false })]));
  assert.equal((await send(url, "/api/enter", { key })).status, 200);
});

test("the server ends when idle or told to, and refuses a taken port and a confined shell", async (t) => {
  const scratch = await project();
  const { url, server } = await serve(t, scratch, []);
  assert.match((await (await project()).tryPlanguard("review", "--port", url.port)).stderr, /cannot listen on 127\.0\.0\.1:\d+.*another --port/);
  const confined = await scratch.tryPlanguard("exec", "--", scratch.binary, "review");
  assert.deepEqual([confined.code, confined.stdout], [2, ""]);
  server.kill();
  assert.deepEqual(await once(server, "exit"), [0, null]);
  assert.equal((await scratch.tryPlanguard("review", "--idle", "1")).code, 0);
});

test("a call that waits for git holds up no verdict", async (t) => {
  const scratch = await project({ limits: PLAN });
  const git = `#!/bin/sh\ncase "$*" in *src/a.txt*) touch ~/asked; until [ -e ~/go ]; do sleep 0.05; done ;; esac\nexec /usr/bin/git "$@"\n`;
  fs.chmodSync(scratch.write("~/bin/git", git), 0o755);
  const { url, key } = await serve(t, scratch, ["--no-open"], { PATH: `${scratch.path("~/bin")}:${scratch.env.PATH}` });
  const body = { path: scratch.path("docs/plans/limits.md"), target: "src/a.txt" };
  const link = send(url, "/api/link", { key, body });
  await waitFor("git to be asked", () => scratch.exists("~/asked"));
  assert.equal((await send(url, "/api/stop", { key, body })).status, 200);
  scratch.write("~/go", "");
  assert.equal(JSON.parse((await link).text).text, "original\n");
});
