// The WebAssembly namespace, after https://webassembly.github.io/spec/js-api/.
import { bytesOf, isBinary } from "../../web/src/lib/bytes";
import { expose } from "../../web/src/lib/interface";

/** What Go knows about one of our objects. */
type Handle = { readonly handle: unique symbol };

/** The numbers are those of the binary format. */
const enum Kind { Table = 1, Memory, Global }
const valueTypes = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c, anyfunc: 0x70, funcref: 0x70, externref: 0x6f };
const { anyfunc, funcref, externref } = valueTypes;

interface Limits { initial: number; maximum: number; hasMaximum: boolean }
type Descriptor = Record<string, unknown>;

declare const native: {
  validate(bytes: Uint8Array): boolean;
  compile(bytes: Uint8Array): Handle;
  describe(module: Handle): [imports: [module: string, name: string, kind: string][], exports: [name: string, kind: string][]];
  customSections(module: Handle, name: string): ArrayBuffer[];
  /** Takes the values of the imports, and returns those of the exports, in the module's order. */
  instantiate(module: Handle, imports: unknown[]): unknown[];
  define(object: object, description: { kind: Kind; type?: number; mutable?: boolean } & Partial<Limits>, first?: unknown): Handle;
  buffer(memory: Handle): ArrayBuffer;
  growMemory(memory: Handle, delta: number): number;
  length(table: Handle): number;
  getElement(table: Handle, index: number): unknown;
  setElement(table: Handle, index: number, ...value: unknown[]): void;
  growTable(table: Handle, delta: number, ...value: unknown[]): number;
  getValue(global: Handle): unknown;
  setValue(global: Handle, value: unknown): void;
};

/** The objects of one class, which no prototype can feign. */
class Brand<Held = Handle> extends WeakMap<object, Held> {
  constructor(readonly name: string) { super(); }
  of(object: unknown) {
    const held = this.get(object as object);
    if (!held) throw new TypeError(`Expected a WebAssembly.${this.name}`);
    return held;
  }
}

const modules = new Brand("Module"), instances = new Brand<object>("Instance"), functions = new Brand("Function");
const tables = new Brand("Table"), memories = new Brand("Memory"), globals = new Brand("Global");

function errorClass(name: string) {
  function WasmError(message?: string, options?: ErrorOptions): Error {
    return Reflect.construct(Error, [message, options], new.target ?? WasmError);
  }
  const hidden = (value: unknown) => ({ value, writable: true, configurable: true });
  WasmError.prototype = Object.create(Error.prototype, { constructor: hidden(WasmError), name: hidden(name), message: hidden("") });
  return Object.setPrototypeOf(Object.defineProperties(WasmError, { name: { value: name }, length: { value: 1 } }), Error) as ErrorConstructor;
}

export const CompileError = errorClass("CompileError"), LinkError = errorClass("LinkError"), RuntimeError = errorClass("RuntimeError");

const isObject = (value: unknown): value is Descriptor => Object(value) === value;

function moduleBytes(source: unknown) {
  if (!isBinary(source)) throw new TypeError(`Expected a module's bytes, as import bytes from "./module.wasm" with { type: "bytes" } gives them`);
  return source.byteLength === 0 ? new Uint8Array(0) : bytesOf(source);
}

function unsigned(name: string, value: unknown) {
  const number = Math.trunc(+(value as number));
  if (!(number >= 0 && number < 2 ** 32)) throw new TypeError(`The ${name} must be a number from 0 to 2 ** 32 - 1`);
  return number + 0;
}

function checkDescriptor(descriptor: unknown): asserts descriptor is Descriptor {
  if (!isObject(descriptor)) throw new TypeError("Expected a descriptor object");
}

function limitsOf(descriptor: Descriptor, mostInitial: number, mostMaximum: number): Limits {
  if (`${descriptor.address ?? "i32"}` !== "i32") throw new TypeError("Plugins do not have 64-bit addresses (memory64)");
  const initial = unsigned("initial size", descriptor.initial), given = descriptor.maximum;
  const hasMaximum = given !== undefined, maximum = hasMaximum ? unsigned("maximum size", given) : mostMaximum;
  if (initial > Math.min(maximum, mostInitial)) throw new RangeError(`The initial size may be at most ${Math.min(maximum, mostInitial)}`);
  if (maximum > mostMaximum) throw new RangeError(`The maximum size may be at most ${mostMaximum}`);
  return { initial, maximum, hasMaximum };
}

function typeOf(name: unknown, types: Record<string, number>) {
  const key = `${name}`;
  if (!Object.hasOwn(types, key)) throw new TypeError(`The type must be one of ${Object.keys(types).join(", ")}`);
  return types[key];
}

function orDefault(value: unknown, type: number) {
  if (value !== undefined || type === externref) return value;
  return type === funcref ? null : type === valueTypes.i64 ? 0n : 0;
}

function checkImportObject(imports: unknown): asserts imports is Descriptor | undefined {
  if (imports !== undefined && !isObject(imports)) throw new TypeError("The imports must be an object");
}

/** Reads the imports now, and returns the step that links them and fills in an instance. */
function prepare(module: unknown, imports: unknown) {
  const handle = modules.of(module), [wanted, offered] = native.describe(handle);
  checkImportObject(imports);
  const values = wanted.map(([from, name]) => {
    const members = imports?.[from];
    if (!isObject(members)) throw new TypeError(`The module imports from "${from}", so the imports need an object of that name`);
    return members[name];
  });
  return (instance: Instance) => {
    const exports = Object.create(null);
    native.instantiate(handle, values).forEach((value, i) => (exports[offered[i][0]] = value));
    instances.set(instance, Object.freeze(exports));
    return instance;
  };
}

class Module {
  constructor(source: unknown) { modules.set(this, native.compile(moduleBytes(source))); }
  static imports(of: unknown) { return native.describe(modules.of(of))[0].map(([module, name, kind]) => ({ module, name, kind })); }
  static exports(of: unknown) { return native.describe(modules.of(of))[1].map(([name, kind]) => ({ name, kind })); }
  static customSections(of: unknown, name: unknown) {
    if (arguments.length < 2) throw new TypeError("Expected a module and the name of a section");
    return native.customSections(modules.of(of), `${name}`);
  }
}

class Instance {
  constructor(module: unknown, imports: unknown = undefined) { prepare(module, imports)(this); }
  get exports() { return instances.of(this); }
}

class Memory {
  constructor(descriptor: unknown) {
    checkDescriptor(descriptor);
    const limits = limitsOf(descriptor, 2 ** 16, 2 ** 16);
    if (descriptor.shared) throw new TypeError("Plugins do not have threads (shared memory): use a build without");
    memories.set(this, native.define(this, { kind: Kind.Memory, ...limits }));
  }
  grow(delta: unknown) { return native.growMemory(memories.of(this), unsigned("growth", delta)); }
  get buffer() { return native.buffer(memories.of(this)); }
}

class Table {
  constructor(descriptor: unknown, value: unknown = undefined) {
    checkDescriptor(descriptor);
    const type = typeOf(descriptor.element, { anyfunc, funcref, externref });
    tables.set(this, native.define(this, { kind: Kind.Table, type, ...limitsOf(descriptor, 10_000_000, 2 ** 32 - 1) }, orDefault(value, type)));
  }
  get length() { return native.length(tables.of(this)); }
  grow(delta: unknown, ...value: unknown[]) { return native.growTable(tables.of(this), unsigned("growth", delta), ...value); }
  get(index: unknown) { return native.getElement(tables.of(this), unsigned("index", index)); }
  set(index: unknown, ...value: unknown[]) { native.setElement(tables.of(this), unsigned("index", index), ...value); }
}

class Global {
  constructor(descriptor: unknown, value: unknown = undefined) {
    checkDescriptor(descriptor);
    const mutable = !!descriptor.mutable, type = typeOf(descriptor.value, valueTypes);
    globals.set(this, native.define(this, { kind: Kind.Global, type, mutable }, orDefault(value, type)));
  }
  valueOf() { return native.getValue(globals.of(this)); }
  get value() { return native.getValue(globals.of(this)); }
  set value(value) { native.setValue(globals.of(this), value); }
}

const classes = { Module, Instance, Memory, Table, Global };
expose(classes);
for (const [name, { prototype }] of Object.entries(classes)) Object.defineProperty(prototype, Symbol.toStringTag, { value: `WebAssembly.${name}` });
for (const name of ["imports", "exports", "customSections"]) Object.defineProperty(Module, name, { enumerable: true });

async function instantiate(source: unknown, imports: unknown = undefined) {
  checkImportObject(imports);
  const isModule = modules.has(source as object), module = isModule ? source : new Module(source);
  // The caller goes on before the module starts, and may still fill in the imports that go with bytes.
  if (!isModule) await undefined;
  const link = prepare(module, imports);
  await undefined;
  const instance = link(Object.create(Instance.prototype));
  return isModule ? instance : { module, instance };
}

async function download(source: unknown) {
  const response = await source;
  if (!(response instanceof Response)) throw new TypeError("Expected a Response, or a promise of one");
  if (!response.ok) throw new TypeError(`The response has the status ${response.status}`);
  if (response.headers.get("content-type")?.toLowerCase() !== "application/wasm") throw new TypeError("The response's Content-Type must be application/wasm");
  return response.arrayBuffer();
}

export const WebAssembly = {
  async compile(source: unknown) { return new Module(source); },
  instantiate,
  validate(source: unknown) { return native.validate(moduleBytes(source)); },
  async compileStreaming(source: unknown) { return new Module(await download(source)); },
  async instantiateStreaming(source: unknown, imports: unknown = undefined) { return instantiate(await download(source), imports); },
};
for (const [name, value] of Object.entries({ ...classes, CompileError, LinkError, RuntimeError })) {
  Object.defineProperty(WebAssembly, name, { value, writable: true, configurable: true });
}
Object.defineProperty(WebAssembly, Symbol.toStringTag, { value: "WebAssembly", configurable: true });

// Go calls the rest.

export function held(value: object) { return functions.get(value) ?? tables.get(value) ?? memories.get(value) ?? globals.get(value); }
export function hold(exported: Function, handle: Handle) { functions.set(exported, handle); }
export function toInt64(value: bigint) { return BigInt.asIntN(64, value); }
export function refuseTransfer() { throw new TypeError("The buffer of a WebAssembly.Memory cannot be transferred"); }

export function wrap(kind: Kind, handle: Handle) {
  const [brand, { prototype }] = kind === Kind.Table ? [tables, Table] : kind === Kind.Memory ? [memories, Memory] : [globals, Global];
  const object = Object.create(prototype);
  brand.set(object, handle);
  return object;
}
