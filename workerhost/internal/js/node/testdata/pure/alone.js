// The pure modules load after the plugin has replaced globals, and add none.
globalThis.setImmediate = globalThis.TextDecoder = globalThis.URL = undefined;
const before = Object.getOwnPropertyNames(globalThis).length;

export const aiTools = {
  async all() {
    const [{ gzip, gunzipSync }, { promisify, inspect }, { Readable }, { resolve }] = await Promise.all([import("zlib"), import("util"), import("stream"), import("path")]);
    return [`${gunzipSync(await promisify(gzip)("a"))}`, inspect([1]), await Readable.from("b").toArray(), resolve("c"), Object.getOwnPropertyNames(globalThis).length - before];
  },
  // Bun strays from Node's rules here, so these values are Node's.
  async loose() {
    const { deepEqual } = await import("assert");
    const holds = ([a, b]) => { try { return deepEqual(a, b), true; } catch { return false; } };
    return [[1, "1"], [0, -0], [null, undefined], [{ a: [1] }, { a: ["1"] }], [new Set([1]), new Set(["1"])], [{ a: undefined }, { b: undefined }], [[1, , 3], [1, undefined, 3]]].map(holds);
  },
  process: () => process.env.HOME,
  document: () => document.title,
};
