import type { ReadableStream } from "web-streams-polyfill";
import type { Blob } from "../blob";
import { bytesOf, isBinary, type Codecs } from "../lib/bytes";
import { part } from "../lib/parts";
import { decodeForm, encodeForm, FormData } from "./form";
import type { Headers } from "./headers";

declare const native: Codecs;

/** Bytes that come piece by piece. */
export interface Chunks {
  /** Gives undefined after the last. */
  read(): Promise<Uint8Array | undefined>;
  cancel(reason?: unknown): unknown;
}

type Stream = ReadableStream<Uint8Array>;

/** The standard has no way to ask this, so it reads the polyfill's own field. */
const isDisturbed = (stream: Stream) => (stream as unknown as { _disturbed: boolean })._disturbed;

/** The body of a request or a response. It becomes a stream only if one is asked for, since streams are slow to load and to run. */
export class Content {
  #used = false;
  #stream: Stream | undefined;

  /** A Uint8Array is this content's own: nothing else changes it. signal fails the reads that come after its abort. */
  constructor(private source: Uint8Array | Blob | Chunks | undefined, private signal?: AbortSignal) {}

  static ofStream(stream: Stream) {
    const content = new Content(undefined);
    content.#stream = stream;
    return content;
  }

  get used() {
    return this.#used || (this.#stream !== undefined && isDisturbed(this.#stream));
  }

  get stream(): Stream {
    if (this.#stream) return this.#stream;
    const chunks = this.#used ? undefined : this.#chunks();
    this.#stream = new (part("streams").ReadableStream)({
      type: "bytes",
      async pull(controller) {
        let chunk: Uint8Array | undefined;
        do chunk = await chunks?.read();
        while (chunk?.length === 0);
        if (chunk) return controller.enqueue(chunk as Uint8Array<ArrayBuffer>);
        controller.close();
        controller.byobRequest?.respond(0);
      },
      cancel: (reason) => void chunks?.cancel(reason),
    });
    if (this.#used) this.#stream.getReader();
    return this.#stream;
  }

  #chunks(): Chunks {
    if (this.#stream) {
      const reader = this.#stream.getReader();
      return {
        async read() {
          const { done, value } = await reader.read();
          if (!done && !(value instanceof Uint8Array)) throw new TypeError("The chunks of a body must be Uint8Arrays");
          return value;
        },
        cancel: (reason) => reader.cancel(reason).catch(() => {}),
      };
    }
    let rest = this.source;
    if (rest && "read" in rest) return rest;
    return {
      read: async () => {
        this.signal?.throwIfAborted();
        const whole = rest as Uint8Array | Blob | undefined;
        rest = undefined;
        return whole instanceof Uint8Array ? whole : whole?.bytes();
      },
      cancel() {},
    };
  }

  check() {
    if (this.used || this.#stream?.locked) throw new TypeError("The body has already been used");
  }

  /** Reads all of it, or stops as soon as that is more than limit. */
  read(limit = Infinity): Uint8Array | Promise<Uint8Array> {
    this.check();
    this.#used = true;
    if (this.#stream || !(this.source instanceof Uint8Array)) return gather(this.#chunks(), limit);
    this.signal?.throwIfAborted();
    return this.source;
  }

  /** Hands the bytes to a new content, and counts as used. */
  move() {
    this.check();
    const moved = new Content(this.#stream ? this.#chunks() : this.source);
    this.#used = true;
    return moved;
  }

  clone() {
    this.check();
    const { source } = this;
    if (!this.#stream && source && !("read" in source)) return new Content(source instanceof Uint8Array ? source.slice() : source, this.signal);
    const [mine, theirs] = this.stream.tee();
    this.#stream = mine;
    return Content.ofStream(theirs);
  }
}

async function gather(chunks: Chunks, limit: number) {
  const all: Uint8Array[] = [];
  let size = 0;
  for (let chunk; size <= limit && (chunk = await chunks.read()); size += chunk.length) all.push(chunk);
  if (size > limit) chunks.cancel();
  const whole = new Uint8Array(size);
  all.reduce((offset, chunk) => (whole.set(chunk, offset), offset + chunk.length), 0);
  return whole;
}

/** Makes the content for what a plugin gives as a body, and sets the Content-Type that goes with it unless there is one. */
export function contentOf(body: unknown, headers: Headers): Content {
  const typed = (source: Uint8Array | Blob, type: string) => {
    if (type && !headers.has("content-type")) headers.set("content-type", type);
    return new Content(source);
  };
  const text = (type: string) => typed(new Uint8Array(native.toBytes(`${body}`, "utf8")), `${type};charset=UTF-8`);
  if (typeof body !== "object" || body === null) return text("text/plain");
  if (isBinary(body)) return new Content(new Uint8Array(bytesOf(body)));
  if (body instanceof FormData) body = encodeForm(body);
  if (body instanceof part("blob").Blob) return typed(body, body.type);
  if (body instanceof part("url").URLSearchParams) return text("application/x-www-form-urlencoded");
  if (!(Symbol.asyncIterator in (body as object))) return text("text/plain");
  const { ReadableStream } = part("streams");
  const content = Content.ofStream(body instanceof ReadableStream ? body : ReadableStream.from(bytesFrom(body as AsyncIterable<unknown>)));
  content.check();
  return content;
}

async function* bytesFrom(pieces: AsyncIterable<unknown>) {
  for await (const piece of pieces) yield bytesOf(typeof piece === "string" ? native.toBytes(piece, "utf8") : piece);
}

function textOf(bytes: Uint8Array) {
  return native.toText(bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes, "utf8");
}

/** Reads and sets a message's content. null is no body. */
export let contents: { get(message: Body): Content | null; set(message: Body, content: Content | null): void };

/** What Request and Response share. */
export abstract class Body {
  #content: Content | null = null;

  static {
    contents = { get: (message) => message.#content, set: (message, content) => void (message.#content = content) };
  }

  abstract get headers(): Headers;

  get body() { return this.#content?.stream ?? null; }
  get bodyUsed() { return this.#content?.used ?? false; }

  #read() { return this.#content?.read() ?? new Uint8Array(0); }

  async bytes() { return this.#read(); }
  async arrayBuffer() { return (await this.#read()).buffer; }
  async text() { return textOf(await this.#read()); }
  async json() { return JSON.parse(textOf(await this.#read())); }
  async formData() { return decodeForm(await this.#read(), this.headers.get("content-type") ?? ""); }
  async blob() { return new (part("blob").Blob)([await this.#read()], { type: this.headers.get("content-type") ?? "" }); }
}
