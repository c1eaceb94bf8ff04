// What has been typed and not sent. It outlasts a live update, a reload and a crash of the browser.
import { h } from "./dom.js";

/** @type {Map<string, any>} */
const held = new Map();

/** @param {string} key */
export const draftOf = (key) => (held.has(key) ? held.get(key) : JSON.parse(localStorage.getItem(key) ?? "null"));

/** @param {string} key @param {unknown} value Nothing forgets it. */
export function keepDraft(key, value = null) {
  held.set(key, value);
  localStorage.removeItem(key);
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Past the browser's quota, a draft lasts as long as the tab.
  }
}

/** A text area whose text is kept under `key`. @param {string} key @param {Record<string, string | number>} attributes */
export function draftArea(key, attributes) {
  /** @type {HTMLTextAreaElement} */
  const area = h("textarea", { "data-key": key, ...attributes, oninput: () => keepDraft(key, area.value) });
  area.value = draftOf(key) ?? "";
  return area;
}
