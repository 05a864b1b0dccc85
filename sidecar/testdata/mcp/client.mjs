// Drives the sidecar with version 1 of the official client.
import assert from "node:assert/strict"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js"
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js"
import { env, install, over, serve } from "./harness.mjs"

const long = "a_tool_whose_name_is_longer_than_allowed"
const oddSchemas = [{ type: "string" }, { properties: { a: true, b: false } }, { type: "object", required: "a" }, { type: "object", $ref: "#/nowhere" }, [], undefined]
install("t.one", [
  { id: "echo", parameters: { type: "object", properties: { n: { type: "integer" } } } },
  ...["refuse", "never", "noisy"].map((id) => ({ id, entry: id })),
  { id: long },
  { id: "typed", output: { type: "object", properties: { n: { type: "integer" }, when: { type: "string", format: "date" } }, required: ["n"] } },
  { id: "typed_list", entry: "noisy", output: { type: "array", items: { $ref: "#/$defs/n" }, $defs: { n: { type: "integer" } } } },
  { id: "save", kind: "write" },
  ...oddSchemas.map((parameters, i) => ({ id: `odd${i}`, parameters })),
])

let server, transport
let listening = Promise.resolve()
if (over === "stdio") {
  transport = new StdioClientTransport({ command: "sidecar", args: ["mcp"], env })
} else {
  server = await serve({})
  let streamOpened
  listening = new Promise((resolve) => (streamOpened = resolve))
  transport = new StreamableHTTPClientTransport(server.url, {
    requestInit: server.requestInit,
    fetch: (url, init) => fetch(url, init).finally(() => init.method === "GET" && streamOpened()),
  })
}
const client = new Client({ name: "test", version: "1" })
const errors = []
client.onerror = (error) => errors.push(error)
await client.connect(transport)
await listening
assert.equal(client.getServerVersion().name, "sidecar")

const names = async () => (await client.listTools()).tools.map((tool) => tool.name)
const call = (tool, input, options) => client.callTool({ name: `plugin_t_one_${tool}`, arguments: input }, undefined, options)
const listed = await names()
assert.equal(listed.length, 7 + oddSchemas.length)
assert.ok(listed.every((name) => name.length <= 50 && !name.endsWith("save")))

assert.deepEqual(await call("echo", { n: 1 }), { content: [{ type: "text", text: '{"n":1}' }], structuredContent: { n: 1 } })
assert.deepEqual((await call(long)).structuredContent, {})
assert.deepEqual((await client.callTool({ name: listed[0], arguments: { a: 1 } })).structuredContent, { a: 1 })
assert.deepEqual(await call("noisy"), { content: [{ type: "text", text: "[1,2]" }], structuredContent: { result: [1, 2] } })
assert.deepEqual((await call("typed", { n: 1, when: "2027-01-04" })).structuredContent.n, 1)
assert.match((await call("typed", { n: 0.5 })).content[0].text, /broke its own output schema/)
await call("typed", { n: 1, when: "soon" }) // the client must never refuse what the sidecar has passed
assert.deepEqual((await call("typed_list")).structuredContent, { result: [1, 2] })
assert.equal((await call("refuse")).isError, true)
assert.equal((await call("echo", { n: "one" })).structuredContent._tag, "InvalidToolArguments")
await assert.rejects(call("save"), { code: -32602 })
await assert.rejects(call("nothing"), { code: -32602 })
const text = "x".repeat(4 * 2 ** 20 - '{"text":""}'.length)
assert.ok((await call("echo", { text })).structuredContent.text === text)

if (over !== "stateless") {
  const changed = new Promise((resolve) => client.setNotificationHandler(ToolListChangedNotificationSchema, resolve))
  install("t.two", [{ id: "echo" }])
  await changed
  assert.ok((await names()).includes("plugin_t_two_echo"))
  assert.deepEqual(errors, [])
  await assert.rejects(call("never", {}, { signal: AbortSignal.timeout(200) }))
}

await server?.stop() // with the client's stream still open
await client.close()
