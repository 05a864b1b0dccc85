import { bytesOf, type Codecs } from "./lib/bytes";
import { expose } from "./lib/interface";
import { domException } from "./lib/parts";

type Decode = (bytes: Uint8Array, more: boolean) => string;

declare const native: Codecs & {
  decoder(label: string, fatal: boolean): [name: string, decode: Decode] | undefined;
};

export class TextEncoder {
  get encoding() {
    return "utf-8";
  }

  encode(text: unknown = "") {
    return new Uint8Array(native.toBytes(`${text}`, "utf8"));
  }

  encodeInto(text: unknown, target: Uint8Array) {
    const [read, written] = native.encodeInto(`${text}`, target);
    return { read, written };
  }
}

export class TextDecoder {
  #encoding: string;
  #decode: Decode;
  #fatal: boolean;
  #ignoreBOM: boolean;
  #atStart = true;

  constructor(label: unknown = "utf-8", options?: TextDecoderOptions) {
    this.#fatal = !!options?.fatal;
    this.#ignoreBOM = !!options?.ignoreBOM;
    const decoder = native.decoder(`${label}`, this.#fatal);
    if (!decoder) throw new RangeError(`Unsupported encoding label "${label}"`);
    this.#encoding = decoder[0];
    this.#decode = decoder[1];
  }

  get encoding() { return this.#encoding; }
  get fatal() { return this.#fatal; }
  get ignoreBOM() { return this.#ignoreBOM; }

  decode(input: unknown = new Uint8Array(0), options?: TextDecodeOptions) {
    const more = !!options?.stream;
    const atStart = this.#atStart;
    this.#atStart = true; // an error ends the stream
    const text = this.#decode(bytesOf(input), more);
    this.#atStart = !more || (atStart && text === "");
    return atStart && !this.#ignoreBOM && text.charCodeAt(0) === 0xfeff && this.#encoding.startsWith("utf-") ? text.slice(1) : text;
  }
}

expose({ TextEncoder, TextDecoder });

const invalidCharacters = () => domException("InvalidCharacterError", "The string contains invalid characters.");

export function btoa(data: unknown) {
  if (arguments.length === 0) throw new TypeError("btoa expects a string");
  const text = `${data}`;
  const bytes = new Uint8Array(native.toBytes(text, "latin1"));
  if (native.toText(bytes, "latin1") !== text) throw invalidCharacters();
  return native.toText(bytes, "base64");
}

export function atob(data: unknown) {
  if (arguments.length === 0) throw new TypeError("atob expects a string");
  const text = `${data}`;
  try {
    return native.toText(Uint8Array.fromBase64(text), "latin1");
  } catch {
    throw invalidCharacters();
  }
}
