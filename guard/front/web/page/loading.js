// Keeps the state in step with the address and the server.
import { ApiError, call, enter, sentence } from "./api.js";
import { loadBoard } from "./board.js";
import { checkCopies, saveDrafts } from "./drafts.js";
import { planDocument } from "./plan-document.js";
import { amendPlace, linkTo, placeInAddress, state, update } from "./state.js";

/** @typedef {import("./state.js").Review} Review */

export const PAGE_OF_PLANS = 100;
/** Without a watcher, a new file makes no event until someone looks. Nor does an agent that changes its mode. */
const LIST_EVERY_MS = 5000;

let turn = Promise.resolve();
let nextListing = 0;
let nextBoard = 0;
/** The view whose scroll position is being kept. Empty between views. */
let settledView = "";

const viewName = () => `scroll:${state.place.plan ?? ""} ${state.place.tab ?? ""}`;

function followBoard() {
  nextBoard = performance.now() + LIST_EVERY_MS;
  return loadBoard().catch(() => {
    // The plan or the list says what is wrong, and the last board stays.
  });
}

async function loadList() {
  const { place } = state;
  const listing = await call("plans", {
    search: place.search,
    shelf: place.shelf ?? "all",
    all_projects: Boolean(place.everywhere),
    limit: Number(place.limit) || PAGE_OF_PLANS,
  });
  // After the list, which has made any new file known.
  await followBoard();
  if (place !== state.place) return;
  nextListing = performance.now() + LIST_EVERY_MS;
  update({ listing });
  checkCopies(listing.drafts);
}

async function loadPlan() {
  const { place, review: old } = state;
  /** @type {import("./types.js").PlanState} */
  const found = await call("plan", { path: place.plan });
  const { path, version: latest } = found.plan;
  const version = Number(place.version) || latest;
  /** @type {import("./types.js").PlanText} */
  const text = old?.text.version === version ? old.text : await call("text", { path, version });
  // A tab in the background looks again when it is shown.
  if (found.read === 0 && !place.tab && !document.hidden && place === state.place) {
    await call("read", { path, version: (found.read = version) }).catch(() => {
      // Beside a read-only store, nothing can be approved either.
    });
  }
  const isKnown = old?.read === found.read && old.plan.version === latest;
  /** @type {import("./types.js").Comparison | undefined} */
  const unread = isKnown ? old.unread : found.read === latest ? undefined : await call("compare", { path, from: found.read, to: latest });
  if (place !== state.place) return;

  if (path !== place.plan) amendPlace({ plan: path });
  // In one step, so that the buttons never name a version that is not on the screen.
  planDocument.keepingPlace(() => {
    if (text !== old?.text || path !== old.plan.path) planDocument.display(text, path, old !== undefined);
    update({ review: { ...found, text, unread: unread?.differs ? unread : undefined } });
  });
  checkCopies(found.drafts);
}

async function load() {
  const { place } = state;
  try {
    await (place.plan ? loadPlan() : loadList());
  } catch (error) {
    return update({ trouble: sentence(error) });
  }
  update({ trouble: "", looks: state.looks + 1 });
  saveDrafts();
  if (place.plan !== state.place.plan || (place.plan && !state.review)) return;
  if (settledView !== viewName()) scrollTo(0, Number(sessionStorage.getItem((settledView = viewName()))));
  if (state.place.section) {
    planDocument.revealSection(state.place.section);
    amendPlace({ section: undefined });
  }
}

/** One at a time, so that an older answer never covers a newer one. A failure shows until something works again. */
export const refresh = () => (turn = turn.then(load));

export const refreshBoard = () => (turn = turn.then(followBoard));

/** A change to the open plan, after which the page is up to date. @param {string} route @param {object} input */
export async function changePlan(route, input) {
  try {
    return await call(route, { path: state.review?.plan.path, ...input });
  } finally {
    await refresh();
  }
}

export async function followAddress() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key) {
    history.replaceState(null, "", linkTo({ ...placeInAddress(), ...{ key: undefined } }));
    // A spent ticket is no matter in a browser that has the secret.
    await enter(key).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
    });
  }
  const place = placeInAddress();
  const stays = place.plan === state.place.plan;
  if (!stays || place.tab !== state.place.tab) settledView = "";
  update({ place, dialog: undefined, drawer: false, ...(stays ? {} : { review: undefined, active: "" }) });
  await refresh();
}

/** @param {Parameters<typeof linkTo>[0]} place */
export function goTo(place) {
  if (linkTo(place) !== linkTo(state.place)) history.pushState(null, "", linkTo(place));
  return followAddress();
}

/** Or until the board is due, since the title of a hidden tab matters most. */
function untilShown() {
  const signal = AbortSignal.timeout(Math.max(0, nextBoard - performance.now()));
  return new Promise((resume) => {
    signal.onabort = resume;
    document.addEventListener("visibilitychange", resume, { signal });
  });
}

/** The server answers `wait` at the watcher's next event, or after a moment without one. */
export async function followServer() {
  history.scrollRestoration = "manual";
  addEventListener("scroll", () => settledView && sessionStorage.setItem(settledView, String(scrollY)));
  for (let seen = -1; ; ) {
    // A browser gives one server six connections, which waiting tabs must not use up.
    for (; document.hidden; seen = -1) {
      await untilShown();
      await refreshBoard();
      saveDrafts();
    }
    const { events } = await call("wait", { events: seen }).catch(() => ({ events: -1 }));
    const isDue = state.place.plan || performance.now() > nextListing;
    if (events !== seen || events < 0 || isDue) await refresh();
    if (events >= 0 && ((events !== seen && state.place.plan) || performance.now() > nextBoard)) await refreshBoard();
    seen = events;
    await new Promise((resume) => setTimeout(resume, events < 0 ? 2000 : 100));
  }
}
