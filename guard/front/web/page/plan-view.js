import { call } from "./api.js";
import { BuildTab } from "./build-tab.js";
import { ChangesTab, defaultBase } from "./changes-tab.js";
import { CommentPanel } from "./comments.js";
import { askVerdict } from "./dialogs.js";
import { badges, brand, button, h, linkTo, progressBar, show, toast } from "./dom.js";
import { draftOf, keepDraft } from "./drafts.js";
import { EditTab } from "./edit-tab.js";
import { PlanDocument } from "./plan-document.js";
import { SidePanel } from "./side-panel.js";

/** @typedef {import("./types.js").PlanState} PlanState */
/** @typedef {import("./types.js").PlanText} PlanText */

const TABS = { plan: "Plan", changes: "Changes", build: "Build", edit: "Edit" };

export class PlanView {
  /** The address's `tab`, `version` and `from`. */
  place = new URLSearchParams();
  #bar = h("header", { class: "bar" }, brand());
  #tabs = h("nav", { class: "tabs", "aria-label": "Views of the plan" });
  #notice = h("div");
  #title = h("h1", { class: "unseen" }, "Plan");
  #document = new PlanDocument();
  #changes = new ChangesTab();
  #build = new BuildTab();
  #sheet = h("div", { class: "sheet" });
  #editor;
  #side;
  #comments;
  /** @type {PlanText | undefined} */
  #text;
  /** The latest version when the person came, or last looked at the changes. */
  #seen = 0;
  #turn = Promise.resolve();
  #selecting = 0;

  /** @param {string} path */
  constructor(path) {
    this.path = path;
    this.#editor = new EditTab(path, this.refresh);
    this.#comments = new CommentPanel(path, {
      refresh: this.refresh,
      reveal: (line) => this.#reveal(line),
      document: this.#document,
    });
    this.#side = new SidePanel({
      refresh: this.refresh,
      reveal: (block) => this.#reveal(block),
      document: this.#document,
    });
    this.element = h(
      "div",
      {},
      this.#bar,
      h(
        "div",
        { class: "columns" },
        h("main", {}, this.#title, this.#notice, h("div", { class: "card" }, this.#tabs, this.#sheet)),
        this.#comments.element,
        this.#side.element,
      ),
    );
  }

  /** One at a time, so that an older answer never covers a newer one. */
  refresh = () => (this.#turn = this.#turn.catch(() => {}).then(() => this.#load()));

  onSelect() {
    clearTimeout(this.#selecting);
    this.#selecting = window.setTimeout(() => this.#comments.aimAt(this.#document.selectedPassage()), 150);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const selected = this.#document.selectedPassage();
    if ((selected || this.#comments.isAimed()) && (event.key.length === 1 || event.key === "Enter")) {
      // With text selected, typing begins the comment.
      this.#comments.aimAt(selected);
      this.#comments.focus();
      if (event.key !== "Enter") return;
    } else if (event.key === "c") {
      this.#comments.aimAt(this.#document.focusedPassage());
      this.#comments.focus();
    } else if (event.key === "j" || event.key === "k") {
      this.#document.move(event.key === "j" ? 1 : -1);
    } else if (/^[1-4]$/.test(event.key)) {
      this.#tabs.querySelectorAll("a")[Number(event.key) - 1]?.click();
    } else {
      return;
    }
    event.preventDefault();
  }

  async #load() {
    /** @type {PlanState} */
    const state = await call("plan", { path: this.path });
    const { plan } = state;
    const tab = Object.keys(TABS).find((name) => name === this.place.get("tab")) ?? "plan";
    const version = Number(this.place.get("version")) || plan.version;
    if (this.#text?.version !== version) {
      this.#text = /** @type {PlanText} */ (await call("text", { path: this.path, version }));
      this.#document.display(this.#text);
    }
    const text = this.#text;
    const readKey = `read:${this.path}`;
    if (!draftOf(readKey)) keepDraft(readKey, plan.reviewed_version || version);
    if (tab === "changes") {
      const from = Number(this.place.get("from") ?? defaultBase(plan, version));
      // Pinned, so that a newer version does not replace what is being read.
      this.place.set("from", String(from));
      this.place.set("version", String(version));
      if (this.element.isConnected) history.replaceState(null, "", `#${this.place}`);
      await this.#changes.display(state, from, version);
      if (from <= draftOf(readKey) && draftOf(readKey) < version) keepDraft(readKey, version);
    }
    if (tab === "build") await this.#build.display(plan);
    if (tab === "edit") this.#editor.display(text);
    if (this.#seen === 0 || tab !== "plan" || plan.reviewed_version === plan.version) this.#seen = plan.version;
    if (!this.element.isConnected) return;

    // All that follows is drawn at once, so the buttons never name a version that is not on the screen.
    const pane = { plan: this.#document, changes: this.#changes, build: this.#build, edit: this.#editor }[tab];
    show(this.#sheet, tab, () => [pane?.element]);
    this.#title.textContent = plan.title || plan.name;
    document.title = `${plan.title || plan.name} · planguard`;
    this.#drawBar(state, version);
    this.#drawTabs(plan, tab);
    this.#drawNotice(plan, version, tab);
    this.#side.display(state, text);
    this.#comments.display(state.comments);
    this.#document.mark(
      "noted",
      state.comments.filter((note) => version === plan.version && note.line > 0 && !note.resolved && !note.outdated),
    );
  }

  /** @param {number | HTMLElement} target A line of the latest text, or a block. */
  async #reveal(target) {
    if (typeof target === "number" || !this.#document.element.isConnected) {
      this.place = new URLSearchParams({ plan: this.path });
      history.replaceState(null, "", `#${this.place}`);
      await this.refresh();
    }
    this.#document.reveal(typeof target === "number" ? this.#document.blockAt(target) : target);
  }

  /** @param {PlanState} state @param {number} version */
  #drawBar({ plan, comments }, version) {
    const subject = {
      path: this.path,
      version,
      openComments: comments.filter((note) => !note.resolved).length,
      refresh: this.refresh,
    };
    const closed = plan.deleted || version !== plan.version;
    show(this.#bar, [plan, subject], () => [
      brand(),
      h("a", { class: "crumb", href: "#" }, "Plans"),
      h("span", { class: "crumb name" }, plan.name),
      h("span", { class: "badges" }, badges(plan)),
      h(
        "div",
        { class: "actions" },
        button("Request changes", () => askVerdict("reject", subject), { disabled: closed }),
        button(`Approve version ${version}`, () => askVerdict("approve", subject), {
          class: "good",
          disabled: closed || plan.status === "approved",
          "data-key": "approve",
        }),
      ),
    ]);
  }

  /** @param {import("./types.js").Plan} plan @param {string} tab */
  #drawTabs(plan, tab) {
    show(this.#tabs, [tab, plan.progress], () => [
      ...Object.entries(TABS).map(([name, label]) =>
        h(
          "a",
          { href: linkTo({ plan: this.path, tab: name }), "data-key": name, "aria-current": name === tab && "page" },
          label,
        ),
      ),
      progressBar(plan.progress),
    ]);
  }

  /** @param {import("./types.js").Plan} plan @param {number} version @param {string} tab */
  #drawNotice(plan, version, tab) {
    const restore = async () => {
      const restored = await call("restore", { path: this.path, version: plan.version, from: version });
      toast(`Restored as version ${restored.plan.version}.`);
      location.hash = linkTo({ plan: this.path });
      await this.refresh();
    };
    const since =
      plan.reviewed_version > 0 && plan.status !== "approved" && plan.status !== "done"
        ? plan.reviewed_version
        : this.#seen;
    /** @param {string} text @param {import("./dom.js").Child[]} more */
    const notice = (text, ...more) => [h("div", { class: "notice" }, h("span", {}, text), ...more)];
    show(this.#notice, [plan.deleted, plan.version, version, since, tab], () => {
      if (plan.deleted)
        return notice("This plan is deleted. Its versions are kept.", button(`Restore version ${version}`, restore));
      if (version !== plan.version) {
        const latest = h("a", { href: linkTo({ plan: this.path }) }, "Go to the latest");
        return notice(
          `This is version ${version} of ${plan.version}.`,
          latest,
          button(`Restore version ${version}`, restore),
        );
      }
      if (since === version || tab !== "plan") return [];
      const changes = h("a", { href: linkTo({ plan: this.path, tab: "changes", from: since }) }, "See what changed");
      return notice(
        `The plan has changed since you ${since === plan.reviewed_version ? "reviewed" : "opened"} version ${since}.`,
        changes,
      );
    });
  }
}
