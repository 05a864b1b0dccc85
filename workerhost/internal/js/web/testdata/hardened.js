// Every part loads after the plugin has frozen the common prototypes and replaced globals.
for (const type of [Object, Function, Array, String, Error, TypeError, RangeError, Promise, Map]) Object.freeze(type.prototype);
const Target = EventTarget;
globalThis.setTimeout = globalThis.DOMException = globalThis.TextDecoder = undefined;
const thrown = (f) => { try { f(); } catch (e) { return e.name; } };

export const aiTools = {
  async all() {
    console.table([{ a: [1] }]);
    const signal = AbortSignal.timeout(1);
    await new Promise((resolve) => (signal.onabort = resolve));
    return [
      signal instanceof Target && signal.reason.name,
      thrown(() => atob("!")),
      Buffer.from("ä").toString("hex"),
      thrown(() => Buffer.alloc(1).readUInt16LE(0)),
      new URL("b?c=d", "https://a").searchParams.get("c"),
      structuredClone({ toString: 1 }).toString,
      (await crypto.subtle.digest("SHA-1", new Uint8Array())).byteLength,
      (await new Blob(["e"]).stream().pipeThrough(new TextDecoderStream()).getReader().read()).value,
      performance.mark("f").name,
      new SuppressedError(new WeakRef(Target)).name,
    ];
  },
};
