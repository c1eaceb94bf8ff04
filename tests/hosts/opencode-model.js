// A scripted model that speaks OpenAI's chat completions.
import { sendEvents, startModelServer } from "./support/model-server.js";

// OpenCode v2 rejects a summary that has none of its template's headings.
const SUMMARY = "## Objective\n- a scripted summary\n## Next Move\n1. continue";

const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");

function kindOf({ messages }) {
  const first = textOf(messages[0]).slice(0, 300);
  const last = textOf(messages.at(-1));
  if (/title generator|You name conversations/i.test(first)) return "title";
  const asksForSummary = /<template>|## Objective/.test(last) && !last.includes("a scripted summary");
  return asksForSummary || /summariz/i.test(first) ? "compaction" : "turn";
}

/**
 * A script is a list of steps, or a function that gives the next one. A step is {tool, input}, or a function from the
 * request to that; with `tokens`, the reply reports that size of prompt. Once the host has answered a step, the step
 * holds the answer as `result`. When a script runs out, the model ends its turn.
 */
export class ScriptedModel {
  /** The size of prompt that replies report. Near the context limit, it makes the host compact. */
  tokens = 100;
  #scripts = [];
  #calls = [];
  #current;
  #server;

  static async start() {
    const model = new ScriptedModel();
    model.#server = await startModelServer((request, response) => model.#answer(request, response));
    return model;
  }

  get url() {
    return `${this.#server.url}/v1`;
  }

  /** Each has `kind` ("turn", "title" or "compaction"), `text` and `body`. */
  get requests() {
    return this.#server.requests;
  }

  close() {
    this.#server.close();
  }

  /** The words that make the model follow `script`, for a subagent's prompt. */
  cue(script) {
    const steps = Array.isArray(script) && [...script];
    return `script-${this.#scripts.push(steps ? () => steps.shift() : script) - 1}`;
  }

  /** As `cue`, for the user's prompt: this script also goes on after a compaction has removed its words. */
  mainCue(script) {
    this.#current = this.#scripts.length;
    return this.cue(script);
  }

  async #nextStep(request) {
    const prompts = request.body.messages.filter(({ role }) => role === "user").map(textOf);
    const cued = [...prompts.join("\n").matchAll(/script-(\d+)/g)].at(-1)?.[1];
    const step = await this.#scripts[cued ?? this.#current]?.(request);
    return typeof step === "function" ? step(request) : step;
  }

  async #answer(request, response) {
    request.kind = kindOf(request.body);
    for (const message of request.body.messages.filter(({ role }) => role === "tool")) {
      // v1 shows a command that the user typed as a call too.
      const step = this.#calls[Number(message.tool_call_id.replace("call_", ""))];
      if (step) step.result ??= textOf(message);
    }

    const step = request.kind === "turn" ? await this.#nextStep(request) : undefined;
    let delta = { content: { turn: "Done.", title: "A title", compaction: SUMMARY }[request.kind] };
    if (step) {
      const call = { name: step.tool, arguments: JSON.stringify(step.input) };
      delta = {
        tool_calls: [{ index: 0, id: `call_${this.#calls.push(step) - 1}`, type: "function", function: call }],
      };
    }
    const tokens = step?.tokens ?? (request.kind === "turn" ? this.tokens : 100);
    const chunk = (choice) => ({
      id: "scripted",
      object: "chat.completion.chunk",
      created: 1,
      model: request.body.model,
      choices: [{ index: 0, ...choice }],
    });
    sendEvents(response, [
      chunk({ delta: { role: "assistant", ...delta } }),
      {
        ...chunk({ delta: {}, finish_reason: step ? "tool_calls" : "stop" }),
        usage: { prompt_tokens: tokens, completion_tokens: 5, total_tokens: tokens + 5 },
      },
      "[DONE]",
    ]);
  }
}
