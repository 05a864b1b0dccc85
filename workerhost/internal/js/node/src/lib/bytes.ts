import { wrongType } from "./errors";
import { web } from "./host";

export const { Buffer } = web("buffer");

/** Takes text or any binary value, and copies no bytes. */
export function toBytes(name: string, value: unknown, encoding?: BufferEncoding): Uint8Array {
  if (value instanceof Uint8Array) return value;
  if (typeof value === "string") return Buffer.from(value, encoding);
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  throw wrongType(name, "of type string or an instance of Buffer, TypedArray, DataView or ArrayBuffer", value);
}

export const asBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export function encoded(memory: ArrayBuffer, encoding?: string | null) {
  const bytes = Buffer.from(memory);
  return encoding && encoding !== "buffer" ? bytes.toString(encoding as BufferEncoding) : bytes;
}
