import { checkInternal, expose, internal } from "./lib/interface";
import { domException, part } from "./lib/parts";

declare const native: { now(): number };

interface Progress {
  target: EventTarget | null;
  dispatching: boolean;
  stopped: boolean;
  stoppedNow: boolean;
  canceled: boolean;
  passive: boolean;
}

let progressOf: (event: Event) => Progress;

export class Event {
  #type: string;
  #init: Required<EventInit>;
  #timeStamp = native.now();
  #progress: Progress = { target: null, dispatching: false, stopped: false, stoppedNow: false, canceled: false, passive: false };

  static readonly NONE = 0;
  static readonly CAPTURING_PHASE = 1;
  static readonly AT_TARGET = 2;
  static readonly BUBBLING_PHASE = 3;
  static {
    progressOf = (event) => event.#progress;
  }

  constructor(type: string, init?: EventInit | null) {
    if (arguments.length === 0) throw new TypeError("An event needs a type");
    this.#type = `${type}`;
    this.#init = { bubbles: !!init?.bubbles, cancelable: !!init?.cancelable, composed: !!init?.composed };
  }

  get type() { return this.#type; }
  get bubbles() { return this.#init.bubbles; }
  get cancelable() { return this.#init.cancelable; }
  get composed() { return this.#init.composed; }
  get timeStamp() { return this.#timeStamp; }
  get isTrusted() { return false; }
  get target() { return this.#progress.target; }
  get srcElement() { return this.#progress.target; }
  get currentTarget() { return this.#progress.dispatching ? this.#progress.target : null; }
  get eventPhase() { return this.#progress.dispatching ? 2 : 0; }
  get defaultPrevented() { return this.#progress.canceled; }
  get returnValue() { return !this.#progress.canceled; }
  set returnValue(value) { if (!value) this.preventDefault(); }
  get cancelBubble() { return this.#progress.stopped; }
  set cancelBubble(value) { if (value) this.stopPropagation(); }

  composedPath() {
    return this.#progress.dispatching ? [this.#progress.target] : [];
  }

  preventDefault() {
    if (this.#init.cancelable && !this.#progress.passive) this.#progress.canceled = true;
  }

  stopPropagation() {
    this.#progress.stopped = true;
  }

  stopImmediatePropagation() {
    this.#progress.stopped = this.#progress.stoppedNow = true;
  }
}

export class CustomEvent extends Event {
  #detail: unknown;

  constructor(...args: [type: string, init?: CustomEventInit]) {
    super(...args);
    this.#detail = args[1]?.detail ?? null;
  }

  get detail() { return this.#detail; }
}

type Callback = ((event: Event) => unknown) | { handleEvent(event: Event): unknown };
type Options = boolean | { capture?: boolean; once?: boolean; passive?: boolean; signal?: AbortSignal } | null;
type Listeners = Map<Callback, { once: boolean; passive: boolean }>;

const isCapture = (options?: Options) => !!(typeof options === "object" ? options?.capture : options);

export class EventTarget {
  #types = new Map<string, [capturing: Listeners, others: Listeners]>();

  addEventListener(type: string, callback: Callback | null, options?: Options) {
    const { once, passive, signal } = (typeof options === "object" && options) || {};
    if (signal !== undefined && !(signal instanceof AbortSignal)) throw new TypeError("The option signal must be an AbortSignal");
    if (callback == null || signal?.aborted) return;
    if (Object(callback) !== callback) throw new TypeError("A listener must be a function or an object");
    const listeners = this.#types.getOrInsertComputed(`${type}`, () => [new Map(), new Map()])[isCapture(options) ? 0 : 1];
    if (listeners.has(callback)) return;
    const listener = { once: !!once, passive: !!passive };
    listeners.set(callback, listener);
    if (signal) stateOf(signal).cleanups.push(() => listeners.get(callback) === listener && listeners.delete(callback));
  }

  removeEventListener(type: string, callback: Callback, options?: Options) {
    this.#types.get(`${type}`)?.[isCapture(options) ? 0 : 1].delete(callback);
  }

  dispatchEvent(event: Event) {
    if (!(event instanceof Event)) throw new TypeError("dispatchEvent expects an Event");
    const progress = progressOf(event);
    if (progress.dispatching) throw domException("InvalidStateError", "The event is already being dispatched.");
    progress.dispatching = true;
    progress.target = this;
    for (const listeners of this.#types.get(event.type) ?? []) {
      if (progress.stopped) break;
      for (const [callback, listener] of [...listeners]) {
        if (progress.stoppedNow) break;
        if (listeners.get(callback) !== listener) continue;
        if (listener.once) listeners.delete(callback);
        progress.passive = listener.passive;
        try {
          if (typeof callback === "function") callback.call(this, event);
          else callback.handleEvent(event);
        } catch (thrown) {
          part("timers").reportError(thrown);
        }
      }
    }
    progress.dispatching = progress.stopped = progress.stoppedNow = progress.passive = false;
    return !progress.canceled;
  }
}

interface SignalState {
  aborted: boolean;
  reason: unknown;
  /** They remove the listeners that were added with this signal. */
  cleanups: (() => void)[];
  /** The signals that AbortSignal.any made from this one. */
  followers: AbortSignal[];
  /** Each aborts a signal if that is due. They let a synchronous loop see what no event can tell it. */
  polls?: (() => void)[];
}

let stateOf: (signal: AbortSignal) => SignalState;

function abort(signal: AbortSignal, reason: unknown) {
  if (stateOf(signal).aborted) return;
  if (reason === undefined) reason = domException("AbortError", "The operation was aborted.");
  // Every follower is aborted before any listener runs.
  const signals = new Set([signal]);
  for (const each of signals) {
    const state = Object.assign(stateOf(each), { aborted: true, reason });
    for (const follower of state.followers.splice(0)) if (!stateOf(follower).aborted) signals.add(follower);
  }
  for (const each of signals) {
    for (const cleanup of stateOf(each).cleanups.splice(0)) cleanup();
    each.dispatchEvent(new Event("abort"));
  }
}

function polled(state: SignalState) {
  if (state.polls && !state.aborted) for (const poll of state.polls) poll();
  return state;
}

/** The signal of a call. `why` gives 0 while its caller waits, 1 after a cancellation and 2 after the timeout. */
export function callSignal(why: () => number) {
  const signal = new AbortSignal(internal);
  const poll = () => {
    const code = why();
    if (code) abort(signal, code === 1 ? domException("AbortError", "The call was cancelled.") : domException("TimeoutError", "The call timed out."));
  };
  stateOf(signal).polls = [poll];
  return signal;
}

export class AbortSignal extends EventTarget {
  #state: SignalState = { aborted: false, reason: undefined, cleanups: [], followers: [] };
  #onabort: ((event: Event) => unknown) | null = null;
  #callOnabort = (event: Event) => this.#onabort?.(event);

  static {
    stateOf = (signal) => signal.#state;
  }

  constructor(key: unknown = undefined) {
    checkInternal(key);
    super();
  }

  static abort(reason?: unknown) {
    const signal = new AbortSignal(internal);
    abort(signal, reason);
    return signal;
  }

  static timeout(delay: number) {
    if (!(delay >= 0 && delay <= Number.MAX_SAFE_INTEGER)) throw new TypeError("AbortSignal.timeout expects a number of milliseconds");
    const signal = new AbortSignal(internal);
    const expire = () => abort(signal, domException("TimeoutError", "The operation timed out."));
    // setTimeout takes a longer delay as 1 ms.
    part("timers").setTimeout(expire, Math.min(delay, 2 ** 31 - 1));
    return signal;
  }

  static any(signals: Iterable<AbortSignal>) {
    const states = [...signals].map((signal) => polled(stateOf(signal)));
    const aborted = states.find((state) => state.aborted);
    if (aborted) return AbortSignal.abort(aborted.reason);
    const signal = new AbortSignal(internal);
    for (const state of states) state.followers.push(signal);
    stateOf(signal).polls = [...new Set(states.flatMap((state) => state.polls ?? []))];
    return signal;
  }

  get aborted() { return polled(this.#state).aborted; }
  get reason() { return polled(this.#state).reason; }
  get onabort() { return this.#onabort; }

  set onabort(handler) {
    this.#onabort = typeof handler === "function" ? handler : null;
    if (this.#onabort) this.addEventListener("abort", this.#callOnabort);
    else this.removeEventListener("abort", this.#callOnabort);
  }

  throwIfAborted() {
    if (polled(this.#state).aborted) throw this.#state.reason;
  }
}

export class AbortController {
  #signal = new AbortSignal(internal);

  get signal() { return this.#signal; }

  abort(reason?: unknown) {
    abort(this.#signal, reason);
  }
}

expose({ Event, CustomEvent, EventTarget, AbortSignal, AbortController });
