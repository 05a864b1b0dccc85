// A stream of the server's events, folded into what the playground and the chat show.
import { useEffect, useRef, useState } from "preact/hooks"
import { ApiError, stream, type Question, type StreamEvent } from "./api"
import { messageOf } from "./hooks"

export interface CallStep {
  type: "call"
  callId: string
  tool: string
  input: unknown
  question?: Question
  approved?: boolean
  answer?: { outcome: string; result: unknown; durationMs?: number }
}

export type Step = { type: "user" | "text" | "error"; text: string } | CallStep

function fold(steps: Step[], event: StreamEvent, durationMs: number): Step[] {
  const last = steps.at(-1)
  // Models reuse call ids from one answer to the next.
  const index = "callId" in event ? steps.findLastIndex((step) => step.type === "call" && step.callId === event.callId) : -1
  const amend = (change: Partial<CallStep>) => steps.map((step, i) => (i === index ? { ...(step as CallStep), ...change } : step))
  switch (event.type) {
    case "text":
      return last?.type === "text" ? steps.with(-1, { type: "text", text: last.text + event.text }) : [...steps, { type: "text", text: event.text }]
    case "error":
      return [...steps, { type: "error", text: event.message }]
    case "tool_call":
      return [...steps, { type: "call", callId: event.callId, tool: event.tool, input: event.input }]
    case "permission_request":
      return amend({ question: event, input: event.input })
    case "permission_resolved":
      return amend({ question: undefined, approved: event.decision === "once" })
    case "tool_result":
      return amend({ answer: { outcome: event.outcome, result: event.result, durationMs } })
    default:
      return steps
  }
}

/** Runs one stream at a time. Leaving drops it, which the server takes as a rejection of an open question. */
export function useTurns() {
  const [steps, setSteps] = useState<Step[]>([])
  const [running, setRunning] = useState<AbortController>()
  const sessionId = useRef<string | undefined>(undefined)
  useEffect(() => () => running?.abort(), [running])

  async function run(path: string, body: object, before: Step[]) {
    const controller = new AbortController()
    let current = before
    let began = performance.now() // of the round trip, which leaves out the wait for a person
    setRunning(controller)
    setSteps(current)
    try {
      for await (const event of stream(path, JSON.stringify(body), controller.signal)) {
        sessionId.current = event.sessionId
        setSteps((current = fold(current, event, performance.now() - began)))
        if (event.type === "permission_resolved") began = performance.now()
      }
    } catch (error) {
      const expired = error instanceof ApiError && error.status === 404
      if (expired) sessionId.current = undefined
      const text = expired ? "The sidecar has forgotten this conversation. Your next message starts a new one." : controller.signal.aborted ? "Stopped." : messageOf(error)
      current = [...current, { type: "error", text }]
    }
    setSteps(current.map((step) => (step.type === "call" && !step.answer ? { ...step, question: undefined, answer: { outcome: "canceled", result: null } } : step)))
    setRunning(undefined)
  }

  function reset() {
    sessionId.current = undefined
    setSteps([])
  }
  return { steps, run, reset, sessionId, stop: running && (() => running.abort()) }
}
