import { call } from "./api.js";
import { ask } from "./dialogs.js";
import { button, h, inlineWords, show, submitsWith } from "./dom.js";
import { draftArea, draftOf, keepDraft } from "./drafts.js";

/** @typedef {import("./types.js").Note} Note */
/** @typedef {import("./types.js").Passage} Passage */

/** The comments beside a plan, and the box for a new one. */
export class CommentPanel {
  #composer = h("div", { class: "composer card" });
  #list = h("div");
  #path;
  #owner;
  /** @type {Set<number>} */
  #replying = new Set();
  /** @type {Note[]} */
  #notes = [];
  #showsResolved = false;

  element = h(
    "aside",
    { class: "comments", "aria-labelledby": "comments" },
    h("h2", { id: "comments", class: "label" }, "Comments"),
    this.#composer,
    this.#list,
  );

  /**
   * @param {string} path
   * @param {{refresh: () => Promise<void>, reveal: (line: number) => void, document: import("./plan-document.js").PlanDocument}} owner
   */
  constructor(path, owner) {
    this.#path = path;
    this.#owner = owner;
    this.#drawComposer();
  }

  /** @param {Note[]} notes */
  display(notes) {
    this.#notes = notes;
    const open = notes.filter((note) => !note.resolved || this.#replying.has(note.id));
    const resolved = notes.filter((note) => note.resolved);
    const toggle = () => {
      this.#showsResolved = !this.#showsResolved;
      this.display(this.#notes);
    };
    show(this.#list, [notes, [...this.#replying], this.#showsResolved], () => [
      notes.length === 0 &&
        h(
          "p",
          { class: "muted hint" },
          "Select text to comment on it. Or walk the plan with ",
          h("kbd", {}, "j"),
          " and ",
          h("kbd", {}, "k"),
          ", and press ",
          h("kbd", {}, "c"),
          ".",
        ),
      ...open.map((note) => this.#card(note)),
      resolved.length > 0 &&
        button(`${resolved.length} resolved`, toggle, {
          class: "quiet",
          "data-key": "resolved",
          "aria-expanded": String(this.#showsResolved),
        }),
      ...(this.#showsResolved ? resolved.filter((note) => !open.includes(note)).map((note) => this.#card(note)) : []),
    ]);
  }

  /** What is typed stays with the passage that it was typed for. @param {Passage | undefined} passage */
  aimAt(passage) {
    const typed = this.#draft("comment") || this.#draft("suggestion") !== null;
    if (!passage || (typed && this.#draft("passage"))) return;
    keepDraft(this.#key("passage"), passage);
    this.#drawComposer();
  }

  isAimed() {
    return Boolean(this.#draft("passage"));
  }

  focus() {
    this.#composer.querySelector("textarea")?.focus();
  }

  /** @param {string} part */
  #key = (part) => `${part}:${this.#path}`;
  /** @param {string} part */
  #draft = (part) => draftOf(this.#key(part));

  #clear() {
    const passage = this.#draft("passage");
    for (const part of ["comment", "passage", "suggestion"]) keepDraft(this.#key(part));
    for (const area of this.#composer.querySelectorAll("textarea")) area.value = "";
    this.#drawComposer();
    const block = passage && this.#owner.document.blockAt(passage.line);
    block?.setAttribute("tabindex", "-1");
    block?.focus({ preventScroll: true });
  }

  #drawComposer() {
    /** @type {Passage | null} */
    const passage = this.#draft("passage");
    const suggests = this.#draft("suggestion") !== null;
    this.#composer.classList.toggle("aimed", Boolean(passage));
    this.#owner.document.mark("chosen", passage ? [passage] : []);
    show(this.#composer, [passage, suggests], () => {
      const label = passage ? "Comment on this passage" : "Comment on the whole plan";
      const text = draftArea(this.#key("comment"), { rows: 2, "aria-label": label, placeholder: label });
      const replacement = suggests && draftArea(this.#key("suggestion"), { rows: 3, class: "source" });
      const send = button(
        "Comment",
        async () => {
          await call("comment", {
            path: this.#path,
            text: text.value,
            ...passage,
            suggestion: replacement ? replacement.value : null,
          });
          this.#clear();
          await this.#owner.refresh();
        },
        { class: "primary" },
      );
      const suggest = () => {
        keepDraft(this.#key("suggestion"), passage?.quote);
        this.#drawComposer();
        /** @type {HTMLElement} */ (this.#composer.querySelector(".source")).focus();
      };
      for (const area of [text, replacement]) if (area) submitsWith(area, send);
      return [
        passage && h("blockquote", {}, inlineWords(passage.quote)),
        text,
        replacement && h("label", {}, "Replace it with", replacement),
        h(
          "div",
          { class: "buttons" },
          passage && button("Cancel", () => this.#clear(), { class: "quiet" }),
          passage && !suggests && button("Suggest", suggest),
          send,
        ),
      ];
    });
  }

  /** @param {string} route @param {Note} note @param {object} more */
  async #change(route, note, more = {}) {
    await call(route, { path: this.#path, id: note.id, ...more });
    await this.#owner.refresh();
  }

  /** @param {Note} note */
  #replyBox(note) {
    const key = this.#key(`reply-${note.id}`);
    if (!this.#replying.has(note.id) && !draftOf(key)) return null;
    const text = draftArea(key, { rows: 2, "aria-label": "Your reply" });
    const send = button(
      "Send",
      async () => {
        await call("reply", { path: this.#path, id: note.id, text: text.value });
        keepDraft(key);
        this.#replying.delete(note.id);
        await this.#owner.refresh();
      },
      { class: "primary", "data-key": `reply-${note.id}` },
    );
    submitsWith(text, send);
    return h("div", {}, text, h("div", { class: "buttons" }, send));
  }

  /** @param {Note} note */
  #card(note) {
    /** @param {string} label @param {string} key @param {() => unknown} action */
    const link = (label, key, action) => button(label, action, { class: "quiet", "data-key": `${key}-${note.id}` });
    const reply = () => {
      this.#replying.add(note.id);
      this.display(this.#notes);
      /** @type {HTMLElement} */ (this.#list.querySelector(`[data-note="${note.id}"] textarea`)).focus();
    };
    const withdraw = () =>
      ask({
        title: "Delete this comment?",
        confirm: "Delete",
        tone: "danger",
        action: () => this.#change("withdraw", note),
      });
    const box = this.#replyBox(note);
    return h(
      "div",
      { class: `note card ${note.resolved ? "resolved" : ""}`, "data-note": note.id },
      h(
        "div",
        { class: "muted meta" },
        note.line > 0 && !note.outdated
          ? link(`Line ${note.line}`, "line", () => this.#owner.reveal(note.line))
          : !note.quote && "Whole plan",
        note.outdated && h("span", { class: "badge" }, "text is gone"),
        h("span", {}, `on version ${note.version}`),
      ),
      note.quote && h("blockquote", {}, note.suggestion === null ? inlineWords(note.quote) : h("del", {}, note.quote)),
      note.suggestion && h("blockquote", {}, h("ins", {}, note.suggestion)),
      note.text && h("p", {}, note.text),
      ...note.replies.map((answer) =>
        h("p", { class: "reply" }, h("strong", {}, answer.by_person ? "You" : "Agent"), " ", answer.text),
      ),
      box ??
        h(
          "div",
          { class: "buttons" },
          link("Delete", "delete", withdraw),
          link("Reply", "reply", reply),
          link(note.resolved ? "Reopen" : "Resolve", "resolve", () =>
            this.#change("resolve", note, { resolved: !note.resolved }),
          ),
        ),
    );
  }
}
