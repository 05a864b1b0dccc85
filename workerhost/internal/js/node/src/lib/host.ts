// What every script has of the worker. To import "node:NAME" loads that module with the script; load() waits until it is needed.
interface Modules {
  events: typeof import("node:events");
  fs: typeof import("node:fs");
  path: typeof import("node:path");
  process: NodeJS.Process;
  readline: typeof import("node:readline");
  stream: typeof import("node:stream");
  "timers/promises": typeof import("node:timers/promises");
  url: typeof import("node:url");
  util: typeof import("node:util");
}

interface Scripts {
  equal: typeof import("../equal");
  inspect: typeof import("../inspect");
  webstreams: typeof import("../webstreams");
}

type Globals<Name extends keyof typeof globalThis> = Pick<typeof globalThis, Name>;

interface WebScripts {
  blob: Globals<"Blob" | "File">;
  buffer: Globals<"Buffer">;
  clone: Globals<"structuredClone">;
  crypto: { crypto: import("node:crypto").webcrypto.Crypto };
  encoding: Globals<"TextEncoder" | "TextDecoder" | "atob" | "btoa">;
  events: Globals<"Event" | "EventTarget">;
  performance: Globals<"performance">;
  streams: typeof import("node:stream/web");
  timers: Globals<"setTimeout" | "setInterval" | "setImmediate" | "clearTimeout" | "clearInterval" | "clearImmediate" | "queueMicrotask"> & {
    reportError(thrown: unknown): void;
    hooks: { afterCallback?(): void };
  };
  url: Globals<"URL" | "URLSearchParams">;
}

declare const native: {
  require<Name extends keyof Modules>(name: Name): Modules[Name];
  script<Name extends keyof Scripts>(name: Name): Scripts[Name];
  /** The web platform's own objects, whatever a plugin has done to the globals. */
  web<Name extends keyof WebScripts>(name: Name): WebScripts[Name];
};

export const { require: load, script, web } = native;

/** Where every plugin finds its folder. */
export const HOME = "/plugin";

/** Adds members that are made when they are first read. */
export function lazily<T extends object>(target: T, makers: Record<string, () => unknown>) {
  for (const [key, make] of Object.entries(makers)) {
    const set = (value: unknown) => Reflect.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
    let made: [unknown] | undefined;
    Object.defineProperty(target, key, { get: () => (set((made ??= [make()])[0]), made[0]), set, enumerable: true, configurable: true });
  }
  return target;
}

export const named = <T extends Function>(name: string, fn: T) => Object.defineProperty(fn, "name", { value: name });

export type Callback = (error: any, ...values: any[]) => void;

/** Runs work in a later task, and gives its outcome to the last argument. */
export function withCallback(work: (...args: any[]) => unknown) {
  return (...args: unknown[]) => {
    const callback = args.pop() as Callback;
    if (typeof callback !== "function") throw Object.assign(new TypeError('The "callback" argument must be of type function'), { code: "ERR_INVALID_ARG_TYPE" });
    web("timers").setImmediate(() => {
      let value;
      try {
        value = work(...args);
      } catch (error) {
        return callback(error);
      }
      callback(null, value);
    });
  };
}
