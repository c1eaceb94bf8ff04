// The work against its plan: what needs a look comes first, then each task with the files that it names.
import { useEffect, useLayoutEffect, useRef, useState } from "/hooks.js";
import { call, sentence } from "./api.js";
import { state } from "./state.js";
import { Button, Progress, ago, counted, dotted, html, inlineWords, visibly } from "./widgets.js";
import { Checks, RevertButton } from "./work-actions.js";
import { FileChange, Remarks, remarksByFile } from "./work-diff.js";

/** @typedef {import("./work-diff.js").ChangedFile} ChangedFile */
/** @typedef {{text: string, done: boolean, depth: number, has_box: boolean, files: string[], unproven: boolean, added: boolean, dropped: boolean}} Task */

/**
 * @typedef {object} Build
 * @property {Task[]} tasks
 * @property {ChangedFile[]} files The server leaves them out if the page has those of this `stamp`.
 * @property {string} stamp
 * @property {string} elsewhere The worktree that has the work, if it is not the plan's.
 * @property {string[]} untouched
 * @property {import("./work-actions.js").Check[]} checks
 * @property {boolean} checking
 * @property {string} why_no_checks
 * @property {string} why_no_revert
 * @property {boolean} can_undo
 * @property {string[]} notes What to know of the files, or why there are none.
 * @property {{time: number, times: number, attempt: string, rule: string, reason: string}[]} denials
 */

const LISTED_AT_ONCE = 200;
/** A diff of up to this many lines is drawn whole, so that the browser's search finds them all. */
const DRAWN_AT_ONCE = 3000;

/** @template Item @param {{items: Item[], draw: (item: Item, at: number) => unknown, kind: string}} props */
function Listed({ items, draw, kind }) {
  const [most, setMost] = useState(LISTED_AT_ONCE);
  return items.length > 0 && html`
    <ul class=${kind}>${items.slice(0, most).map(draw)}</ul>
    ${items.length > most && html`<${Button} class="fold" action=${() => setMost(2 * most)}>Show more of the other ${items.length - most}<//>`}`;
}

/** @param {string} text */
const remark = (text) => html`<p class="muted">${inlineWords(text)}</p>`;

/** Each look runs git, so a large repository gets fewer. `look` asks at once. @param {import("./types.js").Plan} plan */
function useBuild({ path, version }) {
  const [known, setKnown] = useState(/** @type {{build?: Build, problem?: string}} */ ({}));
  const last = useRef({ build: known.build, due: 0, turn: Promise.resolve() }).current;
  async function ask() {
    const start = performance.now();
    try {
      const answer = await call("build", { path, stamp: last.build?.stamp });
      setKnown({ build: (last.build = { files: last.build?.files, ...answer }) });
    } catch (error) {
      setKnown({ build: last.build, problem: sentence(error) });
    }
    last.due = performance.now() + Math.min(10 * (performance.now() - start), last.build?.checking ? 3000 : 30_000);
  }
  function look() {
    last.due = Infinity;
    return (last.turn = last.turn.then(ask));
  }
  useEffect(() => void look(), [path, version]);
  useEffect(() => void (performance.now() > last.due && look()), [state.looks]);
  return { ...known, look };
}

/** A box moves, and is made anew, when the file around it changes. */
function useKeptFocus() {
  const area = document.activeElement;
  const slot = area instanceof HTMLTextAreaElement && /** @type {HTMLElement | null} */ (area.closest(".build [data-slot]"))?.dataset.slot;
  useLayoutEffect(() => {
    if (!slot || area.isConnected) return;
    const next = /** @type {HTMLTextAreaElement | null} */ (document.querySelector(`[data-slot="${slot}"] textarea`));
    next?.focus();
    next?.setSelectionRange(area.selectionStart, area.selectionEnd);
  });
}

/** @param {Task} task */
function taskBadge({ unproven, added, dropped }) {
  const words = dropped ? "dropped from the plan" : added ? "added since it was agreed" : unproven && "ticked, but its files have not changed";
  return words && html`<span class="badge waiting">${words}</span>`;
}

/** @param {{review: import("./state.js").Review}} props */
export function BuildTab({ review }) {
  const { build, problem, look } = useBuild(review.plan);
  useKeptFocus();
  if (!build) return remark(problem ?? "Looking at the work…");
  const { files, tasks, denials } = build;
  const [added, removed] = files.reduce(([plus, minus], file) => [plus + file.added, minus + file.removed], [0, 0]);
  const remarks = remarksByFile(review);
  const byPath = new Map(files.flatMap((file) => [file.old_path, file.path].map((path) => /** @type {const} */ ([path, file]))));

  const unplaced = new Set(files);
  const filesOfTasks = tasks.map((task) =>
    task.files.flatMap((path) => byPath.get(path) ?? []).filter((file) => file.standing === "planned" && unplaced.delete(file)),
  );
  /** @param {string} label @param {import("./work-actions.js").Choice} choice @param {object} [attributes] */
  const reverting = (label, choice, attributes) =>
    (choice.undo || !build.why_no_revert) && html`<${RevertButton} choice=${choice} look=${look} ...${attributes}>${label}<//>`;
  /** @param {ChangedFile} file */
  const drawFile = (file) => html`
    <${FileChange} key=${file.path} file=${file} remarks=${remarks.get(file.path)} review=${review} isLazy=${added + removed > DRAWN_AT_ONCE}>
      ${reverting("Revert", { paths: [file.path, file.old_path].filter(Boolean) }, { class: "quiet", "aria-label": `Revert ${file.path}` })}
    <//>`;
  /** @param {ChangedFile["standing"]} standing @param {string} title @param {unknown} [action] */
  function group(standing, title, action) {
    const members = [...unplaced].filter((file) => file.standing === standing);
    return html`
      <section key=${standing} hidden=${members.length === 0}>
        ${members.length > 0 && html`<h2><span>${title} <span class="count">${members.length}</span></span>${action}</h2>`}
        <${Listed} kind="files ${standing}" items=${members} draw=${drawFile} />
      </section>`;
  }
  /** @param {Task} task @param {number} at */
  const drawTask = (task, at) => html`
    <li class=${task.dropped && "dropped"}>
      <label class="depth-${Math.min(task.depth, 3)}">
        ${task.has_box && html`<input type="checkbox" disabled checked=${task.done} />`}
        <span dir="auto">${inlineWords(task.text)}</span>
        ${taskBadge(task)}
      </label>
      <${Listed} kind="files planned" items=${filesOfTasks[at]} draw=${drawFile} />
    </li>`;
  const leftBehind = [...remarks].filter(([path]) => byPath.get(path)?.path !== path);

  return html`
    <div class="build">
      <div class="tally">
        <strong>${files.length > 0 ? `${counted(files.length, "file")} changed` : build.stamp && "No file has changed"}</strong>
        ${added + removed > 0 && html`<span class="sum"><span>+${added}</span> <span>−${removed}</span></span>`}
        <span class="actions">
          ${build.can_undo && reverting("Undo the last revert", { undo: true })}
          ${files.length > 0 && reverting("Revert all", { all: true })}
        </span>
      </div>
      ${problem && html`<p class="problem" role="alert">${problem}</p>`}
      ${added + removed > 0 && remark("Click a line's number to leave a comment for Build.")}
      ${build.elsewhere && html`<p class="muted">The work is in the worktree <code>${build.elsewhere}</code>.</p>`}
      <div>${build.notes.map((note) => remark(sentence(note)))}</div>
      <${Checks} build=${build} look=${look} />
      ${group("denied", "Changed against the rules", reverting("Revert denied files", { denied: true }))}
      ${group("unplanned", "Changed, but not in the plan", reverting("Revert unplanned files", { unplanned: true }))}
      <h2>Tasks<${Progress} ...${review.plan.progress} /></h2>
      ${tasks.length === 0 && remark('This plan has no tasks. Steps written as "- [ ]" are ticked here as Build finishes them.')}
      <${Listed} kind="tasks" items=${tasks} draw=${drawTask} />
      ${group("planned", tasks.length > 0 ? "Planned outside the tasks" : "Changed as planned")}
      ${group("related", "Tests and other files that go with them")}
      ${group("changed", "Changed")}
      ${build.untouched.length > 0 && html`<h2><span>In the plan, not changed yet <span class="count">${build.untouched.length}</span></span></h2>`}
      <${Listed} kind="untouched" items=${build.untouched} draw=${(/** @type {string} */ path) => html`<li><code>${visibly(path)}</code></li>`} />
      ${leftBehind.length > 0 && html`<h2>Comments on files with no change</h2>`}
      <div>${leftBehind.map(([path, own]) => html`<div key=${path}><code>${visibly(path)}</code><${Remarks} remarks=${own} review=${review} quoted /></div>`)}</div>
      <h2>Denials</h2>
      ${denials.length === 0 && remark("Nothing was denied to this plan's sessions.")}
      <ul class="denials">
        ${denials.map(({ attempt, reason, rule, times, time }) => html`
          <li>
            <div><strong>${visibly(attempt)}</strong> <span class="muted">${dotted(times > 1 && `${times} times`, ago(time), `rule ${rule}`)}</span></div>
            ${inlineWords(reason)}
          </li>`)}
      </ul>
    </div>`;
}
