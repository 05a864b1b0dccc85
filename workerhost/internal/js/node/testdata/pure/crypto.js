import crypto, { createHash, createHmac } from "node:crypto";
import { Readable, Transform } from "node:stream";
import { called, t } from "./helpers.js";

const names = ["md5", "sha1", "sha224", "sha256", "sha384", "sha512", "sha512-256", "sha3-256", "sha3-512", "ripemd160", "blake2b512", "blake2s256", "SHA256", "RSA-SHA1", "sha-512"];

export const aiTools = {
  hashes: () => names.map((name) => createHash(name).update("Fräser").update(new Uint16Array([1, 2])).update("00ff", "hex").digest("base64url")),
  hmac: () => ["md5", "sha256", "sha3-256"].map((name) => createHmac(name, "k".repeat(200)).update("a").digest("hex")).concat(createHmac("sha1", "").digest("hex")),
  state() {
    const hash = createHash("sha3-224").update("a"), copy = hash.copy().update("\ud800");
    return [hash.digest().toString("hex"), copy.digest("hex"), t(() => hash.digest()), t(() => hash.update("a")), t(() => createHash("md5").update(1)), crypto.hash("sha1", "a"), /throws/.test(t(() => createHash("none")))];
  },
  async asStream() {
    const written = createHash("md5");
    written.end("a");
    const [piped] = await Readable.from(["a", "b"]).pipe(createHmac("md5", "k")).setEncoding("hex").toArray();
    return [written.read().toString("hex"), piped, createHash("md5") instanceof Transform];
  },
  derived: async () => [crypto.pbkdf2Sync("p", "s", 10, 20, "sha256").toString("hex"), Buffer.from(crypto.hkdfSync("sha256", "k", "s", "i", 8)).toString("hex"),
    (await called(crypto.pbkdf2, "p", "s", 1, 4, "sha1"))[0].toString("hex"), t(() => crypto.pbkdf2Sync("p", "s", 0, 1, "sha1"))],
  scrypt: () => [crypto.scryptSync("p", "s", 8, { N: 16, blockSize: 2 }).toString("hex"), crypto.scryptSync("p", "s", 0, { cost: 2 }).length, t(() => crypto.scryptSync("p", "s", 8, { N: 1 << 20 }))],
  async random() {
    const part = crypto.randomFillSync(new Uint32Array(8), 2, 4);
    return [Buffer.isBuffer(crypto.randomBytes(3)), (await called(crypto.randomBytes, 5))[0].length, [...part].map((n) => n !== 0), crypto.randomUUID().length,
      [...new Set(Array.from({ length: 200 }, () => crypto.randomInt(-1, 2)))].sort(), t(() => crypto.randomInt(1, 1)), t(() => crypto.randomBytes(-1)), crypto.webcrypto === globalThis.crypto];
  },
  secretKey() {
    const key = crypto.createSecretKey("6b", "hex");
    return [key instanceof crypto.KeyObject, key.type, key.symmetricKeySize, key.export({ format: "jwk" }).k, key.equals(crypto.createSecretKey(Buffer.from("k"))), createHmac("md5", key).digest("hex")];
  },
  equal: () => [crypto.timingSafeEqual(Buffer.from("a"), Buffer.from("a")), crypto.timingSafeEqual(Buffer.from("a"), Buffer.from("b")), t(() => crypto.timingSafeEqual(Buffer.alloc(1), Buffer.alloc(2)))],
};
