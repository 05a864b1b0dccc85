// Code that goja, or esbuild's lowering, runs wrongly without our repairs.
import * as early from "./modules/early.js";
import common from "./modules/common.cjs";
import prebuilt from "./modules/prebuilt.js";

const t = (f) => { try { return f(); } catch (e) { return "throws " + e.name; } };
const settle = (p) => p.then((v) => v, (e) => "rejects " + (e?.name ?? e));
const logged = (f) => async () => { const log = []; const result = await f((x) => log.push(x)); return [result ?? null, log]; };
const resource = (log, name) => ({ name, [Symbol.dispose]: () => log("dispose " + name) });
const asyncResource = (log, name) => ({ name, async [Symbol.asyncDispose]() { await 0; log("dispose " + name); } });
const Alias = globalThis["Pro" + "xy"];
const holey = () => [1, , 3].map((x) => x);

export const aiTools = {
  trap_arguments: async () => { const later = { async apply(f, self, a) { await null; return f(...a); } }; return [await new Proxy((a, b) => a * b, later)(6, 7), await Proxy.revocable((a, b) => a * b, later).proxy(2, 3), await new Alias(new Alias((a) => a, later), later)(5)]; },
  trap_arguments_kept: () => { const seen = [], P = new Proxy(class {}, { construct: (_, a) => (seen.push(a), {}) }), f = new Proxy(() => {}, { apply: (_, __, a) => void seen.push(a) }); new P(1, 2); new P(3, 4); f(5); f.call(null, 6); [7].forEach((x) => f(x)); f(); return seen; },
  trap_arguments_own: () => { const list = [1, 2], f = new Proxy(function () {}, { apply(_, __, a) { a[0] = 9; a.push(3); return a; }, construct(_, a) { a[1] = 8; return a; } }); return [f.apply(null, list), Reflect.apply(f, null, list), Reflect.construct(f, list), list]; },
  trap_handler_is_live: () => { const h = {}, p = new Proxy(() => "target", h), seen = [p()]; h.apply = function () { return this === h; }; seen.push(p()); h.apply = 1; seen.push(t(p)); h.get = (_, k) => k; h.has = () => true; h.ownKeys = () => ["length", "name"]; return [seen, p.x, "y" in p, Reflect.ownKeys(p)]; },
  proxy_class: () => { const { proxy, revoke } = Proxy.revocable(class {}, {}); revoke(); return [Proxy.name, Proxy.length, "prototype" in Proxy, t(() => Proxy({}, {})), t(() => new Proxy(1, {})), t(() => new Proxy(() => {}, 1)), t(() => ({}) instanceof proxy), typeof proxy]; },
  proxy_receiver: () => { class A { static get self() { return this; } } const P = new Proxy(A, {}); class B extends P {} return [P.self === P, B.self === B, RegExp[Symbol.species] === RegExp, /native code/.test(Function.prototype.toString.call(new Proxy(P, {})))]; },
  instanceof_alias: () => { class A {} class Other {} const P = new Alias(A, {}), Q = Reflect.construct(Alias, [A, { get: (a, k) => a[k] }]), R = new Alias(() => {}, { get: (a, k) => (k === "prototype" ? Other.prototype : a[k]) }); return [new A() instanceof P, new A() instanceof Q, new A() instanceof R, new Other() instanceof R, new A() instanceof P.bind(), 1 instanceof P, eval("new A() instanceof P"), new Function("a", "P", "return a instanceof P")(new A(), P)]; },
  instanceof_built_ins: () => { class D extends Date {} return [new D() instanceof Date, new Date() instanceof D, /a/ instanceof RegExp, Object(1) instanceof Number, t instanceof Function, Function instanceof Function, (1).constructor === Number, t.constructor === Function, String(Date).replace(/\s+/g, " ")]; },
  no_keys_of_ours: () => [/a/, new RegExp("b", "g"), eval("/c/"), new Date(0), new Intl.Locale("en"), new Intl.NumberFormat(), new WeakRef(t), new DisposableStack(), (async function* () {})()].map((o) => Reflect.ownKeys(o).map(String)).concat([Date, Number, RegExp, Function, Proxy].map((o) => Object.getOwnPropertySymbols(o).map(String))),
  lazy_descriptors: () => [Object.getOwnPropertyDescriptor(globalThis, "WeakRef"), Reflect.getOwnPropertyDescriptor(globalThis, "Map"), Object.getOwnPropertyDescriptors(Array).fromAsync, Object.getOwnPropertyDescriptor(RegExp.prototype, "flags")].map(Object.keys),
  frozen_regexp: () => { const r = Object.freeze(/a/); return [r.test("a"), Object.isFrozen(r), new RegExp(r, "g").source, Object.keys(Object.getOwnPropertyDescriptors(r))]; },

  dead_jumps: () => { const o = []; for (const b of [1, 2]) { o.push(() => b); if (1 > 2) { const z = b; o.push(() => z); if (z) continue; } if (null) { const z = b; o.push(() => z); if (z) break; } if ("a") o.push(() => 0); else { let z; o.push(() => z); continue; } if (void 0 && b) { const z = b; o.push(() => z); continue; } } return o.map((f) => f()); },
  dead_loops: () => { const o = []; outer: for (const b of [1, 2]) { o.push(() => b); while (-0) { const z = b; o.push(() => z); continue outer; } for (let i = b; 1 === 2; ) { o.push(() => i); break outer; } } return o.map((f) => f()); },
  cancelled_return: async () => [
    (() => { try { return 1; } finally { x: try { return 2; } finally { break x; } } })(),
    (() => { try { return 1; } finally { try { try { return 2; } finally { throw 0; } } catch {} } })(),
    (() => { try { return 1; } finally { try { return 2; } finally { for (;;) try { return 3; } finally { break; } } } })(),
    (() => { try { return 1; } finally { try { return; } finally { t(() => 1); } } })() ?? null,
    (() => { try { throw 1; } finally { try { return () => {}; } finally {} } })().name,
    await (async () => { try { return 1; } finally { do try { return await 2; } finally { continue; } while (false); } })(),
    await (async function* () { try { return 1; } finally { x: try { return 2; } finally { break x; } } })().next(),
  ],
  power_assignment: logged((log) => { const inner = { a: 27 }, o = { get b() { log("b"); return inner; } }, key = () => (log("key"), (inner.n = 2), (inner.n **= 0.5), "a"); o.b.a **= 1 / 3; o.b[key()] **= (o.b.n **= 4); o.b.a **= 2; class A { #p = 1.1; run() { (log("this"), this).#p **= 40; return this.#p; } } const heir = { __proto__: { s: 1.1 }, run() { return (super[(log("s"), "s")] **= 40); } }; return [inner, new A().run(), heir.run()]; }),

  dead_zone_at_top: () => [early.seen, common, prebuilt],
  dead_zone_when_lazy: async () => { const lazy = await import("./modules/lazy.js"); return [lazy.seen, lazy.after()]; },

  import_awaits: async () => { const name = async () => "./absent" + ".js".trim(); function* g() { return import(yield); } async function* h() { yield await import(await name()); } const i = g(); i.next(); return Promise.all([(async () => import(await name()))(), i.next("./absent.js").value, h().next(), import(/* a comment */ await name())].map((p) => p.then(() => "loads", () => "rejects"))); },
  import_evaluates_at_once: logged(async (log) => { const p = import((log("name"), "./absent" + ".js".trim())); log("after"); await p.catch(() => {}); }),
  import_options: async () => { const json = { with: { type: "json" } }, type = "json"; return (await Promise.all([import("./modules/a.json", {}), import("./modules/a.json", json), import("./modules/a.json", { with: {} }), import("./modules/a.json", { with: { type } }), import("./modules/a.json", undefined), import("./modules/a.json", { with: json.with },), import(`./modules/${"a".trim()}.json`, {})])).map((m) => m.default); },
  import_by_hand: () => { const __require = (x) => x, __toESM = (x, y) => [x, y]; return Promise.resolve().then(() => __toESM(__require("a"), 1)); },
  import_in_text: () => ["Promise.resolve().then(() => __toESM(__require(x)))", `
for (using a = r();;)
var x`],

  using_in_for: logged((log) => { let n = 0; again: for (using a = resource(log, "a"), b = resource(log, a.name + "b"); n < 3; n++) { for (;;) { log(b.name); if (n < 1) continue again; break again; } } log("after"); for (using c = null; ; ) return c; }),
  using_in_for_throws: logged((log) => { try { for (using a = resource(log, "a"), b = { [Symbol.dispose]() { throw "second"; } }; ; ) throw "first"; } catch (e) { log([e.name, e.error, e.suppressed]); } return t(() => { for (using a = resource(log, "c"), b = {}; ; ) break; }); }),
  await_using_in_for: logged(async (log) => { for (await using a = asyncResource(log, "a"), b = resource(log, "b"); ; ) { log("body"); break; } log("after"); async function* g() { for (await using c = asyncResource(log, "c"); ; ) yield c.name; } for await (const x of g()) { log(x); break; } log("end"); }),

  async_generator_kinds: () => { async function* declared() {} const expression = async function* () {}, o = { async *m() {}, async *[Symbol.asyncIterator]() {}, plain() {} }; class A { async *m() {} static async *s() {} *sync() {} } return [declared, expression, o.m, o[Symbol.asyncIterator], o.plain, A.prototype.m, A.s, A.prototype.sync].map((f) => [Object.prototype.toString.call(f), f.constructor.name, /^async\s*(function\s*)?\*/.test(f), f instanceof Function]).concat([declared.name, expression.name, A.name]); },
  async_iterator_prototype: () => { const generators = Object.getPrototypeOf(async function* () {}).prototype, iterators = Object.getPrototypeOf(generators), own = Object.create(iterators); return [generators.isPrototypeOf((async function* () {})()), own[Symbol.asyncIterator]() === own, "next" in iterators]; },
  super_in_async_generator: async () => { class A { get x() { return 1; } m() { return this.y; } } class B extends A { y = 2; async *g() { yield [super.x, (() => super["m"]())(), "super.x"]; } } return new B().g().next(); },

  function_is_repaired: async () => [
    new Function("a", "c", "return [a?.b(...c), 1, a?.b.c?.(...c).d, c.concat?.(...c), delete a?.b(...c).d]")(null, [2]),
    await new (async () => {}).constructor("a", "return [0, a?.b(...await [1]), 2]")(),
    [...(function* () {}).constructor("a", "yield a ** 40")(1.1)],
    Function("const o = []; for (const b of [1]) { o.push(() => b); if (1 > 2) { const z = b; o.push(() => z); if (z) continue } } return o.length")(),
    Function("return /(?<a>[\\p{L}--[a-z]])/dv.exec('aB').indices.groups.a")(),
  ],
  function_class: () => { class F extends Function {} const f = new F("a", "b = 2", "return a + b // end"), Async = (async () => {}).constructor; return [f(1), f instanceof F, f.name, f.length, String(Function("a", "b", "c")), Function()() ?? null, Function("return this")() === globalThis, Function("with ({ a: 1 }) return a")(), Function("return '\ud800'")().charCodeAt(0), Async.name, Async("") instanceof Async, Object.getPrototypeOf(Async) === Function, ...["}, function () {", "return /(/", "let a; let a", "}); (function () {"].map((body) => t(() => Function(body)))]; },
  powers_in_eval: () => { const local = 27; return ["27 ** (1/3)", "local**(1/3)", "((20) + (7)) ** ((1) / (3))", "'ä'.length; -(27 ** (1/3) ** 1.0)", "(27 ** (1/3)) ** 4.5 + 2 ** -1", "1\n27 ** [1/3][0]", "(() => {return(27)**(1/3)})()", "String(2n ** 70n)", "[27].map((x) => x) ** Math.abs(1 / 3)", "let i = 26; ++i ** (1/3)", "`${27 ** (1/3)}`", "4 /** a */ ** /* b */ 0.5", "'**' + 2 ** 5"].map((code) => eval(code)).concat((0, eval)("27 ** (1/3)")); },
  eval_keeps_working: () => { const local = 2; return [eval("for (;;) { if (true) break } local"), eval("(() => { try { return 1 } finally { return local } })()"), eval(5), t(() => eval("(")), eval("null?.a(1)") ?? null]; },

  hidden_holes: () => { const grown = () => { const a = [1, 2, 3]; a.length = 1; a[2] = 3; a.pop(); a[2] = 4; return a; }, popped = () => { const a = [1, 2]; a.pop(); a.pop(); a.length = 1; a.push(3); return a; }; return [holey, grown, popped].map((a) => [...[a().with(0, 5), a().toSorted(), a().toReversed(), a().toSpliced(0, 0), Array.from(a()), Array.of.apply(null, a()), Reflect.construct(Array, a())].map(Object.keys), String(Math.max.apply(null, a())), Reflect.apply("".concat, "", a()), a().includes(undefined)]); },
  shift_of_a_hole: () => { const a = [, 1].map((x) => x); return [typeof a.shift(), a]; },
  number_from_text: () => ["0x-1", "0X+1f", " 0b-1 ", "\u00a00o-7", "0x1f", "-0x1", "-00", "-0.0", "-001", "1e3", "", "0x"].map((s) => [Number(s), 1 / Number(s), +new Number(s), isNaN(s), isFinite(s), [s].map(Number)].join()),
  number_class: () => { class N extends Number {} return [Number(), Number(5n), Number(new Date(3)), new N("2") + 1, new N() instanceof N, Number.isInteger(1), Number.name, t(() => Number(Symbol()))]; },
  radix_text: () => { let seed = 1, sum = 0; const next = () => (seed = (seed * 48271) % 2147483647) / 2147483647; for (let i = 0; i < 3000; i++) for (const c of (i % 5 ? (next() - 0.3) * 10 ** ((i % 23) - 9) : 2 ** -(i % 70) + (i % 3)).toString(2 + (i % 35))) sum = (sum * 31 + c.charCodeAt(0)) % 1000000007; return [sum, (0.5).toString(3), (1.5).toString(3), (0.1).toString(7), (-255.75).toString(16), (5e-324).toString(36).length, (1e21).toString(7), t(() => (0.5).toString(1))]; },
  long_strings: () => [t(() => "x".repeat(2 ** 31)), t(() => "abcd".repeat(2 ** 30)), t(() => "".padEnd(2 ** 32)), t(() => "a".padStart(2 ** 40, "b")), "".repeat(2 ** 40), "a".padEnd(2 ** 40, ""), t(() => "a".repeat(Infinity))],
  deep_json: () => { const wrap = (text) => "[".repeat(300) + text + "]".repeat(300), sources = []; JSON.parse(wrap('1.0, "\\ud83d\\udd27\\""'), (_, v, { source }) => (source && sources.push(source), v)); return [sources, JSON.parse(wrap('"\\ud83d\\udd27"')).flat(300), t(() => JSON.parse(wrap("1,")))]; },
};
