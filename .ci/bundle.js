// Starts an unpacked MCP bundle as Claude Desktop does, with the settings left as they are, and calls the main job's tool.
import assert from "node:assert/strict"
import { readFileSync } from "node:fs"
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"

const [extensionPath, HOME] = process.argv.slice(2)
const manifest = JSON.parse(readFileSync(`${extensionPath}/manifest.json`, "utf8"))
for (const [userConfig, home] of [
  [{}, HOME],
  [{ data_dir: `${HOME}/.config/sidecar`, writes: "client" }, extensionPath],
]) {
  const { command, args, env } = await getMcpConfigForManifest({ manifest, extensionPath, systemDirs: {}, userConfig, pathSeparator: "/" })
  const client = new Client({ name: "check", version: "1" })
  await client.connect(new StdioClientTransport({ command, args, env: { ...env, HOME: home } }))
  const result = await client.callTool({ name: "plugin_com_example_threads_tap_drill", arguments: { diameter: 10, pitch: 1.5 } })
  await client.close()
  assert.match(result.content[0].text, /8\.54/)
}
