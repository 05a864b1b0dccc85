// The small pieces that several pages share.
import type { ComponentChildren } from "preact"
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks"
import { pretty, reveal } from "./json"

export type Tone = "good" | "warn" | "bad" | "quiet"

type Parent = { children?: ComponentChildren }

export const Badge = ({ tone = "quiet", title, children }: Parent & { tone?: Tone; title?: string }) =>
  <span class={`badge ${tone}`} title={title}>{children}</span>

export const toneOf = (outcome: string): Tone =>
  outcome === "ok" ? "good" : ["failed", "timeout", "crashed"].includes(outcome) ? "bad" : "warn"

export const Outcome = ({ outcome }: { outcome: string }) => <Badge tone={toneOf(outcome)}>{outcome}</Badge>

export const Notice = ({ tone = "bad", children }: Parent & { tone?: Tone }) =>
  children ? <div class={`notice ${tone}`} role="alert">{children}</div> : null

export const Empty = ({ title, children }: Parent & { title: string }) => <div class="empty"><h2>{title}</h2>{children}</div>

export const Figure = ({ label, children }: Parent & { label: string }) => <div><dt>{label}</dt><dd>{children}</dd></div>

export function Choice<T extends string>({ label, options, value, onChange }: { label: string; options: [T, string][]; value: T; onChange: (value: T) => void }) {
  return (
    <div class="choice" role="group" aria-label={label}>
      {options.map(([option, text]) => <button type="button" value={option} aria-pressed={option === value} onClick={() => onChange(option)}>{text}</button>)}
    </div>
  )
}

export const Filter = ({ label, value, onInput }: { label: string; value: string; onInput: (value: string) => void }) =>
  <input type="search" aria-label={label} aria-keyshortcuts="/" placeholder={label} value={value} onInput={(event) => onInput(event.currentTarget.value)} />

const shownAtFirst = 20_000

/** A value as indented JSON. A long one is cut until it is asked for, unless it must be read whole. */
export function Json({ value, whole = false }: { value: unknown; whole?: boolean }) {
  const text = useMemo(() => reveal(pretty(value)), [value])
  const [expanded, setExpanded] = useState(whole)
  const shown = expanded ? text : text.slice(0, shownAtFirst)
  return (
    <>
      <pre class={whole ? "json whole" : "json"} tabIndex={0}>{shown.length > shownAtFirst ? shown : highlight(shown)}</pre>
      {shown !== text && <button type="button" onClick={() => setExpanded(true)}>Show all {text.length.toLocaleString()} characters</button>}
    </>
  )
}

const highlight = (json: string) =>
  json.split(/("(?:[^"\\]|\\.)*":?|-?\d[\d.eE+-]*|true|false|null)/).map((token, i) =>
    i % 2 === 0 ? token : <span class={token.endsWith(":") ? "key" : token.startsWith('"') ? "string" : "literal"}>{token}</span>)

/** Scrolls to what is added, unless the reader has scrolled away from the end. */
export function Tail({ children, ...attributes }: Parent & { class: string; "aria-label": string }) {
  const element = useRef<HTMLDivElement>(null)
  const following = useRef(true)
  useLayoutEffect(() => {
    if (following.current) element.current!.scrollTop = element.current!.scrollHeight
  })
  function onScroll() {
    const { scrollHeight, scrollTop, clientHeight } = element.current!
    following.current = scrollHeight - scrollTop - clientHeight < 32
  }
  return <div {...attributes} ref={element} role="log" tabIndex={0} onScroll={onScroll}>{children}</div>
}

/** A list beside the chosen item. A narrow window shows one of the two. */
export function Split({ list, chosen, back, children }: Parent & { list: ComponentChildren; chosen?: string; back: string }) {
  const side = useRef<HTMLElement>(null)
  useEffect(() => void side.current!.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }), [chosen])
  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (!step) return
    event.preventDefault()
    const rows = [...side.current!.querySelectorAll(".row")]
    const next = rows[rows.indexOf((event.target as Element).closest(".row")!) + step]
    next?.querySelector("a")!.focus()
  }
  return (
    <div class={chosen ? "split chosen" : "split"}>
      <section class="side" ref={side} onKeyDown={onKeyDown}>{list}</section>
      <section class="detail" key={chosen}><a class="back" href={back}>← All</a>{children}</section>
    </div>
  )
}

/** A link in a Split's list. Tab stops at one row, and the arrow keys reach the rest. */
export const RowLink = ({ href, current, stop, children }: Parent & { href: string; current: boolean; stop: boolean }) =>
  <a href={href} aria-current={current} tabIndex={stop ? 0 : -1}>{children}</a>
