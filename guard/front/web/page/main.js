import { render } from "/preact.js";
import { waitingCount } from "./board.js";
import { recoverDrafts } from "./drafts.js";
import { ListView, onListKey } from "./list-view.js";
import { followAddress, followServer } from "./loading.js";
import { PlanView, onPlanKey } from "./plan-view.js";
import { drawWith, state, update } from "./state.js";
import { Button, html } from "./widgets.js";

function Toast() {
  const { text, action } = state.toast ?? {};
  function run() {
    update({ toast: undefined });
    return action?.run();
  }
  return html`<div id="toast" role="status">${text}${action && html`<${Button} action=${run}>${action.label}<//>`}</div>`;
}

function Page() {
  const { place, review, dialog } = state;
  const waiting = waitingCount();
  document.title = `${waiting > 0 ? `(${waiting}) ` : ""}${review ? review.plan.title || review.plan.name : "Plans"} · planguard`;
  return html`
    ${place.plan ? html`<${PlanView} review=${review} />` : html`<${ListView} />`}
    ${dialog && html`<${dialog.view} ...${dialog.props} />`}
    <div id="trouble" role="alert">${(state.trouble !== state.toast?.text && state.trouble) || state.unkept || null}</div>
    <${Toast} />`;
}

// A new node each time, since the views read the state and not their properties.
drawWith(() => render(html`<${Page} time=${performance.now()} />`, /** @type {HTMLElement} */ (document.getElementById("page"))));

addEventListener("hashchange", followAddress);
document.addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.closest("textarea, select, input:not([type=checkbox])");
  if (typing || document.querySelector("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (state.review) onPlanKey(event, state.review);
  else if (!state.place.plan) onListKey(event);
});

recoverDrafts();
await followAddress();
followServer();
