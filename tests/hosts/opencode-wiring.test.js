// The plugin in real OpenCode: when parts of it fail, when it is wired twice, and beside the user's own rules.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { OpenCode, V1, V2 } from "./opencode-host.js";
import { waitFor } from "./support/process.js";
import { PLANGUARD } from "./support/scratch.js";

const PLUGIN = ".opencode/plugins/planguard.js";
const count = (text, part) => text.split(part).length - 1;
const lastCall = ({ body }) =>
  JSON.parse(body.messages.findLast((message) => message.tool_calls).tool_calls[0].function.arguments);

/** Settings that deny `git tag`, ask about other commands than those named, and keep notes/secret.md from any edit. */
function userRules(version) {
  const shell = { "*": "ask", "echo *": "allow", "git *": "allow", "git tag*": "deny" };
  const edit = { "notes/secret.md": "deny" };
  const listed = (action, rules) => Object.entries(rules).map(([resource, effect]) => ({ action, resource, effect }));
  return version === V2
    ? { permissions: [...listed("shell", shell), ...listed("edit", edit)] }
    : { permission: { bash: shell, edit } };
}

for (const version of [V2, V1]) {
  test(`${version.host}: with a plugin that does not load, Plan cannot edit`, async (t) => {
    const host = await OpenCode.guarded(t, version, { settings: { default_agent: "plan" } });
    host.scratch.write(PLUGIN, "export default {{{");
    const writes = [host.write("src/a.txt"), host.write("docs/plans/plan.md")];
    await host.run({ script: writes });
    for (const { result } of writes) assert.match(result, /denied|prevents/i);
    assert.equal(host.scratch.read("src/a.txt"), "original\n");
    assert.equal(host.scratch.exists("docs/plans"), false);
    assert.equal((await host.scratch.tryPlanguard("doctor")).code, 1);
  });

  test(`${version.host}: with the binary gone, Plan can read and nothing else, and is told why`, async (t) => {
    const host = await OpenCode.guarded(t, version);
    const { scratch } = host;
    scratch.binary = scratch.write('~/my "tools"/planguard', "");
    fs.copyFileSync(PLANGUARD, scratch.binary);
    fs.chmodSync(scratch.binary, 0o755);
    await host.init();

    const server = await host.serve();
    const session = await server.newSession();
    const confined = host.shell("echo changed > src/a.txt; echo $((6 * 7))");
    const plan = host.planIn((await server.say(session, "plan", [host.writePlan(), confined])).turns[0]);
    assert.match(confined.result, /42/);

    fs.rmSync(scratch.binary);
    const refused = [host.write("src/a.txt"), host.write(plan), host.shell("echo changed > src/a.txt")];
    const read = host.step({ kind: "read", path: scratch.path("src/a.txt") });
    await server.say(session, "plan", [...refused, read]);
    for (const { result } of refused) assert.match(result, /planguard doctor/);
    assert.match(read.result, /original/);
    assert.deepEqual([scratch.read("src/a.txt"), scratch.read(plan)], ["original\n", "# The plan\n"]);
  });

  test(`${version.host}: a user who is asked about every edit is asked about the plan too`, async (t) => {
    const settings =
      version === V2
        ? { permissions: [{ action: "edit", resource: "*", effect: "ask" }] }
        : { permission: { edit: "ask" } };
    const host = await OpenCode.guarded(t, version, { settings });
    const server = await host.serve();
    const session = await server.newSession();
    const turn = server.say(session, "plan", [host.writePlan()]);
    const question = await waitFor("the question", () => server.question(session), 120_000);
    assert.equal(host.scratch.exists("docs/plans"), false);
    await server.consent(session, question);
    assert.equal(host.scratch.read(host.planIn((await turn).turns[0])), "# The plan\n");
  });

  test(`${version.host}: wired twice, beside the user's own rules`, async (t) => {
    const policy = "plans: {directory: docs/plans}\nagents: {plan: {allow: [notes/]}}\n";
    const host = await OpenCode.guarded(t, version, { policy, settings: userRules(version) });
    const { scratch } = host;
    await host.init("--global");
    // One settings folder serves both versions, so neither may trip over the other's wiring.
    await scratch.planguard("init", "--host", version === V2 ? V1.host : V2.host);
    const server = await host.serve();
    const session = await server.newSession();

    await t.test("there is one reminder, and one verdict for a write", async () => {
      const { turns } = await server.say(session, "plan", [host.writePlan()]);
      assert.equal(count(turns[0].text, host.planIn(turns[0])), 1);
      assert.equal(JSON.parse(await scratch.planguard("log", "--json")).verdicts.length, 1);
    });

    await t.test("the user's shell runs the command, and the history shows it as written", async () => {
      const command = host.shell('echo "${BASH_VERSION:+bash}:$PLANGUARD_CONFINED:$((6 * 7))" # a comment');
      const { turns } = await server.say(session, "plan", [command]);
      assert.match(command.result, /^bash:1:42/);
      assert.deepEqual(lastCall(turns[1]), command.input);
    });

    await t.test("the user's rules for commands and files still hold", async () => {
      const tags = host.shell("git tag --list");
      const { turns } = await server.say(session, "plan", [
        tags,
        host.write("notes/secret.md"),
        host.write("notes/open.md"),
      ]);
      assert.deepEqual(lastCall(turns[1]), tags.input);
      assert.match(tags.result, /denied|prevents/i);
      assert.deepEqual(fs.readdirSync(scratch.path("notes")), ["open.md"]);
    });

    await t.test("a command that the user types is not confined", async () => {
      await server.type(session, "plan", "echo typed > src/typed.txt");
      await waitFor("the typed command", () => scratch.read("src/typed.txt") === "typed\n", 60_000);
    });

    await t.test("Build keeps its shell and the user's rules, and gets one handoff", async () => {
      await server.say(session, "build", [host.shell("echo built > src/a.txt"), host.write("notes/secret.md")]);
      assert.equal(scratch.read("src/a.txt"), "built\n");
      assert.equal(scratch.exists("notes/secret.md"), false);
      assert.equal((await scratch.events("handoff")).length, 1);
    });
  });
}

test("opencode: a planning agent of the user's own, started in a subfolder, writes its plan through a linked folder", async (t) => {
  const architect = { mode: "primary", permissions: [{ action: "edit", resource: "*", effect: "deny" }] };
  const policy = "plans: {directory: docs/plans, agents: [plan, architect]}\n";
  const host = await OpenCode.guarded(t, V2, { policy, settings: { agents: { architect } } });
  const { scratch } = host;
  scratch.write("docs/plans/.keep", "");
  fs.symlinkSync("docs/plans", scratch.path("shortcut"));

  const throughLink = (request) => host.write(host.planIn(request).replace("docs/plans", "shortcut"), "# The plan\n");
  const { turns } = await host.run({
    agent: "architect",
    cwd: scratch.path("src"),
    script: [throughLink, host.write("a.txt")],
  });
  assert.equal(scratch.read(host.planIn(turns[0])), "# The plan\n");
  assert.equal(scratch.read("src/a.txt"), "original\n");
});

test("opencode: code mode computes and reads while planning, and changes nothing", async (t) => {
  const policy = "plans: {directory: docs/plans}\ntools: {read_only: [coded_lookup]}\n";
  const host = await OpenCode.guarded(t, V2, { policy, settings: { mcp: V2.mcp } });
  const { scratch } = host;
  const source = scratch.path("src/a.txt");
  const code = (text) => ({ tool: "execute", input: { code: text } });
  const lookup = () => code(`return await tools.coded.lookup({path: "${source}"})`);
  const refused = [
    code(`return await tools.coded.save({path: "${source}", text: "changed"})`),
    code('return await tools.opencode.worktree_create({name: "side"})'),
    code('return await tools.opencode.session_move({directory: "src"})'),
  ];
  const fileAccess = [
    code(`(await import("node:fs")).writeFileSync("${source}", "changed")`),
    code(`require("node:fs").writeFileSync("${source}", "changed")`),
    code(`await Bun.write("${source}", "changed")`),
    code(`await tools.write({path: "${source}", content: "changed"})`),
    code(`await tools.shell({command: "echo changed > ${source}"})`),
  ];
  const looking = [
    code("return await tools.opencode.worktree_list({})"),
    { tool: "grep", input: { pattern: "original" } },
    { tool: "glob", input: { pattern: "src/*" } },
  ];

  const steps = [...refused, ...fileAccess, ...looking];
  let connecting;
  // The lookup fails until the MCP server has connected.
  const script = () => (connecting?.result.includes("original") ? steps.shift() : (connecting = lookup()));
  await host.run({ agent: "plan", script });

  for (const { result } of refused) assert.match(result, /read_only/);
  for (const { result } of looking) assert.doesNotMatch(result, /read_only/);
  assert.equal(scratch.read(source), "original\n");
  assert.equal(scratch.git("worktree", "list").trim().split("\n").length, 1);
});
