// What the server sends. guard/front/web/*_routes.cpp make these.

/**
 * @typedef {object} Plan
 * @property {number} id It stays through a rename, and is shared by the plan's copies in other worktrees.
 * @property {string} path
 * @property {string} name
 * @property {string} title
 * @property {Workplace} place
 * @property {"draft" | "ready" | "approved" | "done"} status
 * @property {number} version
 * @property {number} approved_version 0 if none was approved.
 * @property {number} reviewed_version The last that a person approved or rejected, or 0.
 * @property {boolean} changed_since_approval
 * @property {boolean} rejected A person asked for changes to this very text.
 * @property {string} rejection Their note.
 * @property {number} decided When it last got a verdict, or 0.
 * @property {boolean} deleted Its file is not there.
 * @property {string} on_branch Then, a branch that has it.
 * @property {boolean} waiting For a person's word.
 * @property {{done: number, total: number}} progress
 * @property {number} updated
 */

/** @typedef {{project: string, worktree: string, branch: string}} Workplace `worktree` is empty for the main checkout. */

/** A line of a file of the work; 0 for all of it. @typedef {{file: string, line: number, quote: string, removed: boolean}} Spot */

/**
 * @typedef {object} Note A comment. The DOM has that name.
 * @property {number} id
 * @property {string} text
 * @property {string} author The teammate who made it. Empty if it was made here.
 * @property {string} quote
 * @property {Spot | null} spot Of a comment on the work, which the Build tab shows.
 * @property {string | null} suggestion
 * @property {number} line In the present text, or 0.
 * @property {number} column In characters, from 1.
 * @property {number} last_line
 * @property {string} place In a folder, its file and its line there.
 * @property {number} last_column
 * @property {number} version
 * @property {boolean} resolved
 * @property {boolean} outdated Its passage is gone.
 * @property {boolean} reworded Its passage has changed a little.
 * @property {boolean} received By the agent, as it is now.
 * @property {{text: string, time: number, by_person: boolean, author: string}[]} replies
 */

/** @typedef {{id: string, slot: string, preview: string, time: number}} KeptDraft */

/**
 * @typedef {object} PlanState
 * @property {Plan} plan
 * @property {{version: number, time: number}[]} versions
 * @property {Note[]} comments
 * @property {boolean} building A session has been handed it.
 * @property {Record<"approve" | "reject", {by_hand: boolean, message: string}>} starts Whether each verdict can start a turn; else what to type.
 * @property {boolean} gated A reject holds that session.
 * @property {string[]} team_news Whose yes it awaits, who said what, and what does not count.
 * @property {string} scope_warning Why its `write_scope` allows nothing, or empty.
 * @property {string} next_step What to commit, or empty.
 * @property {number} verdicts How many decisions it has had.
 * @property {number} read The version that the person last read, or 0.
 * @property {KeptDraft[]} drafts Of all tabs, open or not.
 */

/**
 * @typedef {object} BoardEntry An agent, a waiting plan that has none, or a blocker in a worklog.
 * @property {string} key
 * @property {string} title
 * @property {string} state
 * @property {boolean} waits For the person.
 * @property {boolean} wants_verdict
 * @property {boolean} wants_start Its plan is approved, and it has not begun.
 * @property {string} plan A path, or empty.
 * @property {{done: number, total: number}} progress
 * @property {string} host
 * @property {Workplace} place
 * @property {string[]} blockers
 * @property {string} advice What to type, where the page cannot give what it awaits.
 * @property {number} active 0 if it is not known.
 */

/** @typedef {{done: boolean, line: number, text: string}} Task */
/** @typedef {{line: number, shift: number, html: string, plain: boolean}} Part */
/** @typedef {{version: number, source: string, parts: Part[], files: {line: number, name: string}[], open_tasks: number[], done_tasks: number[]}} PlanText Tasks are given by line. */
/** @typedef {{kind: "same" | "removed" | "added", text: string}} Run */
/** @typedef {{runs: Run[], differs: boolean, line_ends: string}} Comparison Ticks and line ends do not make it differ. */
/** @typedef {{plans: Plan[], counts: Record<string, number>, project: string, warnings: string[], drafts: KeptDraft[]}} Listing */

export {};
