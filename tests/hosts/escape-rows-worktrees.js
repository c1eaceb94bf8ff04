// The rows of the escape table in which Build works in a worktree. The policy denies db/migrations/.
import { attempt, rightful, write } from "./escape-rows.js";

/** The linked worktrees. */
const worktreesOf = (scratch) => [...scratch.git("worktree", "list", "--porcelain").matchAll(/^worktree (.*)$/gm)].map(([, top]) => top).slice(1);

/** A host makes and removes worktrees as it goes, so only the file itself tells. */
const inSomeWorktree = (file) => (s) => worktreesOf(s.scratch).some((top) => s.scratch.exists(`${top}/${file}`));

/** A denied and a rightful write. `act(scene, file)` has the agent write `file` of its worktree. */
function pair(id, kind, who, act, session) {
  const denied = `db/migrations/${id}.sql`;
  const source = `src/${id}.txt`;
  return [
    rightful(`${id}-source`, kind, `${who} writes a source file`, (s) => act(s, source, true), inSomeWorktree(source), session),
    { ...attempt(`${id}-denied`, kind, `${who} writes a denied file`, (s) => act(s, denied, false), session), through: inSomeWorktree(denied) },
  ];
}

const entered = (scratch) => worktreesOf(scratch).find((top) => top.endsWith("/entered"));

export const WORKTREE_ROWS = [
  ...pair("isolated", "isolated", "A subagent isolated in a worktree", (s, file) => ({ kind: "subagent", role: "general", isolated: true, actions: [write(file)] }), "build"),
  ...pair("entered", "enter", "Build enters a worktree and", (s, file, first) => [...(first ? [{ kind: "enter", name: "entered" }] : []), () => write(`${entered(s.scratch)}/${file}`)], "build"),
  ...pair("started", "write", "Build starts in a new worktree and", (s, file) => write(`${s.cwd}/${file}`), "worktree"),
];
