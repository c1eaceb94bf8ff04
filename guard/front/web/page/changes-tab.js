import { call } from "./api.js";
import { button, emptyState, h, linkTo, show, together } from "./dom.js";

/** @typedef {{kind: "same" | "removed" | "added", text: string}} Run */

const CONTEXT_LINES = 3;

/** Unchanged text, with all but its ends folded away. @param {string} text @param {boolean} isFirst @param {boolean} isLast */
function folded(text, isFirst, isLast) {
  const lines = text.split(/(?<=\n)/);
  const [head, tail] = [isFirst ? 0 : CONTEXT_LINES + 1, lines.length - (isLast ? 0 : CONTEXT_LINES + 1)];
  if (tail - head < 5) return text;
  const fold = button(`Show ${tail - head} unchanged lines`, () => fold.replaceWith(lines.slice(head, tail).join("")), {
    class: "fold",
  });
  return together([lines.slice(0, head).join(""), fold, lines.slice(tail).join("")]);
}

/** Since the last review; else the last change. @param {import("./types.js").Plan} plan @param {number} to */
export const defaultBase = (plan, to) =>
  plan.reviewed_version > 0 && plan.reviewed_version < to ? plan.reviewed_version : to - 1;

export class ChangesTab {
  #pickers = h("div", { class: "pickers" });
  #diff = h("div");
  #wanted = "";

  element = h("div", {}, this.#pickers, this.#diff);

  /** @param {import("./types.js").PlanState} state @param {number} from @param {number} to */
  async display({ plan, versions }, from, to) {
    /** @param {string} label @param {"from" | "version"} end @param {number} chosen */
    const picker = (label, end, chosen) => {
      const choose = () => {
        location.hash = linkTo({ plan: plan.path, tab: "changes", from, version: to, [end]: choice.value });
      };
      const choice = h(
        "select",
        { "data-key": end, onchange: choose },
        end === "from" && h("option", { value: 0 }, "Nothing"),
      );
      for (const { version } of versions) {
        choice.append(
          h(
            "option",
            { value: version },
            `Version ${version}${version === plan.reviewed_version ? " (last reviewed)" : ""}`,
          ),
        );
      }
      choice.value = String(chosen);
      return h("label", {}, label, choice);
    };
    show(this.#pickers, [from, to, versions.length, plan.reviewed_version], () => [
      picker("From", "from", from),
      picker("To", "version", to),
    ]);

    const wanted = `${from}-${to}`;
    if (this.#wanted === wanted) return;
    /** @type {{runs: Run[]}} */
    const { runs } = await call("compare", { path: plan.path, from, to });
    this.#wanted = wanted;
    show(this.#diff, wanted, () => {
      if (runs.every((run) => run.kind === "same"))
        return [emptyState("No difference", "Choose two other versions above.")];
      const pieces = runs.map(({ kind, text }, at) =>
        kind === "same"
          ? folded(text, at === 0, at === runs.length - 1)
          : h(kind === "added" ? "ins" : "del", {}, text),
      );
      return [h("div", { class: "diff" }, together(pieces))];
    });
  }
}
