// Who wrote, approved or rejected what, the latest first.
import { linkTo } from "./state.js";
import { ago, counted, dotted, hostName, html, useAnswer } from "./widgets.js";

/** @typedef {{version: number, time: number, by: string, via: string}} Step */
/** @typedef {Step & {by_agent: boolean, ticked: {done: number, total: number} | null}} Version */
/** @typedef {Step & {kind: "approve" | "reject" | "release" | "use", note: string, why_not: string}} Decision */

const DEEDS = { approve: "approved", reject: "requested changes to", release: "let a session go on without", use: "gave a session" };
/** @type {Record<string, string>} */
const ROUTES = { web: "on this page", cli: "in a terminal", git: "through git" };

/** @param {Step} step @param {string | false} [route] */
const when = ({ time, via }, route = via && (ROUTES[via] ?? `in ${hostName(via)}`)) =>
  html`<time class="muted" title=${new Date(time).toLocaleString()}>${dotted(route, ago(time))}</time>`;

/** @param {string} path @param {Version} step @param {number} before The version before it, or 0. */
function versionLine(path, step, before) {
  const { version, by, by_agent, ticked } = step;
  const link = html`<a href=${linkTo({ plan: path, version })}>version ${version}</a>`;
  const who = by || (by_agent && "The agent");
  const deed = who ? html`<strong>${who}</strong> wrote ${link}` : html`The file ${before ? "changed to" : "appeared as"} ${link}`;
  return html`
    <li key=${version}>
      <span>${deed}${ticked && `: ${ticked.done} of ${ticked.total} done`}</span>
      ${when(step)}
      ${before > 0 && html`<a class="what" href=${linkTo({ plan: path, tab: "changes", from: before, version })} aria-label="What changed in version ${version}">What changed</a>`}
    </li>`;
}

/** @param {string} path @param {Decision} decision @param {number} key */
const decisionLine = (path, decision, key) => html`
  <li key="decision ${key}" class=${decision.kind}>
    <span><strong>${decision.by || "Someone"}</strong> ${DEEDS[decision.kind]} ${decision.version ? html`<a href=${linkTo({ plan: path, version: decision.version })}>version ${decision.version}</a>` : "a text that was never here"}${decision.why_not && `. That does not count: ${decision.why_not}`}</span>
    ${when(decision)}
    ${decision.note && html`<blockquote dir="auto">${decision.note}</blockquote>`}
  </li>`;

/** Each decision stands after the version that was the newest when it was given. @param {string} path @param {{versions: Version[], decisions: Decision[]}} timeline */
function linesOf(path, { versions, decisions }) {
  /** @type {unknown[]} */
  const lines = [];
  /** @type {Version[]} */
  let ticks = [];
  /** @type {unknown[]} */
  let tickLines = [];
  function foldTicks() {
    const last = ticks.at(-1);
    if (!last) return;
    lines.push(html`
      <li key=${ticks[0].version} class="ticks">
        <details>
          <summary>${counted(ticks.length, "version")} with only ticks: ${last.ticked?.done} of ${last.ticked?.total} done ${when(last, "")}</summary>
          <ol>${tickLines.toReversed()}</ol>
        </details>
      </li>`);
    [ticks, tickLines] = [[], []];
  }
  let decided = 0;
  /** @param {Version} [next] */
  function addDecisionsBefore(next) {
    for (; decided < decisions.length; decided++) {
      const { version, time } = decisions[decided];
      if (next && (version >= next.version || time > next.time)) return;
      foldTicks();
      lines.push(decisionLine(path, decisions[decided], decided));
    }
  }
  for (const [at, version] of versions.entries()) {
    addDecisionsBefore(version);
    const line = versionLine(path, version, versions[at - 1]?.version ?? 0);
    if (version.ticked) {
      ticks.push(version);
      tickLines.push(line);
    } else {
      foldTicks();
      lines.push(line);
    }
  }
  addDecisionsBefore();
  foldTicks();
  return lines.reverse();
}

/** @param {{review: import("./state.js").Review}} props */
export function HistoryTab({ review: { plan, versions, verdicts } }) {
  const { answer, problem } = useAnswer("timeline", { path: plan.path }, `${versions.length} ${verdicts}`);
  return problem ? html`<p class="problem" role="alert">${problem}</p>` : answer && html`<ol class="timeline">${linesOf(plan.path, answer)}</ol>`;
}
