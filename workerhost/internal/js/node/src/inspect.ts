// The npm package "node-inspect-extracted", which is Node's own code but cannot see inside a promise.
import published from "node-inspect-extracted";

declare const native: {
  /** 0 is pending, 1 fulfilled and 2 rejected. */
  promiseState(value: unknown): [state: number, result: unknown] | undefined;
};

const { custom } = published.inspect;
const open = new Set<unknown>();

function showPromise(this: Promise<unknown>, depth: number | null, options: object) {
  const [state, result] = native.promiseState(this) ?? [];
  if (!state) return this;
  if (open.has(this) || (depth ?? 0) < 0) return "[Promise]";
  open.add(this);
  try {
    return `Promise { ${state === 2 ? "<rejected> " : ""}${published.inspect(result, { ...options, depth: depth === null ? null : depth - 1 })} }`;
  } finally {
    open.delete(this);
  }
}

function seeingPromises(show: (...args: any[]) => string) {
  return (...args: unknown[]) => {
    const lent = !(custom in Promise.prototype) && Reflect.defineProperty(Promise.prototype, custom, { value: showPromise, configurable: true });
    try {
      return show(...args);
    } finally {
      if (lent) Reflect.deleteProperty(Promise.prototype, custom);
    }
  };
}

export const inspect = seeingPromises(published.inspect);
export const format = seeingPromises(published.format);
export const formatWithOptions = seeingPromises(published.formatWithOptions);
export const { stripVTControlCharacters, inspect: settings } = published;
