import type { Transform } from "node:stream";
import { asBuffer, Buffer, encoded, toBytes } from "./lib/bytes";
import { checkInteger, coded, refusing, unavailable, wrongType } from "./lib/errors";
import { lazily, load, named, web, withCallback, type Callback } from "./lib/host";

/** A hash under way, which only Go can look into. */
type State = { readonly opaque: unique symbol };

declare const native: {
  hashes(): string[];
  /** With a key, it is an HMAC. */
  start(hash: string, key?: Uint8Array): State;
  update(state: State, data: Uint8Array | string): void;
  copy(state: State): State;
  sum(state: State): ArrayBuffer;
  pbkdf2(hash: string, password: Uint8Array, salt: Uint8Array, iterations: number, length: number): ArrayBuffer;
  hkdf(hash: string, secret: Uint8Array, salt: Uint8Array, info: Uint8Array, length: number): ArrayBuffer;
  scrypt(password: Uint8Array, salt: Uint8Array, cost: number, blockSize: number, parallelization: number, length: number): ArrayBuffer;
  fillRandom(bytes: Uint8Array): void;
  equal(a: Uint8Array, b: Uint8Array): boolean;
};

const hashes = native.hashes();

/** Takes OpenSSL's spellings, such as RSA-SHA256 and SHA-1. */
function hashNamed(name: unknown) {
  if (typeof name !== "string") throw wrongType("algorithm", "of type string", name);
  const plain = hashes.includes(name) ? name : name.toLowerCase().replace(/^rsa-/, "").replace(/^sha2?-/, "sha").replace("/", "-").replace(/^rmd160$/, "ripemd160");
  if (hashes.includes(plain)) return plain;
  throw coded(Error, "ERR_CRYPTO_INVALID_DIGEST", `Digest method not supported: ${name}. There are ${hashes.join(", ")}; the package @noble/hashes has more`);
}

const NO_MORE = "node:crypto has hashes, HMAC, key derivation and random values, and the @noble packages have the rest";

const finalized = () => coded(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");

class Digest {
  #state: State | undefined;

  constructor(state: State) {
    this.#state = state;
  }

  static stateOf(digest: Digest) {
    if (!digest.#state) throw finalized();
    return digest.#state;
  }

  update(data: unknown, encoding?: BufferEncoding) {
    native.update(Digest.stateOf(this), typeof data === "string" && !Buffer.isEncoding(encoding!) ? data : toBytes("data", data, encoding));
    return this;
  }

  digest(encoding?: string) {
    const sum = native.sum(Digest.stateOf(this));
    this.#state = undefined;
    return encoded(sum, encoding);
  }

  _transform(chunk: unknown, encoding: BufferEncoding, done: Callback) {
    this.update(chunk, encoding);
    done(null);
  }

  _flush(done: Callback) {
    done(null, Buffer.from(native.sum(Digest.stateOf(this))));
  }
}

// A hash is also a Transform, but few are used as one. So the large stream module waits until a hash lacks a property.
function becomeStream() {
  const { Transform } = load("stream");
  for (const key of ["_readableState", "_writableState"]) {
    Object.defineProperty(Digest.prototype, key, {
      get(this: Transform) {
        (Transform as Function).call(this);
        return Reflect.get(this, key);
      },
      set(this: Transform, value) {
        Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
      },
      configurable: true,
    });
  }
  return Object.getPrototypeOf(Object.setPrototypeOf(Digest.prototype, Transform.prototype));
}
Object.setPrototypeOf(Digest.prototype, new Proxy({}, {
  get: (_, key, hash) => (key === "then" ? undefined : (becomeStream(), hash[key])),
  getPrototypeOf: becomeStream,
}));

class Hash extends Digest {
  copy() {
    return new Hash(native.copy(Digest.stateOf(this)));
  }
}

class Hmac extends Digest {}

/** There are only secret keys. */
class KeyObject {
  #secret: Uint8Array;

  constructor(secret: Uint8Array) {
    this.#secret = Buffer.from(secret);
  }

  get type() { return "secret"; }
  get symmetricKeySize() { return this.#secret.length; }
  get [Symbol.toStringTag]() { return "KeyObject"; }

  export(options?: { format?: string }) {
    const copy = Buffer.from(this.#secret);
    return options?.format === "jwk" ? { kty: "oct", k: copy.toString("base64url") } : copy;
  }

  equals(other: KeyObject) {
    return native.equal(this.#secret, other.#secret);
  }
}

const secretOf = (key: unknown, encoding?: BufferEncoding) => (key instanceof KeyObject ? (key.export() as Uint8Array) : toBytes("key", key, encoding));

// Packages such as jsonwebtoken take for a secret whatever createPublicKey refuses. Anyone could then sign with the public key.
function createSecretKey(key: unknown, encoding?: BufferEncoding) {
  const secret = toBytes("key", key, encoding);
  if (asBuffer(secret).includes("-----BEGIN ")) throw unavailable("A key in PEM", NO_MORE);
  return new KeyObject(secret);
}

for (const [name, type] of Object.entries({ Hash, Hmac, KeyObject })) named(name, type);

const createHash = (algorithm: unknown) => new Hash(native.start(hashNamed(algorithm)));

function createHmac(algorithm: unknown, key: unknown, options?: { encoding?: BufferEncoding }) {
  return new Hmac(native.start(hashNamed(algorithm), secretOf(key, options?.encoding)));
}

const MAX_SIZE = 2 ** 31 - 1;

/** Go refuses to derive an empty key. */
const derive = (length: unknown, key: (size: number) => ArrayBuffer) => Buffer.from(key(checkInteger("keylen", length, 0, MAX_SIZE) || 1), 0, length as number);

function pbkdf2Sync(password: unknown, salt: unknown, iterations: unknown, length: unknown, hash: unknown) {
  return derive(length, (size) => native.pbkdf2(hashNamed(hash), toBytes("password", password), toBytes("salt", salt), checkInteger("iterations", iterations, 1, MAX_SIZE), size));
}

function hkdfSync(hash: unknown, secret: unknown, salt: unknown, info: unknown, length: unknown) {
  return native.hkdf(hashNamed(hash), secretOf(secret), toBytes("salt", salt), toBytes("info", info), checkInteger("length", length, 0, MAX_SIZE));
}

function scryptSync(password: unknown, salt: unknown, length: unknown, options?: Record<string, number>) {
  const { cost = 16384, blockSize = 8, parallelization = 1, N = cost, r = blockSize, p = parallelization, maxmem = 32 << 20 } = options ?? {};
  for (const [name, value] of Object.entries({ N, r, p })) checkInteger(name, value, 1, MAX_SIZE);
  if (N < 2 || N & (N - 1) || 128 * r * (N + p + 2) > maxmem) {
    throw coded(RangeError, "ERR_CRYPTO_INVALID_SCRYPT_PARAMS", "Invalid scrypt params: N must be a power of 2, and 128 * N * r bytes must fit in maxmem");
  }
  return derive(length, (size) => native.scrypt(toBytes("password", password), toBytes("salt", salt), N, r, p, size));
}

function binary(name: string, value: unknown) {
  if (typeof value === "string") throw wrongType(name, "an instance of ArrayBuffer, Buffer, TypedArray or DataView", value);
  return toBytes(name, value);
}

/** The offset and the size count the target's own elements. */
function randomFillSync(target: Uint8Array, offset = 0, size?: number) {
  const bytes = binary("buf", target);
  const width = target.BYTES_PER_ELEMENT ?? 1;
  const start = width * checkInteger("offset", offset, 0, bytes.length / width);
  const length = size === undefined ? bytes.length - start : width * checkInteger("size", size, 0, (bytes.length - start) / width);
  native.fillRandom(bytes.subarray(start, start + length));
  return target;
}

const randomBytes = (size: number) => randomFillSync(Buffer.alloc(checkInteger("size", typeof size === "number" ? Math.trunc(size) : size, 0, MAX_SIZE)));

function randomInt(min: number, max?: number) {
  if (max === undefined) [min, max] = [0, min];
  const span = 2 ** 48;
  checkInteger("min", min, Number.MIN_SAFE_INTEGER);
  const range = checkInteger("max", max, min + 1, Math.min(min + span - 1, Number.MAX_SAFE_INTEGER)) - min;
  for (const bytes = Buffer.alloc(6); ; ) {
    native.fillRandom(bytes);
    const drawn = bytes.readUIntBE(0, 6);
    if (drawn < span - (span % range)) return min + (drawn % range); // the rest would favour low values
  }
}

/** Answers at once, unless the last argument is a callback. */
function eitherWay(work: (...args: any[]) => unknown) {
  return (...args: unknown[]) => (typeof args.at(-1) === "function" ? withCallback(work) : work)(...args);
}

function timingSafeEqual(a: unknown, b: unknown) {
  const [first, second] = [binary("buf1", a), binary("buf2", b)];
  if (first.length !== second.length) throw coded(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  return native.equal(first, second);
}

export const crypto = lazily({
  createHash, createHmac, Hash, Hmac, KeyObject, createSecretKey, pbkdf2Sync, hkdfSync, scryptSync, randomFillSync, timingSafeEqual,
  hash: (algorithm: unknown, data: unknown, encoding = "hex") => createHash(algorithm).update(data).digest(encoding),
  getHashes: () => [...hashes],
  getCiphers: () => [],
  getCurves: () => [],
  getFips: () => 0,
  pbkdf2: withCallback(pbkdf2Sync),
  scrypt: withCallback(scryptSync),
  hkdf: withCallback(hkdfSync),
  randomFill: withCallback(randomFillSync),
  randomBytes: eitherWay(randomBytes),
  pseudoRandomBytes: eitherWay(randomBytes),
  randomInt: eitherWay(randomInt),
  randomUUID: () => web("crypto").crypto.randomUUID(),
  getRandomValues: (array: Uint8Array) => web("crypto").crypto.getRandomValues(array),
  constants: {},
  ...refusing("crypto", `createCipheriv createDecipheriv Cipheriv Decipheriv getCipherInfo argon2 argon2Sync
    createPublicKey createPrivateKey generateKey generateKeySync generateKeyPair generateKeyPairSync
    sign verify createSign createVerify Sign Verify publicEncrypt publicDecrypt privateEncrypt privateDecrypt X509Certificate Certificate
    diffieHellman createDiffieHellman getDiffieHellman DiffieHellman createECDH ECDH checkPrime checkPrimeSync generatePrime generatePrimeSync`, NO_MORE),
}, {
  webcrypto: () => web("crypto").crypto,
  subtle: () => web("crypto").crypto.subtle,
});
