import { hex, t, u } from "./helpers.js";

const c = structuredClone;

export const aiTools = {
  primitives: () => [undefined, null, -0, NaN, 1n, "a", true].map((v) => Object.is(c(v), v)),
  boxes: () => [1, "a", false, 2n].map((v) => [typeof c(Object(v)), c(Object(v)).valueOf() === v]),
  identity: () => { const s = {}, o = { a: s, b: [s], m: new Map([[s, s]]), s: new Set([s]) }; o.o = o; const r = c(o); return [r.o === r, r.a !== s, r.a === r.b[0], r.m.get(r.a) === r.a, r.s.has(r.a)]; },
  arrays: () => { const r = c(Object.assign([1, , 3, ,], { x: 1 })); return [r.length, Object.keys(r)]; },
  objects: () => { class P { #p = 1; a = 1; get b() { return 2; } } const r = c(new P()); return [r, r instanceof P, c({ get g() { return 1; }, [Symbol()]: 1 }), Object.getPrototypeOf(c(Object.create(null))) === Object.prototype, Object.keys(c(JSON.parse('{"__proto__":{"x":1},"toString":1}'))), Object.isFrozen(c(Object.freeze({})))]; },
  dates_and_patterns: () => { const r = /a/gi; r.lastIndex = 1; return [+c(new Date(5)), String(c(new Date(NaN))), String(c(r)), c(r).lastIndex]; },
  binary: () => { const b = u(1, 2, 3, 4).buffer, [x, y, z] = c([new Uint16Array(b, 2, 1), new DataView(b, 1), b]); return [x.constructor.name, x.byteOffset, x.length, y.byteLength, x.buffer === z, y.buffer === z, z !== b, hex(z), c(Buffer.from("a")).constructor.name]; },
  errors: () => { class Own extends RangeError {} return [new TypeError("m"), new Own("m"), Object.assign(new Error("m"), { name: "X", extra: 1 }), new DOMException("m", "AbortError")].map((e) => { const r = c(e); return [r.constructor.name, r.name, r.message, r.extra ?? null, r !== e]; }); },
  blobs: async () => { const [b, f] = c([new Blob(["a"], { type: "a/b" }), new File(["b"], "n", { lastModified: 1 })]); return [await b.text(), b.type, f.name, f.lastModified]; },
  refusals: () => [() => {}, Symbol(), { f() {} }, new WeakMap(), Promise.resolve(), new Proxy({}, {}), [].values(), new URL("a:b"), Object(Symbol()), new AbortController()].map((v) => t(() => c(v))),
  transfer: () => { const a = u(1, 2), r = c(a, { transfer: [a.buffer] }); return [hex(r), a.length, t(() => c(1, { transfer: [{}] }))]; },
  deep: () => { let o = {}; for (let i = 0; i < 3000; i++) o = { o }; let n = 0; for (o = c(o); o.o; o = o.o) n++; return n; },
};
