// The server's routes. Paths are relative, so the console also works under a proxy's prefix.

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
  asksAccess?: boolean
  sandbox?: string
  warnings?: string[]
  running?: boolean
  memoryBytes?: number
  crashes?: number
  pending?: number
  /** Only those that the plugin has of its own. */
  limits?: Record<string, string | number>
  disabledTools?: string[]
  /** An add-on's package tells it from another of the same name. */
  package?: string
  dir?: string
}

export interface AddonReview {
  name: string
  version: string
  dir: string
  command: string[]
  tools: Pick<Tool, "name" | "kind">[]
  environment: string[]
  digest: string
}

export interface Overview {
  version: string
  model?: string
  dataDir: string
  stateDir: string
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
  /** Its id in a plugin's manifest. */
  id?: string
}

export interface Call {
  time: string
  tool: string
  interface: string
  who: string
  /** The name of the bridge token that who is. */
  whoName?: string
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

export interface Progress {
  done: number
  total?: number
  message?: string
}

/** A text, an image or a file of a result. It has text or, in base64, data. */
export interface Item {
  type: "text" | "image" | "file"
  name?: string
  mimeType?: string
  size: number
  text?: string
  data?: string
}

export interface Answer {
  outcome: string
  /** Absent when items say it all. */
  result?: unknown
  items?: Item[]
  durationMs?: number
}

export type TurnEvent =
  | { type: "session"; message?: string }
  | { type: "text"; text: string }
  | { type: "notice" | "error"; message: string }
  | { type: "tool_call"; callId: string; tool: string; input: unknown }
  | ({ type: "permission_request"; callId: string } & Question)
  | { type: "permission_resolved"; callId: string; decision: "once" | "reject" }
  | ({ type: "progress"; callId: string } & Progress)
  | ({ type: "tool_result"; callId: string } & Answer)
  | { type: "done"; canRetry?: boolean }

export interface TranscriptPage {
  events: TurnEvent[]
  last: number
  running: boolean
  shortened: boolean
}

export class ApiError extends Error {
  constructor(readonly status: number, message: string) {
    super(message)
  }
}

export const isRefusal = (error: unknown) => error instanceof ApiError && error.status === 401

// Not a cookie, which browsers would also send to every other port of this host.
const sessionKey = `sidecar session ${location.pathname}`

export const isSignedIn = () => localStorage.getItem(sessionKey) !== null

function setSession(token: string | null) {
  if (token === null) localStorage.removeItem(sessionKey)
  else localStorage.setItem(sessionKey, token)
  dispatchEvent(new Event("storage")) // browsers tell only the other tabs
}

async function send(token: string | null, method: string, path: string, body?: string) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" }
  const response = await fetch(path, { method, headers, body }).catch(() => {
    throw new Error("The sidecar does not answer.")
  })
  if (response.ok) return response
  const problem = await response.json().catch(() => ({}))
  throw new ApiError(response.status, problem.message ?? problem.error ?? `The server answered ${response.status}.`)
}

export async function request(method: string, path: string, body?: string) {
  const token = localStorage.getItem(sessionKey)
  try {
    return await send(token, method, path, body)
  } catch (error) {
    if (isRefusal(error) && token === localStorage.getItem(sessionKey)) setSession(null)
    throw error
  }
}

/** Trades a link's code, or the token, for a session. The secret itself is not kept. */
export async function signIn(secret: string) {
  if (/[^!-~]/.test(secret)) throw new ApiError(401, "That is not a token.")
  const response = await send(secret, "POST", "api/console/session")
  setSession((await response.json()).token)
}

/** Fails, and leaves the page signed in, unless the server has ended the session. */
export async function signOut() {
  await request("DELETE", "api/console/session").catch((error) => {
    if (!isRefusal(error)) throw error
  })
  setSession(null)
}

export const identityOf = (extension: Extension) => extension.package ?? extension.id

const addonPath = (addon: Extension) => `api/ai/extensions/addons/${encodeURIComponent(identityOf(addon))}`

export const reviewAddon = async (addon: Extension): Promise<AddonReview> => (await request("GET", addonPath(addon))).json()

export const enableAddon = (addon: Extension, { digest }: AddonReview) => request("PUT", addonPath(addon), JSON.stringify({ enabled: true, digest }))

export function setEnabled(extension: Extension, enabled: boolean) {
  const { kind } = extension
  const name = encodeURIComponent(identityOf(extension))
  if (kind === "browser_plugin") return request("POST", `api/plugins/${name}/${enabled ? "enable" : "disable"}`)
  return request("PUT", `api/ai/extensions/${kind}s/${name}`, JSON.stringify({ enabled }))
}

export const setToolEnabled = (plugin: string, tool: string, enabled: boolean) =>
  request("PUT", `api/ai/extensions/plugins/${encodeURIComponent(plugin)}/tools/${encodeURIComponent(tool)}`, JSON.stringify({ enabled }))

export const reply = ({ sessionId, requestId }: Question, decision: "once" | "reject") =>
  request("POST", "api/ai/permission/reply", JSON.stringify({ sessionId, requestId, decision }))
