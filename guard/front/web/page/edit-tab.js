import { ApiError, call } from "./api.js";
import { discard, draftAt, forget, type } from "./drafts.js";
import { goTo, refresh } from "./loading.js";
import { linkTo, openDialog, state, toast } from "./state.js";
import { Button, Question, html, sendOnEnter, useAnswer } from "./widgets.js";

/** @param {{draft: import("./drafts.js").Draft}} props */
function DiscardQuestion({ draft }) {
  async function action() {
    discard(draft);
    await goTo({ plan: state.place.plan });
  }
  return html`<${Question} title="Discard your edits?" answers=${[{ label: "Discard", tone: "danger", action }]}><p>The plan stays as it is.</p><//>`;
}

/**
 * The newer version with the person's edit, unless it too has changed the lines from their first change to their last.
 * @param {import("./types.js").Run[]} runs From the draft's base to the newer version.
 * @param {string} mine
 */
function merged(runs, mine) {
  const base = runs.flatMap(({ kind, text }) => (kind === "added" ? [] : text)).join("");
  let [head, tail] = [0, 0];
  const shorter = Math.min(base.length, mine.length);
  while (head < shorter && base[head] === mine[head]) head++;
  while (head + tail < shorter && base.at(-1 - tail) === mine.at(-1 - tail)) tail++;
  const first = base.slice(0, head).lastIndexOf("\n") + 1;
  const last = `${base}\n`.indexOf("\n", base.length - tail);
  let [at, shift, theirs] = [0, 0, ""];
  for (const { kind, text } of runs) {
    const end = kind === "added" ? at : at + text.length;
    if (kind !== "same" && at <= last && end >= first) return undefined;
    if (kind !== "same" && end < first) shift += kind === "added" ? text.length : -text.length;
    if (kind !== "removed") theirs += text;
    at = end;
  }
  return theirs.slice(0, head + shift) + mine.slice(head, mine.length - tail) + theirs.slice(base.length - tail + shift);
}

/** A draft remembers the version that it began from, and is saved only over that one. @param {{review: import("./state.js").Review}} props */
export function EditTab({ review: { plan, text } }) {
  const draft = draftAt("edit");
  const base = draft?.base ?? text.version;
  const { answer: newer } = useAnswer("compare", draft && base !== plan.version ? { path: plan.path, from: base, to: plan.version } : undefined);
  const both = draft && newer && merged(newer.runs, draft.text);

  /** @param {number} version */
  async function saveOver(version) {
    const sent = draftAt("edit");
    if (!sent) return toast("You have changed nothing.");
    let saved;
    try {
      saved = (await call("update", { path: plan.path, version, text: sent.text })).plan;
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
      toast("Not saved: the plan has changed. Your draft is kept.");
      return refresh();
    }
    await refresh();
    const now = draftAt("edit", plan.id);
    if (now && now.text !== sent.text) {
      type("edit", { base: saved.version }, plan.id);
      return toast(`Saved as version ${saved.version}. What you have typed since is not saved yet.`);
    }
    if (now) forget(now);
    toast(`Saved as version ${saved.version}.`);
    if (state.place.tab === "edit" && state.review?.plan.id === plan.id) await goTo({ plan: saved.path });
  }

  const onInput = (/** @type {{target: HTMLTextAreaElement}} */ { target }) => type("edit", { base, text: target.value });
  return html`
    <div onKeyDown=${sendOnEnter}>
      <div role="alert">
        ${base !== plan.version && draft && html`
          <div class="notice warning">
            <span>The plan is now at version ${plan.version}, and you began from version ${base}. Your draft is kept.</span>
            <a href=${linkTo({ plan: plan.path, tab: "changes", from: base })}>See what changed</a>
            ${both && html`<${Button} action=${() => type("edit", { base: plan.version, text: both })}>Merge it into my draft<//>`}
            <${Button} action=${() => saveOver(plan.version)}>Replace version ${plan.version} with my draft<//>
          </div>`}
      </div>
      <textarea class="source editor" aria-label="The plan's text" spellcheck=${false} value=${draft?.text ?? text.source.replace(/\r\n?/g, "\n")} onInput=${onInput} />
      <div class="buttons">
        <${Button} disabled=${!draft} action=${() => draft && openDialog(DiscardQuestion, { draft })}>Discard my edits<//>
        <${Button} class="primary sends" action=${() => saveOver(base)}>Save<//>
      </div>
    </div>`;
}
