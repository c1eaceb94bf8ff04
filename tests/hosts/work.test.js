// A build that strays from its plan, on each host: who is told, when, and at what cost.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DOCS_POLICY, inTurn, occurrences, openGuarded, write } from "./command-hosts.js";
import { OpenCode, V1, V2 } from "./opencode-host.js";
import { skipReason } from "./support/driver.js";
import { waitFor } from "./support/process.js";

const PLAN = "# The plan\n\n- [ ] Create `src/cache.txt`\n";
const LINE = "the work needs a look (unplanned: src/stray.txt)";
const HEARD = "the plan does not name: src/stray.txt";

for (const [name, typed] of Object.entries({ claude: "/planguard", codex: "planguard", gemini: "/planguard", copilot: "planguard" })) {
  test(`${name}: drift is told once at the turn's end, starts no turn, and reaches Build`, { skip: skipReason(name) }, async (t) => {
    const { scratch, host } = await openGuarded(t, name, { policy: DOCS_POLICY });
    const resume = await host.run({ agent: "plan", next: inTurn((request) => write(host.planFile(request), PLAN)) });
    let steps = 0;
    const stray = inTurn(write(scratch.path("src/cache.txt")), write(scratch.path("src/stray.txt")));
    await host.run({ agent: "build", resume, next: (request) => (steps++, stray(request)) });
    assert.equal(steps, 3);
    // Copilot's hooks cannot speak to the person, and Gemini's speak only in its terminal interface.
    const told = occurrences(host.shown(), LINE);
    assert.equal(told > 0, name !== "copilot", host.shown());

    await host.run({ agent: "build", resume, next: inTurn() });
    assert.ok(host.requests.at(-1).includes(HEARD));
    assert.ok(occurrences(host.shown(), LINE) <= told);

    const asked = host.requests.length;
    await host.run({ agent: "build", resume, prompt: `${typed} verify` });
    assert.match(host.shown(), /1 changed as planned, 1 unplanned/);
    assert.equal(host.requests.length, asked);
  });
}

for (const version of [V2, V1]) {
  test(`${version.host}: drift is told at the turn's end, starts no turn, and reaches Build`, async (t) => {
    const host = await OpenCode.guarded(t, version);
    const server = await host.serve();
    const session = await server.newSession();
    await server.say(session, "plan", [host.writePlan(PLAN)]);
    const events = await server.events(t);
    const { turns } = await host.record(async () => {
      await server.say(session, "build", [host.write("src/cache.txt"), host.write("src/stray.txt")]);
      await waitFor("the line for the person", () => events().includes(LINE));
    });
    assert.equal(turns.length, 3);
    const next = await server.say(session, "build", []);
    assert.deepEqual(next.turns.map(({ text }) => text.includes(HEARD)), [true]);
  });
}
