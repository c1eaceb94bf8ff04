// Finishes the server's HTML: lines of the source, task boxes, alerts, footnotes, links and pictures. Text that is
// not the plan's own has the class "aside".
import { diagramOf, imageOf } from "./pictures.js";
import { linkTo } from "./state.js";
import { INVISIBLE, codeOf } from "./widgets.js";

export const BLOCKS = "p, li, h1, h2, h3, h4, h5, h6, pre, tr, summary, div[data-sourcepos]";

/**
 * @typedef {object} Context
 * @property {string} path The plan's.
 * @property {import("./passages.js").Source} source
 * @property {Map<number, boolean>} tasks Whether the task on a line is done.
 * @property {string} file In a folder, the one that is being finished; else empty.
 * @property {Set<string>} files All of that folder's.
 */

/** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {object} properties @returns {HTMLElementTagNameMap[Tag]} */
const element = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

/**
 * Replaces what the one group of `pattern` matches in the text of `root`.
 * @param {HTMLElement} root
 * @param {RegExp} pattern
 * @param {(match: string, node: Text) => Node | string} replace
 */
function replaceText(root, pattern, replace) {
  if (!pattern.test(root.textContent ?? "")) return;
  const nodes = [];
  for (const walk = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walk.nextNode(); ) nodes.push(/** @type {Text} */ (walk.currentNode));
  for (const node of nodes.filter(({ data }) => pattern.test(data))) {
    const pieces = document.createDocumentFragment();
    node.data.split(pattern).forEach((piece, at) => pieces.append(at % 2 ? replace(piece, node) : piece));
    node.replaceWith(pieces);
  }
}

/** Gives each block `data-first` and `data-last`. @param {HTMLElement} section @param {import("./types.js").Part} part @param {number} last */
function numberBlocks(section, part, last) {
  const blocks = /** @type {HTMLElement[]} */ ([...section.querySelectorAll(BLOCKS)]);
  let next = last;
  for (const block of blocks.reverse()) {
    const lines = block.dataset.sourcepos?.match(/^([1-9]\d*):\d+-(\d+)/)?.slice(1);
    // cmark gives no place to a paragraph that runs into a table, and that paragraph's place to the table's head.
    const [start, end] = lines?.map((line) => Number(line) + part.shift) ?? [next, next];
    block.dataset.first = String(start);
    block.dataset.last = String(Math.max(end, next));
    next = start;
  }
}

/** Takes `pattern` off the start of a block's text. @param {Element} block @param {RegExp} pattern */
function takeOpening(block, pattern) {
  const holder = !block.firstChild?.textContent?.trim() && block.firstElementChild?.matches("p") ? block.firstElementChild : block;
  const words = holder.firstChild;
  const match = words instanceof Text && words.data.match(pattern);
  if (!match) return undefined;
  words.deleteData(0, match[0].length);
  return { holder, mark: match[1] };
}

/** @param {HTMLElement} item @param {Context} context */
function finishItem(item, { source, tasks }) {
  const line = Number(item.dataset.first);
  const done = tasks.get(line);
  const box = done !== undefined && takeOpening(item, /^\[(.\uFE0F?)\]\*?\s/u);
  if (box) {
    const indeterminate = !done && box.mark !== " ";
    box.holder.prepend(element("input", { type: "checkbox", disabled: true, checked: done, indeterminate, ariaLabel: done ? "Done" : "Not done" }));
    item.classList.add("task");
  }
  // The server has made a list item of each footnote.
  const footnote = source.line(line).trimStart().startsWith("[^") && takeOpening(item, /^\[\^([^\]\s]+)\]:\s*/);
  if (footnote) {
    item.dataset.footnote = footnote.mark.toLowerCase();
    item.classList.add("footnote");
  }
}

/** @param {HTMLElement} quote */
function finishQuote(quote) {
  const alert = takeOpening(quote, /^\[!(note|tip|important|warning|caution)\](?:\n|$)/i);
  if (alert) quote.dataset.alert = alert.mark.toLowerCase();
}

/** GitHub drops the cells that a row has beyond its table's head. @param {HTMLTableRowElement} row @param {Context} context */
function addSurplusCells(row, { source }) {
  const cells = source.line(Number(row.dataset.first)).replace(/^[\s>]*\|?|\|?\s*$/g, "").split(/(?<!\\)\|/);
  for (const cell of cells.slice(row.cells.length)) row.append(element("td", { className: "surplus", textContent: cell }));
}

/** @param {HTMLElement} block @param {Context} context */
function finishCode(block, { source }) {
  if (block.matches(".whole-file")) return;
  const code = block.textContent ?? "";
  const fence = source.line(Number(block.dataset.first)).match(/^[\s>\d.)*+-]*(```+|~~~+)(.*)/);
  if (fence && !code.trimStart().startsWith(fence[0].trim())) block.dataset.info = fence[2].trim();
  // Other code is wrapped, so that the end of a long command is on the screen too.
  block.classList.toggle("drawing", /[\u2500-\u257F]|\+--+\+/.test(code));
  if (!block.querySelector(".language-mermaid")) return;
  // The drawing leaves out comments and accessible descriptions.
  const fold = element("details", { className: "diagram-source", open: /%%|acc(Title|Descr)/.test(code) });
  const diagram = diagramOf(code);
  diagram.addEventListener("failed", () => (fold.open = true));
  block.replaceWith(diagram, fold);
  fold.append(element("summary", { className: "aside", textContent: "The diagram's source" }), block);
}

/** @param {string} text */
const decoded = (text) => new URLSearchParams(`s=${text.replace(/[+&]/g, encodeURIComponent)}`).get("s") ?? "";

/** A relative target from the plan's folder, and whether it is one of the plan's files. @param {string} target @param {Context} context */
function fromFolder(target, { file, files }) {
  const joined = file.slice(0, file.lastIndexOf("/") + 1).replace(/[%#?]/g, encodeURIComponent) + target;
  const { pathname, hash } = new URL(`http://plan/folder/${joined}`);
  const name = decoded(pathname.slice("/folder/".length));
  const own = pathname.startsWith("/folder/") && (files.has(name) ? name : [...files].find((other) => other.startsWith(name.replace(/\/?$/, "/"))));
  return { target: own || target.startsWith(".") ? joined : target, section: own && own + decoded(hash) };
}

/** @param {HTMLAnchorElement} link @param {Context} context */
function finishLink(link, context) {
  const { path, file } = context;
  const target = link.getAttribute("href") ?? "";
  link.title = target;
  if (/^(https?:\/\/|mailto:)/i.test(target)) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  else if (target.startsWith("#")) link.href = linkTo({ plan: path, section: file + decoded(file ? target : target.slice(1)) });
  else if (target && !/^(\/\/|[a-z][a-z\d+-]*:)/i.test(target)) {
    const found = fromFolder(target, context);
    link.href = linkTo(found.section ? { plan: path, section: found.section } : { plan: path, open: found.target });
  } else link.removeAttribute("href");
}

/** Nothing is fetched from elsewhere, so such an image is a link. @param {HTMLElement} caption @param {Context} context */
function finishImage(caption, context) {
  const target = caption.dataset.image ?? "";
  if (!/^(\/\/|[a-z][a-z\d+-]*:)/i.test(target)) return caption.before(imageOf(context.path, fromFolder(target, context).target));
  const link = element("a", { textContent: `Image: ${caption.textContent || target}` });
  link.setAttribute("href", target);
  caption.replaceChildren(caption.closest("a") ? link.text : link);
}

/** @param {import("./types.js").Part} part @param {number} lastLine @param {Context} context */
export function sectionOf(part, lastLine, context) {
  const section = element("div", { className: "part" });
  // The server has escaped all of the plan's own text, and the content policy would stop a script regardless.
  section.innerHTML = part.html;
  numberBlocks(section, part, lastLine);
  /** @param {string} selector @param {(found: any, context: Context) => unknown} finish */
  const each = (selector, finish) => section.querySelectorAll(selector).forEach((found) => finish(found, context));
  each("li", finishItem);
  each("blockquote", finishQuote);
  each("p", (paragraph) => paragraph.classList.toggle("definitions", /^\[[^\]]+\]:/.test(paragraph.textContent)));
  each("table:not(.front-matter) > tbody > tr", addSurplusCells);
  each("pre", finishCode);
  each("[data-image]", finishImage);
  each("a", finishLink);
  each("[data-binary]", (place) => /\.(png|jpe?g|gif|webp|avif)$/i.test(context.file) && place.append(imageOf(context.path, encodeURIComponent(context.file))));
  each("pre, table", (wide) => (wide.tabIndex = 0));
  each("table:not(.front-matter) :is(th, td)", (cell) => cell.classList.toggle("wordy", cell.textContent.length > 40));
  each("th:empty", (head) => head.replaceWith(element("td")));
  each(":scope > :not(pre)", (block) => (block.dir = "auto"));
  replaceText(section, INVISIBLE, (character) => {
    const mark = element("span", { className: "invisible", textContent: character });
    mark.dataset.code = codeOf(character);
    return mark;
  });
  if (part.plain) {
    section.prepend(element("div", { className: "notice aside", textContent: "This block is too large to format, so it is shown as it was typed." }));
  }
  return section;
}

/** What reaches across parts: the numbers of lists and footnotes, and the names and levels of headings. @param {HTMLElement} article @param {string} path */
export function joinSections(article, path) {
  for (const list of /** @type {NodeListOf<HTMLOListElement>} */ (article.querySelectorAll(".part > ol:first-child"))) {
    const before = list.parentElement?.previousElementSibling?.lastElementChild;
    if (before instanceof HTMLOListElement) list.start = before.start + before.children.length;
  }

  /** Screen readers expect the page's title above the headings, and no level to be skipped. @type {string[]} */
  const open = [];
  /** @type {Map<string, number>} */
  const namesakes = new Map();
  /** In a folder, a section is "tasks.md" or "tasks.md#setup". */
  let file = "";
  for (const heading of /** @type {NodeListOf<HTMLElement>} */ (article.querySelectorAll("h1, h2, h3, h4, h5, h6"))) {
    const isFile = heading.matches(".plan-file");
    const rank = isFile ? "H0" : heading.tagName;
    while (open.length > 0 && open[open.length - 1] >= rank) open.pop();
    heading.setAttribute("aria-level", String(open.push(rank) + 1));
    const words = (heading.textContent ?? "").toLowerCase();
    if (isFile) file = words;
    const name = isFile ? file : `${file && `${file}#`}${words.replace(/[^\p{L}\p{M}\p{N}_ -]/gu, "").replaceAll(" ", "-")}`;
    const count = namesakes.get(name) ?? 0;
    namesakes.set(name, count + 1);
    heading.dataset.section = count ? `${name}-${count}` : name;
  }

  const footnotes = /** @type {HTMLElement[]} */ ([...article.querySelectorAll("[data-footnote]")]);
  if (footnotes.length === 0) return;
  const labels = new Set(footnotes.map((footnote) => footnote.dataset.footnote));
  /** In the order of their first mention. @type {Map<string | undefined, number>} */
  const numbers = new Map();
  /** @param {string} textContent @param {string} section */
  const jump = (textContent, section) => element("a", { className: "aside", textContent, href: linkTo({ plan: path, section }) });
  replaceText(article, /(\[\^[^\]\s]+\])/, (mention, node) => {
    const label = mention.slice(2, -1).toLowerCase();
    if (!labels.has(label) || node.parentElement?.closest("code, a")) return mention;
    if (!numbers.has(label)) numbers.set(label, numbers.size + 1);
    const mark = element("sup");
    mark.dataset.section = `fnref-${label}`;
    mark.append(jump(`[${numbers.get(label)}]`, `fn-${label}`));
    return mark;
  });
  for (const footnote of footnotes) {
    const label = footnote.dataset.footnote;
    footnote.dataset.section = `fn-${label}`;
    footnote.dataset.number = String(numbers.get(label) ?? label);
    if (!numbers.has(label)) continue;
    const back = Object.assign(jump("↩", `fnref-${label}`), { ariaLabel: "Back to the text" });
    (footnote.querySelector(":scope > p:last-child") ?? footnote).append(" ", back);
  }
}
