// The modules for watching a program. Libraries import them in case someone is.
import { refusing, unavailable } from "./lib/errors";
import { lazily, web } from "./lib/host";

const NO_CONTEXT = "pass the value as an argument";

// No store can be entered, so there never is one, and there is no context for a resource to restore.
class AsyncLocalStorage {
  static bind = (fn: Function) => fn;
  static snapshot = () => (fn: Function, ...args: unknown[]) => fn(...args);
  getStore() {}
  disable() {}
  exit(fn: Function, ...args: unknown[]) { return fn(...args); }
  run() { throw unavailable("AsyncLocalStorage.run", NO_CONTEXT); }
  enterWith() { throw unavailable("AsyncLocalStorage.enterWith", NO_CONTEXT); }
}

class AsyncResource {
  static bind = (fn: Function, _?: string, receiver?: unknown) => (receiver === undefined ? fn : fn.bind(receiver));
  bind(fn: Function, receiver?: unknown) { return AsyncResource.bind(fn, "", receiver); }
  runInAsyncScope(fn: Function, receiver?: unknown, ...args: unknown[]) { return fn.apply(receiver, args); }
  emitDestroy() { return this; }
}

export const async_hooks = {
  AsyncLocalStorage, AsyncResource,
  ...refusing("async_hooks", "createHook executionAsyncId triggerAsyncId executionAsyncResource", NO_CONTEXT),
};

type Subscriber = (message: unknown, name: string | symbol) => void;

class Channel {
  #subscribers: Subscriber[] = [];

  constructor(readonly name: string | symbol) {}

  get hasSubscribers() {
    return this.#subscribers.length > 0;
  }

  subscribe(subscriber: Subscriber) {
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber: Subscriber) {
    const at = this.#subscribers.indexOf(subscriber);
    if (at >= 0) this.#subscribers = this.#subscribers.toSpliced(at, 1);
    return at >= 0;
  }

  publish(message: unknown) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (thrown) {
        web("timers").reportError(thrown);
      }
    }
  }
}

const channels = new Map<string | symbol, Channel>();
const channel = (name: string | symbol) => channels.get(name) ?? channels.set(name, new Channel(name)).get(name)!;

/** Nobody can subscribe to a trace, so a traced function simply runs. */
function tracingChannel(name: string) {
  const steps = ["start", "end", "asyncStart", "asyncEnd", "error"].map((step) => [step, channel(`tracing:${name}:${step}`)] as const);
  const hasSubscribers = () => steps.some(([, one]) => one.hasSubscribers);
  const trace = (fn: Function, _?: object, receiver?: unknown, ...args: unknown[]) => {
    if (hasSubscribers()) throw unavailable("Tracing", "publish to a plain channel");
    return fn.apply(receiver, args);
  };
  return {
    ...Object.fromEntries(steps),
    ...refusing("TracingChannel", "subscribe unsubscribe", "subscribe to a plain channel"),
    get hasSubscribers() { return hasSubscribers(); },
    traceSync: trace,
    tracePromise: trace,
    traceCallback: (fn: Function, _?: number, ...rest: [object?, unknown?]) => trace(fn, ...rest),
  };
}

export const diagnostics_channel = {
  Channel, channel, tracingChannel,
  hasSubscribers: (name: string) => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (name: string, subscriber: Subscriber) => channel(name).subscribe(subscriber),
  unsubscribe: (name: string, subscriber: Subscriber) => channel(name).unsubscribe(subscriber),
};

export const perf_hooks = lazily(
  refusing("perf_hooks", "PerformanceObserver monitorEventLoopDelay createHistogram timerify eventLoopUtilization", "use performance.now()"),
  { performance: () => web("performance").performance },
);

const globalConsole = console;
export { globalConsole as console };
