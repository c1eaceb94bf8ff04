import { askDelete, askState } from "./dialogs.js";
import { ago, button, h, linkTo, show, together } from "./dom.js";

const VERSIONS_LISTED = 8;

/** @param {string} name @param {string} text */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/markdown" }));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** A plan's contents, its versions, and what can be done to it as a whole. */
export class SidePanel {
  #contents = h("div");
  #history = h("div");
  #owner;

  element = h("nav", { class: "side", "aria-label": "Contents and versions" }, this.#contents, this.#history);

  /** @param {{refresh: () => Promise<void>, reveal: (block: HTMLElement) => unknown, document: import("./plan-document.js").PlanDocument}} owner */
  constructor(owner) {
    this.#owner = owner;
  }

  /** @param {import("./types.js").PlanState} state @param {import("./types.js").PlanText} text */
  display({ plan, versions }, text) {
    show(this.#contents, text.version, () => {
      const entries = this.#owner.document.headings().map((heading) =>
        h(
          "li",
          { class: heading.localName },
          button(heading.textContent ?? "", () => this.#owner.reveal(heading), { class: "quiet" }),
        ),
      );
      return entries.length > 0 ? [h("h2", { class: "label" }, "Contents"), h("ul", {}, together(entries))] : [];
    });
    show(this.#history, [plan, text.version, new Date().getMinutes()], () => [
      h("h2", { class: "label" }, "Versions"),
      h(
        "ul",
        {},
        ...versions
          .slice(-VERSIONS_LISTED)
          .reverse()
          .map(({ version, time }) => {
            const href = linkTo(version === plan.version ? { plan: plan.path } : { plan: plan.path, version });
            const remark =
              version === plan.approved_version
                ? "approved"
                : version === plan.reviewed_version
                  ? "reviewed"
                  : ago(time);
            return h(
              "li",
              {},
              h(
                "a",
                { href, "data-key": `version-${version}`, "aria-current": version === text.version && "true" },
                `Version ${version} `,
                h("span", { class: "muted" }, remark),
              ),
            );
          }),
        versions.length > VERSIONS_LISTED &&
          h(
            "li",
            {},
            h("a", { href: linkTo({ plan: plan.path, tab: "changes" }) }, `All ${versions.length}, under Changes`),
          ),
      ),
      h("h2", { class: "label" }, "This plan"),
      h(
        "ul",
        {},
        h(
          "li",
          {},
          button("Export", () => download(`${plan.name}.md`, text.source), { class: "quiet" }),
        ),
        !plan.deleted &&
          h(
            "li",
            {},
            button("Set state", () => askState(plan, this.#owner.refresh), { class: "quiet" }),
          ),
        !plan.deleted &&
          h(
            "li",
            {},
            button("Delete", () => askDelete(plan, this.#owner.refresh), { class: "quiet" }),
          ),
      ),
    ]);
  }
}
