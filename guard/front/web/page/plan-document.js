// The open plan's text. Preact leaves these nodes alone: a plan may have a million, and a selection lives in them.
import { BLOCKS, joinSections, sectionOf } from "./markup.js";
import { Source, countWhile } from "./passages.js";
import { beginPictures } from "./pictures.js";
import { SourceMap } from "./source-map.js";
import { moveFocus } from "./widgets.js";

/** @typedef {import("./passages.js").Span} Span */

/** The sticky bar covers what lies above this. */
const TOP = 60;
/** Prism's patterns can be slow on long input. */
const LONGEST_HIGHLIGHTED = 20_000;

/** @param {Node} node */
function contentsOf(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range;
}

class PlanDocument {
  element = Object.assign(document.createElement("article"), { className: "document", ariaLabel: "The plan" });
  source = new Source("", 0);
  /** @type {HTMLElement[]} */
  headings = [];
  /** @type {{start: number, element: HTMLElement, map?: SourceMap}[]} */
  #parts = [];
  /** @type {HTMLElement[]} */
  #blocks = [];
  /** @type {Record<string, Span[]>} */
  #marked = {};

  /** Code is highlighted as it nears the screen, so that a long plan opens at once. */
  #nearScreen = new IntersectionObserver(
    (entries) => {
      const selection = getSelection();
      const codes = entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target);
      const selected = codes.some((code) => selection?.containsNode(code, true)) && this.#selectedSpan("spanOf");
      for (const code of codes) {
        this.#nearScreen.unobserve(code);
        /** @type {any} */ (window).Prism.highlightElement(code);
        delete this.#parts.find((part) => part.element.contains(code))?.map;
      }
      if (selected) this.#select(selected);
      for (const [kind, spans] of Object.entries(this.#marked)) this.#paint(kind, spans);
    },
    { rootMargin: "2000px" },
  );

  /** @param {import("./types.js").PlanText} text @param {string} path @param {boolean} isSamePlan */
  display(text, path, isSamePlan) {
    const folds = new Map(isSamePlan ? [...this.element.querySelectorAll("details")].map((fold) => [fold.textContent, fold.open]) : []);
    this.source = new Source(text.source, text.version);
    const tasks = new Map(text.open_tasks.map((line) => [line, false]));
    for (const line of text.done_tasks) tasks.set(line, true);
    beginPictures(isSamePlan);
    const sections = document.createDocumentFragment();
    const names = new Map(text.files.map(({ line, name }) => [line, name]));
    const files = new Set(names.values());
    let file = "";
    this.#parts = text.parts.map((part, at) => {
      file = names.get(part.line) ?? file;
      const lastLine = (text.parts[at + 1]?.line ?? this.source.starts.length + 1) - 1;
      const element = sections.appendChild(sectionOf(part, lastLine, { path, source: this.source, tasks, file, files }));
      return { start: this.source.startOf(part.line), element };
    });
    this.element.replaceChildren(sections);
    joinSections(this.element, path);
    // One whose text has changed opens again.
    for (const fold of this.element.querySelectorAll("details")) fold.open = folds.get(fold.textContent) ?? fold.open;
    this.#blocks = /** @type {HTMLElement[]} */ ([...this.element.querySelectorAll(BLOCKS)]).filter((block) => block.dataset.first);
    this.headings = this.#blocks.filter((block) => block.matches(files.size > 0 ? "h1, h2" : "h1, h2, h3") && block.textContent);
    this.#marked = {};
    this.#nearScreen.disconnect();
    for (const code of this.element.querySelectorAll("pre > code[class]")) {
      // Prism would drop the marks on invisible characters.
      if ((code.textContent?.length ?? 0) < LONGEST_HIGHLIGHTED && !code.firstElementChild) this.#nearScreen.observe(code);
    }
  }

  /** Afterwards the same words are selected, focused and at the top of the screen. @param {() => void} change */
  keepingPlace(change) {
    if (!this.element.isConnected) return change();
    const { source } = this;
    /** @param {Span | undefined} span */
    const passageAt = (span) => span && source.passageAt(span);
    const selected = passageAt(this.#selectedSpan("spanOf"));
    const focused = passageAt(this.#focusedSpan());
    const first = countWhile(this.#parts, (part) => part.element.getBoundingClientRect().bottom < TOP);
    const landmarks = (scrollY > 0 ? this.#parts.slice(first, first + 2) : [])
      .flatMap((part) => [.../** @type {NodeListOf<HTMLElement>} */ (part.element.querySelectorAll("[data-first]"))])
      .filter((block) => block.getBoundingClientRect().top >= TOP)
      .slice(0, 20)
      .map((block) => ({ block, top: block.getBoundingClientRect().top }));

    change();

    for (const { block, top } of landmarks) {
      const line = Number(block.dataset.first);
      const span = block.isConnected ? undefined : this.source.find(source.passageAt([source.startOf(line), source.startOf(line + 1)]));
      const same = block.isConnected ? block : span && this.blockAt(span[0]);
      if (!same) continue;
      const moved = same.getBoundingClientRect().top - top;
      if (Math.abs(moved) >= 1) scrollBy(0, moved);
      break;
    }
    if (this.source === source) return;
    const [focus, selection] = [focused, selected].map((passage) => passage && this.source.find(passage));
    if (focus) this.focus(this.blockAt(focus[0]));
    if (selection) this.#select(selection);
  }

  /** @param {number} step */
  move(step) {
    moveFocus(this.#blocks.filter((block) => !block.matches("li > p:first-child") && block.checkVisibility()), step);
  }

  /** @param {HTMLElement | undefined} block */
  focus(block) {
    if (block && block.tabIndex < 0) block.tabIndex = -1;
    block?.focus({ preventScroll: true });
  }

  /** @param {HTMLElement | undefined} block */
  reveal(block) {
    for (let fold = block?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
    this.focus(block);
    block?.scrollIntoView({ block: block.matches("h1, h2, h3, h4, h5, h6") ? "start" : "center" });
  }

  /** @param {string} name */
  revealSection(name) {
    const found = this.element.querySelector(`[data-section="${CSS.escape(name.toLowerCase())}"]`);
    if (found instanceof HTMLElement) this.reveal(found);
  }

  /** The innermost block at an offset of the source. @param {number} offset @returns {HTMLElement | undefined} */
  blockAt(offset) {
    const line = this.source.lineAt(offset);
    return this.#blocks[Math.max(0, countWhile(this.#blocks, (block) => Number(block.dataset.first) <= line) - 1)];
  }

  selectedPassage() {
    const span = this.#selectedSpan("wholeSpanOf");
    return span && this.source.passageAt(span);
  }

  focusedPassage() {
    const span = this.#focusedSpan();
    return span && this.source.passageAt(span);
  }

  /** Nothing if the screen shows none of it. @param {Span} span */
  rangeOf([start, end]) {
    const [head, tail] = [start, end - 1].map((offset) => Math.max(0, countWhile(this.#parts, (part) => part.start <= offset) - 1));
    const from = this.#mapOf(head)?.pointAfter(start) ?? this.#mapOf(head + 1)?.pointAfter(start);
    const to = this.#mapOf(tail)?.pointBefore(end) ?? this.#mapOf(tail - 1)?.pointBefore(end);
    if (!from || !to) return undefined;
    const range = new Range();
    range.setStart(...from);
    range.setEnd(...to);
    return range.collapsed ? undefined : range;
  }

  /** From the top of the window. @param {Span} span */
  topOf(span) {
    const block = this.blockAt(span[0]);
    const fold = block?.closest("details:not([open])");
    return (fold ?? this.rangeOf(span) ?? block ?? this.element).getBoundingClientRect().top;
  }

  /** Highlights leave the DOM alone, and so a selection too. @param {string} kind Its name in document.css. @param {Span[]} spans */
  mark(kind, spans) {
    if (String(this.#marked[kind]) !== String(spans)) this.#paint(kind, (this.#marked[kind] = spans));
  }

  /** An empty span is where words were removed. @param {Span[]} spans */
  markChanges(spans) {
    if (String(this.#marked.added) === String(spans)) return;
    this.mark("added", spans);
    for (const block of this.element.querySelectorAll(".changed, .shortened")) block.classList.remove("changed", "shortened");
    for (const [start, end] of spans) if (start < end) this.blockAt(start)?.classList.add("changed");
    for (const [start] of spans) {
      const block = this.blockAt(start);
      block?.classList.toggle("shortened", !block.matches(".changed"));
    }
  }

  /** @param {string} kind @param {Span[]} spans */
  #paint(kind, spans) {
    const highlight = new Highlight(...spans.flatMap((span) => this.rangeOf(span) ?? []));
    highlight.priority = ["added", "noted", "chosen"].indexOf(kind);
    CSS.highlights.set(kind, highlight);
  }

  /** @param {number} index @returns {SourceMap | undefined} */
  #mapOf(index) {
    const part = this.#parts[index];
    return part && (part.map ??= new SourceMap(part.element, this.source));
  }

  /** @param {Range} range @param {"spanOf" | "wholeSpanOf"} how @returns {Span | undefined} */
  #spanOf(range, how) {
    const touched = this.#parts.flatMap((part, index) => (range.intersectsNode(part.element) ? index : []));
    const spans = [...new Set([...touched.slice(0, 2), ...touched.slice(-2)])].flatMap((index) => this.#mapOf(index)?.[how](range) ?? []);
    return spans.length > 0 ? [spans[0], spans[spans.length - 1]] : undefined;
  }

  /** @param {"spanOf" | "wholeSpanOf"} how */
  #selectedSpan(how) {
    const selection = getSelection();
    return selection && !selection.isCollapsed && this.element.contains(selection.anchorNode) ? this.#spanOf(selection.getRangeAt(0), how) : undefined;
  }

  #focusedSpan() {
    const focused = document.activeElement;
    return focused && this.element.contains(focused) ? this.#spanOf(contentsOf(focused), "wholeSpanOf") : undefined;
  }

  /** @param {Span} span */
  #select(span) {
    const range = this.rangeOf(span);
    if (range) getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  }
}

export const planDocument = new PlanDocument();
