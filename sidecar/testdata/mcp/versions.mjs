// Approves writes, and takes pictures and progress, with version 2 of the official client, which can choose its protocol version.
import assert from "node:assert/strict"
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import { env, install, over, serve } from "./harness.mjs"

install("t.one", [{ id: "add", entry: "add", kind: "write" }, { id: "draw", entry: "draw" }, { id: "slow", entry: "slow" }, { id: "unchosen" }])
const tools = ["*_add", "*_draw", "*_slow"]
const server = over === "stdio" ? undefined : await serve({ writes: "ask", tools })

for (const version of over === "stateless" ? ["2026-07-28"] : ["2025-06-18", "2025-11-25", "2026-07-28"]) {
  const client = new Client({ name: "test", version: "1" }, {
    capabilities: { elicitation: {} },
    ...(version < "2026" ? { supportedProtocolVersions: [version] } : { versionNegotiation: { mode: { pin: version } } }),
  })
  const actions = ["accept", "decline", "accept"], questions = []
  client.setRequestHandler("elicitation/create", ({ params }) => (questions.push(params.message), { action: actions.shift(), content: {} }))
  await client.connect(server
    ? new StreamableHTTPClientTransport(server.url, { requestInit: server.requestInit })
    : new StdioClientTransport({ command: "sidecar", args: ["mcp", "--writes", "ask", "--tools", tools.join()], env }))
  assert.equal(client.getNegotiatedProtocolVersion(), version)
  const call = (tool, input, options) => client.callTool({ name: `plugin_t_one_${tool}`, arguments: input }, options)
  assert.equal((await client.listTools()).tools.length, tools.length)
  await assert.rejects(call("unchosen"), { code: -32602 })

  const { sum } = (await call("add", { by: 4711 })).structuredContent
  assert.equal((await call("add", { by: 10 })).isError, true)
  assert.deepEqual((await call("add", { by: 1 })).structuredContent, { sum: sum + 1 })
  assert.deepEqual(questions.map((question) => question.match(/"by": (\d+)/)[1]), ["4711", "10", "1"])

  const drawn = await call("draw")
  assert.deepEqual(drawn.content.slice(1), [
    { type: "image", mimeType: "image/png", data: "iVBORwkJ" },
    { type: "resource", resource: { uri: "attachment:///a.nc", mimeType: "text/plain", text: "G21\nM30" } },
  ])

  // The tool goes on until its reports have come, so they cannot have waited for the answer.
  const reports = [], abort = new AbortController()
  const onprogress = ({ progress, total, message }) => reports.push(`${progress}/${total} ${message}`) === 2 && abort.abort()
  await assert.rejects(call("slow", {}, { onprogress, signal: abort.signal }))
  assert.deepEqual(reports, ["0/4 roughing", "2/4 finishing"])
  await client.close()
}
await server?.stop()
