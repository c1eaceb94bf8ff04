// Between what is on the screen and the Markdown behind it. The two have the same letters and digits, but for the
// targets of links, so those are what is compared.

/** Letters and digits, each with its place. @param {string} text @param {boolean} isSource */
function lettersOf(text, isSource) {
  const visible = isSource
    ? text.replace(/\]\([^()\s]*\)|(?<=^[\s>]*(?:[-*+]|\d+[.)]) )\[[xX]\]/gm, (part) => " ".repeat(part.length))
    : text;
  const places = [];
  let letters = "";
  for (const word of visible.matchAll(/[\p{L}\p{N}]+/gu)) {
    letters += word[0];
    for (let at = 0; at < word[0].length; at++) places.push(word.index + at);
  }
  return { letters, places };
}

/**
 * Where in `source` the selected words are; all of it if they cannot be told.
 * @param {string} source The lines of the blocks that the selection touches.
 * @param {string} selected
 * @param {string} before What those blocks show before the selection, which tells repeated words apart.
 * @returns {[number, number]}
 */
export function findInSource(source, selected, before) {
  const { letters, places } = lettersOf(source, true);
  const wanted = lettersOf(selected, false).letters;
  const at = wanted ? letters.indexOf(wanted, lettersOf(before, false).letters.length) : -1;
  if (at < 0) return [0, source.length];
  let [start, end] = [places[at], places[at + wanted.length - 1] + 1];
  // Take in the punctuation that was selected too, and the other half of any markup.
  const [lead, trail] = [/^[^\p{L}\p{N}]*/u, /[^\p{L}\p{N}]*$/u].map((edge) => selected.trim().match(edge)?.[0] ?? "");
  if (source.endsWith(lead, start)) start -= lead.length;
  if (source.startsWith(trail, end)) end += trail.length;
  for (const mark of ["`", "**"]) {
    if (source.slice(start, end).split(mark).length % 2 === 1) continue;
    if (source.endsWith(mark, start)) start -= mark.length;
    else if (source.startsWith(mark, end)) end += mark.length;
  }
  return [start, end];
}

/**
 * The range of `blocks` that shows `quote`; the first block if that cannot be told.
 * @param {HTMLElement[]} blocks
 * @param {string} quote
 */
export function findOnScreen(blocks, quote) {
  /** @type {Node[]} */
  const nodes = [];
  for (const block of blocks.filter((inner) => !blocks.some((outer) => outer !== inner && outer.contains(inner)))) {
    const walk = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    while (walk.nextNode()) nodes.push(walk.currentNode);
  }
  const { letters, places } = lettersOf(nodes.map((node) => node.textContent).join(""), false);
  const wanted = lettersOf(quote, true).letters;
  const at = wanted ? letters.indexOf(wanted) : -1;
  const range = new Range();
  range.selectNodeContents(blocks[0]);
  if (at < 0) return range;
  const [start, end] = [places[at], places[at + wanted.length - 1] + 1];
  let passed = 0;
  for (const node of nodes) {
    const length = node.textContent?.length ?? 0;
    if (start >= passed && start < passed + length) range.setStart(node, start - passed);
    if (end > passed && end <= passed + length) range.setEnd(node, end - passed);
    passed += length;
  }
  return range;
}
