// The npm package "string_decoder", for any view of bytes and for base64url too.
import { StringDecoder as Published } from "string_decoder";
import { asBuffer, Buffer, toBytes } from "./lib/bytes";
import { coded } from "./lib/errors";

type Decoder = Published & { encoding: string };

function forAnyBytes(write: (bytes: Buffer) => string) {
  return function (this: Decoder, data: unknown) {
    return typeof data === "string" ? data : write.call(this, Buffer.isBuffer(data) ? data : asBuffer(toBytes("buf", data)));
  };
}

// Packages call this on their own objects, so it cannot be a class.
function StringDecoder(this: Decoder, encoding?: string) {
  if (encoding && !Buffer.isEncoding(encoding)) throw coded(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${encoding}`);
  const forURLs = encoding?.toLowerCase() === "base64url";
  (Published as Function).call(this, forURLs ? "base64" : encoding);
  if (forURLs) {
    this.encoding = "base64url";
    const inner = new Published("base64");
    const respell = (text: string) => Buffer.from(text, "base64").toString("base64url");
    this.write = (bytes) => respell(inner.write(bytes));
    this.end = (data) => (data === undefined ? "" : this.write(data)) + respell(inner.end());
  }
  if (Object.hasOwn(this, "write")) this.write = forAnyBytes(this.write);
}

StringDecoder.prototype = Object.defineProperty(Published.prototype, "constructor", { value: StringDecoder });
Published.prototype.write = forAnyBytes(Published.prototype.write);

export const string_decoder = { StringDecoder };
