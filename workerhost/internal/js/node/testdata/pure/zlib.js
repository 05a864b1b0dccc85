import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import zlib from "node:zlib";
import { called, outcome, t } from "./helpers.js";

const long = Array.from({ length: 20000 }, (_, i) => i * i).join();
// "Fräser Fräser", from GNU gzip.
const foreign = Buffer.from("H4sIAAAAAAAAA3MrOrykOLVIwQ1CAwB9V5hlDwAAAA==", "base64");
const failure = (f) => { try { return `${f()}`; } catch (e) { return [e.code, e.errno, e.message].join(); } };
const inPieces = (bytes, size) => Readable.from(Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) => bytes.subarray(i * size, (i + 1) * size)));

export const aiTools = {
  roundTrips: () => [["gzip", "gunzip"], ["deflate", "inflate"], ["deflateRaw", "inflateRaw"], ["gzip", "unzip"], ["deflate", "unzip"]]
    .map(([there, back]) => ["", "ä", long].every((data) => [0, 1, 9].every((level) => `${zlib[back + "Sync"](zlib[there + "Sync"](data, { level }))}` === data))),
  headers: () => [-1, 1, 3, 9].map((level) => zlib.deflateSync("a", { level }).toString("hex", 0, 2)).concat(zlib.gzipSync("a").toString("hex", 0, 10)),
  members: () => [foreign, Buffer.concat([foreign, foreign]), Buffer.concat([foreign, Buffer.alloc(3)])].map((data) => failure(() => zlib.gunzipSync(data))),
  damage: () => [
    () => zlib.gunzipSync(foreign.subarray(0, -3)), () => zlib.gunzipSync(""), () => zlib.gunzipSync("plain"), () => zlib.inflateSync("plain"),
    () => zlib.gunzipSync(Buffer.from(foreign).fill(0, foreign.length - 8, foreign.length - 6)), () => zlib.inflateSync(Buffer.concat([zlib.deflateSync("a"), Buffer.from("more")])),
    () => zlib.gunzipSync(foreign.subarray(0, -8), { finishFlush: zlib.constants.Z_SYNC_FLUSH }), () => zlib.inflateSync(zlib.deflateSync("a", { dictionary: Buffer.from("abc") })),
  ].map(failure),
  options: () => [t(() => zlib.gunzipSync(zlib.gzipSync(long), { maxOutputLength: 100 })), t(() => zlib.gzipSync("a", { level: 10 })), t(() => zlib.gzipSync(1)), zlib.crc32("a"), zlib.crc32("b", zlib.crc32("a")),
    `${zlib.inflateSync(zlib.deflateSync("abcabc", { dictionary: Buffer.from("abc") }), { dictionary: Buffer.from("abc") })}`, zlib.gunzipSync(foreign, { info: true }).engine.bytesWritten],
  async brotli() {
    const packed = zlib.brotliCompressSync(long, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } });
    return [`${zlib.brotliDecompressSync(packed)}` === long, zlib.brotliDecompressSync(zlib.brotliCompressSync("")).length, `${zlib.brotliDecompressSync(Buffer.from("0b018061626303", "hex"))}`,
      t(() => zlib.brotliDecompressSync(packed.subarray(0, -5))), await text(Readable.from(["a", "b"]).pipe(zlib.createBrotliCompress()).pipe(zlib.createBrotliDecompress()))];
  },
  callbacks: async () => [`${await called(zlib.gunzip, foreign)}`, await called(zlib.inflate, "plain", {})],
  async streams() {
    const packed = await buffer(inPieces(Buffer.from(long), 5000).pipe(zlib.createGzip()));
    return [await text(inPieces(packed, 1000).pipe(zlib.createGunzip())) === long, await text(Readable.from([packed]).pipe(zlib.createUnzip({ chunkSize: 4096 }))) === long,
      await text(inPieces(foreign, 1).pipe(zlib.createGunzip())), await outcome(text(inPieces(foreign.subarray(0, -1), 4).pipe(zlib.createGunzip())))];
  },
  async flush() {
    const packer = zlib.createDeflateRaw(), unpacker = zlib.createInflateRaw(), got = [];
    packer.pipe(unpacker);
    for (const part of ["first", "second"]) {
      packer.write(part), packer.flush();
      got.push(`${await new Promise((resolve) => unpacker.once("data", resolve))}`);
    }
    return got;
  },
};
