// One changed file: its highlighted lines, and the comments on them.
import { useEffect, useMemo, useRef, useState } from "/hooks.js";
import { NoteCard } from "./comments.js";
import { Composer, focusBox } from "./composer.js";
import { draftsOf, forget, isTyped, newId } from "./drafts.js";
import { Button, INVISIBLE, html, moveFocus, visibly } from "./widgets.js";

/**
 * @typedef {object} ChangedFile
 * @property {string} path
 * @property {string} old_path Of a renamed file.
 * @property {"denied" | "unplanned" | "planned" | "related" | "changed"} standing
 * @property {string} denial
 * @property {"modified" | "added" | "deleted" | "renamed"} change
 * @property {"text" | "binary" | "too-large" | "ignored" | "unknown" | "repository"} content
 * @property {number} old_mode As git has it, or 0.
 * @property {number} new_mode
 * @property {number} size
 * @property {string} hunks
 * @property {number} added
 * @property {number} removed
 */

/** @typedef {import("./state.js").Review} Review */
/** @typedef {import("./types.js").Spot} Spot */
/** A comment, or the box in which one is typed. @typedef {{spot: Spot, note?: import("./types.js").Note, slot?: string}} Remark */
/** `sign` is the line's first character in a patch. @typedef {{sign: string, text: string, old: number, now: number, crlf: boolean}} Row */

/** Rows are highlighted, and drawn, this many at a time. Prism's patterns can be slow on long input. */
const BLOCK = 200;
const LONGEST_HIGHLIGHTED = 30_000;
const LONGEST_LINE = 5000;
/** A file with more changed lines starts folded. */
const HUGE = 2000;
/** Most tokens are of these kinds, and drawing each as an element would add much to the time. */
const PLAIN = ["punctuation", "operator", "parameter"];
const LINK_MODE = 0o120000;
/** @type {Record<string, string>} */
const LANGUAGES = { h: "c", hpp: "cpp", cc: "cpp", rs: "rust", mjs: "js", cjs: "js", mts: "ts", htm: "html", vue: "html", sh: "bash", scss: "css" };
const UNSHOWN = {
  binary: "It is binary.",
  "too-large": "It is too large to show.",
  ignored: "Git ignores it, so it may hold secrets and is not shown.",
  unknown: "Its contents were not kept, or cannot be read.",
  repository: "It is a repository of its own.",
};

/** @param {Review} review */
export function remarksByFile({ comments }) {
  /** @type {Remark[]} */
  const remarks = [
    ...comments.flatMap((note) => (note.spot ? [{ spot: note.spot, note }] : [])),
    ...draftsOf().flatMap(({ spot, slot }) => (spot ? [{ spot, slot }] : [])),
  ];
  /** @type {Map<string, Remark[]>} */
  const byFile = new Map();
  for (const remark of remarks) byFile.set(remark.spot.file, [...(byFile.get(remark.spot.file) ?? []), remark]);
  return byFile;
}

/** @param {Spot} spot */
function openBox(spot) {
  const own = draftsOf().find((draft) => JSON.stringify(draft.spot) === JSON.stringify(spot));
  draftsOf().filter((draft) => draft.spot && draft !== own && !isTyped(draft)).forEach(forget);
  focusBox(own?.slot ?? `work-${newId()}`, { spot });
}

/** @param {Spot} spot */
const spotWords = ({ line, removed }) => (line === 0 ? "Whole file" : `${removed ? "Removed line" : "Line"} ${line}`);

/** `quoted` is for those that do not stand under their line. @param {{remarks: Remark[], review: Review, quoted?: boolean}} props */
export const Remarks = ({ remarks, review, quoted }) =>
  remarks.map(({ spot, note, slot }) => html`
    <div key=${slot ?? note?.id} class="card on-work ${note ? "note" : "box"} ${note?.resolved ? "resolved" : ""}">
      ${quoted && spot.quote && html`<blockquote><code>${visibly(spot.quote)}</code></blockquote>`}
      ${note
        ? html`<${NoteCard} note=${{ ...note, quote: "" }} review=${review} where=${spotWords(spot)} />`
        : html`<${Composer} slot=${slot} label="Comment for Build on ${spotWords(spot).toLowerCase().replace("whole", "this")}" send="Comment" />`}
    </div>`);

/** @param {string} hunks @returns {Row[][]} */
function blocksOf(hunks) {
  /** @type {Row[][]} */
  const blocks = [];
  let [old, now] = [0, 0];
  for (const line of hunks.split("\n").slice(0, -1)) {
    const sign = line[0];
    if (sign === "@") [old, now] = (line.match(/-(\d+)\S* \+(\d+)/) ?? []).slice(1).map(Number);
    if (sign === "@" || blocks[blocks.length - 1].length === BLOCK) blocks.push([]);
    const crlf = line.endsWith("\r");
    const text = sign === "@" ? line : line.slice(1, crlf ? -1 : undefined);
    blocks[blocks.length - 1].push({ sign, text, crlf, old: " -".includes(sign) ? old++ : 0, now: " +".includes(sign) ? now++ : 0 });
  }
  return blocks;
}

/** Each side is read as one text, so that a comment or string of several lines is known. @param {Row[]} rows @param {string} path */
function highlighted(rows, path) {
  const { Prism } = /** @type {any} */ (window);
  const ending = path.slice(Math.max(path.lastIndexOf("."), path.lastIndexOf("/")) + 1).toLowerCase();
  const grammar = Prism.languages[LANGUAGES[ending] ?? ending];
  /** @type {Map<Row, unknown[]>} */
  const lines = new Map();
  for (const side of [rows.filter((row) => row.old), rows.filter((row) => row.now)]) {
    const text = side.map((row) => row.text).join("\n");
    if (typeof grammar !== "object" || text.length > LONGEST_HIGHLIGHTED) continue;
    /** @type {unknown[][]} */
    const pieces = [[]];
    const plainly = INVISIBLE.test(text) ? visibly : String;
    /** @param {any} token @param {string} kind */
    const add = (token, kind) => {
      if (Array.isArray(token)) return token.forEach((inner) => add(inner, kind));
      if (typeof token !== "string") return add(token.content, PLAIN.includes(token.type) ? "" : `token ${token.type} ${[token.alias].flat().join(" ")}`);
      token.split("\n").forEach((words, at) => {
        if (at > 0) pieces.push([]);
        const [line, piece] = [pieces[pieces.length - 1], plainly(words)];
        if (kind) line.push(html`<span class=${kind}>${piece}</span>`);
        else if (typeof piece === "string" && typeof line.at(-1) === "string") line[line.length - 1] += piece;
        else line.push(piece);
      });
    };
    add(Prism.tokenize(text, grammar), "");
    side.forEach((row, at) => lines.set(row, pieces[at]));
  }
  return lines;
}

/** @param {string} file @param {Row} row @returns {Spot} */
const spotAt = (file, { sign, text, old, now }) => ({ file, line: now || old, quote: text, removed: sign === "-" });

/** @param {Row[]} rows @param {string} path @param {boolean} showsEnds */
function drawRows(rows, path, showsEnds) {
  const lines = highlighted(rows, path);
  return rows.map((row, at) => {
    const { sign, text, old, now, crlf } = row;
    if (!old && !now) return html`<div key=${at} class="diff-row gap">${visibly(text.trim())}</div>`;
    const spot = spotAt(path, row);
    const words = text.length > LONGEST_LINE ? [visibly(text.slice(0, LONGEST_LINE)), html`<i> and ${text.length - LONGEST_LINE} more characters</i>`] : (lines.get(row) ?? visibly(text));
    return html`
      <div key=${at} class="diff-row ${sign === "+" ? "plus" : sign === "-" ? "minus" : ""}">
        <button type="button" tabindex=${at === 1 && rows[0].sign === "@" ? 0 : -1} data-old=${old || ""} data-now=${now || ""}
          aria-label="Comment on ${spotWords(spot).toLowerCase()}" onClick=${() => openBox(spot)} />
        <code data-sign=${sign}>${words}${showsEnds && crlf && html`<span class="invisible" data-code="CR" />`}</code>
      </div>`;
  });
}

/** @param {{rows: Row[], path: string, showsEnds: boolean, placed: Map<Row | undefined, Remark[]>, review: Review, isLazy: boolean}} props */
function Block({ rows, path, showsEnds, placed, review, isLazy }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const [isNear, setNear] = useState(false);
  const hasRemarks = placed.size > 0 && rows.some((row) => placed.has(row));
  const isDrawn = isNear || !isLazy || hasRemarks;
  useEffect(() => {
    // Rows that are far away go again, so that scrolling costs the same however far it has gone.
    const nearScreen = new IntersectionObserver((seen) => setNear(seen[seen.length - 1].isIntersecting), { rootMargin: "1500px" });
    nearScreen.observe(/** @type {HTMLElement} */ (element.current));
    return () => nearScreen.disconnect();
  }, []);
  const drawn = useMemo(() => (isDrawn ? drawRows(rows, path, showsEnds) : []), [rows, isDrawn]);
  /** @param {unknown} row @param {number} at */
  const withRemarks = (row, at) => (placed.has(rows[at]) ? [row, html`<${Remarks} key="on ${at}" remarks=${placed.get(rows[at])} review=${review} />`] : [row]);
  return html`<div ref=${element} class="block" style=${{ "--rows": rows.length }}>${hasRemarks ? drawn.flatMap(withRemarks) : drawn}</div>`;
}

/** The line may have moved since the comment was made, or be gone. @param {Row[][]} blocks @param {Spot} spot */
function rowFor(blocks, { line, quote, removed }) {
  const start = quote.length > 100 ? quote.slice(0, 100) : undefined;
  /** @param {Row} row */
  const distance = (row) => Math.abs((row.now || row.old) - line);
  /** @param {Row} row */
  const fits = (row) => (removed ? row.sign === "-" : row.now > 0) && (start ? row.text.startsWith(start) : row.text === quote);
  return line > 0 ? blocks.flatMap((rows) => rows.filter(fits)).sort((one, other) => distance(one) - distance(other))[0] : undefined;
}

/** The arrows walk the lines, and Enter comments on one. @param {KeyboardEvent} event */
function onLinesKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !(/** @type {Element} */ (event.target).matches(".diff-row > button"))) return;
  event.preventDefault();
  moveFocus([.../** @type {NodeListOf<HTMLElement>} */ (/** @type {Element} */ (event.currentTarget).querySelectorAll(".diff-row > button"))], step);
}

/** @param {ChangedFile} file */
function factsOf({ change, content, old_mode: before, new_mode: now, size, hunks }) {
  const amount = size < 1000 ? `${size} bytes` : size < 1e6 ? `${Math.round(size / 1000)} KB` : `${(size / 1e6).toFixed(1)} MB`;
  const isLink = (now || before) === LINK_MODE;
  const mode = before && now && before !== now && (isLink ? "It is a link now." : before === LINK_MODE ? "It was a link." : `It is ${now & 0o100 ? "now" : "no longer"} executable.`);
  if (content !== "text") return [UNSHOWN[content], now > 0 && content !== "ignored" && `It has ${amount}.`, mode].filter(Boolean).join(" ");
  return mode || (isLink ? "It is a link." : !hunks && (change === "added" || change === "deleted" ? "It is empty." : "Its contents are the same."));
}

/** `children` are its buttons. @param {{file: ChangedFile, remarks?: Remark[], review: Review, isLazy: boolean, children: unknown}} props */
export function FileChange({ file, remarks = [], review, isLazy, children }) {
  const { path, hunks, change, added, removed } = file;
  const [choice, setOpen] = useState(/** @type {boolean | undefined} */ (undefined));
  const isOpen = choice ?? (remarks.length > 0 || (change !== "deleted" && added + removed <= HUGE));
  const blocks = useMemo(() => (isOpen ? blocksOf(hunks) : []), [hunks, isOpen]);
  // Line ends matter only where they are not all alike.
  const showsEnds = useMemo(() => hunks.includes("\r\n") && /^[-+ ](.*[^\r\n])?\n(?!\\)/m.test(hunks), [hunks]);
  const rows = useMemo(() => remarks.map(({ spot }) => rowFor(blocks, spot)), [blocks, JSON.stringify(remarks.map(({ spot }) => spot))]);
  /** @type {Map<Row | undefined, Remark[]>} */
  const placed = new Map();
  for (const [at, row] of rows.entries()) {
    placed.set(row, [...(placed.get(row) ?? []), { ...remarks[at], spot: row ? spotAt(path, row) : remarks[at].spot }]);
  }
  const facts = [file.denial, factsOf(file)].filter(Boolean).join(" ");
  function commentOnFile() {
    setOpen(true);
    // Once the file is unfolded.
    requestAnimationFrame(() => openBox({ file: path, line: 0, quote: "", removed: false }));
  }
  return html`
    <li class="change" data-path=${path}>
      <div class="head">
        <${Button} class="quiet name" aria-expanded=${isOpen} action=${() => setOpen(!isOpen)}>
          ${file.old_path && html`<bdi>${visibly(file.old_path)}</bdi>${" → "}`}<bdi>${visibly(path)}</bdi>
        <//>
        ${change !== "modified" && html`<span class="badge ${{ added: "approved", deleted: "deleted", renamed: "ready" }[change]}">${change}</span>`}
        ${hunks && html`<span class="sum"><span>+${added}</span> <span>−${removed}</span></span>`}
        <${Button} class="quiet" aria-label="Comment on ${path}" action=${commentOnFile}>Comment<//>
        ${children}
      </div>
      ${facts && html`<p class="facts">${facts}</p>`}
      ${!isOpen && hunks && html`<${Button} class="fold" action=${() => setOpen(true)}>Show ${added + removed} changed line${added + removed === 1 ? "" : "s"}<//>`}
      ${isOpen && html`
        <${Remarks} remarks=${placed.get(undefined) ?? []} review=${review} quoted />
        <div class="lines" onKeyDown=${onLinesKey}>
          ${blocks.map((block) => html`<${Block} rows=${block} path=${path} showsEnds=${showsEnds} placed=${placed} review=${review} isLazy=${isLazy} />`)}
        </div>`}
    </li>`;
}
