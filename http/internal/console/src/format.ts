import type { Tool } from "./api"
import { reveal } from "./json"

export function duration(ms: number) {
  if (ms >= 1000) return `${Number((ms / 1000).toPrecision(3))} s`
  return `${Number(ms.toPrecision(ms < 1 ? 2 : 3))} ms`
}

export const megabytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(bytes < 100 * 2 ** 20 ? 1 : 0)} MB`

export const size = (bytes: number) => (bytes < 1024 ? count(bytes, "byte") : bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KB` : megabytes(bytes))

export const count = (n: number, one: string, many = `${one}s`) => `${n} ${n === 1 ? one : many}`

const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" })

export const clock = (time: string) => timeOfDay.format(new Date(time))

const dayOfYear = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" })

export const day = (time: string) => dayOfYear.format(new Date(time))

/** The server's errors start in lower case. */
export const sentence = (text: string) => reveal(text.replace(/^[a-z]/, (letter) => letter.toUpperCase()))

/** A tool's name without the prefix that all tools of its owner share. */
export function shortName({ name, owner }: Tool) {
  const prefixes = [`plugin_${owner.replace(/[^a-z0-9]+/g, "_")}_`, `aamio_addon_${owner}_`]
  return name.slice(prefixes.find((prefix) => name.startsWith(prefix))?.length ?? 0)
}

/** A tool's description without the prefix that names its owner. */
export const summary = ({ description, ownerName }: Pick<Tool, "description" | "ownerName">) =>
  reveal(description.replace(`[Plugin: ${ownerName}] `, "").replace(`[Add-on: ${ownerName}] `, ""))

/** A word as it is typed into a shell: Windows' for one of its paths, and otherwise a POSIX one. */
export const shellWord = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : /^([a-z]:|\\)\\/i.test(word) ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`)

export const link = (...parts: string[]) => `#/${parts.map(encodeURIComponent).join("/")}`

/** Whether each word of the query is in one of the texts. */
export function matches(query: string, ...texts: (string | undefined)[]) {
  const all = texts.join(" ").toLowerCase()
  return query.toLowerCase().split(/\s+/).every((word) => all.includes(word))
}
