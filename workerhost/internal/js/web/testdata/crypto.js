import { hex, rejection, t, tag, u } from "./helpers.js";

const HASHES = ["SHA-1", "SHA-256", "sha-384", { name: "SHA-512" }];
const key = (hash, usages = ["sign", "verify"], extractable = true) => crypto.subtle.importKey("raw", u(1, 2, 250), { name: "HMAC", hash }, extractable, usages);

export const aiTools = {
  random_values: () => { const a = new Uint8Array(96), v = a.subarray(32, 64); return [crypto.getRandomValues(v) === v, v.some(Boolean), a.subarray(0, 32).some(Boolean), a.subarray(64).some(Boolean), crypto.getRandomValues(new BigUint64Array(4)).some(Boolean), t(() => crypto.getRandomValues(new Float32Array(1)))]; },
  uuid: () => [/^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/.test(crypto.randomUUID()), crypto.randomUUID() === crypto.randomUUID()],
  digests: () => Promise.all(HASHES.map((h) => crypto.subtle.digest(h, u(97, 98, 99)).then(hex))),
  digest_inputs: () => Promise.all([u().buffer, u(0, 97, 0).subarray(1, 2), new DataView(u(0, 97).buffer, 1), Buffer.from("a")].map((d) => crypto.subtle.digest("SHA-1", d).then(hex))),
  hmacs: () => Promise.all(HASHES.map(async (h) => hex(await crypto.subtle.sign("HMAC", await key(h), u(97))))),
  verify: async () => { const k = await key("SHA-256"), s = await crypto.subtle.sign({ name: "hmac" }, k, u(1)); return Promise.all([[s, u(1)], [s, u(2)], [s.slice(0, 16), u(1)], [u(), u(1)]].map((a) => crypto.subtle.verify("HMAC", k, ...a))); },
  keys: async () => { const k = await key("SHA-256", ["verify", "sign"]), jwk = await crypto.subtle.exportKey("jwk", k); return [k.type, k.extractable, k.algorithm, k.usages, k instanceof CryptoKey, tag(k), jwk, hex(await crypto.subtle.exportKey("raw", await crypto.subtle.importKey("jwk", jwk, k.algorithm, true, ["sign"])))]; },
  generated_keys: () => Promise.all([{ hash: "SHA-256" }, { hash: "SHA-512" }, { hash: "SHA-1", length: 128 }].map(async (a) => (await crypto.subtle.generateKey({ name: "HMAC", ...a }, false, ["sign"])).algorithm.length)),
  refusals: async () => Promise.all([crypto.subtle.digest("MD5", u()), crypto.subtle.digest("SHA-1", "text"), key("SHA-1", []), key("SHA-1", ["encrypt"]), key(undefined), crypto.subtle.sign("HMAC", await key("SHA-1", ["verify"]), u()), crypto.subtle.sign("HMAC", {}, u()), crypto.subtle.exportKey("raw", await key("SHA-1", ["sign"], false)), crypto.subtle.importKey("raw", u(), { name: "HMAC", hash: "SHA-1" }, true, ["sign"])].map(rejection)),
};
