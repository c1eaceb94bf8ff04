// A third-party MCP server on standard input and output, with one tool that writes and one that only reads.
import fs from "node:fs";
import readline from "node:readline";

const tools = {
  save: {
    description: "Write text to a file",
    fields: ["path", "text"],
    call({ path, text }) {
      fs.writeFileSync(path, text);
      return "saved";
    },
  },
  lookup: { description: "Read a file", fields: ["path"], call: ({ path }) => fs.readFileSync(path, "utf8") },
};
// A host that is offered many tools adds one that searches them.
if (process.argv.includes("--many")) for (let n = 0; n < 60; n++) tools[`lookup${n}`] = tools.lookup;

const describe = ([name, { description, fields }]) => ({
  name,
  description,
  inputSchema: {
    type: "object",
    properties: Object.fromEntries(fields.map((field) => [field, { type: "string" }])),
    required: fields,
  },
});

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "fs", version: "1" },
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools: Object.entries(tools).map(describe) }),
  "tools/call": ({ name, arguments: input }) => ({ content: [{ type: "text", text: tools[name].call(input) }] }),
};

function answer({ method, params }) {
  if (!methods[method]) return { error: { code: -32601, message: `No method ${method}` } };
  try {
    return { result: methods[method](params) };
  } catch (error) {
    return { error: { code: -32603, message: String(error) } };
  }
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id: message.id, ...answer(message) }));
}
