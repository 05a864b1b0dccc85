import { domException, part } from "./lib/parts";

declare const native: {
  /** "Proxy", "ArrayBuffer" or goja's class of the object. */
  kind(value: object): string;
};

type Fields = Record<string, unknown>;

const ERRORS: Record<string, ErrorConstructor | undefined> = Object.setPrototypeOf(
  { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError },
  null,
);

/** The tags of objects whose state is out of reach, and would be lost silently. */
const OPAQUE = /^(Promise|Symbol|Weak\w+|FinalizationRegistry|\w*DisposableStack|\w*Generator|.*Iterator.*|URL\w*|Abort\w+|\w*Event\w*|\w*Stream\w*|Text..coder|\w*Crypto|Intl\.\w+)$/;

const typedArrayName = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)!.get!;
const refuse = (what: string) => domException("DataCloneError", `${what} cannot be cloned.`);

class Cloner {
  #copies = new Map<object, object>();
  /** Copies that are still empty. A queue, because recursion would bound the depth. */
  #unfilled: [source: object, copy: object][] = [];

  run(value: unknown) {
    const result = this.#copy(value);
    for (const [source, copy] of this.#unfilled) this.#fill(source, copy);
    return result;
  }

  #copy(value: unknown): unknown {
    if (typeof value === "function" || typeof value === "symbol") throw refuse(`A ${typeof value}`);
    if (typeof value !== "object" || value === null) return value;
    let copy = this.#copies.get(value);
    if (!copy) this.#copies.set(value, (copy = this.#create(value)));
    return copy;
  }

  #later(source: object, copy: object) {
    this.#unfilled.push([source, copy]);
    return copy;
  }

  #create(value: object): object {
    switch (native.kind(value)) {
      case "Proxy":
        throw refuse("A Proxy");
      case "Array":
        return this.#later(value, []);
      case "Date":
        return new Date(Date.prototype.getTime.call(value));
      case "RegExp":
        return new RegExp((value as RegExp).source, (value as RegExp).flags);
      case "Number":
      case "String":
      case "Boolean":
        return Object(value.valueOf());
      case "ArrayBuffer":
        if ((value as ArrayBuffer).detached) throw refuse("A detached ArrayBuffer");
        return (value as ArrayBuffer).slice(0);
      case "Error":
        return this.#error(value as Error);
    }
    if (Object.getPrototypeOf(value) === Object.prototype) return this.#later(value, {});
    if (value instanceof Map) return this.#later(value, new Map());
    if (value instanceof Set) return this.#later(value, new Set());
    if (value instanceof BigInt) return Object(value.valueOf());
    if (ArrayBuffer.isView(value)) {
      const buffer = this.#copy(value.buffer) as ArrayBuffer;
      if (value instanceof DataView) return new DataView(buffer, value.byteOffset, value.byteLength);
      return new (Reflect.get(globalThis, typedArrayName.call(value)))(buffer, value.byteOffset, (value as Uint8Array).length);
    }
    const tag = String(Reflect.get(value, Symbol.toStringTag));
    if (tag === "CryptoKey") return value; // it cannot change
    if (tag === "Blob" || tag === "File") {
      const { Blob, File } = part("blob");
      if (value instanceof File) return new File([value], value.name, value);
      if (value instanceof Blob) return value.slice(0, value.size, value.type);
    }
    if (OPAQUE.test(tag)) throw refuse(`An object of type ${tag}`);
    return this.#later(value, {});
  }

  #error(error: Error) {
    const { name, message, stack } = error;
    const copy = Reflect.get(error, Symbol.toStringTag) === "DOMException" ? new (part("exception").DOMException)(message, name) : new (ERRORS[name] ?? Error)(message);
    return this.#later(error, Object.defineProperty(copy, "stack", { value: stack, writable: true, configurable: true }));
  }

  #fill(source: object, copy: object) {
    if (copy instanceof Map) {
      Map.prototype.forEach.call(source, (value, key) => copy.set(this.#copy(key), this.#copy(value)));
    } else if (copy instanceof Set) {
      Set.prototype.forEach.call(source, (value) => copy.add(this.#copy(value)));
    } else if (copy instanceof Error) {
      if (Object.hasOwn(source, "cause")) Object.defineProperty(copy, "cause", { value: this.#copy((source as Error).cause), writable: true, configurable: true });
    } else {
      for (const key of Object.keys(source)) {
        const value = this.#copy((source as Fields)[key]);
        // Assigning to an inherited name such as __proto__ would not make a property.
        if (key in copy) Object.defineProperty(copy, key, { value, writable: true, enumerable: true, configurable: true });
        else (copy as Fields)[key] = value;
      }
      if (Array.isArray(copy)) copy.length = (source as unknown[]).length;
    }
  }
}

export function structuredClone(value: unknown, options: { transfer?: Iterable<unknown> } | undefined = undefined) {
  if (arguments.length === 0) throw new TypeError("structuredClone expects a value");
  const moved = new Set<ArrayBuffer>();
  for (const item of options?.transfer ?? []) {
    if (!(item instanceof ArrayBuffer) || item.detached || moved.has(item)) {
      throw domException("DataCloneError", "Only an ArrayBuffer can be transferred, and only once.");
    }
    moved.add(item);
  }
  const copy = new Cloner().run(value);
  for (const buffer of moved) buffer.transfer(0);
  return copy;
}
