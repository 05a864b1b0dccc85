import { useEffect, useState } from "preact/hooks"
import { request } from "./api"

export interface Polled<T> {
  data?: T
  error?: string
  /** Resolves when the data is at least as new as this call. */
  refresh: () => Promise<void>
}

/** Follows a route while the tab is visible. The last good data stays through an error. */
export function usePoll<T>(path: string, everyMs: number, parse: (text: string) => unknown = JSON.parse): Polled<T> {
  const [polled, setPolled] = useState<Polled<T>>({ refresh: async () => {} })
  useEffect(() => {
    let timer = 0, turn = 0, lastText: string | undefined
    async function refresh() {
      const mine = ++turn
      clearTimeout(timer)
      try {
        const text = await (await request("GET", path)).text()
        if (mine !== turn) return
        if (text !== lastText) setPolled({ data: parse(text) as T, refresh })
        lastText = text
      } catch (error) {
        if (mine !== turn) return
        lastText = undefined
        setPolled(({ data }) => ({ data, error: messageOf(error), refresh }))
      }
      if (!document.hidden) timer = setTimeout(refresh, everyMs)
    }
    refresh()
    document.addEventListener("visibilitychange", refresh)
    return () => {
      turn++
      clearTimeout(timer)
      document.removeEventListener("visibilitychange", refresh)
    }
  }, [path])
  return polled
}

/** Reads a value of the window again whenever the event fires. */
export function useWindow<T>(event: string, read: () => T): T {
  const [value, setValue] = useState(read)
  useEffect(() => {
    const update = () => setValue(read())
    update()
    addEventListener(event, update)
    return () => removeEventListener(event, update)
  }, [])
  return value
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error))
