import { useLayoutEffect, useRef } from "/hooks.js";
import { amendPlace, linkTo, update } from "./state.js";
import { Button, Modal, html, useAnswer } from "./widgets.js";

const LONGEST_HIGHLIGHTED = 100_000;

/** @param {{name: string, text: string, lines: number[]}} props `lines` are the first and last to mark. */
function SourceFile({ name, text, lines: [first, last = first] }) {
  const code = useRef(/** @type {HTMLElement | null} */ (null));
  const count = text.replace(/\n$/, "").split("\n").length;
  useLayoutEffect(() => {
    const element = /** @type {HTMLElement} */ (code.current);
    element.textContent = text;
    if (text.length < LONGEST_HIGHLIGHTED) /** @type {any} */ (window).Prism.highlightElement(element);
    element.closest(".file")?.querySelector("mark")?.scrollIntoView({ block: "center" });
  }, [text]);
  /** @param {number} from @param {number} to */
  const numbers = (from, to) => Array.from({ length: Math.min(to, count) - from + 1 }, (_, at) => `${from + at}\n`).join("");
  const ending = name.slice(name.lastIndexOf(".") + 1);
  return html`
    <div class="file" tabindex="0" role="group" aria-label=${name}>
      <div class="numbers" aria-hidden="true">
        ${first ? [numbers(1, first - 1), html`<mark>${numbers(first, last)}</mark>`, numbers(last + 1, count)] : numbers(1, count)}
      </div>
      <code ref=${code} class="language-${{ h: "c", hpp: "cpp", cc: "cpp", rs: "rust", mjs: "js" }[ending] ?? ending}" />
    </div>`;
}

/** What a link of the plan leads to: a file of the repository, shown over the plan, or another plan. @param {{path: string, target: string}} props */
export function LinkedFile({ path, target }) {
  const { answer, problem } = useAnswer("link", { path, target });
  useLayoutEffect(() => {
    if (answer?.plan) location.replace(linkTo({ plan: answer.plan, section: [answer.name, target.split("#")[1]].filter(Boolean).join("#") }));
  }, [answer]);
  if (answer?.plan || !(answer || problem)) return null;
  function close() {
    amendPlace({ open: undefined });
    update({});
  }
  const lines = target.match(/(?:#L|:)(\d+)(?:-L?(\d+))?$/)?.slice(1).filter(Boolean).map(Number) ?? [];
  return html`
    <${Modal} title=${answer?.name ?? target} wide=${Boolean(answer)} onClose=${close}>
      ${answer ? html`<${SourceFile} name=${answer.name} text=${answer.text} lines=${lines} />` : html`<p class="problem" role="alert">${problem}</p>`}
      <div class="buttons"><${Button} action=${close}>Close<//></div>
    <//>`;
}
