import { inspect } from "../lib/interface";

export type HeadersSource = Iterable<Iterable<unknown>> | Record<string, unknown>;

const TOKEN = /^[!#$%&'*+.^_`|~\w-]+$/;
const CLEAN_VALUE = /^[!-\xff](?:[ -\xff]*[!-\xff])?$/;

export const isToken = (text: string) => TOKEN.test(text);

function nameOf(given: unknown) {
  const name = `${given}`;
  if (!isToken(name)) throw new TypeError(`"${name}" is not a valid header name`);
  return name.toLowerCase();
}

function valueOf(name: string, given: unknown) {
  const text = `${given}`;
  if (CLEAN_VALUE.test(text)) return text;
  let from = 0, to = text.length;
  while (from < to && " \t\r\n".includes(text[from])) from++;
  while (from < to && " \t\r\n".includes(text[to - 1])) to--;
  const value = text.slice(from, to);
  if (/[\0\r\n\u0100-\uffff]/.test(value)) throw new TypeError(`The header "${name}" has a line break, or a character beyond Latin-1`);
  return value;
}

/** Makes Headers of names and values that need no check. */
export let trustedHeaders: (fields: [string, string][]) => Headers;
/** Lists the headers as they are sent. */
export let fieldsOf: (headers: Headers) => [string, string][];

export class Headers {
  #values = new Map<string, string[]>();
  #sorted: [string, string][] | undefined;

  static {
    trustedHeaders = (fields) => {
      const headers = new Headers();
      for (const field of fields) headers.#add(field[0], field[1]);
      return headers;
    };
    fieldsOf = (headers) => headers.#fields();
  }

  constructor(init: HeadersSource | undefined = undefined) {
    if (init === undefined) return;
    if (Object(init) !== init) throw new TypeError("Headers are made from an object, or from pairs of a name and a value");
    if (!(Symbol.iterator in init)) {
      for (const name of Object.keys(init)) this.append(name, init[name]);
      return;
    }
    for (const item of init) {
      const pair = Object(item) === item ? [...item] : [];
      if (pair.length !== 2) throw new TypeError("Each header is a pair of a name and a value");
      this.append(pair[0], pair[1]);
    }
  }

  #add(name: string, value: string) {
    const values = this.#values.get(name);
    if (values) values.push(value);
    else this.#values.set(name, [value]);
    this.#sorted = undefined;
  }

  #joined(name: string) {
    return this.#values.get(name)?.join(name === "cookie" ? "; " : ", ") ?? null;
  }

  #fields() {
    if (this.#values.size === 0) return [];
    if (this.#sorted) return this.#sorted;
    const fields: [string, string][] = [];
    for (const name of [...this.#values.keys()].sort()) {
      for (const value of name === "set-cookie" ? this.getSetCookie() : [this.#joined(name)!]) fields.push([name, value]);
    }
    return (this.#sorted = fields);
  }

  append(name: unknown, value: unknown) {
    if (arguments.length < 2) throw new TypeError("append takes a name and a value");
    const key = nameOf(name);
    this.#add(key, valueOf(key, value));
  }

  set(name: unknown, value: unknown) {
    if (arguments.length < 2) throw new TypeError("set takes a name and a value");
    const key = nameOf(name);
    this.#values.set(key, [valueOf(key, value)]);
    this.#sorted = undefined;
  }

  delete(name: unknown) {
    this.#values.delete(nameOf(name));
    this.#sorted = undefined;
  }

  get(name: unknown) { return this.#joined(nameOf(name)); }
  has(name: unknown) { return this.#values.has(nameOf(name)); }
  getSetCookie() { return this.#values.get("set-cookie")?.slice() ?? []; }

  forEach(callback: (value: string, name: string, headers: Headers) => void, thisArg?: unknown) {
    for (const [name, value] of this.entries()) callback.call(thisArg, value, name, this);
  }

  *entries(): Generator<[string, string]> {
    for (let i = 0; i < this.#fields().length; i++) yield [...this.#fields()[i]];
  }

  *keys() {
    for (const [name] of this.entries()) yield name;
  }

  *values() {
    for (const [, value] of this.entries()) yield value;
  }

  [Symbol.iterator]() { return this.entries(); }

  [inspect]() {
    return `Headers ${JSON.stringify(Object.fromEntries(this))}`;
  }
}
