import { t, tag, u, units } from "./helpers.js";

const h = (b) => (typeof b === "string" ? b : b.toString("hex"));
const ENCODINGS = ["utf8", "UTF-8", "utf16le", "ucs2", "latin1", "binary", "ascii", "hex", "base64", "base64url", "nope"];

export const aiTools = {
  from_strings: () => ENCODINGS.map((e) => h(t(() => Buffer.from(e === "hex" ? "c3A4" : e.startsWith("base") ? "w6T-_w" : "aä€🔧\ud800", e)))),
  to_strings: () => ENCODINGS.map((e) => t(() => units(Buffer.from([0x61, 0xc3, 0xa4, 0xff, 0x00, 0xd8, 0xfe]).toString(e)))),
  byte_length: () => [...ENCODINGS.slice(0, 7).map((e) => Buffer.byteLength("aä🔧", e)), Buffer.byteLength("YQ==", "base64"), Buffer.byteLength("abcd", "hex"), Buffer.byteLength(new Uint16Array(2)), t(() => Buffer.byteLength(1))],
  lenient_base64: () => ["YQ", "YQ=", "Y Q\n==", "YWJj\r\nZGVm", "Y!W*J", "Y", "", "-_+/", "YQ==YQ=="].map((s) => h(Buffer.from(s, "base64"))),
  lenient_hex: () => ["abc", "abzz12", "z", ""].map((s) => h(Buffer.from(s, "hex"))),
  from_others: () => [[1, 257, -1, "2"], u(1, 2), new Uint16Array([258]), { length: 1, 0: 7 }, { type: "Buffer", data: [5] }, new String("a"), 1, null, undefined].map((v) => h(t(() => Buffer.from(v)))),
  shares_an_array_buffer: () => { const a = u(1, 2, 3), b = Buffer.from(a.buffer, 1, 1), copy = Buffer.from(a); a[1] = 9; return [h(b), h(copy), t(() => Buffer.from(a.buffer, 4))]; },
  views: () => { const b = Buffer.from("abcd"), s = b.subarray(1, 3), c = b.slice(-1); s[0] = c[0] = 0x78; return [String(b), Buffer.isBuffer(s), s.toString(), s.toString("hex", 1), Buffer.isBuffer(b.map((x) => x))]; },
  ranges: () => [[1], [1, 3], [-1, 99], [3, 1], [NaN, "2"], [9], [0, 0], [1.9, 3.9]].map((r) => Buffer.from("abcd").toString("utf8", ...r)),
  alloc: () => [[3], [3, 1], [5, "ab"], [3, "ä"], [4, "YWI=", "base64"], [3, u(1, 2)], [2, ""], [-1], ["1"], [0, "a"]].map((a) => h(t(() => Buffer.alloc(...a)))),
  fill: () => [[7, 1, 3], ["ab", 1], ["61", "hex"], ["abcdefg"], [true], [256 + 5], ["zz", "hex"], [1, 0, 9], [1, 9]].map((a) => h(t(() => Buffer.alloc(4).fill(...a)))),
  write: () => [["ab"], ["ä€", 1], ["abcdef", 1, 2], ["6162", "hex"], ["6162", 3, "hex"], ["abc", 1, "utf16le"], ["ab", 5], ["ab", -1], [1]].map((a) => { const b = Buffer.alloc(4); return [t(() => b.write(...a)), h(b)]; }),
  search: () => { const b = Buffer.from("abcäabc"); return [["b"], ["b", 2], ["b", -2], ["b", -99], ["b", 99], ["ä"], [98], [98 + 256], [u(99)], ["6263", "hex"], ["x"], [""], ["", 3], ["", 99], ["bc", 6], [{}]].map((a) => ["indexOf", "lastIndexOf", "includes"].map((m) => t(() => b[m](...a)))); },
  compare: () => { const [a, b] = ["ab", "b"].map((s) => Buffer.from(s)); return [Buffer.compare(a, b), b.compare(a), a.compare(b, 0, 1, 1), a.equals(u(97, 98)), [b, a].sort(Buffer.compare).map(String), t(() => a.equals("ab"))]; },
  concat_and_copy: () => { const b = Buffer.alloc(4); return [h(Buffer.concat([Buffer.from("a"), u(1)])), h(Buffer.concat([u(1, 2)], 3)), h(Buffer.concat([u(1, 2), u(3)], 1)), h(Buffer.concat([])), Buffer.from("abc").copy(b, 2), h(b), h(Buffer.copyBytesFrom(new Uint16Array([1, 2]), 1)), h(Buffer.of(1))]; },
  integers: () => { const b = Buffer.alloc(8); return [b.writeUInt32BE(0xdeadbeef), b.writeInt16LE(-2, 4), b.readInt32LE(), b.readUint16BE(4), b.readIntBE(0, 6), String(b.readBigUint64LE()), b.writeBigInt64BE(-2n), h(b), t(() => b.readUInt32LE(5)), t(() => b.writeUInt8(256)), h(b.swap32())]; },
  floats: () => [0.1, -0, 16777217, 1e-45, 1e39, 5e-324].map((x) => { const b = Buffer.alloc(13).subarray(1); return [b.writeFloatBE(x), b.writeDoubleLE(x, 4), h(b), String(b.readFloatBE()), b.readDoubleLE(4), t(() => b.readDoubleBE(5))]; }),
  shape: () => { const b = Buffer.from("a"); return [b instanceof Uint8Array, b instanceof Buffer, Buffer.isBuffer(u()), b.constructor.name, tag(b), JSON.stringify(b), Buffer.isEncoding("base64url"), Buffer.isEncoding("x"), h(new Buffer("a")), b.latin1Slice(0, 1), b.utf8Write("b", 0)]; },
  fillStaysInItsRange: () => [Buffer.alloc(8).fill(1, 1, 4), Buffer.alloc(8).fill("ab", 0, 5)].map((bytes) => bytes.toString("hex")),
  sliceToInfinity: () => [Buffer.from("abc").slice(1, Infinity).toString(), Buffer.from("abc").slice(-Infinity, 2 ** 32).toString()],
};
