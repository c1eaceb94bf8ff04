// Places in one version's Markdown, as offsets into its text.

/** @typedef {[start: number, end: number]} Span */

/**
 * Some words of one version, with enough around them to find them in the next.
 * @typedef {{quote: string, line: number, column: number, version: number, start: number, before: string, after: string}} Passage
 */

const CONTEXT = 80;
const MOST_RIVALS = 2000;

/** @param {string} one @param {string} other @param {1 | -1} step From the start, or from the end. */
function sharedLength(one, other, step) {
  const at = (/** @type {number} */ length) => (step > 0 ? length : -1 - length);
  let length = 0;
  while (length < one.length && one.at(at(length)) === other.at(at(length))) length++;
  return length;
}

export class Source {
  /** @type {WeakMap<Passage, Span | undefined>} */
  #found = new WeakMap();

  /** @param {string} text @param {number} version */
  constructor(text, version) {
    this.text = text;
    this.version = version;
    this.starts = [0];
    for (const lineEnd of text.matchAll(/\r\n?|\n/g)) this.starts.push(lineEnd.index + lineEnd[0].length);
  }

  /** Lines count from 1. @param {number} line */
  startOf(line) {
    return this.starts[line - 1] ?? this.text.length;
  }

  /** @param {number} line */
  line(line) {
    return this.text.slice(this.startOf(line), this.startOf(line + 1));
  }

  /** @param {number} offset */
  lineAt(offset) {
    return countWhile(this.starts, (start) => start <= offset);
  }

  /** @param {import("./types.js").Note} note @returns {Span} */
  spanOf({ line, column, last_line, last_column }) {
    /** The server counts characters, and not their halves. @param {number} row @param {number} count */
    const after = (row, count) => {
      const start = this.startOf(row);
      return start + [...this.text.slice(start, start + 2 * count)].slice(0, count).join("").length;
    };
    return [after(line, column - 1), after(last_line, last_column)];
  }

  /** @param {Span} span @returns {Passage} */
  passageAt([start, end]) {
    const line = this.lineAt(start);
    return {
      quote: this.text.slice(start, end),
      line,
      column: [...this.text.slice(this.startOf(line), start)].length + 1,
      version: this.version,
      start,
      before: this.text.slice(Math.max(0, start - CONTEXT), start),
      after: this.text.slice(end, end + CONTEXT),
    };
  }

  /** Of several occurrences, the one whose surroundings fit best, and then the nearest. @param {Passage} passage */
  find(passage) {
    if (!this.#found.has(passage)) this.#found.set(passage, this.#search(passage));
    return this.#found.get(passage);
  }

  /** @param {Passage} passage @returns {Span | undefined} */
  #search({ quote, version, start, before, after }) {
    if (version === this.version) return [start, start + quote.length];
    const { text } = this;
    let best = { at: -1, fit: -Infinity };
    for (const wanted of [before + quote + after, quote]) {
      const lead = wanted === quote ? 0 : before.length;
      for (let count = 0, hit = text.indexOf(wanted); hit >= 0 && count < MOST_RIVALS; count++, hit = text.indexOf(wanted, hit + 1)) {
        const [at, end] = [hit + lead, hit + lead + quote.length];
        const fit =
          sharedLength(before, text.slice(Math.max(0, at - CONTEXT), at), -1) +
          sharedLength(after, text.slice(end, end + CONTEXT), 1) -
          Math.abs(at - start) / (text.length + start);
        if (fit > best.fit) best = { at, fit };
      }
      if (best.at >= 0) return [best.at, best.at + quote.length];
    }
    return undefined;
  }
}

/** A binary search. @template Item @param {ArrayLike<Item>} items @param {(item: Item) => boolean} holds For a first stretch of them. */
export function countWhile(items, holds) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
