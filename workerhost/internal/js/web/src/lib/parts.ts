interface Parts {
  blob: typeof import("../blob");
  encoding: typeof import("../encoding");
  events: typeof import("../events");
  exception: typeof import("../exception");
  streams: typeof import("../streams");
  timers: typeof import("../timers");
  url: typeof import("../url");
}

declare const native: { part<Name extends keyof Parts>(name: Name): Parts[Name] };

/** Returns the exports of another script, which loads if it has not yet. An import would bundle a second copy. */
export const part = native.part;

export function domException(name: string, message: string) {
  return new (part("exception").DOMException)(message, name);
}
