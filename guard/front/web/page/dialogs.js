import { call } from "./api.js";
import { button, h, linkTo, sentence, submitsWith, toast } from "./dom.js";
import { draftArea, draftOf, keepDraft } from "./drafts.js";

/** @typedef {import("./types.js").Plan} Plan */

/**
 * Stays open, with what was typed, until `action` succeeds or the person leaves it.
 * @param {{title: string, confirm: string, tone?: string, action: () => Promise<unknown>}} question
 * @param {import("./dom.js").Child[]} fields
 */
export function ask({ title, confirm, tone = "primary", action }, ...fields) {
  const problem = h("p", { class: "problem", role: "alert" });
  const yes = button(
    confirm,
    () =>
      action().then(
        () => dialog.close(),
        (error) => (problem.textContent = sentence(error)),
      ),
    { class: tone },
  );
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": "question", onclose: () => dialog.remove() },
    h("h2", { id: "question" }, title),
    ...fields,
    problem,
    h(
      "div",
      { class: "buttons" },
      button("Cancel", () => dialog.close()),
      yes,
    ),
  );
  submitsWith(dialog, yes);
  document.body.append(dialog);
  dialog.showModal();
}

const WORDS = {
  approve: {
    title: "Approve version",
    confirm: "Approve",
    tone: "good",
    label: "A note for Build, if you like",
    done: "Approved. Build may start.",
  },
  reject: {
    title: "Request changes to version",
    confirm: "Request changes",
    tone: "primary",
    label: "What should change?",
    done: "Changes requested. The planner sees your comments at its next turn.",
  },
};

/**
 * `version` is fixed as the dialog opens, so the answer can never land on a newer text.
 * @param {"approve" | "reject"} route
 * @param {{path: string, version: number, openComments: number, refresh: () => Promise<void>}} subject
 */
export async function askVerdict(route, { path, version, openComments, refresh }) {
  const words = WORDS[route];
  const key = `${route}:${path}`;
  const note = draftArea(key, { rows: 4 });
  /** @type {{runs: {kind: string, text: string}[]}} */
  const { runs } = await call("compare", { path, from: draftOf(`read:${path}`), to: version });
  const unread = runs.filter((run) => run.kind !== "same").map((run) => h(run.kind === "added" ? "ins" : "del", {}, run.text));
  async function action() {
    await call(route, { path, version, note: note.value });
    keepDraft(key);
    keepDraft(`read:${path}`, version);
    toast(words.done);
    await refresh();
  }
  ask(
    { ...words, title: `${words.title} ${version}`, action },
    unread.length > 0 && h("div", { class: "diff" }, "Changed since you read it:\n", ...unread),
    openComments > 0 &&
      h("p", { class: "muted" }, `${openComments} ${openComments === 1 ? "comment is" : "comments are"} open.`),
    h("label", {}, words.label, note),
  );
}

export function askNewPlan() {
  const name = h("input", { type: "text", placeholder: "add-cache", autocapitalize: "off" });
  const text = draftArea("new-plan", { rows: 10, class: "source", placeholder: "# Add a cache\n\n- [ ] First step" });
  async function action() {
    const { plan } = await call("create", { name: name.value, text: text.value });
    keepDraft("new-plan");
    location.hash = linkTo({ plan: plan.path });
  }
  ask({ title: "New plan", confirm: "Create", action }, h("label", {}, "Name", name), h("label", {}, "Text", text));
}

/** @param {Plan} plan @param {() => Promise<void>} refresh */
export function askDelete({ path, name, version }, refresh) {
  ask(
    {
      title: `Delete ${name}?`,
      confirm: "Delete",
      tone: "danger",
      action: () => call("delete", { path, version }).then(refresh),
    },
    h("p", {}, "This removes its file and any approval. Its versions stay, so you can restore it."),
  );
}

/** @param {Plan} plan @param {() => Promise<void>} refresh */
export function askState({ path, version, status }, refresh) {
  const choice = h(
    "select",
    {},
    ...["draft", "ready", "done"].map((name) => h("option", { selected: name === status }, name)),
  );
  ask(
    {
      title: "Set the state",
      confirm: "Set",
      action: () => call("status", { path, version, status: choice.value }).then(refresh),
    },
    h("label", {}, "State", choice),
  );
}
