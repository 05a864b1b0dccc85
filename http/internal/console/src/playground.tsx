// One tool: a form made from its schema, and the last run.
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks"
import type { Answer, Tool } from "./api"
import { Approval } from "./approval"
import { argumentsOf, draftOf, placed, type Draft, type Problem } from "./draft"
import { fieldOf, type Field } from "./field"
import { Members } from "./form"
import { duration, link, sentence, shortName, summary } from "./format"
import { isRecord, parseExact, pretty, reveal } from "./json"
import { useKept } from "./kept"
import { Badge, Choice, Json, Notice, Outcome } from "./parts"
import { Attachments, Data, ProgressBar } from "./result"
import { useTranscript, type Transcript } from "./transcript"

type Mode = "form" | "json" | "schema"

const modes: [Mode, string][] = [["form", "Form"], ["json", "JSON"], ["schema", "Schema"]]

interface Input {
  /** The schema that draft belongs to, as JSON. */
  schema: string
  mode: Mode
  draft: Draft
  /** What was typed in the JSON tab. While it is set, it stands in place of draft. */
  text?: string
}

/** Carries what was typed over to a tool's new schema, since an author edits one between two runs. */
function adapted(input: Input, schema: string, field: Field): Input {
  if (input.schema === schema) return input
  const before = fieldOf(parseExact(input.schema))
  const value = before.control === "group" ? argumentsOf(before, input.draft).value as Record<string, unknown> : {}
  if (field.control === "group") return { ...input, schema, draft: draftOf(field, value) }
  return { schema, mode: "json", draft: null, text: input.text ?? pretty(value) }
}

function valueOf(field: Field, { draft, text }: Input): { value?: unknown; problems: Problem[] } {
  if (text === undefined && field.control === "group") return argumentsOf(field, draft)
  try {
    const value = parseExact(text?.trim() || "{}")
    return { value, problems: isRecord(value) ? [] : [{ path: "", reason: "the arguments must be a JSON object" }] }
  } catch (error) {
    return { problems: [{ path: "", reason: `the arguments are not JSON: ${(error as Error).message}` }] }
  }
}

const problemsIn = (answer?: Answer) =>
  answer?.outcome === "invalid" && isRecord(answer.result) && Array.isArray(answer.result.problems) ? answer.result.problems as string[] : undefined

export function Playground({ tool }: { tool: Tool }) {
  const schema = useMemo(() => JSON.stringify(tool.parameters), [tool])
  const field = useMemo(() => fieldOf(tool.parameters), [schema])
  const hasForm = field.control === "group"
  const [stored, setInput] = useKept<Input>(`input ${tool.name}`, { schema, mode: hasForm ? "form" : "json", draft: null })
  const input = adapted(stored, schema, field)
  const { mode, draft } = input
  const [ownProblems, setProblems] = useState<Problem[]>([])
  const [attempts, setAttempts] = useState(0)
  const transcript = useTranscript(link("tools", tool.name))
  const call = transcript.steps.find((step) => step.type === "call")
  const refused = problemsIn(call?.answer)
  const problems = refused?.map((text) => placed(field, mode === "form" ? draft : null, text)) ?? ownProblems

  const form = useRef<HTMLFormElement>(null)
  useEffect(() => form.current!.querySelector<HTMLElement>("[aria-invalid=true]")?.focus(), [attempts, refused])

  /** Shows problems in place of the last run, which they would seem to belong to. */
  function report(found: Problem[]) {
    setProblems(found)
    if (!transcript.running) transcript.reset()
    setAttempts(attempts + 1)
  }
  function edit(change: Partial<Input>, edited: string) {
    setInput({ ...input, ...change })
    setProblems(problems.filter(({ path }) => path && edited && !`${path}.`.startsWith(`${edited}.`) && !edited.startsWith(`${path}.`)))
    if (refused) transcript.reset()
  }
  function changeMode(next: Mode) {
    const { value, problems } = valueOf(field, input)
    const isConverted = next === (input.text === undefined ? "json" : "form")
    const unreadable = problems.filter(({ missing }) => !missing)
    if (isConverted && unreadable.length > 0) {
      setInput({ ...input, mode: next === "json" ? "form" : "json" })
      return report(unreadable)
    }
    setInput(isConverted && next === "form" && hasForm ? { schema, mode: next, draft: draftOf(field, value as Record<string, unknown>) } : { ...input, mode: next })
  }
  function submit(event: Event) {
    event.preventDefault()
    if (transcript.running) return
    const { value, problems } = valueOf(field, input)
    report(problems)
    if (problems.length === 0) transcript.call(tool.name, value)
  }

  const unplaced = problems.filter(({ path }) => mode !== "form" || !path)
  return (
    <>
      <header>
        <div>
          <h1><span class="mono">{shortName(tool)}</span> <Badge tone={tool.kind === "write" ? "warn" : "quiet"}>{tool.kind}</Badge></h1>
          <p class="muted"><a href={link("plugins", tool.origin, tool.owner)}>{reveal(tool.ownerName)}</a> · <span class="mono">{tool.name}</span></p>
        </div>
      </header>
      <p class="prose">{summary(tool)}</p>
      <form class="playground" ref={form} onSubmit={submit} onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event)}>
        <div class="heading"><h2>Arguments</h2><Choice label="Edit as" options={modes.slice(hasForm ? 0 : 1)} value={mode} onChange={changeMode} /></div>
        {mode === "form" && hasForm && (field.members.length > 0 || draft
          ? <Members field={field} draft={draft} path="" required problems={problems} onChange={(draft, edited) => edit({ draft }, edited)} />
          : <p class="muted">This tool names no arguments.</p>)}
        {mode === "json" && (
          <textarea class="mono source" aria-label="Arguments as JSON" aria-invalid={problems.length > 0} spellcheck={false}
            value={input.text ?? pretty(valueOf(field, input).value)} onInput={(event) => edit({ text: event.currentTarget.value }, "")} />
        )}
        {mode === "schema" && <Json value={tool.parameters} />}
        {problems.length > 0 && (
          <Notice>
            {unplaced.length < problems.length && <p>Correct the marked {problems.length - unplaced.length > 1 ? "fields" : "field"}.</p>}
            {unplaced.map(({ path, reason }) => <p>{path ? reveal(`${path}: ${reason}`) : hasPath(reason) ? reveal(reason) : sentence(reason)}</p>)}
          </Notice>
        )}
        <div class="run">
          <button class="primary" aria-disabled={transcript.running} aria-keyshortcuts="Control+Enter">Run</button>
          {transcript.running ? <button type="button" aria-disabled={transcript.stopping} onClick={transcript.stop}>Stop</button> : <span class="muted">Ctrl+Enter</span>}
        </div>
      </form>
      {!refused && <Run transcript={transcript} />}
    </>
  )
}

/** A reason that starts with a property's name keeps its case. */
const hasPath = (reason: string) => /^\S+: /.test(reason)

/** A tool's last run. It stands alone when the tool has gone meanwhile. */
export function Run({ transcript }: { transcript: Transcript }) {
  const { steps, running, stopping, error } = transcript
  const { question, progress, answer, approved } = steps.find((step) => step.type === "call") ?? {}
  const section = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    if (question || answer) section.current!.scrollIntoView({ block: "nearest" })
  }, [question, answer])
  return (
    <div class="answer" ref={section} aria-live="polite">
      <Notice>{error && sentence(error)}</Notice>
      {question && <Approval key={question.requestId} question={question} onAnswer={() => transcript.follow()} />}
      {running && !question && !answer && <p class="muted">{!stopping ? "Running…" : approved ? "A write that has begun runs to its end. Waiting for its outcome…" : "Stopping…"}</p>}
      {progress && !answer && <ProgressBar progress={progress} />}
      {answer && (
        <section class="result">
          <div class="heading">
            <h2>Result <Outcome outcome={answer.outcome} /></h2>
            {!!answer.durationMs && <span class="muted">{duration(answer.durationMs)}</span>}
          </div>
          <Attachments answer={answer} />
          <Data answer={answer} />
        </section>
      )}
    </div>
  )
}
