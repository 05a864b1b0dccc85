/** The key of a method that tells the console how to show its object. */
export const inspect = Symbol.for("nodejs.util.inspect.custom");

/** Gives classes the look of web interfaces: a name that survives bundling, a string tag and enumerable members. */
export function expose(classes: Record<string, Function>) {
  for (const name of Object.keys(classes)) {
    const { prototype } = Object.defineProperty(classes[name], "name", { value: name });
    for (const key of Object.getOwnPropertyNames(prototype)) {
      if (key !== "constructor") Object.defineProperty(prototype, key, { enumerable: true });
    }
    Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  }
}

/** Defines members where an assignment would fail on a frozen prototype. */
export function override(target: object, members: object) {
  Object.defineProperties(target, Object.getOwnPropertyDescriptors(members));
}

/** Converts to a string without lone surrogates. */
export function wellFormed(value: unknown) {
  return `${value}`.toWellFormed();
}

/** The first argument of constructors that plugins may not call. */
export const internal = {};

export function checkInternal(key: unknown) {
  if (key !== internal) throw new TypeError("Illegal constructor");
}
