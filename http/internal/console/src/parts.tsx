// The small pieces that several pages share.
import type { ComponentChildren } from "preact"
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks"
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

/** A message that floats over the page, so that nothing moves under the pointer. */
export const Toast = ({ onDismiss, children }: Parent & { onDismiss: () => void }) => (
  <div class="toast"><Notice>{children}</Notice><button type="button" onClick={onDismiss}>Dismiss</button></div>
)

const shownAtFirst = 20_000

/** Text in a box. A long one is cut until it is asked for, unless it must be read whole. */
export function Verbatim({ text, whole = false, isJson = false }: { text: string; whole?: boolean; isJson?: boolean }) {
  const [expanded, setExpanded] = useState(whole)
  const shown = expanded ? text : text.slice(0, shownAtFirst)
  const content = useMemo(() => (isJson && shown.length <= shownAtFirst ? highlight(shown) : shown), [text, expanded])
  return (
    <>
      <pre class={whole ? "json whole" : "json"} tabIndex={0}>{content}</pre>
      {shown.length < text.length && <button type="button" onClick={() => setExpanded(true)}>Show all {text.length.toLocaleString()} characters</button>}
    </>
  )
}

export const Json = ({ value, whole }: { value: unknown; whole?: boolean }) => <Verbatim text={useMemo(() => reveal(pretty(value)), [value])} whole={whole} isJson />

const highlight = (json: string) =>
  json.split(/("(?:[^"\\]|\\.)*":?|-?\d[\d.eE+-]*|true|false|null)/).map((token, i) =>
    i % 2 === 0 ? token : <span class={token.endsWith(":") ? "key" : token.startsWith('"') ? "string" : "literal"}>{token}</span>)

/** Scrolls to what is added, unless the reader has scrolled away from the end. Each change of jumps goes back there. */
export function Tail({ children, jumps, ...attributes }: Parent & { class: string; "aria-label": string; jumps?: number }) {
  const element = useRef<HTMLDivElement>(null)
  const following = useRef(true)
  const lastTop = useRef(0)
  function follow() {
    if (following.current) element.current!.scrollTop = element.current!.scrollHeight
  }
  useLayoutEffect(() => void (following.current = true), [jumps])
  useLayoutEffect(follow)
  function onScroll() {
    const { scrollHeight, scrollTop, clientHeight } = element.current!
    // An image that loads moves the end away too, but only the reader scrolls up.
    following.current = scrollHeight - scrollTop - clientHeight < 32 || (following.current && scrollTop >= lastTop.current)
    lastTop.current = scrollTop
  }
  return <div {...attributes} ref={element} role="log" tabIndex={0} onScroll={onScroll} onLoadCapture={follow}>{children}</div>
}
