import { state } from "./state.js";

export class ApiError extends Error {
  /** @param {number} status 0 if the server did not answer. @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * The secret is shared by the tabs of this port alone. A cookie would go to every other port of the machine too.
 * @param {string} route
 * @param {object} input
 */
export async function send(route, input, key = localStorage.getItem("secret")) {
  const project = sessionStorage.getItem("project") ?? localStorage.getItem("project");
  // By its id the server finds a plan that has been renamed.
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
    body: JSON.stringify({ project, plan_id: state.review?.plan.id, ...input }),
  }).catch(() => {
    throw new ApiError(
      0,
      `the review server does not answer, so nothing more can be saved. What you type stays in this tab. Run \`planguard review --port ${localStorage.getItem("port") ?? location.port}\` and open its link to go on here`,
    );
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new ApiError(response.status, body?.error.message ?? `the server refused the request: ${response.statusText}`);
}

/** @param {string} route @param {object} input @returns {Promise<any>} */
export const call = async (route, input = {}) => (await send(route, input)).json();

/** Trades the link's key for the secret. @param {string} key */
export async function enter(key) {
  const { secret, project, port } = await (await send("enter", {}, key)).json();
  Object.assign(localStorage, { secret, project, port });
  sessionStorage.setItem("project", project);
}

/** The server words its errors to follow "planguard: ". @param {unknown} error */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1).replace(/[^.?]$/, "$&.");
}
