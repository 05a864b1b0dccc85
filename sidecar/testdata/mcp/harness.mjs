// What the two clients' scripts share. Each is run as: node SCRIPT stdio|http|stateless DATA_DIR
import assert from "node:assert/strict"
import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import path from "node:path"

export const [over, dataDir] = process.argv.slice(2)
export const env = { ...process.env, SIDECAR_DATA_DIR: dataDir, SIDECAR_TOKEN: "the-owners-token-in-this-test-0123456789" }
setTimeout(() => assert.fail("something never came"), 120_000).unref()

export function install(id, tools) {
  const dir = path.join(dataDir, "plugins", id)
  const aiTools = tools.map((tool) => ({ description: "A tool under test.", kind: "read", entry: "echo", parameters: { type: "object" }, ...tool }))
  fs.mkdirSync(dir, { recursive: true })
  fs.copyFileSync(new URL("plugin.js", import.meta.url), path.join(dir, "index.js"))
  fs.writeFileSync(path.join(dir, "plugin.json"),
    JSON.stringify({ id, name: "Test", version: "1.0.0", apiVersion: "1", entry: "index.js", capabilities: ["ai:tool"], contributes: { aiTools } }))
  execFileSync("sidecar", ["plugin", "enable", id], { env })
}

// Starts the sidecar on the PATH, and makes a bridge token with this scope.
export async function serve(scope) {
  const server = spawn("sidecar", ["serve", "--listen", "127.0.0.1:0", `--stateless-mcp=${over === "stateless"}`], { env, stdio: ["ignore", "pipe", "inherit"] })
  process.on("exit", () => server.kill("SIGKILL"))
  const url = `http://127.0.0.1:${JSON.parse((await once(server.stdout, "data"))[0]).port}`
  const made = await fetch(`${url}/api/ai/bridge/tokens`, { method: "POST", headers: { authorization: `Bearer ${env.SIDECAR_TOKEN}` }, body: JSON.stringify(scope) })
  const stop = async () => {
    server.kill("SIGTERM")
    assert.deepEqual(await once(server, "exit"), [0, null])
  }
  return { url: new URL(`${url}/mcp`), requestInit: { headers: { authorization: `Bearer ${(await made.json()).token}` } }, stop }
}
