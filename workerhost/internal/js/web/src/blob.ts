import { bytesOf, isBinary, type Codecs } from "./lib/bytes";
import { expose, inspect, wellFormed } from "./lib/interface";
import { part } from "./lib/parts";

declare const native: Codecs;

const CHUNK = 64 * 1024;

function mediaType(type: unknown = "") {
  return /^[ -~]*$/.test(`${type}`) ? `${type}`.toLowerCase() : "";
}

export class Blob {
  /** Nothing changes these bytes, so slices share them. */
  #bytes: Uint8Array<ArrayBuffer>;
  #type: string;

  constructor(parts: Iterable<unknown> = [], options?: BlobPropertyBag) {
    if (Object(parts) !== parts) throw new TypeError("A Blob is made from an array of parts");
    const chunks = [...parts].map((item) => {
      if (item instanceof Blob) return item.#bytes;
      return bytesOf(isBinary(item) ? item : native.toBytes(`${item}`, "utf8"));
    });
    this.#bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
    let offset = 0;
    for (const chunk of chunks) {
      this.#bytes.set(chunk, offset);
      offset += chunk.length;
    }
    this.#type = mediaType(options?.type);
  }

  get size() { return this.#bytes.length; }
  get type() { return this.#type; }

  slice(start?: number, end?: number, type?: string) {
    const slice = new Blob([], { type });
    slice.#bytes = this.#bytes.subarray(start, end);
    return slice;
  }

  async arrayBuffer() {
    return this.#bytes.slice().buffer;
  }

  async bytes() {
    return this.#bytes.slice();
  }

  async text() {
    const text = native.toText(this.#bytes, "utf8");
    return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
  }

  /** As in Bun. */
  async json() {
    return JSON.parse(await this.text());
  }

  stream() {
    let offset = 0;
    return new (part("streams").ReadableStream)({
      type: "bytes",
      pull: (controller) => {
        if (offset < this.size) controller.enqueue(this.#bytes.slice(offset, (offset += CHUNK)));
        if (offset < this.size) return;
        controller.close();
        controller.byobRequest?.respond(0);
      },
    });
  }

  [inspect]() {
    return `${this.constructor.name} { size: ${this.size}, type: "${this.type}" }`;
  }
}

export class File extends Blob {
  #name: string;
  #lastModified: number;

  constructor(parts: Iterable<unknown>, name: unknown, options?: FilePropertyBag) {
    if (arguments.length < 2) throw new TypeError("A File is made from an array of parts and a name");
    super(parts, options);
    this.#name = wellFormed(name);
    this.#lastModified = Number(options?.lastModified ?? Date.now());
  }

  get name() { return this.#name; }
  get lastModified() { return this.#lastModified; }
}

expose({ Blob, File });
