import { checkFunction, checkInteger, coded, refusing, USE_A_PACKAGE, wrongType } from "./lib/errors";
import { lazily, load, named, script, web, type Callback } from "./lib/host";
import { types } from "./lib/types";

declare const native: { callers(count: number): object[] };

// Many packages import this module only for inherits or promisify, so the large script behind these waits.
const inspect = named("inspect", Object.assign((...args: unknown[]) => script("inspect").inspect(...args), { custom: Symbol.for("nodejs.util.inspect.custom") }));
for (const key of ["defaultOptions", "colors", "styles"]) {
  Object.defineProperty(inspect, key, {
    get: () => Reflect.get(script("inspect").settings, key),
    set: (value) => Reflect.set(script("inspect").settings, key, value),
  });
}

function inherits(child: Function, parent: Function) {
  if (child == null) throw wrongType("ctor", "of type function", child);
  if (parent?.prototype === undefined) throw wrongType("superCtor", "of type function", parent);
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

const custom = Symbol.for("nodejs.util.promisify.custom");

function promisify(original: Function & { [custom]?: Function }) {
  checkFunction("original", original as unknown);
  if (original[custom]) return original[custom];
  for (const name of ["setTimeout", "setImmediate"] as const) if (original === web("timers")[name]) return load("timers/promises")[name];
  function promising(this: unknown, ...args: unknown[]) {
    return new Promise((resolve, reject) => original.call(this, ...args, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value))));
  }
  return Object.defineProperties(promising, { ...Object.getOwnPropertyDescriptors(original), [custom]: { value: promising, configurable: true } } as {});
}

function callbackify(original: (...args: unknown[]) => Promise<unknown>) {
  checkFunction("original", original);
  return function (this: unknown, ...args: unknown[]) {
    const last = args.pop();
    checkFunction("last argument", last);
    const callback: Callback = (...outcome) => load("process").nextTick(() => last.apply(this, outcome));
    const falsy = (reason: unknown) => Object.assign(coded(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value"), { reason });
    original.apply(this, args).then((value) => callback(null, value), (error) => callback(error || falsy(error)));
  };
}

function deprecate(original: Function, message: string) {
  let warned = false;
  function deprecated(this: unknown, ...args: unknown[]) {
    if (!warned) load("process").emitWarning(message, "DeprecationWarning");
    warned = true;
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

// A plugin's output is no terminal, so it gets colours only if it insists.
function styleText(style: string | string[], text: string, options?: { validateStream?: boolean }) {
  if (typeof text !== "string") throw wrongType("text", "of type string", text);
  const codes = [style].flat().map((name) => {
    const pair = (script("inspect").settings as any).colors[name];
    if (!pair) throw coded(TypeError, "ERR_INVALID_ARG_VALUE", `The argument 'format' is not a style. Received '${name}'`);
    return pair as [number, number];
  });
  return options?.validateStream === false ? codes.reduceRight((inner, [on, off]) => `\x1b[${on}m${inner}\x1b[${off}m`, text) : text;
}

// NODE_DEBUG is never set.
const debuglog = () => Object.assign(() => {}, { enabled: false });
const isType = (type: string) => (value: unknown) => typeof value === type;

export const util = lazily({
  types, inspect, inherits, callbackify, deprecate, styleText, debuglog, debug: debuglog,
  promisify: Object.assign(promisify, { custom }),
  format: (...args: unknown[]) => script("inspect").format(...args),
  formatWithOptions: (...args: unknown[]) => script("inspect").formatWithOptions(...args),
  stripVTControlCharacters: (text: string) => script("inspect").stripVTControlCharacters(text),
  isDeepStrictEqual: (a: unknown, b: unknown) => script("equal").isDeepEqual(a, b, true),
  getCallSites: (count: unknown = 10) => native.callers(typeof count === "number" ? checkInteger("frameCount", count, 1, 200) : 10),
  toUSVString: (value: unknown) => `${value}`.toWellFormed(),
  aborted: async (signal: AbortSignal) => void (signal.aborted || (await load("events").once(signal, "abort"))),
  // Node has dropped these, and Bun and older packages have not.
  _extend: (target: object, source: unknown) => (typeof source === "object" ? Object.assign(target, source) : target),
  isArray: Array.isArray,
  isBoolean: isType("boolean"),
  isBuffer: (value: unknown) => web("buffer").Buffer.isBuffer(value),
  isDate: types.isDate,
  isError: (value: unknown) => value instanceof Error || types.isNativeError(value),
  isFunction: isType("function"),
  isNull: (value: unknown) => value === null,
  isNullOrUndefined: (value: unknown) => value == null,
  isNumber: isType("number"),
  isObject: (value: unknown) => typeof value === "object" && value !== null,
  isPrimitive: (value: unknown) => Object(value) !== value,
  isRegExp: types.isRegExp,
  isString: isType("string"),
  isSymbol: isType("symbol"),
  isUndefined: isType("undefined"),
  ...refusing("util", "parseArgs parseEnv MIMEType MIMEParams diff getSystemErrorMap getSystemErrorName getSystemErrorMessage", USE_A_PACKAGE),
}, {
  TextEncoder: () => web("encoding").TextEncoder,
  TextDecoder: () => web("encoding").TextDecoder,
});

export { util as sys, types as "util/types" };
