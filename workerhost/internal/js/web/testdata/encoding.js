import { hex, t, tag, u, units } from "./helpers.js";

const decode = (label, bytes, options) => t(() => units(new TextDecoder(label, options).decode(bytes)));
const byByte = (label, bytes) => { const d = new TextDecoder(label); return units([...bytes].map((b) => d.decode(u(b), { stream: true })).join("") + d.decode()); };
const everyByte = Uint8Array.from({ length: 128 }, (_, i) => i + 128);

export const aiTools = {
  encode: () => ["", "aä€🔧", "\ud800", "\udc00\ud800a", undefined, null, 12].map((s) => hex(new TextEncoder().encode(s))),
  encode_into: () => [0, 1, 2, 3, 5, 6, 7, 8, 20].map((n) => { const b = new Uint8Array(n); return [new TextEncoder().encodeInto("aä🔧b\ud800", b), hex(b)]; }),
  encode_into_view: () => { const b = new Uint8Array(4); new TextEncoder().encodeInto("abcdef", b.subarray(1, 3)); return hex(b); },
  shape: () => [tag(new TextEncoder()), tag(new TextDecoder()), TextDecoder.name, new TextEncoder().encoding, new TextDecoder("utf8", { fatal: 1 }).fatal, t(() => TextEncoder())],
  labels: () => ["UTF8", " utf-8\n", "latin1", "ascii", "utf-16", "sjis", "gb2312", "koi8", "iso-8859-15", "nope", "", "replacement", "iso-2022-kr"].map((l) => t(() => new TextDecoder(l).encoding)),
  inputs: () => { const b = u(97, 98, 99, 100).buffer, d = new TextDecoder(); return [d.decode(), d.decode(b), d.decode(new DataView(b, 1, 2)), d.decode(new Uint16Array(b, 2)), d.decode(Buffer.from(b, 3)), t(() => d.decode("a")), t(() => d.decode([97]))]; },
  invalid_utf8: () => [u(0xff), u(0xc3), u(0xe2, 0x82), u(0xe2, 0x82, 97), u(0xf0, 0x9f, 0x94), u(0xed, 0xa0, 0x80), u(0xc0, 0x80), u(0xf4, 0x90, 0x80, 0x80), u(0x80, 0x80)].map((b) => [decode("utf-8", b), byByte("utf-8", b), decode("utf-8", b, { fatal: true })]),
  real_replacement_character: () => [decode("utf-8", u(0xef, 0xbf, 0xbd), { fatal: true }), decode("utf-16le", u(0xfd, 0xff), { fatal: true }), decode("utf-8", u(0xf0, 0x9f, 0x94, 0xef, 0xbf, 0xbd), { fatal: true })],
  bom: () => { const b = u(0xef, 0xbb, 0xbf, 0xef, 0xbb, 0xbf, 97); return [decode("utf-8", b), decode("utf-8", b, { ignoreBOM: true }), byByte("utf-8", b), decode("utf-16le", u(0xff, 0xfe, 97, 0)), decode("utf-16be", u(0xfe, 0xff, 0, 97)), decode("utf-16le", u(0xfe, 0xff, 97, 0))]; },
  utf16: () => [u(0x3d, 0xd8, 0x27, 0xdd), u(97), u(0x3d, 0xd8, 97, 0), u(0x27, 0xdd, 97, 0), u(0x3d, 0xd8), u(0x3d, 0xd8, 0x3d, 0xd8, 0x27, 0xdd)].map((b) => [decode("utf-16le", b), byByte("utf-16le", b), decode("utf-16le", b, { fatal: true })]),
  single_byte: () => ["windows-1252", "iso-8859-2", "iso-8859-15", "windows-1251", "windows-1250", "koi8-r", "ibm866", "macintosh", "iso-8859-7", "iso-8859-8-i", "x-user-defined"].map((l) => new TextDecoder(l).decode(everyByte)),
  multi_byte: () => [["shift_jis", u(0x93, 0xfa, 0x96, 0x7b)], ["euc-jp", u(0xc6, 0xfc)], ["gbk", u(0xd6, 0xd0)], ["gbk", u(0x81, 0x30, 0x81, 0x30)], ["gb18030", u(0x81, 0x30, 0x81, 0x30)], ["big5", u(0xa4, 0xa4)], ["euc-kr", u(0xc7, 0xd1)], ["iso-2022-jp", u(0x1b, 0x24, 0x42, 0x46, 0x7c, 0x1b, 0x28, 0x42, 97)], ["shift_jis", u(0x93)]].map(([l, b]) => [decode(l, b), byByte(l, b), decode(l, b, { fatal: true })]),
  usable_after_an_error: () => { const d = new TextDecoder("utf-8", { fatal: true }); return [t(() => d.decode(u(0xc3))), d.decode(u(97))]; },
  many_errors: () => new TextDecoder().decode(new Uint8Array(10000).fill(0xff)).length,
  btoa: () => ["", "a", "ab", "\0\xff", "€", "\ud800", null, 1].map((s) => t(() => btoa(s))),
  atob: () => ["", "YQ", "YQ==", "YQ=", " Y\nQ = = ", "YR", "Y", "/+8=", "_-8=", "YQ==YQ==", "====", "ä", null].map((s) => t(() => units(atob(s)))),
  megabyte: () => { const s = "aä€🔧".repeat(1e5), b = new TextEncoder().encode(s); return [b.length, new TextDecoder().decode(b) === s, Buffer.from(Buffer.from(s).toString("base64"), "base64").equals(b), atob(btoa(Buffer.from(b).toString("latin1"))).length]; },
};
