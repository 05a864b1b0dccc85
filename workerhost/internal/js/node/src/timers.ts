import { aborted } from "./lib/errors";
import { web } from "./lib/host";

const { setTimeout, setInterval, setImmediate, clearTimeout, clearInterval, clearImmediate } = web("timers");

interface Options {
  signal?: AbortSignal;
}

function wait<T>(start: (done: () => void) => Disposable, value: T, { signal }: Options = {}) {
  return new Promise<T>((resolve, reject) => {
    if (signal?.aborted) return reject(aborted(signal));
    const timer = start(() => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    });
    const abort = () => {
      timer[Symbol.dispose]();
      reject(aborted(signal!));
    };
    signal?.addEventListener("abort", abort, { once: true });
  });
}

const promises = {
  setTimeout: (delay?: number, value?: unknown, options?: Options) => wait((done) => setTimeout(done, delay), value, options),
  setImmediate: (value?: unknown, options?: Options) => wait((done) => setImmediate(done), value, options),
  async *setInterval(delay?: number, value?: unknown, options?: Options) {
    let due = 0;
    let wake = () => {};
    const timer = setInterval(() => (due++, wake()), delay);
    try {
      for (; ; due--) {
        if (due === 0) await wait((done) => ((wake = done), timer), undefined, options);
        if (options?.signal?.aborted) throw aborted(options.signal);
        yield value;
      }
    } finally {
      clearInterval(timer);
    }
  },
  scheduler: {
    wait: (delay: number, options?: Options): Promise<unknown> => promises.setTimeout(delay, undefined, options),
    yield: (): Promise<unknown> => promises.setImmediate(),
  },
};

export const timers = { setTimeout, setInterval, setImmediate, clearTimeout, clearInterval, clearImmediate, promises };
export { promises as "timers/promises" };
