import { folders as granted, type Folder } from "./access.js"
import { askHost, declare, perform } from "./runner.js"

export { hosts } from "./access.js"
export { answerFetch, type FetchAnswer } from "./answer.js"
export { assert, AssertionError } from "./assert.js"

/** Declares a test for `sidecar plugin test`. It fails if `run` throws or rejects. A file's tests run in order. */
export function test(name: string, run: () => unknown): void {
  if (typeof run !== "function") throw new TypeError("test takes a name and a function")
  declare(name, run)
}

/** Declares a test that is listed and not run. */
test.skip = (name: string, _run?: () => unknown): void => declare(name)

/**
 * Calls one of the plugin's tools, by its id in plugin.json, as an assistant does: the arguments are
 * validated, the defaults filled in, and the function runs in a worker of its own under every limit.
 * Resolves to what the assistant gets, so a failure is `{ ok: false, error }`.
 */
export function callTool(id: string, args: object = {}): Promise<any> {
  return askHost(id, args)
}

/** The plugin's folders: temporary, empty at the start of each file, and all writable for the test. */
export const folders: Readonly<Record<string, Folder>> = /* @__PURE__ */ new Proxy({}, {
  get(_, name: string) {
    const folder = granted[name]
    const methods = ["read", "text", "list", "stat", "write", "remove"] as const
    return folder && Object.fromEntries(methods.map((method) => [method, (...given: unknown[]) => perform(() => Reflect.apply(folder[method], folder, given))]))
  },
})
