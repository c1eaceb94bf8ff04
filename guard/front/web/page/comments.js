// The cards beside a plan: each comment and each box, level with its passage.
import { useLayoutEffect, useRef, useState } from "/hooks.js";
import { Composer, aimAt, focusBox, isComment, noteFor } from "./composer.js";
import { draftAt, draftsOf } from "./drafts.js";
import { changePlan, goTo } from "./loading.js";
import { planDocument } from "./plan-document.js";
import { openDialog, state, toast, update } from "./state.js";
import { Button, Question, html, inlineWords } from "./widgets.js";

/** @typedef {import("./types.js").Note} Note */
/** @typedef {import("./passages.js").Span} Span */
/** @typedef {import("./state.js").Review} Review */
/** @typedef {{key: string, span?: Span, note?: Note, draft?: import("./drafts.js").Draft}} Card */

const GAP = 10;

/** @param {Note} note */
const keyOf = (note) => `note-${note.id}`;

/** @param {Note} note @param {Review} review */
const spanOf = (note, { plan, text }) => (note.line > 0 && text.version === plan.version ? planDocument.source.spanOf(note) : undefined);

/** @param {Note} note */
async function revealPassage(note) {
  await goTo({ plan: state.place.plan });
  update({ active: keyOf(note) });
  const now = state.review?.comments.find(({ id }) => id === note.id);
  const span = now && state.review && spanOf(now, state.review);
  if (span) planDocument.reveal(planDocument.blockAt(span[0]));
}

/** A click on marked words leads to their card. @param {MouseEvent} event */
export function onDocumentClick({ clientX: x, clientY: y }) {
  const { review } = state;
  if (!review || !getSelection()?.isCollapsed) return;
  const hit = cardsOf(review, false).findLast(({ span, draft }) => {
    const boxes = (span && (!draft || draft.text) && planDocument.rangeOf(span)?.getClientRects()) || [];
    return [...boxes].some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
  });
  aimAt(undefined);
  if (hit) update({ active: hit.key });
}

/** @param {{note: Note}} props */
const WithdrawQuestion = ({ note }) => html`
  <${Question} title="Delete this comment?" answers=${[{ label: "Delete", tone: "danger", action: () => changePlan("withdraw", { id: note.id }) }]}>
    <p dir="auto">${note.text}</p>
  <//>`;

/** @param {Note["replies"][number]} reply */
const speakerOf = ({ author, by_person }) => (by_person ? author || "You" : author ? `${author}'s agent` : "Agent");

/** @param {Note} note */
function progressOf(note) {
  if (note.resolved) return ["resolved", "done"];
  if (note.replies.at(-1)?.by_person === false) return ["answered", "approved"];
  return note.received ? ["received", "ready"] : ["not received yet", ""];
}

/** @param {{note: Note, review: Review, where?: string}} props */
export function NoteCard({ note, review, where }) {
  const { id, quote, suggestion } = note;
  const [reply, rewording] = [`reply-${id}`, `rewording-${id}`];
  const [progress, tone] = progressOf(note);
  const isPlaced = note.line > 0;
  async function apply() {
    const { plan } = await changePlan("apply", { id, version: review.plan.version });
    toast(`Applied as version ${plan.version}.`);
  }
  /** @param {string} label @param {() => unknown} action */
  const link = (label, action) => html`<${Button} key=${label} class="quiet" action=${action}>${label}<//>`;
  return html`
    <div class="meta">
      ${isPlaced ? link(note.place || `Line ${note.line}`, () => revealPassage(note)) : html`<span>${where ?? (quote ? `On version ${note.version}` : "Whole plan")}</span>`}
      <span class="badges">
        ${note.outdated && html`<span class="badge">text is gone</span>`}
        ${note.reworded && html`<span class="badge">text has changed</span>`}
        <span class="badge ${tone}">${progress}</span>
      </span>
    </div>
    ${note.author && html`<p class="author"><strong><bdi>${note.author}</bdi></strong></p>`}
    ${quote && html`
      <blockquote dir="auto" class=${isPlaced && "leads"} onClick=${() => isPlaced && revealPassage(note)}>
        ${suggestion === null ? inlineWords(quote) : html`<del>${quote}</del>`}
      </blockquote>`}
    ${draftAt(rewording)
      ? html`<${Composer} slot=${rewording} label="Your comment" send="Save" />`
      : html`${suggestion && html`<blockquote dir="auto"><ins>${suggestion}</ins></blockquote>`}${note.text && html`<p dir="auto">${note.text}</p>`}`}
    ${note.replies.map((answer) => html`<p class="reply"><strong>${speakerOf(answer)}</strong> <bdi>${answer.text}</bdi></p>`)}
    ${draftAt(reply) && html`<${Composer} slot=${reply} label="Your reply" send="Send" />`}
    ${!draftAt(reply) && !draftAt(rewording) && html`
      <div class="buttons">
        ${suggestion !== null && isPlaced && !note.reworded && !note.resolved && link("Apply", apply)}
        ${!note.author && link("Edit", () => focusBox(rewording, { text: note.text, suggestion: suggestion ?? undefined }))}
        ${!note.author && link("Delete", () => openDialog(WithdrawQuestion, { note }))}
        ${link("Reply", () => focusBox(reply))}
        ${link(note.resolved ? "Reopen" : "Resolve", () => changePlan("resolve", { id, resolved: !note.resolved }))}
      </div>`}`;
}

/** The agent has resolved it with an answer since the last verdict, so it is not folded away yet. @param {Note} note @param {Review} review */
export function hasNewAnswer({ resolved, replies }, { plan }) {
  const last = replies.at(-1);
  return resolved && last?.by_person === false && last.time > plan.decided;
}

/** Those without a passage first. @param {Review} review @param {boolean} withResolved */
function cardsOf(review, withResolved) {
  const drafts = draftsOf().filter(isComment);
  const answered = new Set(drafts.map(({ slot }) => noteFor(slot)));
  /** @type {Card[]} */
  const cards = [
    ...review.comments
      .filter((note) => !note.spot && (withResolved || !note.resolved || hasNewAnswer(note, review) || answered.has(note)))
      .map((note) => ({ key: keyOf(note), span: spanOf(note, review), note })),
    ...drafts
      .filter(({ slot, spot }) => slot !== "comment" && !spot && !noteFor(slot))
      .map((draft) => ({ key: draft.slot, span: draft.passage && planDocument.source.find(draft.passage), draft })),
  ];
  return cards.sort((one, other) => (one.span?.[0] ?? -1) - (other.span?.[0] ?? -1));
}

/** Cards never overlap, and the active one is exactly level with its passage. @param {HTMLElement} margin @param {Card[]} cards */
function arrange(margin, cards) {
  // The order of the nodes stays, since moving one would take the focus from it.
  const elements = new Map([.../** @type {NodeListOf<HTMLElement>} */ (margin.querySelectorAll("[data-card]"))].map((card) => [card.dataset.card, card]));
  const origin = margin.getBoundingClientRect().top;
  const isBeside = planDocument.element.isConnected && getComputedStyle(margin).position === "relative";
  let bottom = 0;
  const places = cards.map(({ key, span }) => {
    const element = /** @type {HTMLElement} */ (elements.get(key));
    const wanted = span && isBeside ? planDocument.topOf(span) - origin - GAP : 0;
    const place = { key, element, wanted, top: Math.max(wanted, bottom), height: element.offsetHeight + GAP };
    bottom = place.top + place.height;
    return place;
  });
  const active = places.findIndex(({ key, wanted }) => key === state.active && wanted > 0);
  if (active >= 0) {
    places[active].top = places[active].wanted;
    for (let at = active - 1; at >= 0; at--) places[at].top = Math.min(places[at].top, places[at + 1].top - places[at].height);
    for (let at = active + 1; at < places.length; at++) places[at].top = Math.max(places[at].wanted, places[at - 1].top + places[at - 1].height);
  }
  places.forEach(({ element, top }, order) => {
    element.style.setProperty("--top", `${top}px`);
    element.style.order = String(order);
  });
  margin.style.setProperty("--height", `${bottom}px`);
}

/** @param {{review: Review}} props */
export function Comments({ review }) {
  const [withResolved, setWithResolved] = useState(false);
  const margin = useRef(/** @type {HTMLElement | null} */ (null));
  const cards = cardsOf(review, withResolved);
  const resolved = review.comments.filter((note) => note.resolved && !note.spot).length;

  useLayoutEffect(() => {
    const element = /** @type {HTMLElement} */ (margin.current);
    planDocument.mark("noted", cards.flatMap(({ span, note }) => (span && note && !note.resolved ? [span] : [])));
    planDocument.mark("chosen", cards.flatMap(({ span, key, draft }) => (span && (draft || key === state.active) ? [span] : [])));
    arrange(element, cards);
    const resizing = new ResizeObserver(() => requestAnimationFrame(() => current && arrange(element, cards)));
    let current = true;
    for (const box of [planDocument.element, ...element.children]) resizing.observe(box);
    return () => {
      current = false;
      resizing.disconnect();
    };
  });

  /** @param {Card} card */
  function draw({ key, note, draft }) {
    const activate = () => state.active !== key && update({ active: key });
    return html`
      <div key=${key} class="card ${note ? "note" : "box"} ${note?.resolved ? "resolved" : ""} ${key === state.active ? "active" : ""}"
        data-card=${key} data-note=${note?.id} onClick=${(/** @type {{target: Element}} */ { target }) => target.closest("button") || activate()}>
        ${note
          ? html`<${NoteCard} note=${note} review=${review} />`
          : html`<${Composer} slot=${key} label=${draft?.passage ? "Comment on this passage" : "Your reply to a deleted comment"} send="Comment" />`}
      </div>`;
  }

  return html`
    <aside class="comments" aria-labelledby="comments">
      <div class="heading">
        <h2 id="comments" class="label">Comments</h2>
        ${resolved > 0 && html`<${Button} class="quiet" aria-expanded=${withResolved} action=${() => setWithResolved(!withResolved)}>${resolved} resolved<//>`}
      </div>
      <${Composer} slot="comment" label="Comment on the whole plan" send="Comment" />
      ${review.comments.length + cards.length === 0 && !state.place.tab && html`
        <p class="muted hint">Select words and type to comment on them. Or walk the plan with <kbd>j</kbd> and <kbd>k</kbd>, and press <kbd>c</kbd>.</p>`}
      <div class="margin" ref=${margin}>
        ${cards.toSorted((one, other) => one.key.localeCompare(other.key, "en", { numeric: true })).map(draw)}
      </div>
    </aside>`;
}
