/**
 * Stands in for esbuild's helpers of the same names. Its async generators skip
 * the rest of a finally block after an await, when the consumer stops early.
 *
 * @typedef {"next" | "throw" | "return"} Verb
 * @typedef {{ verb: Verb, value: unknown, resolve(result: unknown): void, reject(error: unknown): void }} Request
 * @returns {Record<string, Function>}
 */
function __sidecarHelpers() {
  const self = /** @type {{ made?: Record<string, Function> }} */ (__sidecarHelpers);
  if (self.made) return self.made;

  class Await {
    /** @param {unknown} value */
    constructor(value) { this.value = value; }
  }
  class Delegate {
    /** @param {any} iterable */
    constructor(iterable) { this.iterable = iterable; }
    /** @returns {Generator<Delegate, unknown>} */
    *[Symbol.iterator]() { return yield this; }
  }

  /** Lets yield* take a plain iterable. @param {any} iterator */
  function fromSync(iterator) {
    /** @param {Verb} verb */
    const forward = (verb) => iterator[verb] && (async (/** @type {unknown} */ sent) => {
      const { value, done } = iterator[verb](sent);
      return { value: await value, done };
    });
    return { next: forward("next"), throw: forward("throw"), return: forward("return") };
  }

  class AsyncGenerator {
    #body;
    /** @type {Request[]} */
    #queue = [];
    /** What a yield* is reading from. @type {any} */
    #inner;

    /** @param {Generator} body The function as a plain generator, which yields an Await for each await. */
    constructor(body) { this.#body = body; }
    /** @param {unknown} value */
    next(value) { return this.#request("next", value); }
    /** @param {unknown} value */
    throw(value) { return this.#request("throw", value); }
    /** @param {unknown} value */
    return(value) { return this.#request("return", value); }
    [Symbol.asyncIterator]() { return this; }
    async [Symbol.asyncDispose]() { await this.return(undefined); }
    get [Symbol.toStringTag]() { return "AsyncGenerator"; }

    /** @param {Verb} verb @param {unknown} value */
    #request(verb, value) {
      return new Promise((resolve, reject) => {
        if (this.#queue.push({ verb, value, resolve, reject }) === 1) this.#serve();
      });
    }

    async #serve() {
      for (let request; (request = this.#queue[0]); this.#queue.shift()) {
        let { verb, value } = request;
        if (verb === "return") {
          try { value = await value; } catch (error) { verb = "throw"; value = error; }
        }
        for (;;) {
          /** @type {IteratorResult<any> | undefined} */
          let step;
          try {
            const inner = this.#inner;
            if (inner) {
              if (verb === "throw" && !inner.throw) {
                await inner.return?.();
                throw new TypeError("The iterator does not have a throw method");
              }
              const result = verb === "return" && !inner.return ? { value, done: true } : await inner[verb](value);
              if (Object(result) !== result) throw new TypeError("Iterator result is not an object");
              if (!result.done) {
                request.resolve({ value: result.value, done: false });
                break;
              }
              this.#inner = undefined;
              value = result.value;
              if (verb === "throw") verb = "next";
            }
            step = { value: undefined, done: true }; // if the body throws, it has ended
            step = this.#body[verb](value);
            verb = "next";
            if (step.value instanceof Await) {
              value = await step.value.value;
            } else if (step.value instanceof Delegate) {
              const { iterable } = step.value;
              this.#inner = iterable[Symbol.asyncIterator]?.() ?? fromSync(iterable[Symbol.iterator]());
              value = undefined;
            } else {
              request.resolve({ value: step.done && step.value === undefined ? undefined : await step.value, done: step.done });
              break;
            }
          } catch (error) {
            if (step?.done) {
              request.reject(error);
              break;
            }
            this.#inner = undefined;
            verb = "throw";
            value = error;
          }
        }
      }
    }
  }

  return (self.made = {
    __await: Await,
    Delegate,
    // esbuild calls this in plain generators too. In plugins, package syntax tells the two apart.
    __yieldStar: (/** @type {any} */ iterable) => (iterable?.[Symbol.asyncIterator] ? new Delegate(iterable) : iterable),
    __asyncGenerator: (/** @type {unknown} */ receiver, /** @type {unknown[]} */ args, /** @type {Function} */ body) =>
      new AsyncGenerator(body.apply(receiver, args)),
    __require(/** @type {unknown} */ name) {
      throw new Error(`cannot import "${name}": imports are found when the plugin loads (write the name as a string literal)`);
    },
  });
}
