import { call } from "./api.js";
import { ago, h, inlineWords, progressBar, sentence, show, together } from "./dom.js";

/**
 * @typedef {object} Build
 * @property {import("./types.js").Task[]} tasks
 * @property {Record<string, string[]>} files
 * @property {string[]} notes What to know of the files, or why there are none.
 * @property {{time: number, tool: string, rule: string, reason: string}[]} denials
 */

const GROUPS = {
  denied: "Changed against the rules",
  unplanned: "Changed, but not in the plan",
  planned: "Changed as planned",
  related: "Tests and lock files that go with them",
  changed: "Changed",
  untouched: "In the plan, not changed yet",
};
const MOST_LISTED = 500;

/** @template Item @param {string} kind @param {Item[]} items @param {(item: Item) => import("./dom.js").Child[]} draw */
const listOf = (kind, items, draw) =>
  h(
    "ul",
    { class: kind },
    together(items.slice(0, MOST_LISTED).map((item) => h("li", {}, ...draw(item)))),
    items.length > MOST_LISTED && h("li", { class: "muted" }, `and ${items.length - MOST_LISTED} more`),
  );

/** @param {string} text */
const remark = (text) => h("p", { class: "muted" }, text);

export class BuildTab {
  element = h("div", { class: "build" });
  #version = 0;
  #nextLook = 0;

  /** @param {import("./types.js").Plan} plan */
  async display(plan) {
    const start = performance.now();
    if (plan.version === this.#version && start < this.#nextLook) return;
    /** @type {Build} */
    const build = await call("build", { path: plan.path });
    // Each look runs git, so a large repository gets fewer.
    this.#nextLook = start + 10 * (performance.now() - start);
    this.#version = plan.version;
    const { tasks, files, denials } = build;
    show(this.element, [build, plan.progress, new Date().getMinutes()], () => [
      h("h2", {}, "Tasks", progressBar(plan.progress)),
      tasks.length === 0
        ? remark('This plan has no tasks. Steps written as "- [ ]" are ticked here as Build finishes them.')
        : listOf("tasks", tasks, (task) => [
            h(
              "label",
              {},
              h("input", { type: "checkbox", disabled: true, checked: task.done }),
              h("span", {}, inlineWords(task.text)),
            ),
          ]),
      h("h2", {}, "Files"),
      ...build.notes.map((note) => remark(sentence(note))),
      ...Object.entries(GROUPS).flatMap(([group, title]) =>
        files[group].length
          ? [
              h("h3", {}, title, " ", h("span", { class: "count" }, String(files[group].length))),
              listOf(`files ${group}`, files[group], (file) => [file]),
            ]
          : [],
      ),
      h("h2", {}, "Denials"),
      denials.length === 0
        ? remark("Nothing was denied to this plan's sessions.")
        : listOf("denials", denials, (denial) => [
            h(
              "div",
              { class: "muted" },
              h("span", { class: "badge deleted" }, denial.rule),
              ` ${denial.tool} · ${ago(denial.time)}`,
            ),
            denial.reason,
          ]),
    ]);
  }
}
