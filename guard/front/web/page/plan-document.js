import { h, moveFocus, together } from "./dom.js";
import { BLOCKS, sectionOf } from "./markup.js";
import { findInSource, findOnScreen } from "./passages.js";

/** @typedef {import("./types.js").Passage} Passage */

/** The sticky bar covers what lies above this. */
const TOP = 60;

/** @param {Node} node */
const blockAround = (node) =>
  /** @type {HTMLElement | null} */ (
    (node instanceof Element ? node : node.parentElement)?.closest("[data-first]") ?? null
  );

/** One version of a plan, rendered. */
export class PlanDocument {
  element = h("article", { class: "document", "aria-label": "The plan", onhighlighted: () => this.#paint() });
  version = 0;
  /** @type {string[]} With their line breaks. */
  #lines = [];
  /** @type {HTMLElement[]} */
  #blocks = [];
  /** @type {Record<string, {quote: string, line: number}[]>} */
  #marked = {};

  /** Keeps the passage at the top of the screen where it is. @param {import("./types.js").PlanText} text */
  display(text) {
    const anchors = this.#blocks
      .filter((block) => this.element.offsetParent && scrollY > 0 && block.getBoundingClientRect().top >= TOP)
      .slice(0, 20);
    const before = anchors.map((block) => ({
      words: block.textContent,
      line: Number(block.dataset.first),
      top: block.getBoundingClientRect().top,
    }));
    const focused = this.#blocks.findIndex((block) => block === document.activeElement);

    this.version = text.version;
    this.#lines = text.source.split(/(?<=\n|\r(?!\n))/);
    const tasks = new Map(text.open_tasks.map((line) => [line, false]));
    for (const line of text.done_tasks) tasks.set(line, true);
    const sections = text.parts.map((part, at) =>
      sectionOf(part, (text.parts[at + 1]?.line ?? this.#lines.length + 1) - 1, tasks),
    );
    this.element.replaceChildren(together(sections));
    this.#blocks = /** @type {HTMLElement[]} */ ([...this.element.querySelectorAll(BLOCKS)]);
    this.#levelHeadings();

    for (const { words, line, top } of before) {
      const distance = (/** @type {HTMLElement} */ block) => Math.abs(Number(block.dataset.first) - line);
      const [same] = this.#blocks
        .filter((block) => block.textContent === words)
        .sort((a, b) => distance(a) - distance(b));
      if (!same) continue;
      scrollBy(0, same.getBoundingClientRect().top - top);
      break;
    }
    this.#blocks[focused]?.setAttribute("tabindex", "-1");
    this.#blocks[focused]?.focus({ preventScroll: true });
    this.#paint();
  }

  headings() {
    return this.#blocks.filter((block) => block.matches("h1, h2, h3") && block.textContent);
  }

  /** @param {number} step */
  move(step) {
    moveFocus(
      this.#blocks.filter((block) => !block.matches("li > p:first-child")),
      step,
    );
  }

  /** @param {HTMLElement | undefined} block */
  reveal(block) {
    block?.setAttribute("tabindex", "-1");
    block?.focus({ preventScroll: true });
    block?.scrollIntoView({ block: block.matches("h1, h2, h3") ? "start" : "center" });
  }

  /** The innermost block at a line of the source. @param {number} line */
  blockAt(line) {
    return this.#blocks.findLast((block) => Number(block.dataset.first) <= line);
  }

  /** @returns {Passage | undefined} */
  selectedPassage() {
    const selection = getSelection();
    if (!selection?.toString().trim() || !this.element.contains(selection.anchorNode)) return undefined;
    const range = selection.getRangeAt(0);
    const first = blockAround(range.startContainer);
    if (!first) return undefined;
    const last = blockAround(range.endContainer) ?? first;
    const before = new Range();
    before.setStart(first, 0);
    before.setEnd(range.startContainer, range.startOffset);
    const source = this.#sourceOf(first, last);
    return this.#passage(first, source, ...findInSource(source, range.toString(), before.toString()));
  }

  /** @returns {Passage | undefined} */
  focusedPassage() {
    const block = this.#blocks.find((each) => each === document.activeElement);
    const source = block && this.#sourceOf(block, block);
    return block && source
      ? this.#passage(block, source, ...findInSource(source, block.textContent ?? "", ""))
      : undefined;
  }

  /** @param {"noted" | "chosen"} kind @param {{quote: string, line: number}[]} passages */
  mark(kind, passages) {
    this.#marked[kind] = passages;
    this.#paint();
  }

  /** Highlights leave the DOM alone, and so a selection too. */
  #paint() {
    for (const [kind, passages] of Object.entries(this.#marked)) {
      const ranges = passages.flatMap(({ quote, line }) => {
        const [first, last] = [line, line + quote.trimEnd().split("\n").length - 1].map((end) => this.blockAt(end));
        return first && last
          ? [findOnScreen(this.#blocks.slice(this.#blocks.indexOf(first), this.#blocks.indexOf(last) + 1), quote)]
          : [];
      });
      CSS.highlights?.set(kind, new Highlight(...ranges));
    }
  }

  /** Screen readers expect the page's title above them, and no level to be skipped. */
  #levelHeadings() {
    /** @type {string[]} */
    const open = [];
    for (const heading of this.#blocks.filter((block) => /^H\d$/.test(block.tagName))) {
      while (open.length > 0 && open[open.length - 1] >= heading.tagName) open.pop();
      heading.setAttribute("aria-level", String(open.push(heading.tagName) + 1));
    }
  }

  /** @param {HTMLElement} first @param {HTMLElement} last */
  #sourceOf(first, last) {
    return this.#lines
      .slice(Number(first.dataset.first) - 1, Math.max(Number(first.dataset.first), Number(last.dataset.last)))
      .join("");
  }

  /** @param {HTMLElement} block @param {string} source @param {number} start @param {number} end */
  #passage(block, source, start, end) {
    const quote = source.slice(start, end).trim();
    const line = Number(block.dataset.first) + source.slice(0, source.indexOf(quote, start)).split("\n").length - 1;
    return { quote, line, version: this.version };
  }
}
