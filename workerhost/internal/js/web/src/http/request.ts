import { inspect } from "../lib/interface";
import { part } from "../lib/parts";
import { Body, contentOf, contents } from "./body";
import { Headers, isToken, type HeadersSource } from "./headers";

declare const native: { href(url: string): [href: string, hasCredentials: boolean] | undefined };

/** The options that are only kept, with their defaults. A plugin has no cache, cookies or page for them to act on. */
const KEPT = { cache: "default", credentials: "same-origin", integrity: "", keepalive: false, mode: "cors", referrer: "about:client", referrerPolicy: "" };
const KEPT_NAMES = Object.keys(KEPT) as (keyof typeof KEPT)[];
const METHODS = ["GET", "POST", "PUT", "DELETE", "HEAD", "OPTIONS", "PATCH"];

export type RequestOptions = Partial<typeof KEPT> & {
  method?: unknown;
  headers?: HeadersSource;
  body?: unknown;
  redirect?: unknown;
  signal?: AbortSignal | null;
  duplex?: unknown;
};

export function hrefOf(url: unknown) {
  const parsed = native.href(`${url}`);
  if (!parsed) throw new TypeError(`"${url}" is not a whole URL`);
  if (parsed[1]) throw new TypeError("A URL may not hold a user name or a password: use the Authorization header");
  return parsed[0];
}

function methodOf(given: unknown) {
  const method = `${given}`, upper = method.toUpperCase();
  if (METHODS.includes(upper)) return upper;
  if (!isToken(method) || ["CONNECT", "TRACE", "TRACK"].includes(upper)) throw new TypeError(`"${method}" is not a method that fetch may use`);
  return method;
}

/** The signal that a request follows. Its own is made only when it is read. */
export let signalOf: (request: Request) => AbortSignal | undefined;

export class Request extends Body {
  #url: string;
  #method = "GET";
  #headers: Headers;
  #redirect = "follow";
  #kept = KEPT;
  #follows: AbortSignal | undefined;
  #signal: AbortSignal | undefined;

  static {
    signalOf = (request) => request.#follows;
  }

  constructor(input: unknown, init: RequestOptions | null | undefined = undefined) {
    super();
    const base = input instanceof Request ? input : undefined;
    this.#url = base ? base.#url : hrefOf(input);
    if (base) {
      this.#method = base.#method;
      this.#redirect = base.#redirect;
      this.#kept = base.#kept;
      this.#follows = base.#follows;
    }
    this.#headers = new Headers(init?.headers ?? (base && base.#headers));
    if (init != null) this.#apply(init);
    const body = init?.body, inherited = base && contents.get(base);
    if (body == null && !inherited) return;
    if (this.#method === "GET" || this.#method === "HEAD") throw new TypeError(`A ${this.#method} request has no body`);
    contents.set(this, body == null ? inherited!.move() : contentOf(body, this.#headers));
  }

  #apply(init: RequestOptions) {
    if (typeof init !== "object") throw new TypeError("A request's options are an object");
    const { method, redirect, signal, duplex } = init;
    if (method !== undefined) this.#method = methodOf(method);
    if (redirect !== undefined) {
      this.#redirect = `${redirect}`;
      if (!["follow", "manual", "error"].includes(this.#redirect)) throw new TypeError('The option redirect is "follow", "manual" or "error"');
    }
    if (duplex !== undefined && duplex !== "half") throw new TypeError('The option duplex can only be "half"');
    if (signal != null && !(signal instanceof part("events").AbortSignal)) throw new TypeError("The option signal must be an AbortSignal");
    if (signal !== undefined) this.#follows = signal ?? undefined;
    for (const key of KEPT_NAMES) {
      if (init[key] !== undefined) this.#kept = { ...this.#kept, [key]: init[key] };
    }
  }

  get url() { return this.#url; }
  get method() { return this.#method; }
  get headers() { return this.#headers; }
  get redirect() { return this.#redirect; }
  get cache() { return this.#kept.cache; }
  get credentials() { return this.#kept.credentials; }
  get integrity() { return this.#kept.integrity; }
  get keepalive() { return this.#kept.keepalive; }
  get mode() { return this.#kept.mode; }
  get referrer() { return this.#kept.referrer; }
  get referrerPolicy() { return this.#kept.referrerPolicy; }
  get destination() { return ""; }
  get duplex() { return "half"; }

  get signal() {
    return (this.#signal ??= part("events").AbortSignal.any((this.#follows ? [this.#follows] : []) as never[]) as unknown as AbortSignal);
  }

  clone() {
    const content = contents.get(this), copy = content?.clone() ?? null;
    contents.set(this, null); // or the constructor would take it
    const clone = new Request(this);
    contents.set(this, content);
    contents.set(clone, copy);
    return clone;
  }

  [inspect]() {
    return `Request { ${this.#method} ${this.#url} }`;
  }
}
