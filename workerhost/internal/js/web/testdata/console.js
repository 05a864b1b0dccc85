class Tool { id = 1; }
const cycle = { name: "a" };
cycle.self = cycle;
const unreadable = Proxy.revocable({}, {});
unreadable.revoke();

export const aiTools = {
  levels() { for (const method of ["log", "info", "debug", "warn", "error"]) console[method](method); },
  primitives() { console.log("a", 1.5, -0, 2n, true, null, undefined, Symbol("s")); console.log(); },
  directives() { console.log("%s|%d|%i|%f|%o|%j|%c|%%|%z|%s", "a", "1", 2.5, "3.5", [1], { b: 2 }, "css"); console.log("100%%"); },
  objects() { console.log({ a: [1, , "x"], "b-c": new Tool(), get lazy() { throw new Error("ran"); }, f() {}, Tool }, cycle, unreadable.proxy); },
  builtIns() { console.log(new Map([[1, new Set(["a"])]]), new Date(0), /a/g, new Uint8Array([1]), Buffer.from("a"), Promise.resolve(1), new URL("a:b"), Object.create(null)); },
  depth() { console.log({ a: { b: { c: { d: { e: { f: 1 } } } } } }); },
  errors() { console.log({ failure: Object.assign(new RangeError("far", { cause: 1 }), { code: "E" }) }); },
  groups() { console.group("a"); console.warn("b"); console.groupEnd(); console.groupEnd(); console.log("c"); },
  counters() { console.count(); console.count(); console.countReset(); console.count(); console.assert(true); console.assert(0, "%d left", 1); console.timeEnd("t"); },
  table() { console.table([{ d: 6, name: "mill" }, { d: 12.5 }]); },
  uncaught() {
    const target = new EventTarget();
    target.addEventListener("x", () => { throw new Error("listener"); });
    target.dispatchEvent(new Event("x"));
    queueMicrotask(() => { throw new Error("microtask"); });
    setTimeout(() => { throw new Error("timer"); });
    return new Promise((resolve) => setTimeout(resolve));
  },

  stack() { console.error(new TypeError("boom")); console.trace("here"); },
  huge() {
    const long = "x".repeat(1e6);
    let wide = [long];
    for (let i = 0; i < 5; i++) wide = Array(1000).fill(wide);
    for (const value of [long, wide, new Array(2 ** 32 - 1), new Uint8Array(1e6), new Error(long)]) console.log(value, value);
    console.table(Array(1e5).fill({ long }));
  },
};
