// A conversation, or one run of a tool. The server runs it and keeps its events,
// so it outlives a reload. The page polls, and holds no stream open: a browser
// gives all its tabs six connections to share.
import { useLayoutEffect, useState } from "preact/hooks"
import { ApiError, isSignedIn, request, type Question, type TranscriptPage } from "./api"
import { messageOf } from "./hooks"
import { parseExact } from "./json"
import { keep, keptKeys, recall } from "./kept"
import { abandoned, fold, type Step } from "./steps"

const keyPrefix = "transcript "
const quickMs = 60
const slowMs = 1000

const transcripts = new Map<string, Transcript>()
const listeners = new Set<() => void>()

interface Kept {
  sessionId: string
  running: boolean
}

export class Transcript {
  steps: Step[] = []
  running = false
  stopping = false
  canRetry = false
  /** Why the last request failed, while that is still so. */
  error?: string
  /** Set when the server no longer has the oldest events. */
  shortened = false
  private sessionId?: string
  /** Set until the server has answered the request that begins a turn. */
  private beginning = false
  private seen = 0
  private poll = 0
  private timer = 0

  /** address is that of the page that shows it. */
  constructor(readonly address: string) {
    Object.assign(this, recall<Kept>(keyPrefix + address))
    this.follow()
  }

  get question(): Question | undefined {
    const last = this.steps.at(-1)
    return last?.type === "call" ? last.question : undefined
  }

  /** Resolves to whether the turn began. */
  say = (turn: { message: string } | { retry: true }) => this.begin("api/console/chat", { ...turn, sessionId: this.sessionId })

  call(tool: string, input: unknown) {
    this.reset()
    return this.begin("api/console/calls", { tool, input })
  }

  stop = async () => {
    this.change({ stopping: true })
    if (this.beginning || !this.sessionId) return
    await request("POST", `api/console/transcripts/${this.sessionId}/stop`).catch((error) => this.change({ stopping: false, error: messageOf(error) }))
    this.follow()
  }

  reset = () => {
    this.poll++
    this.sessionId = undefined
    this.seen = 0
    this.change({ steps: [], running: false, stopping: false, canRetry: false, error: undefined, shortened: false })
  }

  private async begin(path: string, body: object) {
    this.poll++
    this.beginning = true
    this.change({ running: true, stopping: false, error: undefined })
    try {
      const { sessionId } = await request("POST", path, JSON.stringify(body)).then((response) => response.json()).finally(() => (this.beginning = false))
      if (sessionId !== this.sessionId) {
        this.sessionId = sessionId
        this.seen = 0
        this.steps = []
      }
      this.change({ canRetry: false })
      if (this.stopping) this.stop()
      else this.follow()
      return true
    } catch (error) {
      const status = error instanceof ApiError ? error.status : 0
      if (status === 404 && this.sessionId) this.lose()
      else if (status === 409) this.follow() // a copy of this tab has begun a turn
      else this.change({ running: false, stopping: false, error: messageOf(error) })
      return false
    }
  }

  /** Fetches what is new now, and then for as long as a turn runs. */
  async follow(delay = quickMs) {
    const mine = ++this.poll
    clearTimeout(this.timer)
    if (this.beginning || !this.sessionId || !isSignedIn()) return
    try {
      const text = await (await request("GET", `api/console/transcripts/${this.sessionId}?after=${this.seen}`)).text()
      if (mine !== this.poll) return
      const { events, last: seen, running, shortened } = parseExact(text) as TranscriptPage
      const last = events.at(-1)
      this.seen = seen
      if (last || this.error || running !== this.running) {
        const canRetry = last ? last.type === "done" && !!last.canRetry : this.canRetry
        this.change({ steps: events.reduce(fold, this.steps), running, stopping: running && this.stopping, canRetry, error: undefined, shortened: this.shortened || shortened })
      }
      if (!running) return
      delay = last ? quickMs : Math.min(1.5 * delay, this.question ? slowMs : slowMs / 3)
    } catch (error) {
      if (mine !== this.poll) return
      if (error instanceof ApiError && error.status === 404) return this.lose()
      this.change({ error: messageOf(error) })
      delay = slowMs
    }
    this.timer = setTimeout(() => mine === this.poll && this.follow(delay), delay)
  }

  private lose() {
    const isChat = this.address === chatAddress
    const error = isChat ? "The sidecar has forgotten this conversation. Your next message starts a new one."
      : this.running ? "The sidecar has forgotten this call. Calls shows how it ended." : undefined
    this.sessionId = undefined
    this.change({ steps: abandoned(this.steps), running: false, stopping: false, canRetry: false, error })
  }

  private change(change: Partial<Transcript>) {
    Object.assign(this, change)
    keep(keyPrefix + this.address, this.sessionId && { sessionId: this.sessionId, running: this.running })
    for (const listener of listeners) listener()
  }
}

export const chatAddress = "#/chat"

function transcriptAt(address: string) {
  if (!transcripts.has(address)) transcripts.set(address, new Transcript(address))
  return transcripts.get(address)!
}

function useChanges() {
  const [, setCount] = useState(0)
  useLayoutEffect(() => {
    const listener = () => setCount((count) => count + 1)
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }, [])
}

export function useTranscript(address: string) {
  useChanges()
  return transcriptAt(address)
}

/** This tab's transcripts that wait for an approval, on whichever page. */
export function useWaiting() {
  useChanges()
  useLayoutEffect(() => {
    for (const transcript of transcripts.values()) transcript.follow() // signing in again
    for (const key of keptKeys()) if (key.startsWith(keyPrefix) && recall<Kept>(key)?.running) transcriptAt(key.slice(keyPrefix.length))
  }, [])
  return [...transcripts.values()].filter((transcript) => transcript.question)
}

export const stopAll = () => Promise.all(transcripts.values().filter(({ running }) => running).map((transcript) => transcript.stop()))

export const resetAll = () => transcripts.forEach((transcript) => transcript.reset())
