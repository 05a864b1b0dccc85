declare const native: {
  /** Replaces the waiting timer of that id, if there is one. */
  schedule(id: number, delay: number, run: () => void): void;
  cancel(id: number): void;
  report(thrown: unknown): void;
};

type Callback = (...args: unknown[]) => void;

/** The handles that may still fire, for callers that kept only the number. */
const active: Record<number, Handle> = Object.create(null);
let lastId = 0;

/** For process.nextTick, whose callbacks go before the promise jobs of a timer. */
export const hooks: { afterCallback?(): void } = {};

function check(callback: unknown, caller: string): Callback {
  if (typeof callback !== "function") throw new TypeError(`${caller} expects a function`);
  return callback as Callback;
}

class Handle {
  #id = ++lastId;
  #delay: number;
  #run: () => void;
  #cleared = false;
  // A worker outlives its timers, so this changes nothing but hasRef.
  #ref = true;

  constructor(callback: Callback, args: unknown[], delay: number, repeat: boolean) {
    this.#delay = delay;
    this.#run = () => {
      if (repeat) this.refresh();
      else delete active[this.#id];
      callback.apply(this, args);
      hooks.afterCallback?.();
    };
    this.refresh();
  }

  get _destroyed() {
    return !(this.#id in active);
  }

  refresh() {
    if (!this.#cleared) {
      active[this.#id] = this;
      native.schedule(this.#id, this.#delay, this.#run);
    }
    return this;
  }

  close() {
    this.#cleared = true;
    delete active[this.#id];
    native.cancel(this.#id);
    return this;
  }

  ref() {
    this.#ref = true;
    return this;
  }

  unref() {
    this.#ref = false;
    return this;
  }

  hasRef() {
    return this.#ref;
  }

  [Symbol.toPrimitive]() {
    return this.#id;
  }

  [Symbol.dispose]() {
    this.close();
  }
}

class Timeout extends Handle {}
class Immediate extends Handle {}

function milliseconds(delay: unknown) {
  const ms = +(delay as number);
  return ms >= 1 && ms < 2 ** 31 ? ms : 1;
}

function clear(kind: typeof Handle, handle: unknown) {
  const found = typeof handle === "number" || typeof handle === "string" ? active[+handle] : handle;
  if (found instanceof kind) found.close();
}

export function setTimeout(callback: unknown, delay: unknown = 1, ...args: unknown[]) {
  return new Timeout(check(callback, "setTimeout"), args, milliseconds(delay), false);
}

export function setInterval(callback: unknown, delay: unknown = 1, ...args: unknown[]) {
  return new Timeout(check(callback, "setInterval"), args, milliseconds(delay), true);
}

export function setImmediate(callback: unknown, ...args: unknown[]) {
  return new Immediate(check(callback, "setImmediate"), args, 0, false);
}

export function clearTimeout(handle: unknown) {
  clear(Timeout, handle);
}

export function clearInterval(handle: unknown) {
  clear(Timeout, handle);
}

export function clearImmediate(handle: unknown) {
  clear(Immediate, handle);
}

// await queues a job whatever a plugin has done to Promise.
async function runAsJob(callback: Callback) {
  await undefined;
  try {
    callback();
  } catch (thrown) {
    native.report(thrown);
  }
}

export function queueMicrotask(callback: unknown) {
  void runAsJob(check(callback, "queueMicrotask"));
}

export function reportError(thrown: unknown) {
  native.report(thrown);
}
