import { wellFormed } from "../lib/interface";
import { part } from "../lib/parts";
import type { Codecs } from "../lib/bytes";

declare const native: Codecs & {
  uuid(): string;
  parseMultipart(bytes: Uint8Array, type: string): [name: string, fileName: string | null, type: string, bytes: ArrayBuffer][] | undefined;
};

type Value = string | import("../blob").File;

function entryOf(name: unknown, value: unknown, fileName: unknown, count: number): [string, Value] {
  if (count < 2) throw new TypeError("A form's entry has a name and a value");
  if (typeof value !== "object" || !(value instanceof part("blob").Blob)) {
    if (fileName !== undefined) throw new TypeError("Only a Blob can have a file name");
    return [wellFormed(name), wellFormed(value)];
  }
  const { File } = part("blob");
  const file = value instanceof File ? value : undefined;
  if (file && fileName === undefined) return [wellFormed(name), file];
  return [wellFormed(name), new File([value], fileName === undefined ? "blob" : fileName, { type: value.type, lastModified: file?.lastModified })];
}

export class FormData {
  #entries: [string, Value][] = [];

  constructor(form: undefined = undefined) {
    if (form !== undefined) throw new TypeError("FormData takes no argument here: use append");
  }

  append(name: unknown, value: unknown, fileName: unknown = undefined) {
    this.#entries.push(entryOf(name, value, fileName, arguments.length));
  }

  set(name: unknown, value: unknown, fileName: unknown = undefined) {
    const entry = entryOf(name, value, fileName, arguments.length);
    const first = this.#entries.findIndex(([key]) => key === entry[0]);
    this.delete(entry[0]);
    this.#entries.splice(first < 0 ? this.#entries.length : first, 0, entry);
  }

  delete(name: unknown) {
    const wanted = wellFormed(name);
    this.#entries = this.#entries.filter(([key]) => key !== wanted);
  }

  getAll(name: unknown) {
    const wanted = wellFormed(name);
    return this.#entries.filter(([key]) => key === wanted).map(([, value]) => value);
  }

  get(name: unknown) { return this.getAll(name)[0] ?? null; }
  has(name: unknown) { return this.getAll(name).length > 0; }

  forEach(callback: (value: Value, name: string, form: FormData) => void, thisArg?: unknown) {
    for (const [name, value] of this.entries()) callback.call(thisArg, value, name, this);
  }

  *entries(): Generator<[string, Value]> {
    for (let i = 0; i < this.#entries.length; i++) yield [...this.#entries[i]];
  }

  *keys() {
    for (const [name] of this.entries()) yield name;
  }

  *values() {
    for (const [, value] of this.entries()) yield value;
  }

  [Symbol.iterator]() { return this.entries(); }
}

const withCRLF = (text: string) => text.replace(/\r\n?|\n/g, "\r\n");
const quoted = (text: string) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
const unquoted = (text: string) => text.replace(/%(?:22|0D|0A)/g, decodeURIComponent);

/** Encodes a form as multipart/form-data. The boundary is in lower case, as a Blob's type must be. */
export function encodeForm(form: FormData) {
  const boundary = `----sidecar-${native.uuid()}`;
  const pieces: unknown[] = [];
  for (const [name, value] of form) {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCRLF(name))}`;
    if (typeof value === "string") pieces.push(`${head}\r\n\r\n${withCRLF(value)}\r\n`);
    else pieces.push(`${head}; filename=${quoted(value.name)}\r\nContent-Type: ${value.type || "application/octet-stream"}\r\n\r\n`, value, "\r\n");
  }
  pieces.push(`--${boundary}--\r\n`);
  return new (part("blob").Blob)(pieces, { type: `multipart/form-data; boundary=${boundary}` });
}

export function decodeForm(bytes: Uint8Array, type: string) {
  const form = new FormData();
  if (/^application\/x-www-form-urlencoded\s*(;|$)/i.test(type)) {
    for (const [name, value] of new (part("url").URLSearchParams)(`&${native.toText(bytes, "utf8")}`)) form.append(name, value);
    return form;
  }
  const parts = /^multipart\/form-data\s*;/i.test(type) && native.parseMultipart(bytes, type);
  if (!parts) throw new TypeError("The body is not a form of the type that its Content-Type names");
  for (const [name, fileName, partType, data] of parts) {
    if (fileName === null) form.append(unquoted(name), native.toText(new Uint8Array(data), "utf8"));
    else form.append(unquoted(name), new (part("blob").File)([data], unquoted(fileName), { type: partType || "text/plain" }));
  }
  return form;
}
