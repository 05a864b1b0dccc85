import { inspect, internal } from "../lib/interface";
import { Body, type Content, contentOf, contents } from "./body";
import { fieldsOf, Headers, trustedHeaders, type HeadersSource } from "./headers";
import { hrefOf } from "./request";

export interface Head {
  status: number;
  statusText: string;
  url: string;
  redirected: boolean;
  headers: [string, string][];
  type?: string;
}

type ResponseOptions = { status?: unknown; statusText?: unknown; headers?: HeadersSource } | null;

export const hasNoBody = (status: number) => status === 204 || status === 205 || status === 304;

/** Makes a response of parts that need no check. */
export function responseOf(head: Head, content: Content | null) {
  const response = new Response(internal, head);
  contents.set(response, content);
  return response;
}

export class Response extends Body {
  #head: Head;
  /** Made on first use. */
  #headers: Headers | undefined;

  constructor(body: unknown = null, init: ResponseOptions | undefined = undefined) {
    super();
    if (body === internal) {
      this.#head = init as Head;
      return;
    }
    const given = init?.status, status = given === undefined ? 200 : Math.trunc(Number(given));
    const statusText = `${init?.statusText ?? ""}`;
    if (!(status >= 200 && status <= 599)) throw new RangeError("A response's status is from 200 to 599");
    if (/[^\t -~\x80-\xff]/.test(statusText)) throw new TypeError("The statusText has a character that HTTP does not allow");
    if (body !== null && hasNoBody(status)) throw new TypeError(`A response with the status ${status} has no body`);
    this.#head = { status, statusText, url: "", redirected: false, headers: [], type: "default" };
    this.#headers = new Headers(init?.headers);
    if (body !== null) contents.set(this, contentOf(body, this.#headers));
  }

  static json(value: unknown, init: ResponseOptions | undefined = undefined) {
    const text = JSON.stringify(value), headers = new Headers(init?.headers);
    if (text === undefined) throw new TypeError("The value cannot be written as JSON");
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return new Response(text, { status: init?.status, statusText: init?.statusText, headers });
  }

  static redirect(url: unknown, status = 302) {
    if (![301, 302, 303, 307, 308].includes(status)) throw new RangeError(`${status} is not the status of a redirect`);
    return new Response(null, { status, headers: { location: hrefOf(url) } });
  }

  static error() {
    return responseOf({ status: 0, statusText: "", url: "", redirected: false, headers: [], type: "error" }, null);
  }

  get status() { return this.#head.status; }
  get ok() { return this.#head.status >= 200 && this.#head.status <= 299; }
  get statusText() { return this.#head.statusText; }
  get url() { return this.#head.url; }
  get redirected() { return this.#head.redirected; }
  get type() { return this.#head.type ?? "basic"; }
  get headers() { return (this.#headers ??= trustedHeaders(this.#head.headers)); }

  clone() {
    return responseOf({ ...this.#head, headers: fieldsOf(this.headers) }, contents.get(this)?.clone() ?? null);
  }

  [inspect]() {
    return `Response { ${`${this.status} ${this.url}`.trim()} }`;
  }
}
