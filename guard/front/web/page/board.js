// Who needs the person, in every repository: on the first screen, in the tab's title, and as notifications.
import { useState } from "/hooks.js";
import { call } from "./api.js";
import { linkTo, state, toast, update } from "./state.js";
import { Button, Progress, ago, dotted, hostName, html, workplaceWords } from "./widgets.js";

/** @typedef {import("./types.js").BoardEntry} BoardEntry */

/** Of each group, until the person asks for all. */
const MOST_SHOWN = 6;

/** @type {Set<string> | undefined} Those that waited at the last look. */
let announced;

const mayNotify = () => localStorage.getItem("notify") && window.Notification?.permission === "granted";

/** @param {BoardEntry} entry */
function notify({ key, title, state: words, blockers, place, plan }) {
  // Under one tag, several tabs show one notification.
  const notification = new Notification(title, { tag: key, body: dotted(words, ...blockers, place.project, workplaceWords(place)) });
  notification.addEventListener("click", () => {
    focus();
    location.hash = linkTo({ plan });
    notification.close();
  });
}

export async function loadBoard() {
  /** @type {{entries: BoardEntry[]}} */
  const { entries } = await call("board");
  update({ board: entries });
  const waiting = entries.filter((entry) => entry.waits);
  /** @param {BoardEntry} entry */
  const cause = ({ key, wants_verdict, plan, blockers }) => (wants_verdict ? plan : key + blockers.join());
  const before = announced;
  announced = new Set(waiting.map(cause));
  if (before && mayNotify() && !document.hasFocus()) waiting.filter((entry) => !before.has(cause(entry))).slice(0, MOST_SHOWN).forEach(notify);
}

export const waitingCount = () => state.board.filter((entry) => entry.waits).length;

/** Other than the open one. The plan that has waited longest comes first. */
export const waitingPlans = () => state.board.filter((entry) => entry.wants_verdict && entry.plan !== state.place.plan).reverse();

function NotifySwitch() {
  async function action() {
    if (mayNotify()) localStorage.removeItem("notify");
    else if ((await Notification.requestPermission()) === "granted") localStorage.setItem("notify", "1");
    else toast("The browser blocks notifications from this page. Allow them in its settings for this site.");
    update({});
  }
  return window.Notification && html`<${Button} class="quiet" action=${action}>${mayNotify() ? "Stop notifying me" : "Notify me"}<//>`;
}

/** @param {{entry: BoardEntry}} props */
function Row({ entry }) {
  const { title, waits, plan, place, host, blockers, advice, active } = entry;
  const tone = blockers.length > 0 ? "deleted" : waits ? "waiting" : { building: "approved", planning: "ready" }[entry.state];
  return html`
    <li>
      <${plan ? "a" : "div"} class="row" href=${plan ? linkTo({ plan }) : undefined}>
        <span class="title"><bdi>${title}</bdi></span>
        <span class="badges"><span class="badge ${tone ?? ""}">${entry.state}</span></span>
        <span class="muted">${dotted(hostName(host), place.project, workplaceWords(place), active && ago(active))}</span>
        <${Progress} ...${entry.progress} />
        ${[...blockers, advice].map((words) => words && html`<span class="need"><bdi>${words}</bdi></span>`)}
      <//>
    </li>`;
}

/** @param {{kind: string, entries: BoardEntry[]}} props */
function Group({ kind, entries }) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? entries : entries.slice(0, MOST_SHOWN);
  return html`
    <ul class="rows card ${kind}">
      ${shown.map((entry) => html`<${Row} key=${entry.key} entry=${entry} />`)}
      ${shown.length < entries.length && html`
        <li><${Button} class="quiet more" action=${() => setShowsAll(true)}>Show ${entries.length - shown.length} more<//></li>`}
    </ul>`;
}

export function Board() {
  const waiting = state.board.filter((entry) => entry.waits);
  const others = state.board.filter((entry) => !entry.waits);
  return html`
    <div class="heading"><h2>Needs you</h2><${NotifySwitch} /></div>
    ${waiting.length > 0 ? html`<${Group} kind="waiting" entries=${waiting} />` : html`<p class="muted">Nothing waits for you, in any repository.</p>`}
    ${others.length > 0 && html`<h2>${waiting.length > 0 ? "Other agents" : "Agents"}</h2><${Group} kind="agents" entries=${others} />`}`;
}
