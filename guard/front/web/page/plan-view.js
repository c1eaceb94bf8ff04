import { useLayoutEffect, useMemo, useRef } from "/hooks.js";
import { waitingPlans } from "./board.js";
import { BuildTab } from "./build-tab.js";
import { ChangesTab } from "./changes-tab.js";
import { Comments, onDocumentClick } from "./comments.js";
import { aimAt, focusBox } from "./composer.js";
import { draftAt } from "./drafts.js";
import { EditTab } from "./edit-tab.js";
import { HistoryTab } from "./history-tab.js";
import { LinkedFile } from "./linked-file.js";
import { changePlan, goTo } from "./loading.js";
import { planDocument } from "./plan-document.js";
import { SidePanel } from "./side-panel.js";
import { linkTo, state, toast, update } from "./state.js";
import { Strays } from "./strays.js";
import { VerdictButtons } from "./verdict.js";
import { Badges, Brand, Button, Progress, html } from "./widgets.js";

/** @typedef {import("./state.js").Review} Review */

/** By the address's `tab`, in the order of their keys. @type {Record<string, {label: string, view: (props: {review: Review}) => unknown}>} */
const TABS = {
  "": { label: "Plan", view: PlanTab },
  changes: { label: "Changes", view: ChangesTab },
  build: { label: "Build", view: BuildTab },
  edit: { label: "Edit", view: EditTab },
  history: { label: "History", view: HistoryTab },
};
const MOST_MARKED_CHANGES = 2000;

/** Where the newer text differs, leaving out ticks. @param {import("./types.js").Run[]} runs */
function changedSpans(runs) {
  const { source } = planDocument;
  /** @type {import("./passages.js").Span[]} */
  const spans = [];
  // The comparison has one character for each line end, so the place is kept by line.
  let [line, column] = [1, 0];
  for (const { kind, text } of runs) {
    if (spans.length >= MOST_MARKED_CHANGES) break;
    for (const [at, piece] of (kind === "removed" ? [""] : text.split("\n")).entries()) {
      if (at > 0) [line, column] = [line + 1, 0];
      const start = source.startOf(line) + column;
      column += piece.length;
      const isTick = /^\[.\]/u.test(source.text.slice(start - 1, start + 3));
      if ((kind === "removed" ? text : kind === "added" ? piece : "").trim() && !isTick) spans.push([start, start + piece.length]);
    }
  }
  return spans.slice(0, MOST_MARKED_CHANGES);
}

/** @param {{review: Review}} props */
function PlanTab({ review: { plan, text, unread } }) {
  const holder = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    let timer = 0;
    const aim = () => {
      const passage = planDocument.selectedPassage();
      if (passage) aimAt(passage);
    };
    const aimSoon = () => {
      clearTimeout(timer);
      timer = window.setTimeout(aim, 200);
    };
    const listening = new AbortController();
    document.addEventListener("selectionchange", aimSoon, listening);
    planDocument.element.addEventListener("pointerup", aim, listening);
    holder.current?.append(planDocument.element);
    return () => {
      clearTimeout(timer);
      listening.abort();
    };
  }, []);
  const spans = useMemo(() => (unread && text.version === plan.version ? changedSpans(unread.runs) : []), [unread, text]);
  useLayoutEffect(() => planDocument.markChanges(spans));
  return html`<div ref=${holder} onClick=${onDocumentClick} />`;
}

/** No key gives a verdict, or opens its dialog. @param {KeyboardEvent} event @param {Review} review */
export function onPlanKey(event, review) {
  const { key } = event;
  const selected = planDocument.selectedPassage();
  const pressesControl = (key === " " || key === "Enter") && event.target instanceof Element && event.target.closest("a, button, summary");
  if (selected && key !== "Escape") aimAt(selected);
  const slot = state.active.replace("note", "reply");
  const hasCard = draftAt(slot) || review.comments.some(({ id }) => slot === `reply-${id}`);
  if (hasCard && !pressesControl && ([...key].length === 1 || ["Enter", "Dead", "Process"].includes(key))) {
    // The key itself lands in the box.
    focusBox(slot);
    if (key !== "Enter") return;
  } else if (key === "Escape") {
    getSelection()?.removeAllRanges();
    aimAt(undefined);
    update({ drawer: false });
  } else if (key === "c") {
    aimAt(planDocument.focusedPassage());
    focusBox(state.active || "comment");
  } else if (key === "j" || key === "k") {
    planDocument.move(key === "j" ? 1 : -1);
  } else if (Object.keys(TABS)[Number(key) - 1] !== undefined) {
    goTo({ plan: review.plan.path, tab: Object.keys(TABS)[Number(key) - 1] });
  } else {
    return;
  }
  event.preventDefault();
}

/** @param {{review: Review, tab: string}} props */
function Notice({ review: { plan, text, read, unread, versions }, tab }) {
  const { path } = plan;
  async function restore() {
    const restored = await changePlan("restore", { version: plan.version, from: text.version });
    toast(`Restored as version ${restored.plan.version}.`);
    await goTo({ plan: restored.plan.path });
  }
  const restoring = html`<${Button} action=${restore}>Restore version ${text.version}<//>`;
  if (plan.on_branch) return html`<div class="notice">This plan is on the branch ${plan.on_branch}. Switch to that branch to work on it.</div>`;
  const gone = plan.place.worktree && !plan.place.project ? "This plan went with its worktree. Restoring writes it into this project." : "This plan is deleted.";
  if (plan.deleted) return html`<div class="notice"><span>${gone} Its versions are kept.</span>${restoring}</div>`;
  const changes = html`<a href=${linkTo({ plan: path, tab: "changes", from: read })}>See what changed</a>`;
  if (text.version !== plan.version) {
    const newest = versions[versions.length - 1].version;
    return html`
      <div class="notice">
        <span>This is version ${text.version} of ${newest}.${newest !== plan.version && ` The file holds version ${plan.version}.`}</span>
        ${tab === "changes" && unread && changes}
        <a href=${linkTo({ plan: path })}>Go to the latest</a>
        ${tab !== "changes" && restoring}
      </div>`;
  }
  if (!unread || read === 0 || tab === "changes") return null;
  return html`
    <div class="notice unread">
      <span>Changed since you read version ${read}</span>
      ${changes}
      ${!tab && html`<${Button} action=${() => changePlan("read", { version: text.version })}>Mark as read<//>`}
    </div>`;
}

/** @param {{review: Review}} props */
const TeamNotice = ({ review: { team_news, next_step } }) =>
  (team_news.length > 0 || next_step) && html`
    <section class="notice team" aria-label="Your team">
      <ul>${[...team_news, ...next_step.split("\n").filter(Boolean)].map((line) => html`<li dir="auto">${line}</li>`)}</ul>
    </section>`;

/** After an approval that started no turn. @param {{review: Review}} props */
function StartNotice({ review: { plan, starts } }) {
  if (plan.status !== "approved" || !state.board.some((entry) => entry.wants_start && entry.plan === plan.path)) return null;
  const { by_hand, message } = starts.approve;
  const start = async () => toast((await changePlan("start", {})).start);
  return html`
    <div class="notice">
      <span>The agent has not started. ${by_hand && message}</span>
      ${!by_hand && html`<${Button} class="good" action=${start}>Start<//>`}
    </div>`;
}

/** @param {{review?: Review}} props */
export function PlanView({ review }) {
  const list = linkTo(JSON.parse(sessionStorage.getItem("list") ?? "{}"));
  if (!review) return html`<header class="bar"><${Brand} /><a class="crumb" href=${list}>Plans</a></header>`;
  const { plan } = review;
  const waiting = waitingPlans();
  const tab = Object.keys(TABS).find((name) => name === state.place.tab) ?? "";
  return html`
    <header class="bar of-plan">
      <${Button} class="opens-drawer" aria-expanded=${state.drawer} action=${() => update({ drawer: !state.drawer })}>Contents<//>
      <${Brand} />
      <a class="crumb" href=${list}>Plans</a>
      <span class="crumb name" title=${plan.path}><bdi>${plan.title || plan.name}</bdi></span>
      <${Badges} plan=${plan} />
      ${waiting.length > 0 && html`<a class="next" href=${linkTo({ plan: waiting[0].plan })} title=${waiting[0].title}>Next waiting <span class="badge waiting">${waiting.length}</span></a>`}
      <div class="actions"><${VerdictButtons} review=${review} /></div>
    </header>
    <div class="columns">
      <${SidePanel} review=${review} />
      <main>
        <h1 class="unseen">${plan.title || plan.name}</h1>
        <${Strays} kept=${review.drafts} />
        <${StartNotice} review=${review} />
        <${Notice} review=${review} tab=${tab} />
        <${TeamNotice} review=${review} />
        <div class="card">
          <nav class="tabs" aria-label="Views of the plan">
            ${Object.entries(TABS).map(([name, { label }]) => html`
              <a href=${linkTo({ plan: plan.path, tab: name })} aria-current=${name === tab ? "page" : undefined}>${label}</a>`)}
            <${Progress} ...${plan.progress} />
          </nav>
          <div class="sheet"><${TABS[tab].view} review=${review} /></div>
        </div>
      </main>
      <${Comments} review=${review} />
    </div>
    ${state.place.open && html`<${LinkedFile} path=${plan.path} target=${state.place.open} />`}`;
}
