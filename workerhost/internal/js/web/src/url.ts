import { expose, inspect, wellFormed } from "./lib/interface";

const SETTABLE = ["protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"] as const;

type Parts = Record<(typeof SETTABLE)[number] | "href", string>;
type Pair = [name: string, value: string];

declare const native: {
  parse(url: string, base?: string): Parts | undefined;
  update(href: string, part: (typeof SETTABLE)[number], value: string): Parts;
  parseForm(text: string): Pair[];
  escapeForm(text: string): string;
};

function parseQuery(query: string) {
  return native.parseForm(query.startsWith("?") ? query.slice(1) : query);
}

function toPair(item: Iterable<unknown>): Pair {
  const pair = Object(item) === item ? [...item] : [];
  if (pair.length !== 2) throw new TypeError("Each query pair must be an iterable [name, value] tuple");
  return [wellFormed(pair[0]), wellFormed(pair[1])];
}

function checkPair(count: number) {
  if (count < 2) throw new TypeError("Expected a name and a value");
}

/** Gives params the pairs of a URL's query, and has it tell the URL of changes. */
let link: (params: URLSearchParams, query: string, changed: () => void) => URLSearchParams;

export class URLSearchParams {
  #pairs: Pair[];
  #changed?: () => void;

  static {
    link = (params, query, changed) => {
      params.#pairs = parseQuery(query);
      params.#changed = changed;
      return params;
    };
  }

  constructor(init: unknown = "") {
    if (Object(init) !== init) this.#pairs = parseQuery(`${init ?? ""}`);
    else this.#pairs = Array.from(Symbol.iterator in (init as object) ? (init as Iterable<Pair>) : Object.entries(init as object), toPair);
  }

  get size() {
    return this.#pairs.length;
  }

  append(name: unknown, value: unknown) {
    checkPair(arguments.length);
    this.#pairs.push([wellFormed(name), wellFormed(value)]);
    this.#changed?.();
  }

  set(name: unknown, value: unknown) {
    checkPair(arguments.length);
    const matches = matcher(name);
    const first = this.#pairs.findIndex(matches);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#pairs.splice(first < 0 ? this.#pairs.length : first, 0, [wellFormed(name), wellFormed(value)]);
    this.#changed?.();
  }

  delete(name: unknown, value?: unknown) {
    const matches = matcher(name, value);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#changed?.();
  }

  sort() {
    this.#pairs.sort((a, b) => (a[0] < b[0] ? -1 : a[0] > b[0] ? 1 : 0));
    this.#changed?.();
  }

  get(name: unknown) {
    return this.#pairs.find(matcher(name))?.[1] ?? null;
  }

  getAll(name: unknown) {
    return this.#pairs.filter(matcher(name)).map((pair) => pair[1]);
  }

  has(name: unknown, value?: unknown) {
    return this.#pairs.some(matcher(name, value));
  }

  forEach(callback: (value: string, name: string, params: this) => void, self?: unknown) {
    for (const [name, value] of this.entries()) callback.call(self, value, name, this);
  }

  *entries(): Generator<Pair> {
    for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]];
  }

  *keys() {
    for (const [name] of this.entries()) yield name;
  }

  *values() {
    for (const [, value] of this.entries()) yield value;
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  toString() {
    return this.#pairs.map((pair) => `${native.escapeForm(pair[0])}=${native.escapeForm(pair[1])}`).join("&");
  }

  /** As in Bun: a name that repeats has an array of values. */
  toJSON() {
    const groups = Map.groupBy(this.#pairs, (pair) => pair[0]);
    return Object.fromEntries([...groups].map(([name, pairs]) => [name, pairs.length > 1 ? pairs.map((pair) => pair[1]) : pairs[0][1]]));
  }

  [inspect]() {
    return `URLSearchParams { ${this} }`;
  }
}

function matcher(name: unknown, value?: unknown) {
  const wantedName = wellFormed(name);
  const wantedValue = value === undefined ? undefined : wellFormed(value);
  return (pair: Pair) => pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue);
}

function tryParse(url: unknown, base?: unknown) {
  return native.parse(`${url}`, base === undefined ? undefined : `${base}`);
}

function parse(url: unknown, base?: unknown) {
  const parts = tryParse(url, base);
  if (parts) return parts;
  const error = new TypeError(`"${url}" cannot be parsed as a URL${base === undefined ? "" : ` against "${base}"`}.`);
  throw Object.assign(error, { code: "ERR_INVALID_URL" });
}

function originOf({ protocol, host, pathname }: Parts): string {
  if (["http:", "https:", "ws:", "wss:", "ftp:"].includes(protocol)) return `${protocol}//${host}`;
  const inner = protocol === "blob:" && native.parse(pathname);
  return inner && inner.protocol.startsWith("http") ? originOf(inner) : "null";
}

export class URL {
  #parts: Parts;
  #params?: URLSearchParams;
  /** The params have changed. The query follows when it is read, so that many appends stay linear. */
  #stale = false;

  constructor(url: unknown, base: unknown = undefined) {
    this.#parts = parse(url, base);
  }

  static canParse(url: unknown, base?: unknown) {
    return tryParse(url, base) !== undefined;
  }

  static parse(url: unknown, base?: unknown) {
    return tryParse(url, base) ? new URL(url, base) : null;
  }

  static {
    for (const part of SETTABLE) {
      Object.defineProperty(this.prototype, part, {
        configurable: true,
        get(this: URL) {
          return this.#current()[part];
        },
        set(this: URL, value: unknown) {
          this.#parts = native.update(this.#current().href, part, `${value}`);
          if (part === "search" && this.#params) this.#link(this.#params);
        },
      });
    }
  }

  #current() {
    if (this.#stale) this.#parts = native.update(this.#parts.href, "search", `${this.#params}`);
    this.#stale = false;
    return this.#parts;
  }

  #link(params: URLSearchParams) {
    this.#stale = false;
    return link(params, this.#parts.search, () => (this.#stale = true));
  }

  get href() {
    return this.#current().href;
  }

  set href(url: string) {
    this.#parts = parse(url);
    if (this.#params) this.#link(this.#params);
  }

  get origin() {
    return originOf(this.#parts);
  }

  get searchParams() {
    return (this.#params ??= this.#link(new URLSearchParams()));
  }

  toString() {
    return this.#current().href;
  }

  toJSON() {
    return this.#current().href;
  }

  [inspect]() {
    return `URL { ${this} }`;
  }
}

expose({ URL, URLSearchParams });
