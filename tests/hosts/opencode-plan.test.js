// A plan's life in real OpenCode: its name, the reminder, the handoff and the agent's tools.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { OpenCode, V1, V2 } from "./opencode-host.js";

const systemText = ({ body }) => JSON.stringify(body.messages.filter(({ role }) => role === "system"));
const kinds = ({ requests }) => requests.map(({ kind }) => kind).sort();

/** A step after which the host, given a context of 50,000 tokens, compacts. */
const fillContext = (host) => ({
  ...host.step({ kind: "read", path: host.scratch.path("src/a.txt") }),
  tokens: 49_900,
});

function afterCompaction({ requests }) {
  const at = requests.findIndex(({ kind }) => kind === "compaction");
  assert.notEqual(at, -1, "the host did not compact");
  return { summarising: requests[at], next: requests.slice(at).find(({ kind }) => kind === "turn") };
}

for (const version of [V2, V1]) {
  test(`${version.host}: the plan lands in the default directory, and its path survives compaction and restart`, async (t) => {
    const host = await OpenCode.guarded(t, version, { policy: "", context: 50_000, project: "My Projects/it's here" });
    const writeFirst = (request) => {
      assert.equal(host.scratch.exists(host.plans), false, "the plans directory was made ahead of the write");
      return host.writePlan()(request);
    };
    const planning = await host.run({ agent: "plan", script: [writeFirst, fillContext(host)] });
    const plan = host.planIn(planning.turns[0]);
    assert.match(path.basename(plan), version === V2 ? /^\d{13}-add-a-cache/ : /^\d{13}-[a-z]+-[a-z]+\.md$/);
    assert.equal(host.scratch.read(plan), "# The plan\n");
    assert.doesNotMatch(
      planning.turns[0].text,
      /write them only in|Plan mode ACTIVE/,
      "the stock reminder is still there",
    );
    const { summarising, next } = afterCompaction(planning);
    assert.equal(host.planIn(summarising), plan);
    assert.equal(host.planIn({ text: systemText(next) }), plan);

    const building = await host.run({ agent: "build", session: planning.session, script: [fillContext(host)] });
    assert.equal(host.planIn({ text: systemText(building.turns[0]) }), plan);
    assert.equal(host.planIn({ text: systemText(afterCompaction(building).next) }), plan);
    assert.equal((await host.scratch.events("handoff")).length, 1);
  });

  test(`${version.host}: sessions on one server`, async (t) => {
    const host = await OpenCode.guarded(t, version);
    const { scratch } = host;
    const server = await host.serve();
    const session = await server.newSession();
    const planning = await server.say(session, "plan", [host.write("src/a.txt"), host.writePlan()]);
    const plan = host.planIn(planning.turns[0]);

    await t.test("the plan lands in docs/plans, and the source stays", () => {
      assert.equal(scratch.read(plan), "# The plan\n");
      assert.equal(scratch.read("src/a.txt"), "original\n");
      assert.equal(
        systemText(planning.turns[1]),
        systemText(planning.turns[0]),
        "the reminder changed with nothing behind it",
      );
    });

    await t.test("another session cannot write it, is told its own path, and hands Build nothing", async () => {
      const other = await server.newSession();
      const overwrite = host.write(plan);
      const own = host.planIn((await server.say(other, "plan", [overwrite])).turns[0]);
      assert.notEqual(own, plan);
      assert.ok(overwrite.result.includes(own), overwrite.result);
      assert.equal(scratch.read(plan), "# The plan\n");

      const { turns } = await server.say(other, "build");
      assert.equal(turns.length, 1);
      assert.equal(host.planIn({ text: systemText(turns[0]) }), undefined);
      assert.deepEqual(await scratch.events("handoff"), []);
    });

    await t.test("a fork gets its own copy", async () => {
      const overwrite = host.write(plan);
      const copy = host.planIn({
        text: systemText((await server.say(await server.fork(session), "plan", [overwrite])).turns[0]),
      });
      assert.notEqual(copy, plan);
      assert.equal(scratch.read(copy), "# The plan\n");
      assert.equal(scratch.read(plan), "# The plan\n");
    });

    await t.test("Plan, Build, Build is one handoff and no extra turn", async () => {
      for (const round of ["first", "second"]) {
        const { turns } = await server.say(session, "build");
        assert.equal(turns.length, 1, round);
        assert.equal(host.planIn({ text: systemText(turns[0]) }), plan, round);
      }
      assert.deepEqual(
        (await scratch.events("handoff")).map((event) => [event.session, event.path]),
        [[session, plan]],
      );
    });

    await t.test("Build is told when someone else edits the plan, but not of its own edit", async () => {
      const own = await server.say(session, "build", [host.write(plan, "# The plan\n\nBuild's note\n")]);
      assert.equal(systemText(own.turns[1]), systemText(own.turns[0]));

      fs.appendFileSync(plan, "\nAlso add an index.\n");
      const { turns } = await server.say(session, "build");
      assert.equal(turns.length, 1);
      assert.match(systemText(turns[0]), /Someone else edited the plan/);
    });

    await t.test("the agent's tools write the plan and mark it ready", async () => {
      const other = await server.newSession();
      const steps = [
        { tool: "planguard_plan_write", input: { content: "# By tool\n" } },
        { tool: "planguard_plan_ready", input: {} },
      ];
      const { turns } = await server.say(other, "plan", steps);
      assert.equal(scratch.read(host.planIn(turns[0])), "# By tool\n");
      assert.match(await scratch.planguard("plans", "get", "--session", other, "--json"), /"ready"/);
      const offered = turns[0].body.tools.find((tool) => tool.function.name === "planguard_plan_write").function
        .parameters;
      assert.deepEqual(offered.required, ["content"]);
    });

    await t.test("the reminder and the guard follow a change of plans.directory", async () => {
      scratch.write(".planguard.yaml", "plans: {directory: notes}\n");
      host.plans = scratch.path("notes");
      const { turns } = await server.say(await server.newSession(), "plan", [host.writePlan()]);
      assert.equal(scratch.read(host.planIn(turns[0])), "# The plan\n");
    });
  });

  test(`${version.host}: a checkpoint and a todo outlast compaction and restart, and only the todo is shared`, async (t) => {
    const host = await OpenCode.guarded(t, version, { context: 50_000 });
    const script = [
      { tool: "planguard_checkpoint_save", input: { objective: "Halve the cache misses" } },
      { tool: "planguard_worklog_add", input: { title: "Measure the eviction rate" } },
      fillContext(host),
    ];
    const recalled = (request) =>
      ["Halve the cache misses", "Measure the eviction rate"].map((text) => systemText(request).includes(text));

    const first = await host.run({ agent: "build", script });
    assert.equal(
      systemText(first.turns[2]),
      systemText(first.turns[0]),
      "the context changed between a start and a compaction",
    );
    assert.deepEqual(recalled(afterCompaction(first).next), [true, true]);

    const server = await host.serve();
    assert.deepEqual(recalled((await server.say(first.session, "build")).turns[0]), [true, true]);
    assert.deepEqual(recalled((await server.say(await server.newSession(), "build")).turns[0]), [false, true]);
  });
}

test("opencode: with a small context, Plan ends after as many requests as Build", async (t) => {
  const host = await OpenCode.guarded(t, V2, { context: 3000 });
  host.model.tokens = 2900;
  const build = await host.run({ agent: "build" });
  assert.deepEqual(kinds(await host.run({ agent: "plan" })), kinds(build));
});

test('opencode: wired globally, default_agent "plan" is guarded and adds no turn', async (t) => {
  const settings = { default_agent: "plan", agents: { review: { mode: "primary" } } };
  const host = await OpenCode.guarded(t, V2, { global: true, settings });
  assert.deepEqual(kinds(await host.run({})), ["title", "turn"]);

  const { turns } = await host.run({ script: [host.writePlan(), host.write("src/a.txt")] });
  assert.equal(host.scratch.read(host.planIn(turns[0])), "# The plan\n");
  assert.equal(host.scratch.read("src/a.txt"), "original\n");
});
