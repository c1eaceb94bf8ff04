// Typing that this tab does not hold. It is offered, and never put into a box unasked.
import { settleStray, strays } from "./drafts.js";
import { Button, ago, html } from "./widgets.js";

/** @type {Record<string, string>} */
const KINDS = {
  comment: "A comment",
  passage: "A comment",
  work: "A comment on the work",
  reply: "A reply",
  rewording: "A change to a comment",
  edit: "An edit of the plan",
  approve: "A note for an approval",
  reject: "A request for changes",
  stop: "A reason to stop the build",
  new: "A new plan",
};

/** @param {{slot: string, preview: string}} props */
export const DraftWords = ({ slot, preview }) => html`
  <span class="draft-words"><strong>${KINDS[slot.split("-")[0]]}</strong> <bdi>${preview.slice(0, 200)}</bdi></span>`;

/** @param {{kept: import("./types.js").KeptDraft[]}} props */
export function Strays({ kept }) {
  const found = strays(kept);
  return found.length > 0 && html`
    <section class="notice warning strays" aria-label="Unsent typing">
      <span>You typed this in another tab or an earlier visit, and have not sent it.</span>
      <ul>
        ${found.map((stray) => html`
          <li key=${stray.id}>
            <${DraftWords} slot=${stray.slot} preview=${stray.preview} />
            <small>${ago(stray.time)}</small>
            <${Button} action=${() => settleStray(stray, "take")}>Continue here<//>
            <${Button} class="quiet" action=${() => settleStray(stray, "discard")}>Discard<//>
          </li>`)}
      </ul>
    </section>`;
}
