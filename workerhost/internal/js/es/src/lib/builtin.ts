/** Defines a property as built-ins have them. */
export function hidden(target: object, key: PropertyKey, value: unknown) {
  Object.defineProperty(target, key, { value, writable: true, configurable: true });
}

/** Gives classes a string tag, and a name that survives bundling. */
export function tag(classes: Record<string, Function>) {
  for (const [value, type] of Object.entries(classes)) {
    Object.defineProperty(type, "name", { value });
    Object.defineProperty(type.prototype, Symbol.toStringTag, { value, configurable: true });
  }
}

export function checkFunction<T>(value: T, what: string) {
  if (typeof value !== "function") throw new TypeError(`${what} is not a function`);
  return value as T & Function;
}

export const isObject = (value: unknown): value is object => Object(value) === value;
