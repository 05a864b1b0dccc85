import { checkFunction, hidden, isObject, tag } from "./lib/builtin";

// Not a class: like the other errors, it can be called without new.
export function SuppressedError(error: unknown, suppressed: unknown, message?: string): Error {
  const made = Reflect.construct(Error, [message], new.target ?? SuppressedError);
  hidden(made, "error", error);
  hidden(made, "suppressed", suppressed);
  return made;
}
hidden(SuppressedError.prototype, "name", "SuppressedError");
hidden(SuppressedError.prototype, "message", "");
Object.setPrototypeOf(SuppressedError.prototype, Error.prototype);
Object.setPrototypeOf(SuppressedError, Error);

type Cleanup = () => unknown;

/** What the two stacks share. */
class Resources {
  /** It is gone once the stack is disposed or moved. */
  cleanups?: Cleanup[] = [];

  open() {
    if (!this.cleanups) throw new ReferenceError("The stack is already disposed");
    return this.cleanups;
  }

  take() {
    const taken = this.cleanups ?? [];
    this.cleanups = undefined;
    return taken;
  }

  use<T>(value: T, ...keys: symbol[]) {
    const cleanups = this.open();
    if (value == null) return value;
    if (!isObject(value)) throw new TypeError("Only an object can be disposed");
    let method;
    for (const key of keys) method ??= Reflect.get(value, key);
    cleanups.push(checkFunction(method, "The resource's dispose method").bind(value));
    return value;
  }

  adopt<T>(value: T, onDispose: (value: T) => unknown) {
    const cleanups = this.open();
    checkFunction(onDispose, "The callback");
    cleanups.push(() => onDispose(value));
    return value;
  }

  defer(onDispose: Cleanup) {
    this.open().push(checkFunction(onDispose, "The callback"));
  }

  moveTo(other: Resources) {
    other.cleanups = this.open();
    this.take();
  }
}

function throwAll(errors: unknown[]) {
  if (errors.length > 0) throw errors.reduce((suppressed, error) => SuppressedError(error, suppressed));
}

export class DisposableStack {
  #resources = new Resources();

  get disposed() { return !this.#resources.cleanups; }
  use<T>(value: T) { return this.#resources.use(value, Symbol.dispose); }
  adopt<T>(value: T, onDispose: (value: T) => unknown) { return this.#resources.adopt(value, onDispose); }
  defer(onDispose: Cleanup) { this.#resources.defer(onDispose); }

  move() {
    const moved = new DisposableStack();
    this.#resources.moveTo(moved.#resources);
    return moved;
  }

  dispose() {
    const errors = [];
    for (const cleanup of this.#resources.take().reverse()) {
      try {
        cleanup();
      } catch (error) {
        errors.push(error);
      }
    }
    throwAll(errors);
  }
}

export class AsyncDisposableStack {
  #resources = new Resources();

  get disposed() { return !this.#resources.cleanups; }
  use<T>(value: T) { return this.#resources.use(value, Symbol.asyncDispose, Symbol.dispose); }
  adopt<T>(value: T, onDispose: (value: T) => unknown) { return this.#resources.adopt(value, onDispose); }
  defer(onDispose: Cleanup) { this.#resources.defer(onDispose); }

  move() {
    const moved = new AsyncDisposableStack();
    this.#resources.moveTo(moved.#resources);
    return moved;
  }

  async disposeAsync() {
    const errors = [];
    for (const cleanup of this.#resources.take().reverse()) {
      try {
        await cleanup();
      } catch (error) {
        errors.push(error);
      }
    }
    throwAll(errors);
  }
}

tag({ DisposableStack, AsyncDisposableStack });
hidden(DisposableStack.prototype, Symbol.dispose, DisposableStack.prototype.dispose);
hidden(AsyncDisposableStack.prototype, Symbol.asyncDispose, AsyncDisposableStack.prototype.disposeAsync);
