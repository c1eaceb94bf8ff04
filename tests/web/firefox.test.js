// The main path in Debian's Firefox. Playwright drives only its own build of that, so this speaks Firefox's Marionette.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PLAN, commentsOf, project, revise, serve, stateOf } from "./support.js";

const QUIET = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.proxy.type": 0,
  "toolkit.telemetry.enabled": false,
  "marionette.port": 0,
};
const CONTROL = "\uE009";
const ENTER = "\uE007";

/** Returns a function that runs one WebDriver command. */
async function startFirefox(t, scratch) {
  const preferences = Object.entries(QUIET).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  const profile = path.dirname(scratch.write("~/firefox/user.js", preferences.join("")));
  const firefox = spawn("/usr/bin/firefox-esr", ["--headless", "--marionette", "--no-remote", "--profile", profile], { ...scratch.options(), stdio: "ignore" });
  t.after(() => firefox.kill() && once(firefox, "exit"));
  while (!scratch.read("~/firefox/MarionetteActivePort")) await sleep(100);
  const socket = net.connect(Number(scratch.read("~/firefox/MarionetteActivePort")), "127.0.0.1");
  const chunks = socket[Symbol.asyncIterator]();
  // Each message is its length, a colon and JSON, and only one is under way at a time.
  async function receive() {
    let bytes = Buffer.alloc(0);
    while (!(bytes.length - bytes.indexOf(":") > parseInt(bytes) && bytes.includes(":"))) bytes = Buffer.concat([bytes, (await chunks.next()).value]);
    return JSON.parse(bytes.subarray(bytes.indexOf(":") + 1));
  }
  await receive();
  return async (command, parameters = {}) => {
    const message = JSON.stringify([0, 1, `WebDriver:${command}`, parameters]);
    socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [, , error, result] = await receive();
    assert.ifError(error && new Error(`${command}: ${error.message}`));
    return result?.value;
  };
}

test("a plan is commented on, rejected, read again and approved in Firefox", { timeout: 180_000 }, async (t) => {
  const scratch = await project({ limits: PLAN });
  const drive = await startFirefox(t, scratch);
  const find = async (value) => Object.values(await drive("FindElement", { using: "xpath", value }))[0];
  const click = async (xpath) => drive("ElementClick", { id: await find(xpath) });
  const run = (script) => drive("ExecuteScript", { script, args: [] });
  const act = (type, actions) => drive("PerformActions", { actions: [{ type, id: type, actions }] });
  const keys = (...chords) => act("key", chords.flatMap((chord) => ["keyDown", "keyUp"].flatMap((type) => [...chord].map((value) => ({ type, value })))));
  async function confirm(opener, answer) {
    await click(`//header//button[.='${opener}']`);
    await click(`//dialog//button[.='${answer}' and not(@disabled)]`);
    await find("/html[not(.//dialog)]");
  }

  await drive("NewSession", { timeouts: { implicit: 30_000 } });
  await drive("Navigate", { url: (await serve(t, scratch)).url.href });
  await click("//a[contains(., 'Rate limits')]");
  await find("//article//strong");
  const { left, right, y } = await run("const box = document.querySelector('article strong').getClientRects()[0]; return { left: box.left + 1, right: box.right - 1, y: box.top + 8 }");
  const move = (x) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y), duration: 50 });
  await act("pointer", [move(left), { type: "pointerDown", button: 0 }, move(right), { type: "pointerUp", button: 0 }]);
  await keys(..."Bad idea", CONTROL + ENTER);
  await find("//*[@data-note]");
  await confirm("Request changes", "Request changes");

  await revise(scratch, `${PLAN.replace("a week", "a month")}\n\`\`\`mermaid\ngraph LR\n  Client --> Bucket\n\`\`\`\n`);
  await find("//article//img");
  assert.ok(await run("const image = document.querySelector('article img'); return image.decode().then(() => image.naturalWidth > 100)"));
  assert.deepEqual(await run("return ['noted', 'added'].map((kind) => String([...CSS.highlights.get(kind)][0]))"), ["token bucket", "month"]);
  await confirm("Approve version 2", "Approve");
  assert.equal((await stateOf(scratch)).approved_version, 2);
  assert.deepEqual((await commentsOf(scratch)).map(({ quote, text }) => [quote, text]), [["token bucket", "Bad idea"]]);
});
