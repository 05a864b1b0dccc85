export function duration(ms: number) {
  if (ms >= 1000) return `${Number((ms / 1000).toPrecision(3))} s`
  return `${Number(ms.toPrecision(ms < 1 ? 2 : 3))} ms`
}

export const megabytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(bytes < 100 * 2 ** 20 ? 1 : 0)} MB`

export const count = (n: number, one: string, many = `${one}s`) => `${n} ${n === 1 ? one : many}`

const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" })

export const clock = (time: string) => timeOfDay.format(new Date(time))

export const link = (...parts: string[]) => `#/${parts.map(encodeURIComponent).join("/")}`

/** Whether each word of the query is in one of the texts. */
export function matches(query: string, ...texts: (string | undefined)[]) {
  const all = texts.join(" ").toLowerCase()
  return query.toLowerCase().split(/\s+/).every((word) => all.includes(word))
}
