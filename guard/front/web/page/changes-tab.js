import { useEffect, useLayoutEffect, useMemo, useState } from "/hooks.js";
import { call } from "./api.js";
import { goTo, refresh } from "./loading.js";
import { amendPlace, state } from "./state.js";
import { Button, Empty, html, useAnswer, visibly } from "./widgets.js";

const CONTEXT_LINES = 3;

/** Unchanged text, with all but its ends folded away. @param {{text: string, isFirst: boolean, isLast: boolean}} props */
function Unchanged({ text, isFirst, isLast }) {
  const [isOpen, setOpen] = useState(false);
  const lines = text.split(/(?<=\n)/);
  const [head, tail] = [isFirst ? 0 : CONTEXT_LINES + 1, lines.length - (isLast ? 0 : CONTEXT_LINES + 1)];
  if (isOpen || tail - head < 5) return visibly(text);
  // In a folder, what follows must say which file it is of.
  const marker = isLast ? undefined : lines.slice(head, tail).reverse().find((line) => line.startsWith("<!-- planguard file: "));
  return [
    visibly(lines.slice(0, head).join("")),
    html`<${Button} class="fold" action=${() => setOpen(true)}>Show ${tail - head} unchanged lines<//>`,
    marker && visibly(marker),
    visibly(lines.slice(tail).join("")),
  ];
}

/** A line break shows where it is all that changed on its line. @param {string} text */
const withBreaks = (text) => text.split(/((?<=^|\n)[ \t]*\n)/).map((piece, at) => (at % 2 ? html`<span class="break">${piece}</span>` : visibly(piece)));

/** @param {{comparison: import("./types.js").Comparison}} props */
export function Diff({ comparison }) {
  const { runs, line_ends } = comparison;
  return useMemo(
    () => html`
      ${line_ends && html`<p class="muted">The line ends are now ${line_ends}, which is not marked.</p>`}
      <div class="diff" key=${Math.random()}>
        ${runs.map(({ kind, text }, at) =>
          kind === "same"
            ? html`<${Unchanged} text=${text} isFirst=${at === 0} isLast=${at === runs.length - 1} />`
            : html`<${kind === "added" ? "ins" : "del"}>${withBreaks(text)}<//>`,
        )}
      </div>`,
    [comparison],
  );
}

/** What is unread; else since the last review; else the last change. @param {import("./state.js").Review} review @param {number} to */
function defaultBase({ plan, read, unread }, to) {
  if (unread && read > 0 && to === plan.version) return read;
  return plan.reviewed_version > 0 && plan.reviewed_version < to ? plan.reviewed_version : to - 1;
}

/** @param {{review: import("./state.js").Review}} props */
export function ChangesTab({ review }) {
  const { plan, versions, read } = review;
  const { path } = plan;
  const to = Number(state.place.version) || plan.version;
  const from = Number(state.place.from ?? defaultBase(review, to));
  // Pinned in the address, so that a newer version does not replace what is being read.
  useLayoutEffect(() => {
    if (!state.place.from || !state.place.version) amendPlace({ from, version: to });
  });
  const { answer, problem } = useAnswer("compare", { path, from, to });
  useEffect(() => {
    if (answer && from <= read && read < to && !document.hidden) call("read", { path, version: to }).then(refresh, refresh);
  }, [answer, document.hidden]);

  /** @param {string} label @param {"from" | "version"} end @param {number} chosen */
  const picker = (label, end, chosen) => html`
    <label>
      ${label}
      <select value=${chosen} onChange=${(/** @type {{target: HTMLSelectElement}} */ { target }) => goTo({ ...state.place, [end]: target.value })}>
        ${end === "from" && html`<option value="0">Nothing</option>`}
        ${versions.map(({ version }) => html`<option value=${version}>Version ${version}${version === plan.reviewed_version ? " (last reviewed)" : ""}</option>`)}
      </select>
    </label>`;
  const isSame = answer?.runs.every((/** @type {import("./types.js").Run} */ run) => run.kind === "same") && !answer.line_ends;
  return html`
    <div class="pickers">${picker("From", "from", from)}${picker("To", "version", to)}</div>
    ${problem && html`<p class="problem" role="alert">${problem}</p>`}
    ${isSame ? html`<${Empty} title="No difference">Choose two other versions above.<//>` : answer && html`<${Diff} comparison=${answer} />`}`;
}
