// A plan's contents, and what can be done to it as a whole.
import { useMemo, useState } from "/hooks.js";
import { changePlan, goTo } from "./loading.js";
import { planDocument } from "./plan-document.js";
import { openDialog, state, update } from "./state.js";
import { Button, Question, ago, html } from "./widgets.js";

/** @typedef {import("./types.js").Plan} Plan */

/** @param {string} name @param {string} text */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/markdown" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {{plan: Plan}} props */
const DeleteQuestion = ({ plan: { name, version } }) => html`
  <${Question} title="Delete ${name}?" answers=${[{ label: "Delete", tone: "danger", action: () => changePlan("delete", { version }) }]}>
    <p>This removes its file and any approval. Its versions stay, so you can restore it.</p>
  <//>`;

/** @param {{plan: Plan}} props */
function StateQuestion({ plan }) {
  const [status, setStatus] = useState(plan.status === "approved" ? "done" : plan.status);
  return html`
    <${Question} title="Set the state" answers=${[{ label: "Set", tone: "primary", action: () => changePlan("status", { version: plan.version, status }) }]}>
      <label>
        State
        <select value=${status} onChange=${(/** @type {any} */ { target }) => setStatus(target.value)}>
          ${["draft", "ready", "done"].map((name) => html`<option>${name}</option>`)}
        </select>
      </label>
      ${state.review?.plan.status === "approved" && html`
        <div class="notice warning">This plan is approved. Another state ends its approval, so Build may have to wait for a new one.</div>`}
    <//>`;
}

/** @param {HTMLElement} heading */
async function reveal(heading) {
  if (state.place.tab) await goTo({ plan: state.place.plan, section: heading.dataset.section });
  else planDocument.reveal(heading);
  update({ drawer: false });
}

/** @param {{review: import("./state.js").Review}} props */
export function SidePanel({ review: { plan, text } }) {
  const { headings } = planDocument;
  const contents = useMemo(
    () => headings.length > 0 && html`
      <h2 class="label">Contents</h2>
      <ul>
        ${headings.map((heading) => html`
          <li class=${heading.matches(".plan-file") ? "plan-file" : heading.localName}><${Button} class="quiet" dir="auto" action=${() => reveal(heading)}>${heading.textContent}<//></li>`)}
      </ul>`,
    [headings],
  );
  const facts = { Name: plan.name, Project: plan.place.project, Worktree: plan.place.worktree, Branch: plan.place.branch, Changed: ago(plan.updated) };
  /** @param {string} label @param {() => unknown} action */
  const entry = (label, action) => html`<li><${Button} class="quiet" action=${action}>${label}<//></li>`;
  return html`
    <nav class="side ${state.drawer ? "open" : ""}" aria-label="Contents">
      ${contents}
      <h2 class="label">This plan</h2>
      <dl>${Object.entries(facts).map(([name, fact]) => fact && html`<dt>${name}</dt><dd>${fact}</dd>`)}</dl>
      <ul>
        ${entry("Export", () => download(`${plan.name}.md`, text.source))}
        ${!plan.deleted && entry("Set state", () => openDialog(StateQuestion, { plan }))}
        ${!plan.deleted && entry("Delete", () => openDialog(DeleteQuestion, { plan }))}
      </ul>
    </nav>`;
}
