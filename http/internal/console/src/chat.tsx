import { useEffect, useRef, useState } from "preact/hooks"
import { Approval } from "./approval"
import { sentence } from "./format"
import { reveal } from "./json"
import { recall, useKept } from "./kept"
import { Markdown } from "./markdown"
import { Badge, Empty, Json, Notice, Outcome, Tail } from "./parts"
import { Attachments, Data, ProgressBar } from "./result"
import type { CallStep, Step } from "./steps"
import { chatAddress, useTranscript, type Transcript } from "./transcript"

export function ChatPage({ model }: { model?: string }) {
  const transcript = useTranscript(chatAddress)
  const { steps, running, stopping, canRetry, error, shortened, question } = transcript
  const [jumps, setJumps] = useState(0)
  const jumpToEnd = () => setJumps(jumps + 1)
  if (!model) return <NoModel />
  const last = steps.at(-1)
  const waitsForModel = last?.type === "call" ? !!last.answer : last?.type !== "text"
  return (
    <div class="chat">
      <Tail class="transcript" aria-label="Conversation" jumps={jumps}>
        {steps.length === 0 && !running && <Empty title="Ask the assistant"><p>It can use every enabled tool, and asks you before each call of a write tool.</p></Empty>}
        {shortened && <p class="remark">Earlier messages are no longer kept.</p>}
        {steps.map((step) => <Message step={step} transcript={transcript} />)}
        {running && (stopping ? <p class="muted">Stopping… A write that has begun runs to its end.</p> : waitsForModel && <p class="muted">Thinking…</p>)}
        <Notice>{error && sentence(error)}</Notice>
        {canRetry && !running && <button type="button" class="retry" onClick={() => transcript.say({ retry: true })}>Retry</button>}
      </Tail>
      <Composer transcript={transcript} onSend={jumpToEnd}>
        {question ? <span><button type="button" class="link" onClick={jumpToEnd}>An approval is waiting</button></span> : <span class="muted mono">{model}</span>}
      </Composer>
    </div>
  )
}

const NoModel = () => (
  <Empty title="No model is set">
    <p>The assistant talks to any OpenAI-compatible endpoint. Start the sidecar with one, and set <code>SIDECAR_API_KEY</code> if it needs a key:</p>
    <pre>sidecar serve --base-url http://localhost:11434/v1 --model NAME</pre>
    <p>Ollama's default context can be too small for tools. Start it with <code>OLLAMA_CONTEXT_LENGTH=32768</code> or more.</p>
  </Empty>
)

function Composer({ transcript, onSend, children }: { transcript: Transcript; onSend: () => void; children: preact.ComponentChildren }) {
  const { steps, running, stopping } = transcript
  const [message, setMessage] = useKept("message", "")
  const input = useRef<HTMLTextAreaElement>(null)
  useEffect(() => input.current!.focus(), [])
  // A button that was pressed has gone, and left the focus nowhere.
  useEffect(() => {
    if (document.activeElement === document.body && getSelection()!.isCollapsed) input.current!.focus()
  }, [running, transcript.question])
  async function submit(event: Event) {
    event.preventDefault()
    if (transcript.running || !message.trim()) return
    onSend()
    if (!(await transcript.say({ message }))) return
    // The text leaves the box only once the server has it. More may have been typed meanwhile.
    const typed = recall<string>("message") ?? ""
    if (typed.startsWith(message)) setMessage(typed.slice(message.length).trimStart())
  }
  return (
    <form class="composer" onSubmit={submit}>
      <textarea ref={input} rows={1} aria-label="Message" placeholder="Message the assistant" value={message} onInput={(event) => setMessage(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)} />
      <div class="actions">
        {children}
        {steps.length > 0 && !running && <button type="button" key="new" class="plain" onClick={transcript.reset}>New chat</button>}
        {running ? <button type="button" key="stop" aria-disabled={stopping} onClick={transcript.stop}>Stop</button> : <button key="send" class="primary">Send</button>}
      </div>
    </form>
  )
}

function Message({ step, transcript }: { step: Step; transcript: Transcript }) {
  switch (step.type) {
    case "call":
      return step.question ? <Approval key={step.question.requestId} question={step.question} onAnswer={() => transcript.follow()} /> : <ToolCall call={step} />
    case "error":
      return <Notice>{sentence(step.text)}</Notice>
    case "notice":
      return <p class="remark">{reveal(step.text)}</p>
    case "text":
      return <div class="message text"><Markdown text={step.text} /></div>
    case "user":
      return <p class="message user verbatim" dir="auto">{step.text.trim()}</p>
  }
}

function ToolCall({ call: { tool, input, approved, progress, answer } }: { call: CallStep }) {
  return (
    <>
      <details class="call">
        <summary>
          <span class="mono">{reveal(tool)}</span>
          {approved && <Badge>approved</Badge>}
          {answer ? <Outcome outcome={answer.outcome} /> : <Badge>running</Badge>}
        </summary>
        <h3>Arguments</h3>
        <Json value={input} />
        {answer && <><h3>Result</h3><Data answer={answer} /></>}
      </details>
      {answer ? <Attachments answer={answer} /> : progress && <ProgressBar progress={progress} />}
    </>
  )
}
