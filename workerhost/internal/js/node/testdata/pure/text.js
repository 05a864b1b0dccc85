import buffer, { Buffer as Imported, isAscii, isUtf8 } from "buffer";
import path from "node:path";
import win32 from "node:path/win32";
import punycode from "node:punycode";
import querystring from "querystring";
import { StringDecoder } from "string_decoder";
import url from "node:url";
import { t } from "./helpers.js";

const paths = ["", ".", "/", "a/b/../c/", "//a//b", "../x.tar.gz", ".env", "a\\b", "C:\\x\\..\\y.txt", "\\\\host\\share\\f"];

export const aiTools = {
  buffer: () => [Imported === Buffer, buffer.Blob === Blob, buffer.atob("YQ=="), isUtf8(Buffer.from([255])), isUtf8(Buffer.from("ä")), isAscii(Buffer.from("ä")), isAscii(new ArrayBuffer(2))],
  path: () => [path, win32].map((p) => paths.map((s) => [p.normalize(s), p.dirname(s), p.basename(s), p.extname(s), p.isAbsolute(s), p.join(s, "..", "z"), p.parse(s)])),
  pathOthers: () => [path.relative("/a/b", "/a/c/d"), path.resolve("/a", "b", "../c"), path.format({ name: "a", ext: "txt" }), path.basename("a.js", ".js"), path.posix === path, path.win32.sep, t(() => path.join(1))],
  querystring: () => [querystring.parse("a=1&a=2&b=%C3%A4+x&c&d=%E0%A4%A"), querystring.stringify({ a: [1, 2], b: "ä &", c: null, d: 1n }), querystring.parse("a:1;b:2", ";", ":"), querystring.escape("a b")],
  decoder() {
    const pieces = (encoding, bytes) => {
      const decoder = new StringDecoder(encoding);
      return [...bytes].map((byte) => decoder.write(new Uint8Array([byte]))).join("") + decoder.end();
    };
    const text = Buffer.from("aä€😀?>");
    function Old() { StringDecoder.call(this, "utf8"); }
    Object.setPrototypeOf(Old.prototype, StringDecoder.prototype);
    return [
      ...["utf8", "base64", "base64url", "hex", "latin1"].map((encoding) => pieces(encoding, text)),
      pieces("utf16le", Buffer.from("a😀", "utf16le")), pieces("utf8", [0xe2, 0x82]), new Old().write(text), t(() => new StringDecoder("x")),
    ];
  },
  legacyURL: () => ["https://u:p@Exämple.com:8080/a b?x=1&x=2#h", "/only/path?q", "mailto:a@b.c", "//host/p"].map((s) => ({ ...url.parse(s, true) })),
  url: () => [
    url.resolve("http://a/b/c/d", "../e?f"), url.format({ protocol: "https", host: "a", pathname: "b", query: { c: "d&e" } }),
    url.format(new URL("https://u:p@測試.com/?a#b"), { auth: false, fragment: false, unicode: true }), url.URL === URL,
    url.fileURLToPath("file:///a%20b/%C3%A4"), url.pathToFileURL("/a b#c?%").href, t(() => url.fileURLToPath("http://a")),
    url.domainToASCII("Español.com"), url.domainToUnicode("xn--espaol-zwa.com"), url.domainToASCII("a b"), punycode.encode("mañana"),
  ],
};
