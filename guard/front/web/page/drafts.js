// What has been typed and not sent. Each tab has its own drafts, which a reload keeps. The server gets a copy, so that
// another tab or a later run can offer them. Until it has one, the browser keeps it for the next tab on this port.
import { ApiError, call, sentence } from "./api.js";
import { state, toast, update } from "./state.js";

/**
 * @typedef {object} Draft
 * @property {string} id
 * @property {number} plan Its id, or 0 for a new plan.
 * @property {string} slot What it is for: "comment", "passage-…", "work-…", "reply-3", "rewording-3", "edit", "approve", "reject" or "new".
 * @property {string} text
 * @property {import("./passages.js").Passage} [passage]
 * @property {import("./types.js").Spot} [spot]
 * @property {string} [suggestion]
 * @property {number} [base] The version that an edit began from.
 * @property {string} [name] Of a new plan.
 */

const OUTBOX = "draft:";
const DELAY_MS = 150;

/** What the server has yet to hear. No `draft` means that it is gone. @type {Map<string, {plan: number, draft?: Draft}>} */
const unsaved = new Map();
/** An answer that was on its way may still list these. @type {Set<string>} */
const dropped = new Set();
let saving = false;
let timer = 0;

export const newId = () => crypto.randomUUID();
const openPlan = () => (state.place.plan ? (state.review?.plan.id ?? -1) : 0);

/** An open box with nothing in it is no typing. @param {Draft} draft */
export const isTyped = (draft) => Boolean(draft.text || draft.name || draft.base || draft.suggestion !== undefined);

export const draftsOf = (plan = openPlan()) => state.drafts.filter((draft) => draft.plan === plan);
/** @param {string} slot */
export const draftAt = (slot, plan = openPlan()) => draftsOf(plan).find((draft) => draft.slot === slot);

/** Those that other tabs hold, or held. @param {import("./types.js").KeptDraft[]} kept */
export const strays = (kept) => kept.filter(({ id }) => !dropped.has(id) && !state.drafts.some((draft) => draft.id === id));

/** @param {Storage} storage @param {string} key @param {unknown} value */
function store(storage, key, value) {
  storage.removeItem(key);
  try {
    storage.setItem(key, JSON.stringify(value));
  } catch {
    // Past the browser's quota, the server's copy remains.
  }
}

/** @param {string} id @param {number} plan @param {Draft} [draft] */
function report(id, plan, draft) {
  unsaved.set(id, { plan, draft });
  store(localStorage, OUTBOX + id, { plan, draft });
  clearTimeout(timer);
  timer = window.setTimeout(saveDrafts, DELAY_MS);
}

/** One that fails is left for the page's next look. */
export async function saveDrafts() {
  if (saving) return;
  saving = true;
  let unkept = "";
  let hasFailed = false;
  for (const [id, change] of unsaved) {
    try {
      await call("keep-draft", { id, ...change });
    } catch (error) {
      hasFailed = true;
      // The page says already that the server is away.
      if (error instanceof ApiError && [0, 401].includes(error.status)) break;
      if (change.draft) unkept = `What you have typed is only in this tab, since no copy could be kept. ${sentence(error)}`;
      continue;
    }
    if (unsaved.get(id) !== change) continue;
    unsaved.delete(id);
    localStorage.removeItem(OUTBOX + id);
  }
  saving = false;
  if (unsaved.size > 0 && !hasFailed) timer = window.setTimeout(saveDrafts, DELAY_MS);
  if (unkept !== state.unkept) update({ unkept });
}

/** @param {Draft[]} drafts */
function hold(drafts) {
  store(sessionStorage, "drafts", drafts.filter(isTyped));
  update({ drafts });
}

/** Changes the draft at `slot`, or starts it. @param {string} slot @param {Partial<Draft>} change */
export function type(slot, change, plan = openPlan()) {
  const old = draftAt(slot, plan);
  const draft = { text: "", ...old, ...change, id: old?.id ?? newId(), plan, slot };
  if (isTyped(draft) || (old && isTyped(old))) report(draft.id, plan, isTyped(draft) ? draft : undefined);
  hold([...state.drafts.filter((other) => other !== old), draft]);
}

/** @param {{id: string, plan: number}} draft */
export function forget({ id, plan }) {
  const own = state.drafts.find((draft) => draft.id === id);
  if (!own || isTyped(own)) report(id, plan);
  dropped.add(id);
  hold(state.drafts.filter((draft) => draft !== own));
}

/** What was typed while `sent` was on its way stays. @param {Draft | undefined} sent */
export function forgetSent(sent) {
  const now = sent && draftAt(sent.slot, sent.plan);
  if (!now) return;
  if (now.text === sent.text && now.suggestion === sent.suggestion) forget(now);
  else if (now.text.startsWith(sent.text)) type(now.slot, { text: now.text.slice(sent.text.length) }, now.plan);
}

/** It joins what is at its slot. An edit cannot, so the two change places. @param {Draft} draft */
function takeUp(draft) {
  const own = draftAt(draft.slot, draft.plan);
  if (own?.base) report(newId(), own.plan, own);
  const text = own?.text && !own.base ? `${own.text}\n\n${draft.text}` : draft.text;
  type(draft.slot, { ...draft, text }, draft.plan);
}

/** @param {Draft} draft */
export function discard(draft) {
  forget(draft);
  if (isTyped(draft)) toast("Your typing is discarded.", { label: "Undo", run: () => takeUp(draft) });
}

/** @param {import("./types.js").KeptDraft} stray @param {"take" | "discard"} fate */
export async function settleStray({ id }, fate) {
  const draft = { ...(await call("draft", { plan: openPlan(), id })), id };
  if (fate === "discard") return discard(draft);
  takeUp(draft);
  forget(draft);
}

/** Another tab may have taken the server's copy of a draft that this one still holds. @param {import("./types.js").KeptDraft[]} kept */
export function checkCopies(kept) {
  for (const draft of draftsOf().filter(isTyped)) {
    if (!unsaved.has(draft.id) && !kept.some(({ id }) => id === draft.id)) report(draft.id, draft.plan, draft);
  }
}

export function recoverDrafts() {
  for (const key of Object.keys(localStorage).filter((name) => name.startsWith(OUTBOX))) {
    unsaved.set(key.slice(OUTBOX.length), JSON.parse(localStorage[key]));
  }
  /** @type {Draft[]} */
  const held = JSON.parse(sessionStorage.getItem("drafts") ?? "[]");
  // Under new ids, since a duplicated tab starts with its origin's.
  for (const draft of held) type(draft.slot, draft, draft.plan);
  held.forEach(forget);
  addEventListener("beforeunload", (event) => {
    if ((state.trouble || state.unkept) && [...unsaved.values()].some(({ draft }) => draft)) event.preventDefault();
  });
}
