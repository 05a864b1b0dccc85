const t = (f) => { try { return f(); } catch (e) { return "throws " + e.name; } };
const rejection = (promise) => promise.then(() => "resolved", (e) => "rejects " + (e?.name ?? e));
const tag = (value) => Object.prototype.toString.call(value);
const fail = (value) => () => { throw value; };
const rows = () => Array.from({ length: 50 }, (_, id) => ({ id, rank: id % 3 }));

export const aiTools = {
  largeFill: () => [Uint8Array, Int16Array, Float64Array].map((Type) => {
    const whole = new Type(5003);
    whole.subarray(1, -1).fill(-1.5);
    return [whole[0], whole[1], whole[5002], new Set(whole.subarray(1, -1)).size, [...new Type(2).fill(3)]];
  }),
  weak_ref: () => { const o = {}, s = Symbol(); return [new WeakRef(o).deref() === o, new WeakRef(s).deref() === s, tag(new WeakRef(o)), WeakRef.name, t(() => new WeakRef(1)), t(() => new WeakRef(Symbol.for("a"))), t(() => WeakRef(o))]; },
  finalization_registry: () => { const r = new FinalizationRegistry(() => {}), o = {}; return [r.register(o, 1, o) ?? null, r.unregister(o), r.unregister(o), t(() => r.register(o, o)), t(() => r.register(1, 2)), t(() => r.unregister(1)), t(() => new FinalizationRegistry())]; },
  suppressed_error: () => [new SuppressedError(1, 2, "m"), SuppressedError(1, 2)].map((e) => [e.error, e.suppressed, String(e), e instanceof Error, e instanceof SuppressedError, Error.isError(e), Object.keys(e)]),
  disposable_stack: () => { const l = [], s = new DisposableStack(); s.use({ n: "use", [Symbol.dispose]() { l.push(this.n); } }); s.use(null); l.push(s.adopt("adopt", (v) => l.push(v))); s.defer(() => l.push("defer")); { using m = s.move(); l.push(s.disposed, m.disposed); s.dispose(); } return [l, tag(s), t(() => s.defer(() => {})), t(() => s.move()), t(() => new DisposableStack().use({})), t(() => new DisposableStack().use(1)), t(() => new DisposableStack().defer(1))]; },
  disposal_errors: () => { const s = new DisposableStack(); [1, 2, 3].forEach((n) => s.defer(fail(n))); try { s.dispose(); } catch (e) { return [e.name, e.error, e.suppressed.error, e.suppressed.suppressed]; } },
  using_errors: () => { try { using _ = { [Symbol.dispose]: fail(1) }; throw 2; } catch (e) { return [e instanceof SuppressedError, e.error, e.suppressed]; } },
  async_disposable_stack: async () => { const l = []; { await using s = new AsyncDisposableStack(); s.use({ [Symbol.dispose]: () => l.push("sync") }); s.use({ async [Symbol.asyncDispose]() { await 0; l.push("async"); } }); s.defer(async () => { await 0; await 0; l.push("defer"); }); } const s = new AsyncDisposableStack(); s.defer(() => Promise.reject("no")); return [l, await rejection(s.disposeAsync()), await rejection(s.disposeAsync())]; },
  from_async: () => Promise.all([Array.fromAsync((async function* () { yield 1; yield 2; })(), async (x, i) => x * 10 + i), Array.fromAsync(new Set([Promise.resolve(1)])), Array.fromAsync({ length: 2, 0: Promise.resolve("a"), 1: "b" }), Array.fromAsync("a🔧"), Array.fromAsync(5), rejection(Array.fromAsync(null)), rejection(Array.fromAsync([], 1)), rejection(Array.fromAsync([Promise.reject("no")]))]),
  from_async_closes: async () => { let closed = false; await rejection(Array.fromAsync((function* () { try { yield 1; } finally { closed = true; } })(), fail(1))); return closed; },
  from_async_subclass: async () => { class List extends Array {} const { fromAsync } = Array; return [(await List.fromAsync([1])) instanceof List, await fromAsync([1])]; },
  keyed_promises: () => Promise.all([Promise.allKeyed({ a: Promise.resolve(1), b: 2 }), Promise.allSettledKeyed({ a: Promise.reject(1) }), rejection(Promise.allKeyed({ a: Promise.reject("no") })), rejection(Promise.allKeyed(1))]),
  iterator_additions: () => { const i = () => [1, 2, NaN].values(); return [i().chunks(2).toArray(), i().windows(2).toArray(), i().windows(5).toArray(), i().windows(5, "allow-partial").toArray(), i().includes(NaN), i().includes(1, 1), i().join(), [null, 1].values().join("-"), t(() => i().chunks(0)), t(() => i().chunks("2")), t(() => i().windows(1, "x")), t(() => i().includes(1, -1))]; },
  descending_sort_is_stable: () => [rows().sort((a, b) => -(a.rank - b.rank)), rows().toSorted((a, b) => -1 * (a.rank - b.rank))].map((l) => l.map((r) => r.id).join()),
  odd_comparators: () => [(a, b) => a > b, (a, b) => a < b, () => NaN, () => {}, (a, b) => String(a - b), new Proxy((a, b) => a - b, {}), Math.min.bind(null, 0, 0), fail(new RangeError()), null].map((f) => t(() => [3, 1, 4, 2].sort(f))),
  parse_int: () => [["123456789012345678901234567890"], [" -98765432109876543210987mm", 10], ["9007199254740993"], ["0xffffffffffffffffff"], ["11111111111111111111111", 16], ["9".repeat(400)], ["12px"], [""], [1e20]].map((a) => String(parseInt(...a))).concat(Number.parseInt === parseInt),
  replaced_functions_look_built_in: () => [[Array.prototype, "sort"], [JSON, "parse"], [Date, "parse"], [Date.prototype, "setHours"], [globalThis, "parseInt"], [globalThis, "Date"]].map(([o, k]) => [o[k].name, o[k].length, Object.keys(o).includes(k), /native code/.test(Function.prototype.toString.call(o[k]))]),

  // goja has these itself. They stand here so that an upgrade cannot lose one unseen.
  grouping: () => [Object.groupBy([1, 2, 3], (x) => x % 2), [...Map.groupBy([1, 2], (x) => x > 1)], new Map().getOrInsertComputed(1, (x) => x + 1), [...new Set([1, 2]).symmetricDifference(new Set([2, 3]))]],
  iterator_helpers: () => [[1, 2, 3].values().drop(1).flatMap((x) => [x, x]).take(3).toArray(), [...Iterator.concat([1], [2])], [...Iterator.zip([[1], [2]])]],
  binary: () => { const b = new ArrayBuffer(2), c = b.transfer(4); return [b.detached, c.byteLength, new Uint8Array([1, 255]).toBase64({ alphabet: "base64url" }), [...Uint8Array.fromHex("01ff")], new Float16Array([1.337])[0], Math.sumPrecise([0.1, 0.2, 0.3])]; },
  number_text: () => [(1.005).toFixed(2), (2.5).toFixed(0), (1.45).toPrecision(2), (25).toExponential(0), (0.1).toString(3), (1e21).toString(36), ...["0b11", "1_0", "inf", "0x1p3", "1e400", "\u00a01"].map((s) => String(Number(s))), String(1e20 | 0), String(3 ** 40)],
  shift_long: () => {
    const long = () => Array.from({ length: 40 }, (_, i) => i), queue = long(), holed = long(), frozen = Object.freeze(long());
    delete holed[0];
    delete holed[2];
    let sum = 0, refused;
    while (queue.length) sum += queue.shift();
    try { frozen.shift(); } catch (error) { refused = error.name; }
    return [sum, typeof holed.shift(), 1 in holed, holed.length, refused, frozen.length, new Proxy(long(), {}).shift()];
  },
  countedNumbersAreEqual() {
    const counted = [];
    for (let x = Math.ceil(-0.5); x < 3; x++) counted.push(x);
    let fromText = "3";
    fromText--;
    const names = new Map([[0, "a"], [1, "b"], [2, "c"]]);
    return [...counted, fromText].map((x) => [
      names.get(x), names.has(x), names.getOrInsert(x, "new"), new Map(names).set(x, "").size, new Map(names).delete(x), new Map([[x, 1]]).has(2),
      new Set([x, 1, 2]).size, new Set([1]).has(x), new Set([1]).delete(x), Map.groupBy([x, 1], (n) => n).size, [x].includes(1), [x].includes(0), Object.is(1, x),
    ]);
  },
  includesNumbers: () => [[NaN].includes(NaN), [1, 2].includes(1, 1), [1, 2].includes(2, -1), ["1"].includes(1), [, 1].includes(undefined), Map.prototype.set.length],
  includesHoles: () => { const reused = [1, 2]; reused.length = 0; reused[2] = 3; return [Array(2).map(() => 1).includes(undefined), reused.includes(undefined), reused.includes(undefined, 2), [1].includes(), [].includes.call(new Proxy({}, { get: () => 1 }), 1)]; },
  typedCopyStaysInItsView: () => [[2, 0], [-1, 0, 3], [0, 2], [1], [3, -4, -1], [9, 0], [1, 3, 2], [-Infinity, 1, Infinity]].map((range) => {
    const whole = Int16Array.of(1, 2, 3, 4, 5, 6, 7, 8);
    whole.subarray(1, 5).copyWithin(...range);
    return whole.join("");
  }),
  typedSort: () => [Int8Array.of(1, 2, 3, 4).sort((a, b) => -((a >> 1) - (b >> 1))).join(), Int8Array.of(1, 3, 2).toSorted((a, b) => a > b).join()],
};
