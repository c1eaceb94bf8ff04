// What the server sends. guard/front/web/*_routes.cpp make these.

/**
 * @typedef {object} Plan
 * @property {string} path
 * @property {string} name
 * @property {string} title
 * @property {string} project
 * @property {"draft" | "ready" | "approved" | "done"} status
 * @property {number} version
 * @property {number} approved_version 0 if none was approved.
 * @property {number} reviewed_version The last that a person approved or rejected, or 0.
 * @property {boolean} changed_since_approval
 * @property {boolean} rejected A person asked for changes to this very text.
 * @property {boolean} deleted
 * @property {boolean} waiting For a person's word.
 * @property {{done: number, total: number}} progress
 * @property {number} updated
 */

/**
 * @typedef {object} Note A comment. The DOM has that name.
 * @property {number} id
 * @property {string} text
 * @property {string} quote
 * @property {string | null} suggestion
 * @property {number} line In the present text, or 0.
 * @property {number} version
 * @property {boolean} resolved
 * @property {boolean} outdated
 * @property {{text: string, by_person: boolean}[]} replies
 */

/** @typedef {{plan: Plan, versions: {version: number, time: number}[], comments: Note[]}} PlanState */
/** @typedef {{done: boolean, line: number, text: string}} Task */
/** @typedef {{line: number, html: string, plain: boolean}} Part */
/** @typedef {{version: number, source: string, parts: Part[], open_tasks: number[], done_tasks: number[]}} PlanText Tasks are given by line. */
/** @typedef {{quote: string, line: number, version: number}} Passage A part of one version's source. */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(eventful: boolean) => Promise<void>} refresh `eventful` is false for a look on the off chance.
 * @property {(event: KeyboardEvent) => void} onKey
 * @property {() => void} [onSelect]
 */

export {};
