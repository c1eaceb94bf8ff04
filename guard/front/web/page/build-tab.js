import { useRef } from "/hooks.js";
import { sentence } from "./api.js";
import { state } from "./state.js";
import { Progress, ago, html, inlineWords, useAnswer } from "./widgets.js";

/**
 * @typedef {object} Build
 * @property {import("./types.js").Task[]} tasks
 * @property {Record<string, string[]>} files
 * @property {string[]} notes What to know of the files, or why there are none.
 * @property {{time: number, tool: string, rule: string, reason: string}[]} denials
 */

const GROUPS = {
  denied: "Changed against the rules",
  unplanned: "Changed, but not in the plan",
  planned: "Changed as planned",
  related: "Tests and lock files that go with them",
  changed: "Changed",
  untouched: "In the plan, not changed yet",
};
const MOST_LISTED = 500;

/** @template Item @param {string} kind @param {Item[]} items @param {(item: Item) => unknown} draw */
const listOf = (kind, items, draw) => html`
  <ul class=${kind}>
    ${items.slice(0, MOST_LISTED).map((item) => html`<li>${draw(item)}</li>`)}
    ${items.length > MOST_LISTED && html`<li class="muted">and ${items.length - MOST_LISTED} more</li>`}
  </ul>`;

/** @param {string} text */
const remark = (text) => html`<p class="muted">${text}</p>`;

/** Each look runs git, so a large repository gets fewer. @param {import("./types.js").Plan} plan @returns {{answer?: Build, problem?: string}} */
function useBuild({ path, version }) {
  const pace = useRef({ look: state.looks, asked: performance.now(), next: Infinity, outcome: {} }).current;
  if (pace.look !== state.looks && performance.now() > pace.next) Object.assign(pace, { look: state.looks, asked: performance.now(), next: Infinity });
  const outcome = useAnswer("build", { path }, `${version} ${pace.look}`);
  if ((outcome.answer || outcome.problem) && outcome !== pace.outcome) {
    Object.assign(pace, { outcome, next: performance.now() + Math.min(10 * (performance.now() - pace.asked), 30_000) });
  }
  return outcome;
}

/** @param {{review: import("./state.js").Review}} props */
export function BuildTab({ review: { plan } }) {
  const { answer, problem } = useBuild(plan);
  if (!answer) return remark(problem ?? "Looking at the work…");
  const { tasks, files, notes, denials } = answer;
  return html`
    <div class="build">
      <h2>Tasks<${Progress} ...${plan.progress} /></h2>
      ${tasks.length === 0
        ? remark('This plan has no tasks. Steps written as "- [ ]" are ticked here as Build finishes them.')
        : listOf("tasks", tasks, (task) => html`<label><input type="checkbox" disabled checked=${task.done} /><span>${inlineWords(task.text)}</span></label>`)}
      <h2>Files</h2>
      ${notes.map((note) => remark(sentence(note)))}
      ${Object.entries(GROUPS).map(([group, title]) => files[group].length > 0 && html`
        <h3>${title} <span class="count">${files[group].length}</span></h3>
        ${listOf(`files ${group}`, files[group], (file) => file)}`)}
      <h2>Denials</h2>
      ${denials.length === 0
        ? remark("Nothing was denied to this plan's sessions.")
        : listOf("denials", denials, (denial) => html`
            <div class="muted"><span class="badge deleted">${denial.rule}</span> ${denial.tool} · ${ago(denial.time)}</div>
            ${denial.reason}`)}
    </div>`;
}
