// What a person can do about the work: take it back, and have it proved.
import { useState } from "/hooks.js";
import { ApiError, call, sentence } from "./api.js";
import { closeDialog, openDialog, state, toast } from "./state.js";
import { Button, Modal, Question, ago, counted, dotted, html, inlineWords, useAnswer, visibly } from "./widgets.js";

/** @typedef {{unplanned?: true, denied?: true, all?: true, paths?: string[], undo?: true}} Choice */
/** @typedef {{preview: string, notes: string[], files: {path: string, action: "restore" | "recreate" | "remove", obstacle: string}[]}} Revert */
/** @typedef {{command: string, state: "not-run" | "passed" | "failed" | "stale", status: number, stopped: string, output: string, time: number, duration: number}} Check */
/** @typedef {() => Promise<void>} Look Brings the tab up to date. */

const ACTIONS = { restore: "Put back", recreate: "Bring back", remove: "Delete" };

/** @param {{files: Revert["files"]}} props */
const Moves = ({ files }) => html`
  <ul class="moves" tabindex="0" aria-label="Files">
    ${files.map(({ path, action, obstacle }) => html`
      <li>
        <span class="badge ${obstacle ? "waiting" : action === "remove" ? "deleted" : "ready"}">${obstacle ? "Leave" : ACTIONS[action]}</span>
        <span><code>${visibly(path)}</code>${obstacle && html`<div class="muted">${sentence(obstacle)}</div>`}</span>
      </li>`)}
  </ul>`;

/** The server changes only the files that are listed, and only if they are still as they were then. @param {{path: string, choice: Choice, look: Look}} props */
function RevertQuestion({ path, choice, look }) {
  const [round, setRound] = useState(0);
  /** @type {{answer?: Revert, problem?: string}} */
  const { answer, problem } = useAnswer("revert", { path, ...choice, round });
  const count = answer?.files.filter((file) => !file.obstacle).length ?? 0;
  async function action() {
    /** @type {Revert} */
    const { files, notes } = await call("revert", { path, ...choice, seen: answer?.preview }).catch((error) => {
      if (error instanceof ApiError && error.status === 409) setRound(round + 1);
      throw error;
    });
    const left = files.filter((file) => file.obstacle);
    const done = `${choice.undo ? "Brought back" : "Reverted"} ${counted(files.length - left.length, "file")}.`;
    await look();
    if (left.length + notes.length > 0) {
      // After this dialog has closed.
      setTimeout(() => openDialog(Aftermath, { done, notes, files: left }));
    } else {
      toast(done, choice.undo ? undefined : { label: "Undo", run: () => openDialog(RevertQuestion, { path, choice: { undo: true }, look }) });
    }
  }
  const label = `${choice.undo ? "Change" : "Revert"} ${counted(count, "file")}`;
  return html`
    <${Question} title=${choice.undo ? "Undo the last revert?" : "Take this work back?"} answers=${[{ label, tone: "danger", disabled: count === 0, action }]}>
      <p>
        ${choice.undo
          ? "These files become what they were before that revert."
          : "These files become what they were when the work began. Any edits of your own in them go too. You can undo this."}
      </p>
      ${problem ? html`<p class="problem" role="alert">${problem}</p>` : answer ? html`<${Moves} files=${answer.files} />` : html`<p class="muted">Looking…</p>`}
      ${answer?.notes.map((note) => html`<p class="muted">${note}</p>`)}
    <//>`;
}

/** @param {{done: string, notes: string[], files: Revert["files"]}} props */
const Aftermath = ({ done, notes, files }) => html`
  <${Modal} title=${done}>
    ${files.length > 0 && html`<${Moves} files=${files} />`}
    ${notes.map((note) => html`<p>${inlineWords(note)}</p>`)}
    <div class="buttons"><${Button} action=${closeDialog}>Close<//></div>
  <//>`;

/** @param {{choice: Choice, look: Look, [attribute: string]: unknown}} props */
export const RevertButton = ({ choice, look, ...attributes }) => html`
  <${Button} ...${attributes} action=${() => openDialog(RevertQuestion, { path: state.review?.plan.path ?? "", choice, look })} />`;

/** @type {Record<Check["state"], [string, string]>} */
const STATES = { "not-run": ["not run", ""], passed: ["passed", "approved"], failed: ["failed", "deleted"], stale: ["stale", "waiting"] };
// eslint-disable-next-line no-control-regex -- Some tools colour their output even in a file.
const COLOURS = /\x1b\[[\d;]*[A-Za-z]/g;

/** @param {{check: Check}} props */
function CheckResult({ check }) {
  const { command, status, stopped, output, time, duration } = check;
  const [words, tone] = STATES[check.state];
  const outcome = check.state === "stale" ? `${status === 0 ? "Passed" : "Failed"}, but files have changed since` : stopped || (status !== 0 && `Exit status ${status}`);
  return html`
    <li>
      <span class="badge ${tone}">${words}</span>
      <div>
        <code>${visibly(command)}</code>
        ${time > 0 && html`
          <details key=${time} open=${check.state === "failed"}>
            <summary class="muted">${dotted(outcome, ago(time), `${(duration / 1000).toFixed(1)} s`)}</summary>
            <pre class="source" tabindex="0"><span>${visibly(output.replace(COLOURS, "").trimEnd())}${!output && "It printed nothing."}</span></pre>
          </details>`}
      </div>
    </li>`;
}

/** @param {{build: import("./build-tab.js").Build, look: Look}} props */
export function Checks({ build: { checks, checking, why_no_checks }, look }) {
  async function run() {
    await call("run-checks", { path: state.review?.plan.path, commands: checks.map((check) => check.command) });
    await look();
  }
  return checks.length > 0 && html`
    <h2>Checks${!why_no_checks && html`<${Button} disabled=${checking} action=${run}>${checking ? "Running…" : "Run the checks"}<//>`}</h2>
    ${why_no_checks && html`<p class="muted">${inlineWords(sentence(why_no_checks))}</p>`}
    <ul class="checks" aria-live="polite">${checks.map((check) => html`<${CheckResult} check=${check} />`)}</ul>`;
}

/** For the approval's dialog. @param {{path: string, version: number}} props */
export function ChecksToApprove({ path, version }) {
  /** @type {{answer?: string[], problem?: string}} */
  const { answer = [], problem } = useAnswer("checks", { path, version });
  if (problem) return html`<div class="notice warning">None of this plan's checks can run. ${problem}</div>`;
  return answer.length > 0 && html`
    <h3>You also approve these commands as its checks</h3>
    <ul class="moves" tabindex="0" aria-label="Checks">${answer.map((command) => html`<li><code>${visibly(command)}</code></li>`)}</ul>`;
}
