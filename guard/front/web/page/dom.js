/** @typedef {Node | string | false | null | undefined} Child A string is always text, never markup. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} attributes
 *   Functions are listeners: `onclick`.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(together(children));
  return element;
}

/** For lists too long to spread. @param {Child[]} children */
export function together(children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  return fragment;
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Fills `parent` anew if `data` has changed. Focus and the caret return to the control with the same `data-key`.
 * @param {HTMLElement} parent
 * @param {unknown} data
 * @param {() => Child[]} build
 */
export function show(parent, data, build) {
  const stamp = JSON.stringify(data);
  if (shown.get(parent) === stamp) return;
  shown.set(parent, stamp);
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(together(build()));
  const key = focused?.getAttribute("data-key");
  const successor = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
  if (successor instanceof HTMLTextAreaElement && focused instanceof HTMLTextAreaElement) {
    successor.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const place = /** @type {HTMLElement} */ (document.getElementById("toast"));
  place.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => (place.textContent = ""), 6000);
}

/** The server words its errors to follow "planguard: ". @param {unknown} error */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1).replace(/[^.?]$/, "$&.");
}

/**
 * A button whose action runs once at a time, and whose failure is shown.
 * @param {string} label
 * @param {() => unknown} action
 * @param {Record<string, string | boolean | undefined>} attributes
 */
export function button(label, action, attributes = {}) {
  let busy = false;
  async function onclick() {
    if (busy) return;
    busy = true;
    try {
      await action();
    } catch (error) {
      toast(sentence(error));
    }
    busy = false;
  }
  return h("button", { type: "button", "data-key": label, ...attributes, onclick }, label);
}

/** Ctrl+Enter in `area` presses `control`. @param {HTMLElement} area @param {HTMLElement} control */
export function submitsWith(area, control) {
  area.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) control.click();
  });
}

/** @param {string} title @param {Child[]} advice */
export const emptyState = (title, ...advice) =>
  h("div", { class: "empty" }, h("strong", {}, title), h("p", {}, ...advice));

/** @param {number} time */
export function ago(time) {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(time).toLocaleDateString(undefined, { day: "numeric", month: "short", year: "numeric" });
}

/** @param {import("./types.js").Plan} plan */
export function badges(plan) {
  const status = plan.deleted ? "deleted" : plan.status;
  return together([
    h("span", { class: `badge ${status}` }, status),
    plan.waiting && h("span", { class: "badge waiting" }, "waits for you"),
    plan.rejected && h("span", { class: "badge" }, "changes requested"),
    plan.changed_since_approval && h("span", { class: "badge" }, "changed since approval"),
  ]);
}

/** @param {{done: number, total: number}} progress */
export function progressBar({ done, total }) {
  const bar = h("progress", { value: done, max: total, "aria-label": "Tasks done" });
  return total > 0 && h("span", { class: "progress" }, bar, `${done}/${total}`);
}

export const brand = () => h("a", { class: "brand", href: "#" }, h("img", { src: "icon.svg", alt: "" }), "planguard");

/** The address of a place in the page. @param {Record<string, string | number>} place */
export const linkTo = (place) =>
  `#${new URLSearchParams(Object.entries(place).map(([name, value]) => [name, String(value)]))}`;

/** Moves the focus along `items`. @param {HTMLElement[]} items @param {number} step */
export function moveFocus(items, step) {
  const at = items.findIndex((item) => item === document.activeElement);
  const next = at < 0 ? items.find((item) => item.getBoundingClientRect().top > 100) : items[at + step];
  if (next && !next.matches("a")) next.tabIndex = -1;
  next?.focus();
}

/** A line of Markdown with its code spans, and without its bold and the targets of its links. @param {string} text */
export const inlineWords = (text) =>
  together(
    text
      .split("`")
      .map((piece, at) => (at % 2 ? h("code", {}, piece) : piece.replace(/\*\*|\[([^[\]]*)\]\([^()]*\)/g, "$1"))),
  );
