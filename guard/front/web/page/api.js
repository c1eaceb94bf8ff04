export class ApiError extends Error {
  /** @param {number} status 0 if the server did not answer. @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * The secret is kept for this tab alone. A cookie would go to every other port of the machine too.
 * @param {string} route
 * @param {object} input
 * @returns {Promise<any>}
 */
export async function call(route, input = {}, key = sessionStorage.getItem("secret")) {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
    body: JSON.stringify(input),
  }).catch(() => {
    throw new ApiError(
      0,
      "the review server does not answer. Run `planguard review` again; all that you sent is saved",
    );
  });
  if (response.ok) return response.json();
  const body = await response.json().catch(() => null);
  throw new ApiError(response.status, body?.error.message ?? `the server refused the request: ${response.statusText}`);
}

/** Trades the link's key for the secret. @param {string} key */
export async function enter(key) {
  sessionStorage.setItem("secret", (await call("enter", {}, key)).secret);
}
