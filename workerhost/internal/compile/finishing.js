/**
 * What the code that this package and package syntax write into a plugin calls on.
 *
 * @returns {Record<string, Function>}
 */
function __sidecarFinishing() {
  const self = /** @type {{ made?: Record<string, Function> }} */ (__sidecarFinishing);
  if (self.made) return self.made;

  function AsyncGeneratorFunction() {
    throw new SyntaxError("An async generator cannot be made from text: write it in a module");
  }

  /** The prototype of async generator functions. @type {any} */
  let kind;

  /** @param {Function} lowered */
  function tagFunction(lowered) {
    if (!kind) {
      const generators = Object.getPrototypeOf(__sidecarHelpers().__asyncGenerator(null, [], () => {}));
      const shared = [Symbol.asyncIterator, Symbol.asyncDispose].map((key) => [key, Object.getOwnPropertyDescriptor(generators, key)]);
      Object.setPrototypeOf(generators, Object.create(Object.prototype, Object.fromEntries(shared)));
      kind = AsyncGeneratorFunction.prototype = Object.create(Object.getPrototypeOf(tagFunction), {
        constructor: { value: AsyncGeneratorFunction, configurable: true },
        prototype: { value: generators, configurable: true },
        [Symbol.toStringTag]: { value: "AsyncGeneratorFunction", configurable: true },
      });
      Object.defineProperty(generators, "constructor", { value: kind, writable: false });
    }
    Object.defineProperty(lowered, "prototype", { value: Object.create(kind.prototype), writable: true });
    return Object.setPrototypeOf(lowered, kind);
  }

  return (self.made = {
    tagFunction,
    /** @param {object} holder */
    tagMethods(holder) {
      for (const key of Reflect.ownKeys(holder)) {
        const method = Object.getOwnPropertyDescriptor(holder, key)?.value;
        if (typeof method === "function" && tagFunction.toString.call(method).startsWith("async *")) tagFunction(method);
      }
      return holder;
    },
    /** @param {(key: PropertyKey) => unknown} get @param {(key: PropertyKey, value: unknown) => void} set */
    forwarder: (get, set) => new Proxy({}, { get: (_, key) => get(key), set: (_, key, value) => (set(key, value), true) }),
    /** Holds what a for statement declares with "using". @param {boolean} isAsync */
    disposables(isAsync) {
      /** @type {any} */
      const stack = isAsync ? new globalThis.AsyncDisposableStack() : new globalThis.DisposableStack();
      return {
        use: (/** @type {unknown} */ resource) => stack.use(resource),
        fail: (/** @type {unknown} */ error) => stack.defer(() => { throw error; }),
        end: () => (isAsync ? stack.disposeAsync() : stack.dispose()),
      };
    },
    /** An import() whose options were not known when its file was bundled. @param {Promise<any>} loading @param {any} options */
    async importWith(loading, options) {
      const module = await loading, type = options?.with?.type;
      if (type === undefined || type === "json" || (type === "text" && typeof module.default === "string")) return module;
      throw new TypeError(`cannot import a file as "${type}" here: write the options as a literal, { with: { type: "${type}" } }`);
    },
  });
}
