// A list beside the chosen item. A narrow window shows one of the two.
import type { ComponentChildren } from "preact"
import { useLayoutEffect, useRef } from "preact/hooks"
import { keep, recall } from "./kept"

const isShown = (element: Element) => element.getClientRects().length > 0

/** home is the address of the list. Each row is an li of class "row" that starts with a link. */
export function Split({ list, chosen, home, children }: { list: ComponentChildren; chosen?: string; home: string; children: ComponentChildren }) {
  const side = useRef<HTMLElement>(null)
  const detail = useRef<HTMLElement>(null)
  const rows = () => [...side.current!.querySelectorAll(".row")]
  const addressOf = (row: Element) => row.querySelector("a")!.getAttribute("href")
  const placeKey = `place ${home}`
  const place = () => rows().find((row) => addressOf(row) === recall(placeKey))

  /** Tab stops only at the row where the person last was, and the arrow keys reach the rest. */
  function moveTabStop() {
    const stop = place() ?? rows()[0]
    for (const row of rows()) for (const control of row.querySelectorAll<HTMLElement>("a, button")) control.tabIndex = row === stop ? 0 : -1
  }
  useLayoutEffect(() => {
    const current = side.current!.querySelector(".row:has([aria-current=true])")
    if (current) keep(placeKey, addressOf(current))
    place()?.scrollIntoView({ block: "nearest" })
    // What had the focus has just been hidden or removed.
    if (document.activeElement === document.body || !isShown(document.activeElement!)) {
      (isShown(side.current!) ? place()?.querySelector("a") : detail.current)?.focus()
    }
  }, [chosen])
  useLayoutEffect(moveTabStop)

  function onFocusIn(event: FocusEvent) {
    const row = (event.target as Element).closest(".row")
    if (row) keep(placeKey, addressOf(row))
    moveTabStop()
  }
  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (!step) return
    event.preventDefault()
    rows()[rows().indexOf((event.target as Element).closest(".row")!) + step]?.querySelector("a")!.focus()
  }
  return (
    <div class={chosen ? "split chosen" : "split"}>
      <section class="side" ref={side} onKeyDown={onKeyDown} onFocusIn={onFocusIn}>{list}</section>
      <section class="detail" ref={detail} key={chosen} tabIndex={-1}><a class="back" href={home}>← All</a>{children}</section>
    </div>
  )
}
