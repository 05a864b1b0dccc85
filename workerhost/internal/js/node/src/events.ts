// The npm package "events", and what Node has added since.
import Published from "events";
import { aborted, coded, refusing, wrongType } from "./lib/errors";
import { load } from "./lib/host";

type Listener = (...args: any[]) => unknown;
type Source = Published | EventTarget;

const errorMonitor = Symbol("events.errorMonitor");
const captureRejectionSymbol = Symbol.for("nodejs.rejection");
const captures = Symbol("kCapture");

interface Emitter extends Published {
  _events?: Record<string | symbol, Listener | Listener[] | undefined>;
  [captures]?: boolean;
  [captureRejectionSymbol]?: Listener;
}

const statics = Published as typeof Published & { init(this: Emitter): void };

// Packages call this on their own objects, so it cannot be a class.
function EventEmitter(this: Emitter, options?: { captureRejections?: boolean }) {
  statics.init.call(this);
  if (options?.captureRejections || events.captureRejections) this[captures] = true;
}

function captureRejection(emitter: Emitter, result: unknown, type: string | symbol, args: unknown[]) {
  (result as Promise<unknown> | undefined)?.then?.(undefined, (error) => load("process").nextTick(() => {
    if (emitter[captureRejectionSymbol]) return emitter[captureRejectionSymbol](error, type, ...args);
    emitter[captures] = false; // or a failing listener of errors would be called for ever
    try {
      emitter.emit("error", error);
    } finally {
      emitter[captures] = true;
    }
  }));
}

const { listenerCount } = Published.prototype;

EventEmitter.prototype = Object.assign(Object.defineProperty(Published.prototype, "constructor", { value: EventEmitter }), {
  emit(this: Emitter, type: string | symbol, ...args: unknown[]) {
    if (type === "error" && this._events?.[errorMonitor]) this.emit(errorMonitor, ...args);
    const listeners = this._events?.[type];
    if (listeners === undefined) {
      if (type !== "error") return false;
      if (args[0] instanceof Error) throw args[0];
      throw Object.assign(coded(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${load("util").inspect(args[0])})`), { context: args[0] });
    }
    const called = typeof listeners === "function" ? [listeners] : listeners.slice();
    for (let i = 0; i < called.length; i++) {
      const result = called[i].apply(this, args);
      if (result !== undefined && this[captures]) captureRejection(this, result, type, args);
    }
    return true;
  },
  listenerCount(this: Emitter, type: string, listener?: Listener) {
    return listener ? this.listeners(type).filter((one) => one === listener).length : listenerCount.call(this, type);
  },
});

const isEmitter = (source: Source): source is Published => typeof (source as Published)?.on === "function";

/** Returns the function that stops listening. */
function listen(source: Source, type: string, listener: Listener) {
  if (isEmitter(source)) {
    source.on(type, listener);
    return () => void source.removeListener(type, listener);
  }
  if (typeof source?.addEventListener !== "function") throw wrongType("emitter", "an instance of EventEmitter or EventTarget", source);
  source.addEventListener(type, listener);
  return () => source.removeEventListener(type, listener);
}

/** Listens for an event, and for what ends the wait for it. Returns the function that stops listening. */
function watch(source: Source, type: string, signal: AbortSignal | undefined, hear: Listener, fail: Listener) {
  if (signal?.aborted) throw aborted(signal);
  const stops = [listen(source, type, hear)];
  if (type !== "error" && isEmitter(source)) stops.push(listen(source, "error", fail));
  if (signal) stops.push(listen(signal, "abort", () => fail(aborted(signal))));
  return () => stops.forEach((stop) => stop());
}

function once(source: Source, type: string, options?: { signal?: AbortSignal }) {
  return new Promise((resolve, reject) => {
    const stop = watch(source, type, options?.signal, (...args) => (stop(), resolve(args)), (error) => (stop(), reject(error)));
  });
}

function on(source: Source, type: string, options?: { signal?: AbortSignal; close?: string[] }) {
  const heard: unknown[][] = [];
  const waiting: ((result: unknown) => void)[] = [];
  let failure: [unknown] | undefined;
  let ended = false;
  const end = () => {
    ended = true;
    stops.forEach((stop) => stop());
    for (const resolve of waiting.splice(0)) resolve(iterator.next());
  };
  const hear = (...args: unknown[]) => (waiting.length ? waiting.shift()!({ value: args, done: false }) : heard.push(args));
  const fail = (error: unknown) => ((failure = [error]), end());
  const stops = [watch(source, type, options?.signal, hear, fail), ...(options?.close ?? []).map((name) => listen(source, name, end))];
  const iterator = {
    async next(): Promise<unknown> {
      if (heard.length) return { value: heard.shift(), done: false };
      if (failure?.length) throw failure.pop();
      return ended ? { value: undefined, done: true } : new Promise((resolve) => waiting.push(resolve));
    },
    return: async () => (end(), { value: undefined, done: true }),
    throw: fail,
    [Symbol.asyncIterator]: () => iterator,
  };
  return iterator;
}

function addAbortListener(signal: AbortSignal, listener: Listener) {
  if (signal.aborted) queueMicrotask(() => listener());
  else signal.addEventListener("abort", listener, { once: true });
  return { [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}

export const events = Object.assign(EventEmitter, {
  EventEmitter, once, on, addAbortListener, errorMonitor, captureRejectionSymbol,
  captureRejections: false,
  usingDomains: false,
  init: statics.init,
  listenerCount: (emitter: Published, type: string) => emitter.listenerCount(type),
  getEventListeners(emitter: Published, type: string) {
    if (!isEmitter(emitter)) throw wrongType("emitter", "an instance of EventEmitter", emitter);
    return emitter.listeners(type);
  },
  // An EventTarget has no limit.
  getMaxListeners: (source: Source) => (isEmitter(source) ? source.getMaxListeners() : 0),
  setMaxListeners(limit = Published.defaultMaxListeners, ...sources: Source[]) {
    if (sources.length === 0) Published.defaultMaxListeners = limit;
    for (const source of sources) if (isEmitter(source)) source.setMaxListeners(limit);
  },
  ...refusing("events", "EventEmitterAsyncResource", "use EventEmitter"),
});
Object.defineProperty(events, "name", { value: "EventEmitter" });
Object.defineProperty(events, "defaultMaxListeners", Object.getOwnPropertyDescriptor(Published, "defaultMaxListeners")!);
