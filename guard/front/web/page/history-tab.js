import { linkTo } from "./state.js";
import { ago, html } from "./widgets.js";

/** @param {{review: import("./state.js").Review}} props */
export const HistoryTab = ({ review: { plan, versions } }) => html`
  <ol class="timeline">
    ${versions.toReversed().map(({ version, time }) => html`
      <li key=${version}><a href=${linkTo({ plan: plan.path, version })}>Version ${version}</a> <span class="muted">${ago(time)}</span></li>`)}
  </ol>`;
