// What a tool gives: its progress, and then JSON, text, images and files.
import { useState } from "preact/hooks"
import type { Answer, Item, Progress } from "./api"
import { size } from "./format"
import { reveal } from "./json"
import { Json, Verbatim } from "./parts"

export function ProgressBar({ progress: { done, total, message } }: { progress: Progress }) {
  const [shownDone, shownTotal] = [done, total].map((number) => Number(JSON.stringify(number)))
  return (
    <div class="progress" aria-live="off">
      {shownTotal ? <progress value={shownDone} max={shownTotal} /> : <progress key="unknown" />}
      <span class="muted">{shownDone!.toLocaleString()}{!!shownTotal && ` of ${shownTotal.toLocaleString()}`}{message && ` · ${reveal(message)}`}</span>
    </div>
  )
}

/** The part of an answer that is JSON or text. */
export const Data = ({ answer: { result, items = [] } }: { answer: Answer }) => (
  <>
    {result !== undefined && <Json value={result} />}
    {items.map((item) => item.type === "text" && <Verbatim text={reveal((item.text ?? "").replaceAll("\r\n", "\n"))} />)}
  </>
)

export function Attachments({ answer }: { answer: Answer }) {
  const attached = answer.items?.filter((item) => item.type !== "text") ?? []
  return attached.length > 0 ? <div class="attachments">{attached.map((item) => <Attachment item={item} />)}</div> : null
}

function Attachment({ item }: { item: Item }) {
  const [broken, setBroken] = useState(false)
  const picture = pictureOf(item)
  return (
    <figure>
      {picture && !broken && <img src={picture} alt={item.name} onError={() => setBroken(true)} />}
      <figcaption>
        <span><span class="mono">{reveal(item.name!)}</span> <span class="muted">{size(item.size)}{broken && " · not a valid image"}</span></span>
        <button type="button" aria-label={`Download ${item.name}`} onClick={() => download(item)}>Download</button>
      </figcaption>
    </figure>
  )
}

// In an <img>, an SVG runs no script and loads nothing. A data: address keeps
// it out of the console's origin even when it is opened in a tab of its own.
function pictureOf({ type, mimeType = "", text = "", data }: Item) {
  if (type === "image") return `data:${mimeType};base64,${data ?? ""}`
  if (/^image\/svg\+xml\s*(;|$)/i.test(mimeType)) return `data:image/svg+xml${data ? `;base64,${data}` : `,${encodeURIComponent(text.toWellFormed())}`}`
}

function download({ name, text = "", data }: Item) {
  const content = data ? Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)) : text
  // A blob has the console's origin, so it never gets a type that a browser would display.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }))
  Object.assign(document.createElement("a"), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
