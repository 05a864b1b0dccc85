import { useEffect, useRef, useState } from "preact/hooks"
import { Approval } from "./approval"
import { reveal } from "./json"
import { Badge, Empty, Json, Notice, Outcome, Tail } from "./parts"
import { useTurns, type CallStep, type Step } from "./turn"

export function ChatPage({ model, hidden }: { model?: string; hidden: boolean }) {
  const { steps, run, reset, sessionId, stop } = useTurns()
  const [message, setMessage] = useState("")
  const input = useRef<HTMLTextAreaElement>(null)
  useEffect(() => {
    if (!hidden && !stop && document.activeElement === document.body) input.current?.focus()
  }, [hidden, !stop])
  if (hidden) return null
  if (!model) {
    return (
      <Empty title="No model is set">
        <p>The assistant talks to any OpenAI-compatible endpoint. Start the sidecar with one, and set <code>SIDECAR_API_KEY</code> if it needs a key:</p>
        <pre>sidecar serve --base-url http://localhost:11434/v1 --model NAME</pre>
      </Empty>
    )
  }
  function submit(event: Event) {
    event.preventDefault()
    if (stop || !message.trim()) return
    run("api/ai/chat/stream", { message, sessionId: sessionId.current }, [...steps, { type: "user", text: message }])
    setMessage("")
  }
  const last = steps.at(-1)
  const waitsForModel = stop && (last?.type === "user" || (last?.type === "call" && last.answer))
  return (
    <div class="chat">
      <Tail class="transcript" aria-label="Conversation">
        {steps.length === 0 && <Empty title="Ask the assistant"><p>It can use every enabled tool, and asks you before each call of a write tool.</p></Empty>}
        {steps.map((step) => <Message step={step} />)}
        {waitsForModel && <p class="muted">Thinking…</p>}
      </Tail>
      <form class="composer" onSubmit={submit}>
        <textarea ref={input} rows={1} aria-label="Message" placeholder="Message the assistant" value={message} onInput={(event) => setMessage(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)} />
        <div class="actions">
          <span class="muted mono">{model}</span>
          {steps.length > 0 && !stop && <button type="button" class="plain" onClick={reset}>New chat</button>}
          {stop ? <button type="button" key="stop" onClick={stop}>Stop</button> : <button key="send" class="primary">Send</button>}
        </div>
      </form>
    </div>
  )
}

function Message({ step }: { step: Step }) {
  if (step.type === "call") return step.question ? <Approval key={step.question.requestId} question={step.question} /> : <ToolCall call={step} />
  if (step.type === "error") return <Notice>{reveal(step.text)}</Notice>
  return <p class={`message ${step.type}`} dir="auto">{step.text.trim()}</p>
}

function ToolCall({ call: { tool, input, approved, answer } }: { call: CallStep }) {
  return (
    <details class="call">
      <summary>
        <span class="mono">{reveal(tool)}</span>
        {approved && <Badge>approved</Badge>}
        {answer ? <Outcome outcome={answer.outcome} /> : <Badge>running</Badge>}
      </summary>
      <h3>Arguments</h3>
      <Json value={input} />
      {answer && <><h3>Result</h3><Json value={answer.result} /></>}
    </details>
  )
}
