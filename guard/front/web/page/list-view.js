import { call } from "./api.js";
import { askNewPlan } from "./dialogs.js";
import {
  ago,
  badges,
  brand,
  button,
  emptyState,
  h,
  linkTo,
  moveFocus,
  progressBar,
  sentence,
  show,
  toast,
} from "./dom.js";

/** @typedef {{plans: import("./types.js").Plan[], counts: Record<string, number>, project: string, warnings: string[]}} Listing */

const SHELVES = {
  all: "All",
  waiting: "Waiting for you",
  draft: "Draft",
  ready: "Ready",
  approved: "Approved",
  done: "Done",
  deleted: "Deleted",
};
const PAGE = 100;
/** Without a watcher, a new file makes no event until someone looks. */
const LOOK_EVERY_MS = 5000;

/** It stays while the person visits a plan. */
const filter = { search: "", shelf: "all", all_projects: false, limit: PAGE };

export class ListView {
  /** @type {HTMLInputElement} */
  #search = h("input", {
    type: "search",
    value: filter.search,
    "aria-label": "Search plans",
    placeholder: "Search names, titles and text",
    oninput: () => this.#narrow({ search: this.#search.value }),
  });
  /** @type {HTMLInputElement} */
  #everywhere = h("input", {
    type: "checkbox",
    checked: filter.all_projects,
    onchange: () => this.#narrow({ all_projects: this.#everywhere.checked }),
  });
  #project = h("span", { class: "crumb" });
  #shelves = h("div", { class: "chips", role: "group", "aria-label": "Filter by state" });
  #rows = h("div");
  #asked = 0;
  #nextLook = 0;
  #typing = 0;

  element = h(
    "div",
    {},
    h(
      "header",
      { class: "bar" },
      brand(),
      this.#project,
      h("div", { class: "actions" }, button("New plan", askNewPlan, { class: "primary" })),
    ),
    h(
      "main",
      { class: "shelf" },
      h("h1", {}, "Plans"),
      h("div", { class: "finder" }, this.#search, h("label", { class: "check" }, this.#everywhere, "All projects")),
      this.#shelves,
      this.#rows,
    ),
  );

  /** @param {boolean} eventful */
  async refresh(eventful) {
    if (!eventful && performance.now() < this.#nextLook) return;
    const asked = ++this.#asked;
    /** @type {Listing} */
    const listing = await call("plans", filter);
    if (asked !== this.#asked) return;
    this.#nextLook = performance.now() + LOOK_EVERY_MS;
    document.title = "Plans · planguard";
    this.#project.textContent = listing.project;
    show(this.#shelves, [listing.counts, filter.shelf], () =>
      Object.entries(SHELVES).map(([shelf, label]) => {
        const chip = button(label, () => this.#narrow({ shelf }), { "aria-pressed": String(shelf === filter.shelf) });
        chip.append(" ", h("span", { class: "count" }, String(listing.counts[shelf])));
        return chip;
      }),
    );
    show(this.#rows, [listing, filter, new Date().getMinutes()], () => this.#rowsOf(listing));
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const rows = [...this.#rows.querySelectorAll("a")];
    if (event.key === "/") this.#search.focus();
    else if (event.key === "n") askNewPlan();
    else if (event.key === "j" || event.key === "k") moveFocus(rows, event.key === "j" ? 1 : -1);
    else return;
    event.preventDefault();
  }

  /** @param {Partial<typeof filter>} change */
  #narrow(change) {
    Object.assign(filter, { limit: PAGE }, change);
    clearTimeout(this.#typing);
    const look = () => this.refresh(true).catch((error) => toast(sentence(error)));
    this.#typing = window.setTimeout(look, "search" in change ? 150 : 0);
  }

  /** @param {Listing} listing */
  #rowsOf({ plans, counts, warnings }) {
    const notes = warnings.map((warning) => h("p", { class: "notice" }, warning));
    if (plans.length === 0) {
      return filter.search || filter.shelf !== "all"
        ? [...notes, emptyState("No plan fits", "Try other words, another state, or all projects.")]
        : [
            ...notes,
            emptyState(
              "No plans yet",
              "Ask your agent for one in Plan mode, and it appears here. Or write your own with New plan.",
            ),
          ];
    }
    const rows = plans.map((plan) =>
      h(
        "li",
        {},
        h(
          "a",
          { href: linkTo({ plan: plan.path }), "data-key": plan.path },
          h("span", { class: "title" }, plan.title || plan.name),
          h("span", { class: "badges" }, badges(plan)),
          h(
            "span",
            { class: "muted" },
            [filter.all_projects && plan.project, plan.name, `version ${plan.version}`, ago(plan.updated)]
              .filter(Boolean)
              .join(" · "),
          ),
          progressBar(plan.progress),
        ),
      ),
    );
    const more =
      counts[filter.shelf] > plans.length &&
      button("Show more", () => this.#narrow({ limit: filter.limit + 5 * PAGE }));
    return [...notes, h("ul", { class: "rows card" }, ...rows), more];
  }
}
