import assert from "node:assert";
import strict from "node:assert/strict";
import util, { callbackify, format, inspect, isDeepStrictEqual, promisify, types } from "node:util";
import { called, outcome, t } from "./helpers.js";

const cycle = () => { const a = { name: "a" }; a.self = a; return a; };
class Tool { id = 1; }
const values = () => ({
  date: new Date(0), regexp: /a/g, map: new Map([[1, { a: 2 }]]), set: new Set(["x"]), weakMap: new WeakMap(), weakSet: new WeakSet(), promise: Promise.resolve(1),
  bytes: new Uint8Array(2), buffer: Buffer.from("a"), view: new DataView(new ArrayBuffer(1)), memory: new ArrayBuffer(1), number: Object(1), bigint: Object(1n),
  symbol: Object(Symbol("s")), async: async function named() {}, generator: function* named() {}, proxy: new Proxy({}, {}), bare: Object.create(null),
});

export const aiTools = {
  format: () => [format("%s=%d %i %f %j %%", "n", "4", 5.5, "1.5", { a: 1 }, "more", [1]), format("%o", "a"), format(1, "a"), format("%s", 1n), format("%s %s", -0)],
  inspect: () => [
    ...Object.values(values()).map((value) => inspect(value)), inspect(cycle()), inspect(new Tool()), inspect(Tool), inspect([1, , "it's"]), inspect({ a: { b: { c: { d: 1 } } } }),
    inspect({ a: { b: 1 } }, { depth: 0 }), inspect(Array.from({ length: 30 }, (_, i) => i)), inspect({ get a() { return 1; }, [Symbol("s")]: 1 }), inspect(1, { colors: true }),
    inspect({ [inspect.custom]: () => "mine" }), inspect({ wait: new Promise(() => {}) }), inspect.defaultOptions.depth,
  ],
  types: () => Object.fromEntries(Object.entries({ ...values(), error: new TypeError(), fake: Object.create(Map.prototype), args: (function () { return arguments; })(), iterator: new Set().values() })
    .map(([name, value]) => [name, Object.keys(types).filter((is) => is !== "isEventTarget" && types[is](value)).sort().join()])),
  builtInClasses: () => [Date, Function, Number, RegExp].map((type) => [types.isProxy(type), inspect(type)]),
  async callbacks() {
    const double = (n, done) => (n < 0 ? done(new RangeError()) : done(null, n * 2));
    return [await promisify(double)(2), await outcome(promisify(double)(-1)), await promisify(setTimeout)(1, "late"), await promisify(setImmediate)("soon"), promisify(double).name,
      await called(callbackify(async (n) => n + 1), 1), await called(callbackify(() => Promise.reject(null))), t(() => promisify(1))];
  },
  others: () => [util.stripVTControlCharacters("\x1b[31ma\x1b[0m"), util.TextDecoder === TextDecoder, util.styleText("red", "a", { validateStream: false }), !!util.debuglog("x").enabled, util.toUSVString("\ud800")],
  equality: () => [
    [1, "1"], [NaN, NaN], [0, -0], [null, undefined], [[1, , 3], [1, undefined, 3]], [{ a: 1, b: 2 }, { b: 2, a: 1 }], [{ a: undefined }, { b: undefined }], [new Tool(), { id: 1 }], [[], {}],
    [cycle(), cycle()], [new Date(1), new Date(2)], [/a/g, /a/], [new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }])], [new Set([{ a: 1 }, { a: 1 }]), new Set([{ a: 1 }, { a: 2 }])],
    [new Map([[{}, 1]]), new Map([[{}, 1]])], [new Map([[1, 1]]), new Map([[1, 2]])], [new Uint8Array([1]), new Uint8Array([2])], [new Uint8Array(1), new Int8Array(1)],
    [new Error("a"), new Error("a")], [new Error("a", { cause: 1 }), new Error("a", { cause: 2 })], [new URL("a:b"), new URL("a:c")], [Object(1), Object(2)], [{ a: [1] }, { a: ["1"] }],
  ].map(([a, b]) => isDeepStrictEqual(a, b)),
  // Bun strays from Node's rules for the other loose cases.
  looseEquality: () => [[new Tool(), { id: 1 }], [NaN, NaN], [[1], [2]], [[], {}], [new Set([[1]]), new Set([[1]])]].map(([a, b]) => t(() => assert.deepEqual(a, b))),
  async assert() {
    const failure = (f) => { try { f(); } catch (e) { return [e.name, e.code, e.operator, e.generatedMessage, e instanceof assert.AssertionError].join(); } };
    const boom = () => { throw Object.assign(new RangeError("boom"), { code: "E" }); };
    const message = (f) => { try { f(); } catch (e) { return e.message; } };
    return [
      ...[() => assert(1), () => assert(0, "no"), () => assert.equal(1, "1"), () => strict.equal(1, "1"), () => strict.deepEqual([1], [2]), () => assert.match("a", /b/), () => assert.fail(),
        () => assert.throws(boom, RangeError), () => assert.throws(boom, TypeError), () => assert.throws(boom, /boom/), () => assert.throws(boom, { code: "E", message: /^b/ }),
        () => assert.throws(boom, { code: "F" }), () => assert.throws(boom, (e) => e.code === "E"), () => assert.throws(() => {}), () => assert.doesNotThrow(boom), () => assert.doesNotThrow(boom, TypeError),
        () => assert.ifError(null), () => assert.ifError(0), () => assert.ok(false, new TypeError())].map(failure),
      message(() => strict.equal(1, 2)), message(() => assert.equal(1, 2)), message(() => assert.throws(() => {}, TypeError)),
      await outcome(assert.rejects(async () => boom(), RangeError)), await outcome(assert.rejects(Promise.resolve())), await outcome(assert.doesNotReject(async () => boom())),
    ];
  },
};
