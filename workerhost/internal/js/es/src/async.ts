import { checkFunction, isObject } from "./lib/builtin";

type Source = Partial<Iterable<unknown> & AsyncIterable<unknown> & ArrayLike<unknown>>;

export async function fromAsync(this: unknown, items: Source, map: ((item: unknown, index: number) => unknown) | undefined = undefined, self?: unknown) {
  if (map !== undefined) checkFunction(map, "The map callback");
  const iterable = (items[Symbol.asyncIterator] ?? items[Symbol.iterator]) != null;
  const result: unknown[] = typeof this === "function" && this.prototype ? Reflect.construct(this, []) : [];
  let length = 0;
  for await (const item of iterable ? (items as Iterable<unknown>) : Array.prototype.values.call(items)) {
    result[length] = map ? await map.call(self, item, length) : item;
    length++;
  }
  result.length = length;
  return result;
}

function keyed(type: PromiseConstructor, combine: "all" | "allSettled", promises: unknown) {
  return type.try(() => {
    if (!isObject(promises)) throw new TypeError("Expected an object of promises");
    const own: Record<PropertyKey, unknown> = { ...promises };
    const keys = Reflect.ownKeys(own);
    const combined: Promise<unknown[]> = (type[combine] as typeof type.all)(keys.map((key) => own[key]));
    return combined.then((values) => Object.setPrototypeOf(Object.fromEntries(keys.map((key, i) => [key, values[i]])), null));
  });
}

export function allKeyed(this: PromiseConstructor, promises: unknown) {
  return keyed(this, "all", promises);
}

export function allSettledKeyed(this: PromiseConstructor, promises: unknown) {
  return keyed(this, "allSettled", promises);
}
