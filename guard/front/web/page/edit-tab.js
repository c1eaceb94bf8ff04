import { ApiError, call } from "./api.js";
import { button, h, linkTo, show, submitsWith, toast } from "./dom.js";
import { draftOf, keepDraft } from "./drafts.js";

/** A draft remembers the version that it began from, and is saved only over that one. */
export class EditTab {
  #area = h("textarea", {
    class: "source editor",
    "aria-label": "The plan's text",
    spellcheck: "false",
    oninput: () => this.#keep(),
  });
  #conflict = h("div", { role: "alert" });
  #save = button("Save", () => this.#saveOver(this.#base), { class: "primary" });
  #path;
  #key;
  #refresh;
  #base = 0;
  #lineEnd = "\n";

  element = h(
    "div",
    {},
    this.#conflict,
    this.#area,
    h(
      "div",
      { class: "buttons" },
      button("Discard my edits", () => this.#leave()),
      this.#save,
    ),
  );

  /** @param {string} path @param {() => Promise<void>} refresh */
  constructor(path, refresh) {
    this.#path = path;
    this.#key = `edit:${path}`;
    this.#refresh = refresh;
    submitsWith(this.#area, this.#save);
  }

  /** @param {import("./types.js").PlanText} latest */
  display({ version, source }) {
    const draft = draftOf(this.#key);
    const base = draft?.base ?? version;
    if (base !== this.#base) this.#area.value = draft?.text ?? source;
    this.#base = base;
    // A text area turns every line end into LF.
    this.#lineEnd = source.includes("\r\n") ? "\r\n" : "\n";
    show(this.#conflict, [base, version], () => [
      base !== version &&
        h(
          "div",
          { class: "notice" },
          h(
            "span",
            {},
            `The plan is now at version ${version}, and you began from version ${base}. Your draft is kept.`,
          ),
          h("a", { href: linkTo({ plan: this.#path, tab: "changes", from: base }) }, "See what changed"),
          button(`Replace version ${version} with my draft`, () => this.#saveOver(version)),
        ),
    ]);
  }

  #keep() {
    keepDraft(this.#key, { base: this.#base, text: this.#area.value });
  }

  #leave() {
    keepDraft(this.#key);
    this.#base = 0;
    location.hash = linkTo({ plan: this.#path });
  }

  /** @param {number} version */
  async #saveOver(version) {
    this.#keep();
    try {
      const { plan } = await call("update", {
        path: this.#path,
        version,
        text: this.#area.value.replaceAll("\n", this.#lineEnd),
      });
      toast(`Saved as version ${plan.version}.`);
      this.#leave();
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
      toast("Not saved: the plan has changed. Your draft is kept.");
      await this.#refresh();
    }
  }
}
