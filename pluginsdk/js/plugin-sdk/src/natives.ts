/** An argument of the function that the sidecar wraps each plugin in. */
declare const __sidecar: ((name: string) => unknown) | undefined

/** Returns the worker's own functions of a name. */
export function natives<T>(name: string): T {
  if (typeof __sidecar !== "function") throw new Error('This part of @cadcamfun/plugin-sdk/tool works only in the sidecar: test it with "sidecar plugin test"')
  return __sidecar(name) as T
}
