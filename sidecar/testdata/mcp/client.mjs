// Drives the sidecar on the PATH with the official client: node client.mjs stdio|http|stateless DATA_DIR
import assert from "node:assert/strict"
import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import path from "node:path"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js"
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js"

const [over, dataDir] = process.argv.slice(2)
const env = { ...process.env, SIDECAR_DATA_DIR: dataDir, SIDECAR_TOKEN: "the-owners-token-in-this-test-0123456789" }
const sidecar = (...args) => execFileSync("sidecar", args, { env })
setTimeout(() => assert.fail("something never came"), 120_000).unref()

function install(id, tools) {
  const dir = path.join(dataDir, "plugins", id)
  const aiTools = tools.map((tool) => ({ description: "A tool under test.", kind: "read", entry: "echo", parameters: { type: "object" }, ...tool }))
  fs.mkdirSync(dir, { recursive: true })
  fs.copyFileSync(new URL("plugin.js", import.meta.url), path.join(dir, "index.js"))
  fs.writeFileSync(path.join(dir, "plugin.json"),
    JSON.stringify({ id, name: "Test", version: "1.0.0", apiVersion: "1", entry: "index.js", capabilities: ["ai:tool"], contributes: { aiTools } }))
  sidecar("plugin", "enable", id)
}

const long = "a_tool_whose_name_is_longer_than_allowed"
const oddSchemas = [{ type: "string" }, { properties: { a: true, b: false } }, { type: "object", required: "a" }, { type: "object", $ref: "#/nowhere" }, [], undefined]
install("t.one", [
  { id: "echo", parameters: { type: "object", properties: { n: { type: "integer" } } } },
  ...["refuse", "never", "noisy"].map((id) => ({ id, entry: id })),
  { id: long },
  { id: "save", kind: "write" },
  ...oddSchemas.map((parameters, i) => ({ id: `odd${i}`, parameters })),
])

let server, transport
let listening = Promise.resolve()
if (over === "stdio") {
  transport = new StdioClientTransport({ command: "sidecar", args: ["mcp"], env })
} else {
  server = spawn("sidecar", ["serve", "--listen", "127.0.0.1:0", `--stateless-mcp=${over === "stateless"}`], { env, stdio: ["ignore", "pipe", "inherit"] })
  process.on("exit", () => server.kill("SIGKILL"))
  const url = `http://127.0.0.1:${JSON.parse((await once(server.stdout, "data"))[0]).port}`
  const made = await fetch(`${url}/api/ai/bridge/tokens`, { method: "POST", headers: { authorization: `Bearer ${env.SIDECAR_TOKEN}` } })
  let streamOpened
  listening = new Promise((resolve) => (streamOpened = resolve))
  transport = new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
    requestInit: { headers: { authorization: `Bearer ${(await made.json()).token}` } },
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
assert.equal(listed.length, 5 + oddSchemas.length)
assert.ok(listed.every((name) => name.length <= 50 && !name.endsWith("save")))

assert.deepEqual(await call("echo", { n: 1 }), { content: [{ type: "text", text: '{"n":1}' }], structuredContent: { n: 1 } })
assert.deepEqual((await call(long)).structuredContent, {})
assert.deepEqual((await client.callTool({ name: listed[0], arguments: { a: 1 } })).structuredContent, { a: 1 })
assert.deepEqual(await call("noisy"), { content: [{ type: "text", text: "[1,2]" }], structuredContent: { result: [1, 2] } })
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

if (server) {
  server.kill("SIGTERM") // with the client's stream still open
  assert.deepEqual(await once(server, "exit"), [0, null])
}
await client.close()
