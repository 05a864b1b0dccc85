import { bytesOf } from "./lib/bytes";
import { checkInternal, expose, internal } from "./lib/interface";
import { domException } from "./lib/parts";

declare const native: {
  fillRandom(bytes: Uint8Array): void;
  uuid(): string;
  digest(hash: string, data: Uint8Array): ArrayBuffer;
  hmac(hash: string, secret: Uint8Array, data: Uint8Array): ArrayBuffer;
  /** Takes the same time wherever the two differ. */
  equal(a: Uint8Array, b: Uint8Array): boolean;
};

/** Each hash with its block size in bits, which is the length of a generated key. */
const HASHES = new Map([["SHA-1", 512], ["SHA-256", 512], ["SHA-384", 1024], ["SHA-512", 1024]]);

function nameOf(algorithm: unknown) {
  const name = Object(algorithm) === algorithm ? (algorithm as { name?: unknown }).name : algorithm;
  if (name === undefined) throw new TypeError("An algorithm needs a name");
  return `${name}`.toUpperCase();
}

function unsupported(what: string) {
  return domException("NotSupportedError", `${what} is not supported: crypto.subtle has ${[...HASHES.keys()].join(", ")} and HMAC`);
}

function hashOf(algorithm: unknown) {
  const name = nameOf(algorithm);
  if (!HASHES.has(name)) throw unsupported(name);
  return name;
}

function checkHmac(algorithm: unknown) {
  if (nameOf(algorithm) !== "HMAC") throw unsupported(nameOf(algorithm));
}

const jwkAlgorithm = (hash: string) => hash.replace("SHA-", "HS");

function random(length: number) {
  const bytes = new Uint8Array(length);
  native.fillRandom(bytes);
  return bytes;
}

interface Key {
  hash: string;
  secret: Uint8Array<ArrayBuffer>;
  extractable: boolean;
  usages: string[];
}

let keyOf: (key: CryptoKey) => Key;

export class CryptoKey {
  #key: Key;

  static {
    keyOf = (key) => key.#key;
  }

  constructor(permit: unknown, key: Key) {
    checkInternal(permit);
    this.#key = key;
  }

  get type() { return "secret"; }
  get extractable() { return this.#key.extractable; }
  get algorithm() { return { name: "HMAC", hash: { name: this.#key.hash }, length: this.#key.secret.length * 8 }; }
  get usages() { return [...this.#key.usages]; }
}

function newKey(hash: string, secret: Uint8Array, extractable: unknown, usages: Iterable<string>) {
  const wanted = [...new Set(usages)].sort();
  if (wanted.length === 0 || wanted.some((usage) => usage !== "sign" && usage !== "verify")) {
    throw domException("SyntaxError", 'The usages of an HMAC key are "sign", "verify" or both');
  }
  if (secret.length === 0) throw domException("DataError", "An HMAC key cannot be empty");
  return new CryptoKey(internal, { hash, secret: new Uint8Array(secret), extractable: !!extractable, usages: wanted });
}

function secretOfJwk({ kty, k, alg }: JsonWebKey, hash: string) {
  if (kty !== "oct" || typeof k !== "string" || (alg !== undefined && alg !== jwkAlgorithm(hash))) {
    throw domException("DataError", `The JSON Web Key is not one for HMAC with ${hash}`);
  }
  return Uint8Array.fromBase64(k, { alphabet: "base64url" });
}

function mac(usage: string, algorithm: unknown, key: CryptoKey, data: unknown) {
  checkHmac(algorithm);
  const { hash, secret, usages } = keyOf(key);
  if (!usages.includes(usage)) throw domException("InvalidAccessError", `The key's usages do not include "${usage}"`);
  return native.hmac(hash, secret, bytesOf(data));
}

class SubtleCrypto {
  async digest(algorithm: unknown, data: unknown) {
    return native.digest(hashOf(algorithm), bytesOf(data));
  }

  async generateKey(algorithm: HmacKeyGenParams, extractable: unknown, usages: string[]) {
    checkHmac(algorithm);
    const hash = hashOf(algorithm.hash);
    const bits = algorithm.length ?? HASHES.get(hash)!;
    if (!(bits > 0) || bits % 8) throw domException("OperationError", "The length of an HMAC key must be a positive multiple of 8");
    return newKey(hash, random(bits / 8), extractable, usages);
  }

  async importKey(format: string, data: unknown, algorithm: HmacImportParams, extractable: unknown, usages: string[]) {
    checkHmac(algorithm);
    const hash = hashOf(algorithm.hash);
    if (format !== "raw" && format !== "jwk") throw unsupported(`The key format ${format}`);
    const secret = format === "raw" ? bytesOf(data) : secretOfJwk(data as JsonWebKey, hash);
    if (algorithm.length !== undefined && algorithm.length !== secret.length * 8) throw domException("DataError", "The key does not have the given length");
    return newKey(hash, secret, extractable, usages);
  }

  async exportKey(format: string, key: CryptoKey) {
    const { hash, secret, extractable, usages } = keyOf(key);
    if (!extractable) throw domException("InvalidAccessError", "The key is not extractable");
    if (format === "raw") return secret.slice().buffer;
    if (format !== "jwk") throw unsupported(`The key format ${format}`);
    return { alg: jwkAlgorithm(hash), ext: true, k: secret.toBase64({ alphabet: "base64url", omitPadding: true }), key_ops: [...usages], kty: "oct" };
  }

  async sign(algorithm: unknown, key: CryptoKey, data: unknown) {
    return mac("sign", algorithm, key, data);
  }

  async verify(algorithm: unknown, key: CryptoKey, signature: unknown, data: unknown) {
    return native.equal(new Uint8Array(mac("verify", algorithm, key, data)), bytesOf(signature));
  }
}

const subtle = new SubtleCrypto();

class Crypto {
  get subtle() {
    return subtle;
  }

  getRandomValues(array: unknown) {
    if (!ArrayBuffer.isView(array) || [DataView, Float16Array, Float32Array, Float64Array].some((type) => array instanceof type)) {
      throw domException("TypeMismatchError", "getRandomValues expects a typed array of integers");
    }
    native.fillRandom(bytesOf(array));
    return array;
  }

  randomUUID() {
    return native.uuid();
  }
}

expose({ Crypto, SubtleCrypto, CryptoKey });
export const crypto = new Crypto();
