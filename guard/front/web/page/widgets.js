// Preact, and the small parts that all views share. A string in a template is always text, never markup.
import { useEffect, useLayoutEffect, useRef, useState } from "/hooks.js";
import htm from "/htm.js";
import { h } from "/preact.js";
import { call, sentence } from "./api.js";
import { draftAt, type } from "./drafts.js";
import { closeDialog, toast } from "./state.js";

export const html = htm.bind(h);

/**
 * The server's answer to this very input, and never to an earlier one. It is asked again when `renewal` changes.
 * @param {string} route
 * @param {object | undefined} input Nothing asks nothing.
 * @param {unknown} [renewal]
 * @returns {{answer?: any, problem?: string}}
 */
export function useAnswer(route, input, renewal) {
  const question = JSON.stringify(input);
  const [known, setKnown] = useState({ question: "" });
  useEffect(() => {
    let wanted = true;
    if (input) {
      call(route, input)
        .then((answer) => ({ answer }), (error) => ({ problem: sentence(error) }))
        .then((outcome) => wanted && setKnown({ question, ...outcome }));
    }
    return () => void (wanted = false);
  }, [question, renewal]);
  return known.question === question ? /** @type {object} */ (known) : {};
}

/** Its action runs once at a time, and its failure is shown. @param {{action: () => unknown, [attribute: string]: unknown}} props */
export function Button({ action, ...attributes }) {
  const busy = useRef(false);
  /** @param {{currentTarget: HTMLElement}} event */
  async function onClick({ currentTarget }) {
    if (busy.current) return;
    busy.current = true;
    currentTarget.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      toast(sentence(error));
    }
    currentTarget.ariaBusy = null;
    busy.current = false;
  }
  return html`<button type="button" ...${attributes} onClick=${onClick} />`;
}

/** Ctrl+Enter presses the button that has the class "sends". A verdict has none. @param {KeyboardEvent} event */
export function sendOnEnter(event) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  /** @type {HTMLElement | null} */ (/** @type {HTMLElement} */ (event.currentTarget).querySelector(".sends"))?.click();
}

/** A text area for one field of a draft. @param {{slot: string, field?: "text" | "suggestion", [attribute: string]: unknown}} props */
export function DraftArea({ slot, field = "text", ...attributes }) {
  const onInput = (/** @type {{target: HTMLTextAreaElement}} */ { target }) => type(slot, { [field]: target.value });
  return html`<textarea dir="auto" rows="2" ...${attributes} value=${draftAt(slot)?.[field] ?? ""} onInput=${onInput} />`;
}

/** @param {{title: string, wide?: boolean, onClose?: () => void, children: unknown}} props */
export function Modal({ title, wide, onClose = closeDialog, children }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // Closing gives the focus back.
    return () => dialog?.close();
  }, []);
  return html`
    <dialog ref=${element} class=${wide && "wide"} aria-labelledby="question" onCancel=${onClose} onKeyDown=${sendOnEnter}>
      <h2 id="question" dir="auto">${title}</h2>
      ${children}
    </dialog>`;
}

/** @typedef {{label: string, tone?: string, disabled?: boolean, action: () => Promise<unknown>}} Answer */

/**
 * Stays open, with what was typed, until an answer's action succeeds or the person leaves it.
 * @param {{title: string, wide?: boolean, answers: Answer[], children: unknown}} props
 */
export function Question({ title, wide, answers, children }) {
  const [problem, setProblem] = useState("");
  const isOpen = useRef(true);
  useLayoutEffect(() => () => void (isOpen.current = false), []);
  const isAnswered = useRef(false);
  /** One answer at a time. @param {Answer} answer */
  async function give({ action }) {
    if (isAnswered.current) return;
    isAnswered.current = true;
    try {
      await action();
      if (isOpen.current) closeDialog();
    } catch (error) {
      (isOpen.current ? setProblem : toast)(sentence(error));
    }
    isAnswered.current = false;
  }
  return html`
    <${Modal} title=${title} wide=${wide}>
      ${children}
      ${problem && html`<p class="problem" role="alert">${problem}</p>`}
      <div class="buttons">
        <${Button} action=${closeDialog}>Cancel<//>
        ${answers.map((answer) => html`
          <${Button} key=${answer.label} class=${answer.tone} disabled=${answer.disabled} action=${() => give(answer)}>${answer.label}<//>`)}
      </div>
    <//>`;
}

/** @param {{title: string, children: unknown}} props */
export const Empty = ({ title, children }) => html`<div class="empty"><strong>${title}</strong><p>${children}</p></div>`;

export const Brand = () => html`<a class="brand" href="#"><img src="icon.svg" alt="" />planguard</a>`;

/** @param {{plan: import("./types.js").Plan}} props */
export function Badges({ plan }) {
  const status = plan.deleted ? "deleted" : plan.status;
  return html`
    <span class="badges">
      ${plan.on_branch ? html`<span class="badge">on branch ${plan.on_branch}</span>` : html`<span class="badge ${status}">${status}</span>`}
      ${plan.waiting && html`<span class="badge waiting">waits for you</span>`}
      ${plan.rejected && html`<span class="badge">changes requested</span>`}
      ${plan.changed_since_approval && html`<span class="badge">changed since approval</span>`}
    </span>`;
}

/** @param {{done: number, total: number}} props */
export const Progress = ({ done, total }) =>
  total > 0 && html`<span class="progress"><progress value=${done} max=${total} aria-label="Tasks done" />${done}/${total}</span>`;

/** @param {string} entity Such as "&amp;". */
export const characterOf = (entity) => new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent ?? "";

/** A line of Markdown with its code spans, and without its bold and the targets of its links. @param {string} text */
export const inlineWords = (text) =>
  text.split("`").map((piece, at) =>
    at % 2 ? html`<code>${piece}</code>` : piece.replace(/\*\*|\[([^[\]]*)\]\([^()]*\)/g, "$1").replace(/&#?\w+;/g, characterOf),
  );

/** @param {number} time */
export function ago(time) {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(time).toLocaleDateString(undefined, { day: "numeric", month: "short", year: "numeric" });
}

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {unknown[]} facts */
export const dotted = (...facts) => facts.filter(Boolean).join(" · ");

/** @param {import("./types.js").Workplace} place */
export const workplaceWords = ({ worktree, branch }) => dotted(worktree && `worktree ${worktree}`, branch && `branch ${branch}`);

/** @type {Record<string, string>} */
const HOSTS = { claude: "Claude Code", opencode: "OpenCode", codex: "Codex", gemini: "Gemini CLI", copilot: "Copilot CLI" };
/** @param {string} host */
export const hostName = (host) => HOSTS[host] ?? host;

/** Moves the focus along `items`. @param {HTMLElement[]} items @param {number} step */
export function moveFocus(items, step) {
  const at = items.findIndex((item) => item === document.activeElement);
  const next = at < 0 ? items.find((item) => item.getBoundingClientRect().top > 100) : items[at + step];
  if (next && next.tabIndex < 0) next.tabIndex = -1;
  next?.focus();
}

/**
 * Characters that take no room, or that turn the text around. A single joiner, direction mark or variation selector
 * after a letter or an emoji that needs it is part of the writing.
 */
export const INVISIBLE =
  /((?!(?<=[^\0-\u024F\p{DI}]\uFE0F?)[\u200C-\u200F]|(?<=\p{Emoji})[\uFE0E\uFE0F]|[\t\n\r])[\p{DI}\p{Cc}])/u;

/** @param {string} character */
export const codeOf = (character) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/** @param {string} text */
export const visibly = (text) =>
  text.split(INVISIBLE).map((piece, at) => (at % 2 ? html`<span class="invisible" data-code=${codeOf(piece)}>${piece}</span>` : piece));
