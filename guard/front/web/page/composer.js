// The boxes in which comments and replies are typed, and where typing goes.
import { call } from "./api.js";
import { discard, draftAt, draftsOf, forget, forgetSent, isTyped, newId, type } from "./drafts.js";
import { refresh } from "./loading.js";
import { planDocument } from "./plan-document.js";
import { state, update } from "./state.js";
import { Button, DraftArea, html, inlineWords, sendOnEnter } from "./widgets.js";

/** @typedef {import("./drafts.js").Draft} Draft */

/** The comment that a reply or a rewording is for, while there is one. @param {string} slot */
export const noteFor = (slot) => state.review?.comments.find(({ id }) => slot === `reply-${id}` || slot === `rewording-${id}`);

/** @param {Draft} draft */
export const isComment = ({ slot }) => /^(comment|passage|work|reply|rewording)/.test(slot);

/** A reply to a comment that has been deleted becomes a comment. @param {Draft | undefined} draft */
export async function sendComment(draft) {
  if (!draft || !isTyped(draft)) return;
  const note = noteFor(draft.slot);
  const route = draft.spot ? "work-comment" : !note ? "comment" : draft.slot.startsWith("reply") ? "reply" : "reword";
  const { quote, line, column, version } = draft.passage ?? {};
  const { text, suggestion } = draft;
  await call(route, { path: state.review?.plan.path, id: note?.id, text, suggestion, quote, line, column, version, ...draft.spot });
  const hadFocus = boxAt(draft.slot)?.contains(document.activeElement);
  forgetSent(draft);
  if (!draftAt(draft.slot) && hadFocus) leave(draft);
  await refresh();
}

/** @param {string} slot */
const boxAt = (slot) => document.querySelector(`[data-slot="${slot}"]`);

/** The keyboard goes on from the passage. @param {Draft} draft */
function leave({ slot, passage }) {
  if (state.active === slot || state.active === `note-${noteFor(slot)?.id}`) update({ active: "" });
  const span = passage && planDocument.source.find(passage);
  if (span) planDocument.focus(planDocument.blockAt(span[0]));
}

/** Opens the box if need be. @param {string} slot @param {Partial<Draft>} start */
export function focusBox(slot, start = {}) {
  if (!draftAt(slot)) type(slot, start);
  const area = boxAt(slot)?.querySelector("textarea");
  area?.focus({ preventScroll: slot.startsWith("passage") && planDocument.element.isConnected });
  area?.scrollIntoView({ block: "nearest" });
}

/**
 * Each passage has a box of its own, so what is typed stays with the words that it was typed for.
 * @param {import("./passages.js").Passage | undefined} passage Nothing closes an empty box.
 */
export function aimAt(passage) {
  /** @param {Draft} draft */
  const isSame = (draft) => passage && draft.passage && String(planDocument.source.find(draft.passage)) === String(planDocument.source.find(passage));
  draftsOf().filter((draft) => draft.passage && !isTyped(draft) && !isSame(draft)).forEach(forget);
  const slot = passage ? (draftsOf().find(isSame)?.slot ?? `passage-${newId()}`) : "";
  if (passage && !draftAt(slot)) type(slot, { passage });
  update({ active: slot });
}

/** @param {{slot: string, label: string, send: string}} props */
export function Composer({ slot, label, send }) {
  const draft = draftAt(slot);
  function cancel() {
    if (!draft) return;
    discard(draft);
    leave(draft);
  }
  function suggest() {
    type(slot, { suggestion: draft?.passage?.quote });
    /** @type {HTMLElement} */ (document.querySelector(`[data-slot="${slot}"] .source`)).focus();
  }
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key === "Escape" && draft && !isTyped(draft)) cancel();
    else sendOnEnter(event);
  }
  const suggests = draft?.suggestion !== undefined;
  return html`
    <div class="composer" data-slot=${slot} onKeyDown=${onKeyDown}>
      ${draft?.passage && html`<blockquote dir="auto" onClick=${() => focusBox(slot)}>${inlineWords(draft.passage.quote)}</blockquote>`}
      <${DraftArea} slot=${slot} aria-label=${label} placeholder=${label} />
      ${suggests && html`<label>Replace it with<${DraftArea} slot=${slot} field="suggestion" class="source" /></label>`}
      ${draft && html`
        <div class="buttons">
          <${Button} class="quiet" action=${cancel}>Cancel<//>
          ${draft.passage && !suggests && html`<${Button} action=${suggest}>Suggest<//>`}
          <${Button} class="primary sends" action=${() => sendComment(draftAt(slot))}>${send}<//>
        </div>`}
    </div>`;
}
