// Each of these must cross the boundary as JSON.stringify would give it.
class Part { constructor() { this.own = 1 } get inherited() { return 2 } }
const shared = { a: 1 }
export const values = [
  0, -0, 1e21, 1e-7, 123456789012345680000, 2 ** 53, -1.5e-9, 0.1 + 0.2, NaN, -Infinity, true, null,
  "\u0000\u001f\"\\\b\f\n\r\t\u007f<>&\u2028ä🔧", "\ud83d", "a\udc00\ufffd🔧\ud83d", { "\ud83d": 1, "\ufffd": 2 },
  [undefined, () => 1, Symbol(), , 1], { a: undefined, b() {}, c: Symbol(), d: 1, [Symbol()]: 2 }, { b: 1, 2: 1, a: 1, 1: 1 },
  new Date(0), new Date(NaN), { key: { toJSON: (key) => key } }, [{ toJSON: (key) => typeof key + key }], { gone: { toJSON() {} } },
  Object(1), Object("s"), Object(false), new Map([[1, 2]]), new Set([1]), Object.setPrototypeOf(new Int8Array(1), null), new Error("e"), /r/, new Uint8Array(2), new Part(), Object.create(null),
  new Proxy([1, { a: 2 }], {}), new Proxy({ a: [1] }, {}), (function () { return arguments })(1), { raw: JSON.rawJSON("1e1000") },
  Object.defineProperty({ get shown() { return 1 } }, "hidden", { value: 2 }), Object.assign([1], { extra: 2 }), [shared, shared],
]
export const texts = values.map((value) => JSON.stringify(value))
