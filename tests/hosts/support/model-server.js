// The HTTP side of a scripted model. Each driver adds its provider's wire format.
import { once } from "node:events";
import http from "node:http";
import { text as readText } from "node:stream/consumers";

/**
 * Serves `answer(request, response)` on loopback. A request is {method, url, text, body}, and is kept in `requests`.
 * `close` rethrows the first error of `answer`, so that an assertion inside a script fails its test.
 */
export async function startModelServer(answer) {
  const requests = [];
  const errors = [];
  const server = http.createServer(async (incoming, response) => {
    const text = await readText(incoming).catch(() => undefined);
    if (text === undefined) return; // The host hung up.
    try {
      const body = incoming.headers["content-type"]?.includes("json") && text ? JSON.parse(text) : undefined;
      const request = { method: incoming.method, url: incoming.url, text, body };
      requests.push(request);
      await answer(request, response);
    } catch (error) {
      errors.push(error);
      // Hosts retry a 5xx status for minutes.
      if (!response.headersSent) sendJson(response, { error: { message: String(error) } }, 400);
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
      if (errors.length > 0) throw errors[0];
    },
  };
}

export function sendJson(response, value, status = 200) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}

/** Sends server-sent events. A string goes as it is; with `named`, an object's `type` is also the event's name. */
export function sendEvents(response, events, { named = false } = {}) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    if (named) response.write(`event: ${event.type}\n`);
    response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  }
  response.end();
}
