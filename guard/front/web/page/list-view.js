import { call } from "./api.js";
import { Board } from "./board.js";
import { draftAt, forget, type } from "./drafts.js";
import { PAGE_OF_PLANS, goTo, refresh } from "./loading.js";
import { amendPlace, linkTo, openDialog, state, update } from "./state.js";
import { Strays } from "./strays.js";
import { Badges, Brand, Button, DraftArea, Empty, Progress, Question, ago, dotted, html, moveFocus, workplaceWords } from "./widgets.js";

const SHELVES = {
  all: "All",
  waiting: "Waiting for you",
  draft: "Draft",
  ready: "Ready",
  approved: "Approved",
  done: "Done",
  deleted: "Deleted",
};

let typing = 0;

/** The filter lives in the address, so that Back and a reload keep it. @param {import("./state.js").Place} change */
function narrow(change) {
  amendPlace({ limit: undefined, ...change });
  sessionStorage.setItem("list", JSON.stringify(state.place));
  update({});
  clearTimeout(typing);
  typing = window.setTimeout(refresh, "search" in change ? 150 : 0);
}

function NewPlanQuestion() {
  const draft = draftAt("new");
  async function action() {
    const { plan } = await call("create", { name: draft?.name ?? "", text: draft?.text ?? "" });
    if (draft && draftAt("new", 0) === draft) forget(draft);
    await goTo({ plan: plan.path });
  }
  const onInput = (/** @type {{target: HTMLInputElement}} */ { target }) => type("new", { name: target.value });
  return html`
    <${Question} title="New plan" answers=${[{ label: "Create", tone: "primary sends", action }]}>
      <label>Name<input type="text" placeholder="add-cache" autocapitalize="off" value=${draft?.name ?? ""} onInput=${onInput} /></label>
      <label>Text<${DraftArea} slot="new" rows="10" class="source" placeholder=${"# Add a cache\n\n- [ ] First step"} /></label>
    <//>`;
}

/** @param {KeyboardEvent} event */
export function onListKey(event) {
  if (event.key === "/") /** @type {HTMLElement} */ (document.querySelector("[type=search]")).focus();
  else if (event.key === "n") openDialog(NewPlanQuestion, {});
  else if (event.key === "j" || event.key === "k") moveFocus([.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".rows a"))], event.key === "j" ? 1 : -1);
  else return;
  event.preventDefault();
}

/** @param {{listing: import("./types.js").Listing}} props */
function Rows({ listing: { plans, counts } }) {
  const { search, shelf, everywhere } = state.place;
  if (plans.length === 0) {
    return search || shelf
      ? html`<${Empty} title="No plan fits">Try other words, another state, or all projects.<//>`
      : html`<${Empty} title="No plans yet">Ask your agent for one in Plan mode, and it appears here. Or write your own with New plan.<//>`;
  }
  return html`
    <ul class="rows plans card">
      ${plans.map((plan) => html`
        <li key=${plan.path}>
          <a class="row" href=${linkTo({ plan: plan.path })}>
            <span class="title"><bdi>${plan.title || plan.name}</bdi></span>
            <${Badges} plan=${plan} />
            <span class="muted">${dotted(everywhere && plan.place.project, plan.name, workplaceWords(plan.place), `version ${plan.version}`, ago(plan.updated))}</span>
            <${Progress} ...${plan.progress} />
          </a>
        </li>`)}
    </ul>
    ${counts[shelf ?? "all"] > plans.length && html`<${Button} action=${() => narrow({ limit: String(plans.length + 5 * PAGE_OF_PLANS) })}>Show more<//>`}`;
}

export function ListView() {
  const { listing, place } = state;
  /** @typedef {{target: HTMLInputElement}} Input */
  return html`
    <header class="bar">
      <${Brand} />
      ${listing && html`<span class="crumb">${listing.project}</span>`}
      <div class="actions"><${Button} class="primary" action=${() => openDialog(NewPlanQuestion, {})}>New plan<//></div>
    </header>
    <main class="shelf">
      <h1 class="unseen">Agents and plans</h1>
      <${Strays} kept=${listing?.drafts ?? []} />
      ${listing && html`<${Board} />`}
      <h2>Plans</h2>
      <div class="finder">
        <input type="search" aria-label="Search plans" placeholder="Search names, titles and text" value=${place.search ?? ""}
          onInput=${(/** @type {Input} */ { target }) => narrow({ search: target.value })} />
        <label class="check">
          <input type="checkbox" checked=${Boolean(place.everywhere)} onChange=${(/** @type {Input} */ { target }) => narrow({ everywhere: target.checked ? "1" : "" })} />
          All projects
        </label>
      </div>
      ${listing && html`
        <div class="chips" role="group" aria-label="Filter by state">
          ${Object.entries(SHELVES).map(([shelf, label]) => html`
            <${Button} aria-pressed=${shelf === (place.shelf ?? "all")} action=${() => narrow({ shelf: shelf === "all" ? "" : shelf })}>
              ${label} <span class="count">${listing.counts[shelf]}</span>
            <//>`)}
        </div>
        ${listing.warnings.map((warning) => html`<p class="notice warning">${warning}</p>`)}
        <${Rows} listing=${listing} />`}
    </main>`;
}
