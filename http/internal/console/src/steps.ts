// A transcript's events, folded into what the playground and the chat show.
import type { Answer, Progress, Question, TurnEvent } from "./api"

export interface CallStep {
  type: "call"
  callId: string
  tool: string
  input: unknown
  question?: Question
  approved?: boolean
  progress?: Progress
  answer?: Answer
}

export type Step = { type: "user" | "text" | "notice" | "error"; text: string } | CallStep

export function fold(steps: Step[], event: TurnEvent): Step[] {
  const last = steps.at(-1)
  function amend(callId: string, change: Partial<CallStep>) {
    // Models reuse call ids from one answer to the next.
    const index = steps.findLastIndex((step) => step.type === "call" && step.callId === callId)
    return index < 0 ? steps : steps.with(index, { ...(steps[index] as CallStep), ...change })
  }
  switch (event.type) {
    case "session":
      return event.message ? [...steps, { type: "user", text: event.message }] : withoutFailedEnd(steps)
    case "text":
      return last?.type === "text" ? steps.with(-1, { type: "text", text: last.text + event.text }) : [...steps, { type: "text", text: event.text }]
    case "notice":
    case "error":
      return [...steps, { type: event.type, text: event.message }]
    case "tool_call":
      return [...steps, { type: "call", callId: event.callId, tool: event.tool, input: event.input }]
    case "permission_request":
      return amend(event.callId, { question: event, input: event.input })
    case "permission_resolved":
      return amend(event.callId, { question: undefined, approved: event.decision === "once" })
    case "progress":
      return amend(event.callId, { progress: event })
    case "tool_result":
      return amend(event.callId, { answer: event })
    case "done":
      return steps
  }
}

/** A retry replaces the error, and the half of an answer that the model no longer has. */
const withoutFailedEnd = (steps: Step[]) => steps.slice(0, steps.findLastIndex((step) => step.type === "user" || step.type === "call") + 1)

/** Closes the calls whose end nobody will report. */
export const abandoned = (steps: Step[]): Step[] =>
  steps.map((step) => (step.type === "call" && !step.answer ? { ...step, question: undefined, answer: { outcome: "unknown" } } : step))
