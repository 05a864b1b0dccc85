// What a tab remembers through a change of page and a reload. Signing out forgets it.
import { useState } from "preact/hooks"

const prefix = `sidecar ${location.pathname} `

const values = new Map(Object.entries(sessionStorage)
  .filter(([key]) => key.startsWith(prefix))
  .map(([key, text]): [string, unknown] => [key.slice(prefix.length), JSON.parse(text)]))

export const keptKeys = () => [...values.keys()]

export const recall = <T>(key: string) => values.get(key) as T | undefined

export function keep(key: string, value: unknown) {
  values.set(key, value)
  sessionStorage.removeItem(prefix + key)
  try {
    if (value !== undefined) sessionStorage.setItem(prefix + key, JSON.stringify(value))
  } catch {} // past the browser's quota, it lasts only until a reload
}

export function forgetAll() {
  for (const key of keptKeys()) keep(key, undefined)
}

export function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  const [, show] = useState<T>()
  return [recall<T>(key) ?? initial, (value) => {
    keep(key, value)
    show(value)
  }]
}
