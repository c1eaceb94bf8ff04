// What the tests of a person's approval share.
import { DOCS_POLICY } from "./command-hosts.js";

export const GATE_POLICY = `${DOCS_POLICY}handoff: {require: approved, gate: planned}\n`;
export const PLAN = "# The plan\n\n- [ ] first step\n";

/** Where the project's only plan was approved, or null. */
export async function approvalOf(scratch) {
  const [plan] = JSON.parse(await scratch.planguard("plans", "list", "--json")).plans;
  return plan.approved_via;
}
