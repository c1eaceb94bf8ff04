// A yes is for the text that the person has read. Only a button of this dialog gives a verdict.
import { useState } from "/hooks.js";
import { call } from "./api.js";
import { waitingPlans } from "./board.js";
import { Diff } from "./changes-tab.js";
import { hasNewAnswer } from "./comments.js";
import { isComment, sendComment } from "./composer.js";
import { draftAt, draftsOf, forgetSent, isTyped, strays } from "./drafts.js";
import { goTo, refresh, refreshBoard } from "./loading.js";
import { openDialog, state, toast } from "./state.js";
import { DraftWords } from "./strays.js";
import { Button, DraftArea, Question, counted, dotted, html, useAnswer, workplaceWords } from "./widgets.js";
import { ChecksToApprove } from "./work-actions.js";

/** @typedef {import("./state.js").Review} Review */

const VERDICTS = {
  approve: {
    route: "approve",
    title: "Approve version",
    label: "Approve",
    tone: "good",
    note: "A note for Build, if you like",
    starting: "Approve and start",
    done: "Approved.",
    later: "The agent builds at your next message.",
  },
  reject: {
    route: "reject",
    title: "Request changes to version",
    label: "Request changes",
    tone: "primary",
    note: "What should change?",
    starting: "Request changes and send",
    done: "Changes requested.",
    later: "The agent reads them at its next turn.",
  },
};

/** Says what was done, and offers the next plan that waits. @param {string} words */
async function announce(words) {
  await refresh();
  await refreshBoard();
  const [next] = waitingPlans();
  toast(words, next && { label: `Next: ${next.title.slice(0, 40)}`, run: () => goTo({ plan: next.plan }) });
}

/** What to say of a verdict in place of the usual, where a team's rules change what follows. @param {keyof typeof VERDICTS} kind */
function wordsForTeam(kind) {
  const { plan, team_news = [], next_step, building } = state.review ?? {};
  if (kind === "approve" && plan?.status !== "approved" && team_news.length > 0) {
    return "Your yes is recorded. Under your team's rules, it does not start Build here.";
  }
  return next_step && !building ? `${VERDICTS[kind].done} Commit and push the record, so that your team has it.` : "";
}

/** It asks nothing about unread changes or unsent typing, since stopping is never the risky answer. */
function StopQuestion() {
  const { plan, gated } = /** @type {Review} */ (state.review);
  async function action() {
    const note = draftAt("stop");
    await call("stop", { path: plan.path, note: note?.text ?? "" });
    forgetSent(note);
    await announce(gated ? "Stopped. Build is held until the plan is handed over again." : "Build is told to stop.");
  }
  return html`
    <${Question} title="Stop the build?" answers=${[{ label: "Stop the build", tone: "danger", action }]}>
      <${Subject} plan=${plan} />
      <p>
        ${gated
          ? "The agent's next write is refused, and the plan becomes a draft again."
          : "The agent is told at its next step, and the plan becomes a draft again. Its writes are not refused, since the policy sets no gate."}
        ${" "}A command that is running goes on. The work so far stays, and the Build tab can revert it.
      </p>
      <label>Why, if you like<${DraftArea} slot="stop" rows="2" autofocus /></label>
    <//>`;
}

/** @param {{plan: import("./types.js").Plan}} props */
const Subject = ({ plan }) =>
  html`<p class="subject"><strong dir="auto">${plan.title || plan.name}</strong>${dotted(plan.name, plan.place.project, workplaceWords(plan.place))}</p>`;

/** `version` and `read` are fixed as it opens. @param {{kind: keyof typeof VERDICTS, version: number, read: number}} props */
function VerdictQuestion({ kind, version, read }) {
  const { plan, comments, drafts, starts } = /** @type {Review} */ (state.review);
  const { path } = plan;
  const words = VERDICTS[kind];
  // As it was at the opening, so that no button moves under the pointer.
  const [{ by_hand, message }] = useState(starts[kind]);
  // Someone may decide in another tab, in a terminal or through git while this is open.
  const [known, setKnown] = useState(plan.decided);
  const isPreempted = known !== Infinity && known !== plan.decided;
  const answered = comments.filter((note) => hasNewAnswer(note, /** @type {Review} */ (state.review)));
  const [leftOut, setLeftOut] = useState("");
  const unread = useAnswer("compare", read === version ? undefined : { path, from: read, to: version });
  const newer = useAnswer("compare", plan.version === version ? undefined : { path, from: version, to: plan.version });
  const isOvertaken = Boolean(newer.answer?.differs);

  const own = draftsOf().filter((draft) => isTyped(draft) && draft.slot !== kind);
  const unsent = [...own.map((draft) => ({ id: draft.id, slot: draft.slot, preview: draft.text })), ...strays(drafts)];
  const unsentIds = unsent.map(({ id }) => id).join();
  const open = comments.filter((note) => !note.resolved).length;

  /** @param {boolean} start */
  async function decide(start) {
    const note = draftAt(kind);
    const answer = await call(words.route, { path, version, note: note?.text ?? "", start });
    setKnown(Infinity);
    forgetSent(note);
    await refresh();
    await announce(wordsForTeam(kind) || `${words.done} ${answer.start ?? (by_hand ? message : words.later)}`);
  }
  const disabled = isOvertaken || isPreempted || (read !== version && !unread.answer) || (unsent.length > 0 && leftOut !== unsentIds);
  const answers = [{ label: words.label, tone: by_hand ? words.tone : "", disabled, action: () => decide(false) }];
  if (!by_hand) answers.push({ label: words.starting, tone: words.tone, disabled, action: () => decide(true) });
  return html`
    <${Question} title="${words.title} ${version}" wide=${unread.answer?.differs} answers=${answers}>
      <${Subject} plan=${plan} />
      ${isOvertaken && html`
        <div class="notice warning" role="alert">
          <span>The plan has changed to version ${plan.version} while this was open.</span>
          <${Button} action=${() => openDialog(VerdictQuestion, { kind, version: plan.version, read })}>Show version ${plan.version}<//>
        </div>`}
      ${(isPreempted || (plan.rejected && kind === "approve")) && html`
        <div class="notice warning" role="alert">
          <span>
            ${plan.rejected ? "Changes were requested to this text" : "The plan got a verdict"}${isPreempted ? " while this was open" : ""}${plan.rejected && plan.rejection ? html`: <bdi>${plan.rejection}</bdi>` : "."}
          </span>
          ${isPreempted && html`<${Button} action=${() => setKnown(plan.decided)}>Go on anyway<//>`}
        </div>`}
      ${unread.problem && html`<p class="problem" role="alert">${unread.problem}</p>`}
      ${unread.answer?.differs && html`
        <h3>${read > 0 ? `Changed since you read version ${read}` : "You have not had this text on the screen"}</h3>
        <div class="unread-changes"><${Diff} comparison=${unread.answer} /></div>`}
      ${kind === "approve" && html`<${ChecksToApprove} path=${path} version=${version} />`}
      ${kind === "approve" && state.review?.team_news.filter((line) => line.includes("asked for changes")).map((line) => html`<div class="notice warning" role="alert">${line}</div>`)}
      ${kind === "approve" && state.review?.scope_warning && html`<div class="notice warning" role="alert">${state.review.scope_warning}</div>`}
      ${plan.status === "done" && html`<div class="notice warning">This plan is done. Your answer opens it again.</div>`}
      ${unsent.length > 0 && html`
        <div class="notice warning strays">
          <span>You have typed this and not sent it, so the agent would not get it.</span>
          <ul>
            ${unsent.map(({ id, slot, preview }) => {
              const comment = own.find((draft) => draft.id === id && isComment(draft));
              return html`
                <li key=${id}>
                  <${DraftWords} slot=${slot} preview=${preview} />
                  ${comment && html`<${Button} action=${() => sendComment(comment)}>Send it<//>`}
                </li>`;
            })}
          </ul>
          <label class="check">
            <input type="checkbox" checked=${leftOut === unsentIds} onChange=${() => setLeftOut(leftOut === unsentIds ? "" : unsentIds)} />
            Go on without it, and keep it as a draft
          </label>
        </div>`}
      ${answered.length > 0 && html`<h3>The agent answered and resolved</h3>`}
      ${answered.map((note) => html`<p><bdi class="muted">${note.text || note.quote}</bdi><br /><bdi>${note.replies.at(-1)?.text}</bdi></p>`)}
      ${open > 0 && html`<p class="muted">${counted(open, "comment")} ${open === 1 ? "is" : "are"} open.</p>`}
      <label>${words.note}<${DraftArea} slot=${kind} rows="3" autofocus /></label>
      ${by_hand && html`<p class="muted">${message}</p>`}
    <//>`;
}

/** @param {{review: Review}} props */
export function VerdictButtons({ review: { plan, text, read, building } }) {
  const isOld = text.version !== plan.version && state.place.tab !== "changes";
  const version = isOld ? text.version : plan.version;
  const closed = plan.deleted || isOld;
  /** @param {keyof typeof VERDICTS} kind */
  const ask = (kind) => () => openDialog(VerdictQuestion, { kind, version, read });
  const isApproved = plan.status === "approved";
  return html`
    ${building && html`<${Button} class="stops" action=${() => openDialog(StopQuestion, {})}>Stop the build<//>`}
    <${Button} key="reject" disabled=${closed} action=${ask("reject")}>Request changes<//>
    ${!(building && isApproved) && html`<${Button} class="good" disabled=${closed || isApproved} action=${ask("approve")}>Approve version ${version}<//>`}`;
}
