// The playground: every tool, with a form made from its schema.
import { useEffect, useMemo, useRef, useState } from "preact/hooks"
import type { Tool } from "./api"
import { Approval } from "./approval"
import { emptyDraft, fieldOf, valueOf, type Draft, type Field } from "./draft"
import { Members } from "./form"
import { duration, link, matches, shortName, summary } from "./format"
import { messageOf } from "./hooks"
import { pretty, reveal } from "./json"
import { Badge, Choice, Empty, Filter, Json, Notice, Outcome, RowLink, Split } from "./parts"
import { useTurns, type Step } from "./turn"

export function ToolsPage({ tools, chosen }: { tools: Tool[]; chosen?: string }) {
  const [query, setQuery] = useState("")
  if (tools.length === 0) {
    return <Empty title="No tools yet"><p>Tools come from plugins and add-ons. <a href={link("plugins")}>Switch one on</a>, then try its tools here.</p></Empty>
  }
  const shown = tools.filter((tool) => matches(query, tool.name, tool.description))
  const current = tools.find((tool) => tool.name === chosen)
  const stop = current && shown.includes(current) ? current : shown[0]
  const list = (
    <>
      <div class="toolbar"><Filter label="Filter tools" value={query} onInput={setQuery} /></div>
      <div class="rows">
        {[...Map.groupBy(shown, (tool) => `${tool.origin}/${tool.owner}`)].map(([owner, members]) => (
          <section key={owner}>
            <h2>{reveal(members[0]!.ownerName)}</h2>
            <ul>
              {members.map((tool) => (
                <li class="row" key={tool.name}>
                  <RowLink href={link("tools", tool.name)} current={tool === current} stop={tool === stop}>
                    <span class="title"><strong class="mono">{shortName(tool)}</strong>{tool.kind === "write" && <Badge tone="warn">write</Badge>}</span>
                    <span class="sub">{summary(tool)}</span>
                  </RowLink>
                </li>
              ))}
            </ul>
          </section>
        ))}
        {shown.length === 0 && <p class="none">Nothing matches.</p>}
      </div>
    </>
  )
  return (
    <Split list={list} chosen={chosen} back={link("tools")}>
      {current ? <Playground key={JSON.stringify(current.parameters)} tool={current} />
        : chosen ? <Empty title="That tool is not available"><p>Its plugin is off, faulted or not loaded. <a href={link("plugins")}>See why</a>.</p></Empty>
        : <Empty title="Try a tool"><p>Choose one to call it as the assistant would. A write tool asks you before it runs.</p></Empty>}
    </Split>
  )
}

const rawJSON: Field = { control: "json", schema: {} }

function Playground({ tool }: { tool: Tool }) {
  const field = useMemo(() => fieldOf(tool.parameters), [])
  const hasForm = field.control === "group"
  const [mode, setMode] = useState<"form" | "json" | "schema">(hasForm ? "form" : "json")
  const [draft, setDraft] = useState(() => emptyDraft(field))
  // The JSON starts from the form, and lasts until the form is next edited.
  const [text, setText] = useState(hasForm ? undefined : "{}")
  const [problem, setProblem] = useState<string>()
  const { steps, run, stop } = useTurns()

  function attempt(action: () => void) {
    setProblem(undefined)
    try {
      action()
    } catch (error) {
      setProblem(messageOf(error))
    }
  }
  const changeMode = (next: typeof mode) => attempt(() => {
    if (next === "json") setText(text ?? pretty(valueOf(field, draft)))
    setMode(next)
  })
  function editForm(next: Draft) {
    setDraft(next)
    setText(undefined)
  }
  function submit(event: Event) {
    event.preventDefault()
    if (!stop) attempt(() => run("api/ai/calls/stream", { tool: tool.name, input: mode === "form" || text === undefined ? valueOf(field, draft) : valueOf(rawJSON, text) }, []))
  }
  const modes: [typeof mode, string][] = [["form", "Form"], ["json", "JSON"], ["schema", "Schema"]]
  return (
    <>
      <header>
        <div>
          <h1><span class="mono">{shortName(tool)}</span> <Badge tone={tool.kind === "write" ? "warn" : "quiet"}>{tool.kind}</Badge></h1>
          <p class="muted"><a href={link("plugins", tool.origin, tool.owner)}>{reveal(tool.ownerName)}</a> · <span class="mono">{tool.name}</span></p>
        </div>
      </header>
      <p class="prose">{summary(tool)}</p>
      <form class="playground" onSubmit={submit} onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event)}>
        <div class="heading"><h2>Arguments</h2><Choice label="Edit as" options={modes.slice(hasForm ? 0 : 1)} value={mode} onChange={changeMode} /></div>
        {mode === "form" && hasForm && (field.members.length ? <Members field={field} draft={draft} onChange={editForm} path="" /> : <p class="muted">This tool names no arguments.</p>)}
        {mode === "json" && <textarea class="mono source" aria-label="Arguments as JSON" spellcheck={false} value={text} onInput={(event) => setText(event.currentTarget.value)} />}
        {mode === "schema" && <Json value={tool.parameters} />}
        <Notice>{problem}</Notice>
        <div class="run">
          <button class="primary" aria-disabled={!!stop} aria-keyshortcuts="Control+Enter">Run</button>
          {stop ? <button type="button" onClick={stop}>Stop</button> : <span class="muted">Ctrl+Enter</span>}
        </div>
      </form>
      <div class="answer" aria-live="polite">{steps.map((step) => <Answer step={step} />)}</div>
    </>
  )
}

function Answer({ step }: { step: Step }) {
  if (step.type !== "call") return <Notice>{reveal(step.text)}</Notice>
  if (step.question) return <Approval question={step.question} />
  if (!step.answer) return <p class="muted">Running…</p>
  const { outcome, result, durationMs } = step.answer
  return durationMs === undefined ? null : <Result outcome={outcome} result={result} durationMs={durationMs} />
}

function Result({ outcome, result, durationMs }: { outcome: string; result: unknown; durationMs: number }) {
  const section = useRef<HTMLElement>(null)
  useEffect(() => void section.current!.scrollIntoView({ block: "nearest" }), [])
  return (
    <section class="result" ref={section}>
      <div class="heading"><h2>Result <Outcome outcome={outcome} /></h2><span class="muted">{duration(durationMs)} round trip</span></div>
      <Json value={result} />
    </section>
  )
}
