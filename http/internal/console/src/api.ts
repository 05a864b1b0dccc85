// The server's routes. Paths are relative, so the console also works under a proxy's prefix.
import { parseExact } from "./json"

export type Kind = "plugin" | "addon" | "browser_plugin"

export interface Extension {
  kind: Kind
  id: string
  name: string
  version: string
  enabled: boolean
  state: string
  tools: number
  error?: string
  signer?: string
  dev?: boolean
  sandbox?: string
  warnings?: string[]
  running?: boolean
  memoryBytes?: number
  crashes?: number
  pending?: number
  environment?: string[]
}

export interface Overview {
  version: string
  model?: string
  extensions: Extension[]
  problems: string[]
}

export interface Tool {
  name: string
  description: string
  kind: "read" | "write"
  origin: Kind
  owner: string
  ownerName: string
  parameters: unknown
}

export interface Call {
  time: string
  tool: string
  interface: string
  who: string
  outcome: string
  durationMs: number
}

export interface LogLine {
  seq: number
  time: string
  level: string
  message: string
}

export interface Question {
  sessionId: string
  requestId: string
  permission: string
  pluginName: string
  description: string
  input: unknown
  expiresAt: string
}

export type StreamEvent = { sessionId: string } & (
  | { type: "session" | "done" }
  | { type: "text"; text: string }
  | { type: "error"; message: string }
  | { type: "tool_call"; callId: string; tool: string; input: unknown }
  | ({ type: "permission_request"; callId: string } & Question)
  | { type: "permission_resolved"; callId: string; decision: "once" | "reject" }
  | { type: "tool_result"; callId: string; outcome: string; result: unknown }
)

export class ApiError extends Error {
  constructor(readonly status: number, message: string) {
    super(message)
  }
}

// Not a cookie, which browsers would also send to every other port of this host.
const sessionKey = `sidecar session ${location.pathname}`

export const isSignedIn = () => localStorage.getItem(sessionKey) !== null

function setSession(token: string | null) {
  if (token === null) localStorage.removeItem(sessionKey)
  else localStorage.setItem(sessionKey, token)
  dispatchEvent(new Event("storage")) // browsers tell only the other tabs
}

async function send(token: string | null, method: string, path: string, body?: string, signal?: AbortSignal) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" }
  const response = await fetch(path, { method, headers, body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The sidecar does not answer.")
  })
  if (response.ok) return response
  const problem = await response.json().catch(() => ({}))
  throw new ApiError(response.status, problem.message ?? problem.error ?? `The server answered ${response.status}.`)
}

export async function request(method: string, path: string, body?: string, signal?: AbortSignal) {
  const token = localStorage.getItem(sessionKey)
  try {
    return await send(token, method, path, body, signal)
  } catch (error) {
    if (error instanceof ApiError && error.status === 401 && token === localStorage.getItem(sessionKey)) setSession(null)
    throw error
  }
}

/** Trades a link's code, or the token, for a session. The secret itself is not kept. */
export async function signIn(secret: string) {
  if (/[^!-~]/.test(secret)) throw new ApiError(401, "That is not a token.")
  const response = await send(secret, "POST", "api/console/session")
  setSession((await response.json()).token)
}

export const signOut = () => request("DELETE", "api/console/session").catch(() => {}).then(() => setSession(null))

export function setEnabled({ kind, id }: Extension, enabled: boolean) {
  const name = encodeURIComponent(id)
  if (kind === "browser_plugin") return request("POST", `api/plugins/${name}/${enabled ? "enable" : "disable"}`)
  return request("PUT", `api/ai/extensions/${kind}s/${name}`, JSON.stringify({ enabled }))
}

export const reply = ({ sessionId, requestId }: Question, decision: "once" | "reject") =>
  request("POST", "api/ai/permission/reply", JSON.stringify({ sessionId, requestId, decision }))

/** Yields a stream's events. EventSource can send neither a body nor a token. */
export async function* stream(path: string, body: string, signal: AbortSignal): AsyncGenerator<StreamEvent> {
  const reader = (await request("POST", path, body, signal)).body!.pipeThrough(new TextDecoderStream()).getReader()
  for (let partial = ""; ; ) {
    const { value, done } = await reader.read()
    if (done) throw new Error("The connection ended early.")
    const lines = value.split("\n")
    lines[0] = partial + lines[0]
    partial = lines.pop()!
    for (const line of lines.filter((line) => line.startsWith("data:"))) {
      const event = parseExact(line.slice("data:".length)) as StreamEvent
      if (event.type === "done") return
      yield event
    }
  }
}
