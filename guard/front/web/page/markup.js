// Finishes the server's HTML: lines of the source, task boxes, links and highlighted code.
import { h } from "./dom.js";

export const BLOCKS = "p, li, h1, h2, h3, h4, h5, h6, pre, tr";
/** Prism's patterns can be slow on long input. */
const LONGEST_HIGHLIGHTED = 20_000;

/**
 * Gives each block `data-first` and `data-last`.
 * @param {HTMLElement} section
 * @param {number} first The section's first and last lines.
 * @param {number} last
 */
function numberBlocks(section, first, last) {
  const blocks = /** @type {HTMLElement[]} */ ([...section.querySelectorAll(BLOCKS)]);
  const given = blocks.map((block) =>
    block.dataset.sourcepos
      ?.match(/^([1-9]\d*):\d+-(\d+)/)
      ?.slice(1)
      .map((line) => Number(line) + first - 1),
  );
  // What stands in for HTML has no place of its own, and lies between its neighbours.
  let before = first;
  blocks.forEach((block, at) => {
    const [start, end] = given[at] ?? [before, (given[at + 1]?.[0] ?? last + 1) - 1];
    block.dataset.first = String(start);
    block.dataset.last = String(Math.max(start, end));
    before = block.matches("li") ? start : Math.max(start, end);
  });
}

/** @param {HTMLElement} item @param {boolean} done */
function addBox(item, done) {
  const holder = item.firstElementChild?.matches("p") ? item.firstElementChild : item;
  const words = holder.firstChild;
  const box = words instanceof Text && words.data.match(/^\[(.\uFE0F?)\]\*?\s/u);
  if (!box) return;
  words.deleteData(0, box[0].length);
  const input = h("input", {
    type: "checkbox",
    disabled: true,
    checked: done,
    "aria-label": done ? "Done" : "Not done",
  });
  input.indeterminate = !done && box[1] !== " ";
  holder.prepend(input);
  item.classList.add("task");
}

/** @param {HTMLAnchorElement} link */
function tameLink(link) {
  const target = link.getAttribute("href") ?? "";
  link.title = target;
  if (/^(https?:\/\/|mailto:)/i.test(target)) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  else link.removeAttribute("href");
}

/** Code is highlighted as it nears the screen, so that a long plan opens at once. */
const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearScreen.unobserve(target);
      /** @type {any} */ (window).Prism.highlightElement(target);
      target.dispatchEvent(new Event("highlighted", { bubbles: true }));
    }
  },
  { rootMargin: "2000px" },
);

/**
 * @param {import("./types.js").Part} part
 * @param {number} lastLine
 * @param {Map<number, boolean>} tasks Whether the task on a line is done.
 */
export function sectionOf(part, lastLine, tasks) {
  const section = h("div", { class: "part" });
  // cmark has escaped all of the plan's own text, and the content policy would stop a script regardless.
  section.innerHTML = part.html;
  numberBlocks(section, part.line, lastLine);
  for (const item of section.querySelectorAll("li")) {
    const done = tasks.get(Number(item.dataset.first));
    if (done !== undefined) addBox(item, done);
  }
  section.querySelectorAll("a").forEach(tameLink);
  for (const wide of section.querySelectorAll("pre, table")) wide.setAttribute("tabindex", "0");
  for (const head of section.querySelectorAll("th:empty")) head.replaceWith(h("td"));
  for (const code of section.querySelectorAll("pre > code[class]")) {
    if ((code.textContent?.length ?? 0) < LONGEST_HIGHLIGHTED) nearScreen.observe(code);
  }
  if (part.plain)
    section.prepend(
      h("div", { class: "notice" }, "This block is too large to format, so it is shown as it was typed."),
    );
  return section;
}
