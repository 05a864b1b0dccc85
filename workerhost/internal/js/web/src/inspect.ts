// Values as text for the log: on one line, bounded, and without running getters.
import { inspect as custom } from "./lib/interface";

declare const native: {
  /** 0 is pending, 1 fulfilled and 2 rejected. */
  promiseState(value: unknown): [state: number, result: unknown] | undefined;
};

const MAX_DEPTH = 4;
const MAX_ITEMS = 100;
const MAX_STRING = 2000;
/** How many values one entry shows. */
const MAX_VALUES = 1000;

function quote(text: string) {
  const more = text.length > MAX_STRING ? `… ${text.length - MAX_STRING} more characters` : "";
  return JSON.stringify(text.slice(0, MAX_STRING)) + more;
}

function keyText(key: string | symbol) {
  if (typeof key === "symbol") return `[${String(key)}]`;
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : quote(key);
}

function enumerableKeys(value: object): (string | symbol)[] {
  const symbols = Object.getOwnPropertySymbols(value).filter((key) => Object.prototype.propertyIsEnumerable.call(value, key));
  return [...Object.keys(value), ...symbols];
}

function className(value: object): string {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === null) return "[Object: null prototype]";
  const name = prototype.constructor?.name;
  const tag = (value as { [Symbol.toStringTag]?: unknown })[Symbol.toStringTag];
  if (typeof name === "string" && name && name !== "Object") return name;
  if (typeof tag === "string") return tag;
  return prototype === Object.prototype ? "" : "(anonymous)";
}

function errorText(error: Error, withStack: boolean) {
  const title = error.message ? `${error.name}: ${error.message}` : String(error.name);
  if (!withStack) return `[${title.slice(0, MAX_STRING)}]`;
  const calls = typeof error.stack === "string" ? error.stack.split("\n").filter((line) => /^\s+at /.test(line)) : [];
  return [title, ...calls].join("\n");
}

class Inspection {
  #left = MAX_VALUES;
  #parents: object[] = [];

  value(value: unknown): string {
    this.#left--;
    if (typeof value === "string") return quote(value);
    if (typeof value === "bigint") return `${value}n`;
    if (Object(value) !== value) return Object.is(value, -0) ? "-0" : String(value);
    if (this.#parents.includes(value as object)) return "[Circular]";
    this.#parents.push(value as object);
    try {
      return this.#object(value as object);
    } catch {
      return "[object that cannot be inspected]";
    } finally {
      this.#parents.pop();
    }
  }

  #object(value: object): string {
    const name = className(value);
    if (typeof value === "function") {
      const kind = /^class\b/.test(Function.prototype.toString.call(value)) ? "class" : `${name || "Function"}:`;
      return `[${kind} ${value.name || "(anonymous)"}]`;
    }
    const plain = name === "" || name === "Array";
    if (!plain) {
      if (value instanceof Date) return isNaN(+value) ? "Invalid Date" : value.toISOString();
      if (value instanceof RegExp) return String(value);
      if ([Number, String, Boolean, BigInt, Symbol].some((box) => value instanceof box)) return `[${name}: ${this.value(value.valueOf())}]`;
    }
    if (this.#parents.length > MAX_DEPTH + 1) return `[${name || "Object"}]`;

    const describe = (value as { [custom]?: unknown })[custom];
    if (typeof describe === "function") {
      const shown = describe.call(value, MAX_DEPTH, { stylize: String }, (inner: unknown) => this.value(inner));
      if (shown !== value) return typeof shown === "string" ? shown : this.value(shown);
    }
    if (Array.isArray(value)) return this.#list(name === "Array" ? "" : `${name}(${value.length}) `, value);
    if (plain) return `{${this.#properties(value, enumerableKeys(value))}}`;
    if (value instanceof ArrayBuffer) return this.#list(`${name}(${value.byteLength}) `, new Uint8Array(value));
    if (ArrayBuffer.isView(value) && "length" in value) return this.#list(`${name}(${value.length}) `, value as Uint8Array);
    if (value instanceof Map) {
      return `${name}(${value.size}) {${this.#items(value, value.size, ([key, item]) => `${this.value(key)} => ${this.value(item)}`)}}`;
    }
    if (value instanceof Set) return `${name}(${value.size}) {${this.#items(value, value.size, (item) => this.value(item))}}`;
    const promise = native.promiseState(value);
    if (promise) return `${name} { ${promise[0] === 0 ? "<pending>" : (promise[0] === 2 ? "<rejected> " : "") + this.value(promise[1])} }`;

    let keys = enumerableKeys(value);
    if (!(value instanceof Error)) return `${name} {${this.#properties(value, keys)}}`;
    keys = keys.filter((key) => key !== "name" && key !== "message" && key !== "stack");
    keys.push(...["cause", "errors"].filter((key) => Object.hasOwn(value, key) && !keys.includes(key)));
    return errorText(value, this.#parents.length === 1) + (keys.length ? ` {${this.#properties(value, keys)}}` : "");
  }

  #list(prefix: string, list: ArrayLike<unknown>) {
    return `${prefix}[${this.#items(Array.prototype.keys.call(list), list.length, (i) => (i in list ? this.value(list[i]) : "<empty>"))}]`;
  }

  #properties(value: object, keys: (string | symbol)[]) {
    return this.#items(keys, keys.length, (key) => {
      const { get, set, value: item } = Object.getOwnPropertyDescriptor(value, key)!;
      return `${keyText(key)}: ${get ? (set ? "[Getter/Setter]" : "[Getter]") : set ? "[Setter]" : this.value(item)}`;
    });
  }

  #items<T>(items: Iterable<T>, total: number, show: (item: T) => string) {
    const shown: string[] = [];
    for (const item of items) {
      if (shown.length === MAX_ITEMS || this.#left <= 0) break;
      shown.push(show(item));
    }
    if (shown.length < total) shown.push(`… ${total - shown.length} more`);
    return shown.length ? ` ${shown.join(", ")} ` : "";
  }
}

export function format(...values: unknown[]) {
  const inspection = new Inspection();
  const text = (value: unknown) => (typeof value === "string" ? value : inspection.value(value));
  const number = (value: unknown, convert: (value: string) => number) =>
    text(typeof value === "bigint" ? value : typeof value === "symbol" || Object(value) === value ? NaN : convert(value as string));

  const fill = (directive: string) => {
    if (directive === "%%") return "%";
    if (next === values.length) return directive;
    const value = values[next++];
    switch (directive) {
      case "%s": return text(value);
      case "%d": return number(value, Number);
      case "%i": return number(value, parseInt);
      case "%f": return number(value, parseFloat);
      case "%c": return "";
      case "%j":
        try {
          return String(JSON.stringify(value));
        } catch {
          break;
        }
    }
    return inspection.value(value);
  };

  let next = 1;
  const first = typeof values[0] === "string" && values.length > 1 ? values[0].replace(/%[sdifjoOc%]/g, fill) : text(values[0]);
  return [first, ...values.slice(next, next + MAX_ITEMS).map(text)].join(" ");
}
