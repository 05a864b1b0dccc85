// Each .wasm file here is its .wat neighbour: npx -p wabt wat2wasm --enable-tail-call --enable-extended-const NAME.wat
import callsBytes from "./calls.wasm" with { type: "bytes" };
import linkedBytes from "./linked.wasm" with { type: "bytes" };
import memoryBytes from "./memory.wasm" with { type: "bytes" };
import numbersBytes from "./numbers.wasm" with { type: "bytes" };
import referencesBytes from "./references.wasm" with { type: "bytes" };

const { Module, Instance, Memory, Table, Global } = WebAssembly;
const exportsOf = (bytes, imports) => new Instance(new Module(bytes), imports).exports;
const show = (value) => (typeof value === "bigint" ? `${value}n` : Object.is(value, -0) ? "-0" : Array.isArray(value) ? value.map(show) : String(value));
const attempt = (run) => { try { return show(run()); } catch (error) { return `throws ${error.name}`; } };
const attempts = (...runs) => runs.map(attempt);
const rejection = (promise) => promise.then(() => "fulfilled", (error) => error.name);

const numbers = () => exportsOf(numbersBytes);
const calls = (imports) => exportsOf(callsBytes, { "./imports.js": { started() {}, back: (n) => n, pair() {}, ...imports } });
const memory = (grown = () => {}) => exportsOf(memoryBytes, { env: { grown } });
const references = (map = (value) => value) => exportsOf(referencesBytes, { env: { map } });
const linked = ({ shared = new Global({ value: "i64", mutable: true }), imported = (n) => -n, ...env } = {}) => exportsOf(linkedBytes, {
  env: { memory: new Memory({ initial: 1, maximum: 4 }), table: new Table({ element: "anyfunc", initial: 4 }), base: 0, ...env }, other: { shared }, "": { imported },
});
const inputs = [0, -0, -1, 1.9, -1.9, 2 ** 31, 2 ** 32 + 5, 2 ** 53, -(2 ** 63), 1e21, 2 ** 64 + 4096, 1e300, NaN, Infinity, "12", "x", true, null, undefined, { valueOf: () => 7 }, [], 1n, Symbol()];

export const aiTools = {
  i32: () => { const { i32 } = numbers(); return inputs.map((value) => attempt(() => i32(value))); },
  f32: () => { const { f32 } = numbers(); return inputs.map((value) => attempt(() => f32(value))); },
  f64: () => { const { f64 } = numbers(); return inputs.map((value) => attempt(() => f64(value))); },
  i64: () => { const { i64 } = numbers(); return [...inputs, -1n, 2n ** 63n, -(2n ** 63n), 2n ** 64n + 3n, -(2n ** 70n) - 1n].map((value) => attempt(() => i64(value))); },
  functions() {
    const { add, plus, swap, count, lanes, vector } = numbers();
    return attempts(() => [add.name, add.length, add === plus, add(1), add(1, 2, 3)], () => swap(1, 2.5, 3n), () => count(1e7, 0), () => lanes(5), vector, () => new add());
  },
  traps() {
    const { divide, truncate, unreachable, depth } = numbers();
    return attempts(() => divide(1, 0), () => divide(-(2 ** 31), -1), () => truncate(NaN), unreachable, () => divide(6, 3), () => depth(-1), () => depth(5000));
  },
  errors: () => ["CompileError", "LinkError", "RuntimeError"].map((name) => {
    const Class = WebAssembly[name], error = new Class("m", { cause: 1 });
    class Own extends Class {}
    return [Class.name, `${error}`, error.cause, error instanceof Error, Class("m") instanceof Class, new Own() instanceof Own, Object.keys(error), `${new Class()}`];
  }),
  shape() {
    const instance = new Instance(new Module(numbersBytes));
    class Own extends Memory {}
    return [
      `${WebAssembly}`, `${instance}`, `${new Module(numbersBytes)}`, Object.isFrozen(instance.exports), Object.getPrototypeOf(instance.exports), Object.keys(instance.exports),
      Reflect.ownKeys(instance), Object.keys(Table.prototype).sort(), Object.keys(Module).sort(), [Module, Instance, Memory, Table, Global].map((Class) => [Class.name, Class.length]),
      new Own({ initial: 0 }).buffer.byteLength, attempts(() => Memory({ initial: 1 }), () => Memory.prototype.buffer, () => Table.prototype.get.call(new Memory({ initial: 1 }), 0)),
    ];
  },
  outline() {
    const custom = (name, ...data) => [0, 1 + name.length + data.length, name.length, ...new TextEncoder().encode(name), ...data];
    const module = new Module(new Uint8Array([...linkedBytes, ...custom("a", 1, 2), ...custom("b"), ...custom("a", 3)]));
    const sections = (name) => Module.customSections(module, name).map((buffer) => [...new Uint8Array(buffer)]);
    return [Module.imports(module).map(({ module, name, kind }) => [module, name, kind]), Module.exports(module).map(({ name, kind }) => [name, kind]), sections("a"), sections("b"), sections("c")];
  },
  sources() {
    const padded = new Uint8Array([9, ...numbersBytes, 9]), wrong = numbersBytes.slice();
    wrong[wrong.length - 2] = 0x1a;
    const sources = [numbersBytes.slice().buffer, padded.subarray(1, -1), new DataView(padded.buffer, 1, numbersBytes.length), padded, wrong, numbersBytes.subarray(0, 99), new ArrayBuffer(0), [...numbersBytes], "text", undefined];
    return sources.map((source) => attempts(() => WebAssembly.validate(source), () => new Module(source)));
  },
  async promises() {
    const bytes = numbersBytes.slice(), both = WebAssembly.instantiate(bytes), order = [], late = {};
    bytes.fill(0);
    const { module, instance } = await both;
    const started = WebAssembly.instantiate(callsBytes, late);
    late["./imports.js"] = { started: () => order.push("start"), back() {}, pair() {} };
    order.push("caller");
    await started;
    return [
      module instanceof Module, instance.exports.add(1, 2), (await WebAssembly.instantiate(module)) instanceof Instance, (await WebAssembly.compile(numbersBytes)) instanceof Module, order,
      await rejection(WebAssembly.compile(bytes)), await rejection(WebAssembly.compile("text")), await rejection(WebAssembly.instantiate(callsBytes)), await rejection(WebAssembly.instantiate(module, 1)),
    ];
  },
  async streaming() {
    const response = (type, status = 200) => new Response(numbersBytes, { status, headers: { "content-type": type } });
    const { module, instance } = await WebAssembly.instantiateStreaming(Promise.resolve(response("application/wasm")));
    const sources = [response("application/wasm"), response("text/html"), response("application/wasm", 404), numbersBytes];
    return [module instanceof Module, instance.exports.add(1, 2), await Promise.all(sources.map((source) => rejection(WebAssembly.compileStreaming(source))))];
  },
  imports() {
    const seen = [], own = calls({ back(...all) { seen.push(this, all); return "4"; }, pair: (wide, narrow) => new Set([wide * 2n, narrow]) });
    return attempts(() => own.through(3), own.pair, () => own.back(2), () => seen, calls({ pair: () => [1n] }).pair, calls({ pair: () => 1 }).pair, calls({ pair: () => [1, 1] }).pair,
      () => calls({ back: new Proxy((n) => n + 1, {}) }).through(1), () => calls({ back: Math.abs }).through(-2), () => calls({ back: class {} }).through(1));
  },
  reentry() {
    const own = calls({ back: (n) => (n > 0 ? own.through(n - 1) : 0) }), { add } = numbers();
    return [own.through(500), add({ valueOf: () => add(10, 20) }, { valueOf: () => add(1, 2) })];
  },
  exceptions() {
    const caught = (run) => { try { run(); } catch (error) { return error; } };
    const thrown = [new RangeError("mine"), 42, undefined, null, { unwind: true }].map((value) => {
      const own = calls({ back(n) { if (n === 0) throw value; return own.through(n - 1); } });
      return caught(() => own.through(3)) === value;
    });
    const rescuing = calls({ back(n) { if (n === 0) throw 1; try { return rescuing.through(n - 1); } catch { return 100; } } });
    const { unreachable } = numbers();
    return [thrown, rescuing.through(2), caught(() => calls({ back: () => unreachable() }).through(1)).name, caught(() => calls({ started() { throw "start"; } })), caught(() => calls({ back: () => null.x }).through(1)).name];
  },
  growth() {
    const own = memory(), first = own.memory.buffer, view = new Uint8Array(first);
    view[70] = 9;
    const before = [own.memory === own.again, first === own.memory.buffer, own.load(70), view[8]];
    const steps = [own.grow(1), first.byteLength, view.length, view[70], own.memory.buffer.byteLength, own.load(70)], second = own.memory.buffer;
    return [before, steps, own.memory.grow(0), second.byteLength, own.grow(5000), attempts(() => own.memory.grow(5000), () => own.memory.grow(-1), () => own.load(2 * 65536), () => own.memory.buffer.transfer())];
  },
  growthKeepsEveryByte() {
    const own = memory(), at = (page) => page * 65536 + ((page * 7919) % 65536);
    for (let page = 1; page < 300; page++) {
      page % 2 ? own.grow(1) : own.memory.grow(1);
      own.store(at(page), (page % 255) + 1);
    }
    const bytes = new Uint8Array(own.memory.buffer);
    return Array.from({ length: 299 }, (_, i) => i + 1).filter((page) => bytes[at(page)] !== (page % 255) + 1 || bytes[at(page) - 1] !== 0);
  },
  growthDuringACall() {
    const own = memory(() => { own.memory.grow(50); new Uint8Array(own.memory.buffer)[3e6] = 77; });
    return own.loadAfterCall(3e6);
  },
  descriptors: () => attempts(
    ...[undefined, {}, { initial: -1 }, { initial: 2, maximum: 1 }, { initial: 70000 }, { initial: 1, maximum: 70000 }, { initial: "1.5" }].map((each) => () => new Memory(each).buffer.byteLength),
    ...[{ initial: 1 }, { element: "i32", initial: 1 }, { element: "anyfunc", initial: 2, maximum: 1 }, { element: "anyfunc", initial: 1 }, { element: "externref", initial: 1 }].map((each) => () => new Table(each).get(0)),
    ...["i32", "i64", "f32", "f64", "externref", "anyfunc", "v128", "toString"].map((value) => () => new Global({ value }).value),
  ),
  globals() {
    const { constant, wide, counter, step } = numbers(), own = new Global({ value: "f32", mutable: true }, 0.1);
    return attempts(() => constant + 1, () => (constant.value = 1), () => wide.value, () => (step(), counter.value), () => ((counter.value = 2n ** 63n - 1n), step(), counter.value), () => (counter.value = 1), () => own.value, () => ((own.value = "2"), own.valueOf()));
  },
  linking() {
    const env = { memory: new Memory({ initial: 1, maximum: 4 }), table: new Table({ element: "anyfunc", initial: 4 }), shared: new Global({ value: "i64", mutable: true }, 5n) };
    const a = linked(env), b = linked({ ...env, base: new Global({ value: "i32" }, 2), imported: a.double }), buffer = env.memory.buffer;
    a.step(), b.step();
    return attempts(
      () => [a.memory === env.memory, b.table === env.table, b.shared === env.shared, b.imported === a.double, env.shared.value, b.derived.value, ...new Uint8Array(buffer, 0, 4)],
      () => [env.table.get(0) === a.double, env.table.get(1) === a.imported, env.table.get(2) === b.double, env.table.get(1)(4), env.table.get(3)(4)],
      () => [a.indirect(2, 21), b.indirect(1, 3), b.grow(1), buffer.byteLength, a.grow(1), env.memory.buffer.byteLength],
    );
  },
  linkingExports() {
    const first = memory(), { counter } = numbers(), { functions } = references(), second = linked({ memory: first.memory, shared: counter, table: functions });
    second.step(), second.grow(1);
    return attempts(() => [first.load(0), first.load(65536), counter.value, functions.get(0) === second.double, linked({ memory: second.memory }).grow(1)]);
  },
  linkErrors: () => attempts(
    () => exportsOf(linkedBytes), () => exportsOf(linkedBytes, {}), () => new Instance({}),
    ...[
      { memory: {} }, { memory: new Memory({ initial: 1 }) }, { memory: new Memory({ initial: 0, maximum: 1 }) }, { table: new Memory({ initial: 1 }) },
      { table: new Table({ element: "externref", initial: 2 }) }, { table: new Table({ element: "anyfunc", initial: 1 }) }, { base: "1" }, { base: 1n },
      { base: new Global({ value: "i32", mutable: true }) }, { base: new Global({ value: "f32" }) }, { shared: 1n }, { imported: 1 }, { imported: numbers().add }, { base: 3 }, { base: 65536 },
    ].map((change) => () => linked(change)),
  ),
  functionTables() {
    const own = references(), table = own.functions, { i32, add } = numbers();
    return attempts(
      () => [table.length, table.get(0)(5, 3), table.get(0) === own.secret(), table.get(1)], () => own.installed(1), () => table.get(2), () => table.set(1, () => 1), () => table.set(2, null),
      () => (table.set(1, i32), [own.installed(8), table.get(1) === i32]), () => (own.install(add), table.get(1) === add), () => own.installed(1),
      () => (own.install(calls({ back: (n) => n * 3 }).back), own.installed(5)), () => (table.set(1), table.get(1)),
      () => [table.grow(1, add), table.get(2) === add], () => table.grow(1), () => new Table({ element: "anyfunc", initial: 2 }, add).get(1)(1, 2), () => new Global({ value: "anyfunc" }, add).value === add,
    );
  },
  externrefs() {
    const own = references((value) => (own.same({}), [value])), values = [{}, null, undefined, 0, NaN, "text", 1n, Symbol(), () => {}], [a, b, c] = [{}, {}, {}];
    own.put(1, a), own.hide(b, c);
    for (let i = 0; i < 100; i++) own.same({});
    const [mapped, kept] = own.both(a);
    return [
      values.map((value) => Object.is(own.same(value), value)), values.map((value) => own.isNull(value)), mapped[0] === a, kept === a, own.values.get(1) === a, own.hidden()[0] === b, own.hidden()[1] === c,
      attempts(() => own.values.get(0), () => [own.values.grow(2), own.values.get(5)], () => (own.values.set(0, "set"), own.values.get(0)), () => new Table({ element: "externref", initial: 2 }, "first").get(1)),
    ];
  },
};
