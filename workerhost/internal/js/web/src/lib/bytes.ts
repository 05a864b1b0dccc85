export type Encoding = "utf8" | "utf16le" | "latin1" | "ascii" | "hex" | "base64" | "base64url";

export interface Codecs {
  toBytes(text: string, encoding: Encoding): ArrayBuffer;
  toText(bytes: Uint8Array, encoding: Encoding): string;
  /** Writes the whole characters that fit, as UTF-8. */
  encodeInto(text: string, target: Uint8Array): [read: number, written: number];
}

export function isBinary(value: unknown): value is ArrayBuffer | ArrayBufferView {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
}

/** Views the memory of an ArrayBuffer, a typed array or a DataView. */
export function bytesOf(source: unknown): Uint8Array {
  if (!isBinary(source)) throw new TypeError("Expected an ArrayBuffer, a typed array or a DataView");
  if (source instanceof Uint8Array) return source;
  if (source.byteLength === 0) return new Uint8Array(0);
  return ArrayBuffer.isView(source) ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength) : new Uint8Array(source);
}
