import { natives } from "./natives.js"

/** What `stat` gives. */
export interface FileInfo {
  size: number
  /** In milliseconds since 1970. */
  modified: number
  isFile: boolean
  isDirectory: boolean
}

/** A granted folder. Paths are relative to it, and none leaves it. A file may have 64 MiB. */
export interface Folder {
  read(path: string): Promise<Uint8Array>
  /** Reads UTF-8, UTF-16 with a byte order mark, and Windows-1252. */
  text(path: string): Promise<string>
  /** The names in a folder, sorted. The default path is ".". */
  list(path?: string): Promise<string[]>
  stat(path: string): Promise<FileInfo>
  /** Replaces a file atomically, and makes the folders that lead to it. Only a write tool may, in a folder with `"write": true`. */
  write(path: string, data: string | ArrayBuffer | ArrayBufferView): Promise<void>
  /** Removes a file or an empty folder. It needs what `write` needs. */
  remove(path: string): Promise<void>
}

/** Up to 16 MiB of text that outlasts the process. Only a write tool may change it. */
export interface ToolStorage {
  get(key: string): string | undefined
  set(key: string, value: string): void
  delete(key: string): void
  /** Sorted. */
  keys(): string[]
}

/** A refusal by the host, or a failure in a folder. A network failure is a TypeError, as it is for any `fetch`. */
export class AccessError extends Error {
  override readonly name = "AccessError"
  readonly _tag = "AccessDenied"

  /** @param code Such as NOT_GRANTED, READ_ONLY, OVER_LIMIT or ENOENT. */
  constructor(message: string, readonly code: string = "NOT_GRANTED") {
    super(message)
  }

  // The host throws these without this class, which a bundle may not have.
  static override [Symbol.hasInstance](value: unknown): boolean {
    return this === AccessError ? value instanceof Error && value.name === "AccessError" : Function.prototype[Symbol.hasInstance].call(this, value)
  }
}

/** Outside the sidecar, it is the use that fails and not the import. */
function granted<T extends object>(name: string): T {
  try {
    return natives<Record<string, T>>("access")[name]!
  } catch (error) {
    return new Proxy({} as T, { get() { throw error } })
  }
}

/** The origin of each host in the manifest's `access.hosts`, with no final slash. */
export const hosts: Readonly<Record<string, string>> = /* @__PURE__ */ granted("hosts")
/** A placeholder for each of `access.secrets`. The host puts the value in its place, in the headers and the query of requests to that secret's host. */
export const secrets: Readonly<Record<string, string>> = /* @__PURE__ */ granted("secrets")
/** Each of `access.folders`. */
export const folders: Readonly<Record<string, Folder>> = /* @__PURE__ */ granted("folders")
/** Needs `access.storage`. It is the same store as `ctx.storage`. */
export const storage: ToolStorage = /* @__PURE__ */ granted("storage")
