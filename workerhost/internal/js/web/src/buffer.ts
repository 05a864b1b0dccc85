// The npm package "buffer", with its byte-by-byte loops moved to Go, and what Node has added since.
import { Buffer as Published } from "buffer";
import { bytesOf, isBinary, type Codecs, type Encoding } from "./lib/bytes";
import { override } from "./lib/interface";

declare const native: Codecs & {
  compare(a: Uint8Array, b: Uint8Array): number;
  search(bytes: Uint8Array, wanted: Uint8Array, last: boolean): number;
};

export const Buffer = Published;

const ENCODINGS: Record<string, Encoding | undefined> = Object.setPrototypeOf({
  utf8: "utf8", "utf-8": "utf8", utf16le: "utf16le", "utf-16le": "utf16le", ucs2: "utf16le", "ucs-2": "utf16le",
  latin1: "latin1", binary: "latin1", ascii: "ascii", hex: "hex", base64: "base64", base64url: "base64url",
}, null);

const findEncoding = (name: unknown) => ENCODINGS[name as string] ?? ENCODINGS[`${name}`.toLowerCase()];

function encodingNamed(name: unknown): Encoding {
  const encoding = name ? findEncoding(name) : "utf8";
  if (!encoding) throw new TypeError(`Unknown encoding: ${name}`);
  return encoding;
}

const encode = (text: string, encoding: unknown) => new Uint8Array(native.toBytes(text, encodingNamed(encoding)));
const asBuffer = (bytes: Uint8Array) => Object.setPrototypeOf(bytes, Buffer.prototype);
const clamp = (index: unknown, length: number) => Math.min(Math.max(Math.trunc(index as number) || 0, 0), length);

function checkIndex(name: string, index: unknown, limit: number) {
  if (typeof index !== "number") throw new TypeError(`The "${name}" argument must be of type number`);
  if (!Number.isInteger(index) || index < 0 || index > limit) {
    throw new RangeError(`The value of "${name}" is out of range. It must be an integer >= 0 and <= ${limit}. Received ${index}`);
  }
  return index;
}

/** Views a range, without the cost of making a Buffer. */
function range(bytes: Uint8Array, start: unknown = 0, end: unknown = bytes.length) {
  if (start === 0 && end === bytes.length) return bytes;
  const from = clamp(start, bytes.length);
  const length = Math.max(clamp(end, bytes.length) - from, 0);
  return new Uint8Array(bytes.buffer, bytes.byteOffset + from, length);
}

function search(bytes: Uint8Array, value: unknown, from: unknown, encoding: unknown, last: boolean) {
  if (typeof from === "string") [from, encoding] = [undefined, from];
  const wanted = typeof value === "string" ? encode(value, encoding) : typeof value === "number" ? Uint8Array.of(value) : value;
  if (!(wanted instanceof Uint8Array)) throw new TypeError('The "value" argument must be a number, a string, a Buffer or a Uint8Array');
  let start = Math.trunc(from as number);
  if (Number.isNaN(start)) start = last ? bytes.length : 0;
  if (start < 0) start += bytes.length;
  if (last) return start < 0 && wanted.length > 0 ? -1 : native.search(range(bytes, 0, start + wanted.length), wanted, true);
  const found = native.search(range(bytes, start), wanted, false);
  return found < 0 ? -1 : found + clamp(start, bytes.length);
}

const publishedFrom = Buffer.from as (...args: unknown[]) => unknown;

override(Buffer, {
  from(value: unknown, encodingOrOffset?: unknown, length?: unknown) {
    if (typeof value === "string") return asBuffer(encode(value, typeof encodingOrOffset === "string" && encodingOrOffset));
    if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) return asBuffer(new Uint8Array(value as number[]));
    return publishedFrom(value, encodingOrOffset, length);
  },
  of: (...bytes: number[]) => asBuffer(new Uint8Array(bytes)),
  copyBytesFrom(view: Uint16Array, offset = 0, length = view.length) {
    return asBuffer(new Uint8Array(bytesOf(view.subarray(offset, offset + length))));
  },
  byteLength(value: unknown, encoding?: unknown) {
    if (isBinary(value)) return value.byteLength;
    if (typeof value !== "string") throw new TypeError('The "string" argument must be a string, a Buffer or an ArrayBuffer');
    return native.toBytes(value, findEncoding(encoding) ?? "utf8").byteLength;
  },
  compare: (a: Uint8Array, b: Uint8Array) => native.compare(a, b),
  isEncoding: (name: unknown) => typeof name === "string" && findEncoding(name) !== undefined,
});

const methods: ThisType<Uint8Array> & Record<string, Function> = {
  toString(encoding?: unknown, start?: unknown, end?: unknown) {
    return native.toText(range(this, start, end), encodingNamed(encoding));
  },
  write(this: Uint8Array, text: unknown, offset: unknown = 0, length?: unknown, encoding?: unknown) {
    if (typeof text !== "string") throw new TypeError('The "string" argument must be of type string');
    if (typeof offset === "string") [offset, encoding] = [0, offset];
    else if (typeof length === "string") [length, encoding] = [undefined, length];
    const start = checkIndex("offset", offset, this.length);
    const target = range(this, start, length === undefined ? undefined : start + checkIndex("length", length, this.length));
    const name = encodingNamed(encoding);
    if (name === "utf8") return native.encodeInto(text, target)[1];
    const bytes = range(encode(text, name), 0, name === "utf16le" ? target.length & ~1 : target.length);
    target.set(bytes);
    return bytes.length;
  },
  fill(this: Uint8Array, value: unknown, start: unknown = 0, end: unknown = this.length, encoding?: unknown) {
    if (typeof start === "string") [start, encoding] = [0, start];
    else if (typeof end === "string") [end, encoding] = [this.length, end];
    const target = range(this, checkIndex("offset", start, Number.MAX_SAFE_INTEGER), checkIndex("end", end, this.length));
    const pattern = typeof value === "string" ? encode(value || "\0", value && encoding) : ArrayBuffer.isView(value) ? bytesOf(value) : Uint8Array.of(value as number);
    if (pattern.length === 0) throw new TypeError("The value to fill with has no bytes");
    target.set(range(pattern, 0, target.length));
    for (let filled = pattern.length; filled < target.length; filled *= 2) target.copyWithin(filled, 0, filled);
    return this;
  },
  slice(start?: number, end?: number) {
    return this.subarray(start, end);
  },
  equals(other: Uint8Array) {
    return native.compare(this, other) === 0;
  },
  compare(other: Uint8Array, otherStart?: number, otherEnd?: number, start?: number, end?: number) {
    return native.compare(range(this, start, end), range(other, otherStart, otherEnd));
  },
  indexOf(value: unknown, from?: unknown, encoding?: unknown) {
    return search(this, value, from, encoding, false);
  },
  lastIndexOf(value: unknown, from?: unknown, encoding?: unknown) {
    return search(this, value, from, encoding, true);
  },
};
override(methods, { toLocaleString: methods.toString });

// Undocumented, but serialisers call them wherever there is a Buffer.
for (const name of ["utf8", "ucs2", "latin1", "ascii", "hex", "base64", "base64url"]) {
  methods[`${name}Slice`] = function (this: Uint8Array, start?: number, end?: number) {
    return native.toText(range(this, start, end), encodingNamed(name));
  };
  methods[`${name}Write`] = function (this: Uint8Array, text: string, offset = 0, length = this.length) {
    return methods.write.call(this, text, offset, Math.min(length, this.length), name);
  };
}

// The package computes floats with logarithms, and rounds some ties the wrong way.
for (const [name, type, size] of [["Float", "Float32", 4], ["Double", "Float64", 8]] as const) {
  const at = (bytes: Uint8Array, offset: unknown) => new DataView(bytes.buffer, bytes.byteOffset + checkIndex("offset", offset, bytes.length - size), size);
  for (const order of ["LE", "BE"]) {
    methods[`read${name}${order}`] = function (this: Uint8Array, offset = 0) {
      return at(this, offset)[`get${type}`](0, order === "LE");
    };
    methods[`write${name}${order}`] = function (this: Uint8Array, value: number, offset = 0) {
      at(this, offset)[`set${type}`](0, value, order === "LE");
      return offset + size;
    };
  }
}

override(Buffer.prototype, methods);
for (const verb of ["read", "write"]) {
  for (const order of ["LE", "BE"]) {
    override(Buffer.prototype, { [`${verb}BigUint64${order}`]: Reflect.get(Buffer.prototype, `${verb}BigUInt64${order}`) });
  }
}
Object.defineProperty(Buffer, "name", { value: "Buffer" });
