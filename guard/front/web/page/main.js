import { ApiError, call, enter } from "./api.js";
import { sentence } from "./dom.js";
import { ListView } from "./list-view.js";
import { PlanView } from "./plan-view.js";

const stage = /** @type {HTMLElement} */ (document.getElementById("view"));
const trouble = /** @type {HTMLElement} */ (document.getElementById("trouble"));
/** @type {import("./types.js").View | undefined} */
let view;

/** Shows why `work` failed, until something works again. @param {() => Promise<unknown>} work */
async function attempt(work) {
  try {
    await work();
    trouble.textContent = "";
    return true;
  } catch (error) {
    if (trouble.textContent !== sentence(error)) trouble.textContent = sentence(error);
    return false;
  }
}

async function navigate() {
  document.querySelector("dialog")?.close();
  const place = new URLSearchParams(location.hash.slice(1));
  const key = place.get("key");
  if (key) {
    place.delete("key");
    history.replaceState(null, "", `#${place}`);
    // A spent ticket is no matter in a tab that has the secret.
    await enter(key).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
    });
  }
  const path = place.get("plan");
  if (!(view instanceof PlanView && view.path === path)) {
    view = path ? new PlanView(path) : new ListView();
    stage.replaceChildren(view.element);
    scrollTo(0, 0);
  }
  if (view instanceof PlanView) view.place = place;
  await view.refresh(true);
}

/** The server answers `wait` at the watcher's next event, or after a moment without one. */
async function follow() {
  for (let seen = -1; ;) {
    const worked = await attempt(async () => {
      const { events } = await call("wait", { events: seen });
      if (document.hidden && events === seen) return;
      await view?.refresh(events !== seen);
      seen = events;
    });
    await new Promise((resume) => setTimeout(resume, worked ? 100 : 2000));
  }
}

addEventListener("hashchange", () => attempt(navigate));
document.addEventListener("selectionchange", () => view?.onSelect?.());
document.addEventListener("pointerup", () => view?.onSelect?.());
document.addEventListener("keydown", (event) => {
  const typing =
    event.target instanceof Element && event.target.closest("textarea, select, dialog, input:not([type=checkbox])");
  if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey) view?.onKey(event);
});

await attempt(navigate);
follow();
