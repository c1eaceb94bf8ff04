// Which character of the Markdown each character on the screen stands for. cmark gives that only for blocks, so within
// a block the two are walked side by side.
import { countWhile } from "./passages.js";
import { characterOf } from "./widgets.js";

/** The markers of quotes, lists, tasks, footnotes and alerts that start a block. */
const BLOCK_MARKERS = /(?:[ \t>]|(?:[-*+]|\d+[.)])(?=[ \t]))*(?:\[\^[^\]\s]+\]:|\[!\w+\](?=\s*\n))?/y;
const TASK_BOX = /\[.\uFE0F?\]\*?/uy;
/** Markup that has letters of its own: targets of links, images, footnotes' marks and tags. */
const MARKUP = /!\[[^\]]*\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])?|\]\((?:[^()]|\([^()]*\))*\)|\]\[[^\]]*\]|\[\^[^\]\s]+\]|<\/?[a-z]+(?: open)? ?\/?>/iy;
const ENTITY = /&#?\w+;/y;
/** Bounds the search for a character that the source does not have. */
const LONGEST_SKIP = 2000;
const INLINES = "a, code, del, em, strong";

/** @param {RegExp} sticky @param {string} text @param {number} at */
function matchAt(sticky, text, at) {
  sticky.lastIndex = at;
  return sticky.exec(text)?.[0] ?? "";
}

/** Of one part of the plan. It holds until that part's nodes change. */
export class SourceMap {
  /** @type {Text[]} */
  #nodes = [];
  /** Where each node starts in the part's text. @type {number[]} */
  #starts = [];
  /** For each character that has a source: its place on the screen, and its start and end there. */
  #places = /** @type {number[]} */ ([]);
  #from = /** @type {number[]} */ ([]);
  #to = /** @type {number[]} */ ([]);
  #part;
  #source;

  /** @param {HTMLElement} part @param {import("./passages.js").Source} source */
  constructor(part, source) {
    this.#part = part;
    this.#source = source;
    const screen = part.textContent ?? "";
    const walk = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    let [place, cursor, line] = [0, 0, 0];
    while (walk.nextNode()) {
      const node = /** @type {Text} */ (walk.currentNode);
      this.#nodes.push(node);
      this.#starts.push(place);
      const block = /** @type {HTMLElement | null | undefined} */ (node.parentElement?.closest("[data-first], .aside"));
      if (block?.dataset.first && node.data.trim()) {
        if (Number(block.dataset.first) > line) cursor = this.#startOf(block, (line = Number(block.dataset.first)));
        cursor = this.#align(screen, [place, place + node.length], [cursor, source.startOf(Number(block.dataset.last) + 1)]);
      }
      place += node.length;
    }
  }

  /** @param {HTMLElement} block @param {number} line */
  #startOf(block, line) {
    if (block.matches(".plan-file")) return this.#source.text.indexOf(": ", this.#source.startOf(line)) + 2;
    if (block.matches("pre")) return this.#source.startOf(block.dataset.info === undefined ? line : line + 1);
    let at = this.#source.startOf(line);
    at += matchAt(BLOCK_MARKERS, this.#source.text, at).length;
    return block.firstElementChild?.matches("input") ? at + matchAt(TASK_BOX, this.#source.text, at).length : at;
  }

  /** Returns how far it came in the source. @param {string} screen @param {number[]} shown @param {number[]} written */
  #align(screen, [place, end], [cursor, limit]) {
    const { text } = this.#source;
    for (; place < end; place++) {
      if (/\s/.test(screen[place])) continue;
      for (let at = cursor, left = LONGEST_SKIP; at < limit && left > 0; left--) {
        const special = "![]<&".includes(text[at]) ? matchAt(text[at] === "&" ? ENTITY : MARKUP, text, at) : "";
        // In code, it stands on the screen as it was typed.
        const written = special && !screen.startsWith(special, place) ? special : text[at];
        const shown = written.length === 1 ? written : written[0] === "&" ? characterOf(written) : "";
        if (shown && screen.startsWith(shown, place)) {
          this.#places.push(place);
          this.#from.push(at);
          this.#to.push((cursor = at + written.length));
          place += shown.length - 1;
          break;
        }
        at += written.length;
      }
    }
    return cursor;
  }

  /** How many mapped characters lie before a point of the DOM. @param {Node} node @param {number} offset */
  #countBefore(node, offset) {
    const before = new Range();
    before.setStart(this.#part, 0);
    before.setEnd(node, offset);
    const { length } = before.toString();
    return countWhile(this.#places, (place) => place < length);
  }

  /** @param {number} index Of a mapped character. @returns {[Text, number]} */
  #pointOf(index) {
    const at = countWhile(this.#starts, (start) => start <= this.#places[index]) - 1;
    return [this.#nodes[at], this.#places[index] - this.#starts[at]];
  }

  /** The first and last mapped characters within `range`, if it has any here. @param {Range} range */
  #endsOf(range) {
    const first = this.#part.contains(range.startContainer) ? this.#countBefore(range.startContainer, range.startOffset) : 0;
    const after = this.#part.contains(range.endContainer) ? this.#countBefore(range.endContainer, range.endOffset) : this.#places.length;
    return first < after ? [first, after - 1] : undefined;
  }

  /** @param {Range} range @returns {import("./passages.js").Span | undefined} */
  spanOf(range) {
    const ends = this.#endsOf(range);
    return ends && [this.#from[ends[0]], this.#to[ends[1]]];
  }

  /**
   * As `spanOf`, but a link or an emphasis that it enters or leaves is taken whole, so that its Markdown is not broken.
   * @param {Range} range
   * @returns {import("./passages.js").Span | undefined}
   */
  wholeSpanOf(range) {
    const ends = this.#endsOf(range);
    if (!ends) return undefined;
    const { text } = this.#source;
    const [head, tail] = ends.map((index) => this.#pointOf(index)[0]);
    /** Those around `node` and not around `other`, the outermost first. @param {Text} node @param {Text} other */
    const crossed = (node, other) => {
      const inlines = [];
      for (let up = node.parentElement; up?.matches(INLINES) && !up.contains(other); up = up.parentElement) inlines.unshift(up);
      return inlines[0]?.closest("pre") ? [] : inlines;
    };
    /** @param {Element} inline */
    const inner = (inline) => {
      const contents = new Range();
      contents.selectNodeContents(inline);
      return this.spanOf(contents) ?? [0, 0];
    };
    let [start, end] = [this.#from[ends[0]], this.#to[ends[1]]];
    const [[left], [entered]] = [crossed(head, tail), crossed(tail, head)];
    if (left) [start] = inner(left);
    while (left && "[*_~`<".includes(text[start - 1])) start--;
    if (entered) [, end] = inner(entered);
    if (entered) end += matchAt(/(?:[*_~`>]|\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])?)*/y, text, end).length;
    return [start, end];
  }

  /** Where the first character at or after a source offset starts. @param {number} offset */
  pointAfter(offset) {
    const index = countWhile(this.#from, (from) => from < offset);
    return index < this.#from.length ? this.#pointOf(index) : undefined;
  }

  /** Where the last character before a source offset ends. @param {number} offset @returns {[Text, number] | undefined} */
  pointBefore(offset) {
    const index = countWhile(this.#from, (from) => from < offset) - 1;
    if (index < 0) return undefined;
    const [node, at] = this.#pointOf(index);
    return [node, at + 1];
  }
}
