/** Text that reaches a model, or a terminal, as it is. */
export interface TextContent {
  _content: "text"
  text: string
}

/** A picture. `data` is base64. */
export interface ImageContent {
  _content: "image"
  mimeType: string
  data: string
}

/** A file. It has `text` if it was made from a string, and otherwise `data`, in base64. */
export interface FileContent {
  _content: "file"
  name: string
  mimeType: string
  text?: string
  data?: string
}

export type Bytes = ArrayBuffer | ArrayBufferView

declare const TextEncoder: new () => { encode(text: string): Uint8Array }
declare function btoa(binary: string): string

/** Marks a string as text, so that it is not quoted and escaped as JSON. */
export function text(text: string): TextContent {
  if (typeof text !== "string") throw new TypeError(`text() takes a string, not ${typeOf(text)}`)
  return { _content: "text", text }
}

/** A picture that a model can see, if it is a PNG, JPEG, GIF or WebP. Any other, such as SVG, travels as a file. */
export function image(content: Bytes | string, mimeType: string): ImageContent {
  checkMimeType("image", mimeType)
  if (typeof content !== "string") return { _content: "image", mimeType, data: base64(bytesOf("image", content)) }
  // A data URL, or the base64 of a PNG, JPEG, GIF or WebP, would be encoded a second time.
  if (/^(data:|iVBORw|\/9j\/|R0lGOD|UklGR)/.test(content)) {
    throw new TypeError("image() takes a picture's bytes, not their base64: decode it with Uint8Array.fromBase64()")
  }
  return { _content: "image", mimeType, data: base64(new TextEncoder().encode(content)) }
}

/** A file for the person to keep. `name` has no folder in it. */
export function file(name: string, content: Bytes | string, mimeType: string): FileContent {
  if (typeof name !== "string") throw new TypeError(`file() takes a name such as "part.nc" first, not ${typeOf(name)}`)
  checkMimeType("file", mimeType)
  if (typeof content === "string") return { _content: "file", name, mimeType, text: content }
  return { _content: "file", name, mimeType, data: base64(bytesOf("file", content)) }
}

const typeOf = (value: unknown) => (value === null ? "null" : Array.isArray(value) ? "an array" : typeof value)

function checkMimeType(helper: string, mimeType: unknown) {
  if (typeof mimeType !== "string") throw new TypeError(`${helper}() takes a media type last, such as "${helper === "image" ? "image/png" : "text/plain"}"`)
}

function bytesOf(helper: string, content: unknown): Uint8Array {
  if (ArrayBuffer.isView(content)) return new Uint8Array(content.buffer, content.byteOffset, content.byteLength)
  if (content instanceof ArrayBuffer) return new Uint8Array(content)
  throw new TypeError(`${helper}() takes a Uint8Array, an ArrayBuffer or a string, not ${typeOf(content)}`)
}

function base64(bytes: Uint8Array & { toBase64?(): string }): string {
  // The host has toBase64. Node, where authors may run their tests, has it only from version 25.
  return bytes.toBase64?.() ?? btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
}
