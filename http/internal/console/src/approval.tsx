import { useState } from "preact/hooks"
import { reply, type Question } from "./api"
import { clock, summary } from "./format"
import { messageOf } from "./hooks"
import { reveal } from "./json"
import { Json, Notice } from "./parts"

/**
 * Asks about one call of a write tool. It shows all the arguments, as the server will run them.
 * It never takes the focus, so that typing goes on and a key meant for something else approves nothing.
 */
export function Approval({ question, onAnswer }: { question: Question; onAnswer: () => void }) {
  const [sent, setSent] = useState(false)
  const [error, setError] = useState<string>()
  function answer(decision: "once" | "reject") {
    setSent(true)
    reply(question, decision).catch((error) => {
      setError(messageOf(error))
      setSent(false)
    }).then(onAnswer)
  }
  return (
    <section class="approval" aria-label="Approval">
      <h2>{reveal(question.pluginName)} asks to run a write tool</h2>
      <p class="mono">{question.permission}</p>
      <p class="muted">{summary({ description: question.description, ownerName: question.pluginName })}</p>
      <Json value={question.input} whole />
      <Notice>{error}</Notice>
      <div class="actions">
        <span class="muted">Counts as rejected at {clock(question.expiresAt)}</span>
        <button type="button" value="reject" disabled={sent} onClick={() => answer("reject")}>Reject</button>
        <button type="button" value="once" disabled={sent} class="primary" onClick={() => answer("once")}>Approve once</button>
      </div>
    </section>
  )
}
