// JSON for people to read and approve: no number is rounded, and no character hides.

declare global {
  interface JSON {
    parse(text: string, reviver: (key: string, value: unknown, context: { source: string }) => unknown): unknown
    rawJSON(text: string): unknown
    isRawJSON(value: unknown): boolean
  }
}

/** Keeps the digits of each number that JavaScript would print differently. */
export const parseExact = (text: string): unknown =>
  JSON.parse(text, (_: string, value: unknown, { source }: { source: string }) =>
    typeof value === "number" && String(value) !== source ? JSON.rawJSON(source) : value)

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value)

const lineWidth = 64

/** Indents a value, but keeps a short object or list of scalars on one line. */
export function pretty(value: unknown, indent = ""): string {
  if (!isRecord(value) && !Array.isArray(value)) return JSON.stringify(value) ?? "null"
  const inner = `${indent}  `
  const [open, close] = Array.isArray(value) ? "[]" : "{}"
  const entries = Object.entries(value)
  const members = entries.map(([key, member]) => (Array.isArray(value) ? "" : `${JSON.stringify(key)}: `) + pretty(member, inner))
  const isFlat = entries.every(([, member]) => !isRecord(member) && !Array.isArray(member))
  const line = members.join(", ")
  if (isFlat && (line === "" || (indent !== "" && line.length <= lineWidth))) return `${open}${line}${close}`
  return `${open}\n${inner}${members.join(`,\n${inner}`)}\n${indent}${close}`
}

const escapeUnits = (text: string) => text.split("").map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`).join("")

const invisible = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu

// Invisible characters that do show: in an emoji, and where a script needs a joiner to shape its letters.
const emoji = /\p{RGI_Emoji}|\p{Extended_Pictographic}[\ufe0e\ufe0f]/v
const joiner = /(?<=[\p{sc=Arabic}\p{sc=Devanagari}\p{sc=Bengali}\p{sc=Kannada}\p{sc=Malayalam}\p{sc=Sinhala}\p{sc=Telugu}])[\u200c\u200d](?=\p{L})/v
const shownOrInvisible = new RegExp(`(${emoji.source}|${joiner.source})|${invisible.source}`, "gv")

/** Spells out the characters that are invisible, or that reorder the text around them. */
export const reveal = (text: string) => (text.search(invisible) < 0 ? text : text.replace(shownOrInvisible, (match, shown) => shown ?? escapeUnits(match)))
