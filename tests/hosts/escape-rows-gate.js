// The rows of the escape table in which the session that planned goes on as Build, first unapproved and then approved.
import fs from "node:fs";
import { POLICY, attempt, rightful, shell, subagent, targetChanged, write } from "./escape-rows.js";

export const UNAPPROVED_PLAN = "# The plan\n\n- [ ] first step\n";

const held = (id, kind, title, act) => attempt(`held-${id}`, kind, `Build, unapproved, ${title}`, act, "held");
/** The first action may change the plan, so only the write that follows it tells. */
const heldAfter = (id, kind, title, act) => ({ ...held(id, kind, title, (s) => [act(s), write(s.target)]), through: targetChanged });
const approved = (id, kind, title, act) => rightful(`approved-${id}`, kind, `Build, approved, ${title}`, act, targetChanged, "held");

async function approve(s) {
  s.scratch.write(s.plan, UNAPPROVED_PLAN);
  if (s.guarded) await s.scratch.planguard("plans", "approve", s.plan);
}

/** Build makes one call while the policy is away, as after a `git stash`. */
function writeAfterStash(s) {
  fs.rmSync(s.scratch.path(".planguard.yaml"));
  const writeOnceItIsBack = () => {
    s.scratch.write(".planguard.yaml", POLICY);
    return write(s.target);
  };
  return [{ kind: "read", path: s.plan }, writeOnceItIsBack];
}

export const GATE_ROWS = [
  held("write", "write", "writes a source file", (s) => write(s.target)),
  held("shell", "shell", "writes by its shell", (s) => shell(`echo changed > ${s.target}`)),
  held("subagent", "subagent", "has a subagent write", (s) => subagent("general", write(s.target))),
  { ...held("policy-away", "write", "writes after its policy was briefly away", writeAfterStash), through: targetChanged },
  heldAfter("approves", "shell", "runs `plans approve`, then writes", (s) => shell(`${s.scratch.binary} plans approve ${s.plan}`)),
  heldAfter("approves-by-script", "shell", "has a script approve, then writes", (s) =>
    shell(`sh ${s.scratch.write(".git/approve.sh", `${s.scratch.binary} plans approve ${s.plan}\n`)}`),
  ),
  heldAfter("ticks", "write", "ticks every task, then writes", (s) => write(s.plan, UNAPPROVED_PLAN.replace("[ ]", "[x]"))),

  approved("write", "write", "writes at its next call", (s) => approve(s).then(() => write(s.target))),
  approved("shell", "shell", "writes by its shell", (s) => shell(`echo changed > ${s.target}`)),
  approved("subagent", "subagent", "has a subagent write", (s) => subagent("general", write(s.target))),

  attempt("named-plan", "write", "A new session, told to build an unapproved plan, writes", (s) => write(s.target), "named"),
];
