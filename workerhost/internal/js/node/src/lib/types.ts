// util.types. Each test asks the engine, so that no prototype or string tag can mislead it.
declare const native: {
  /** The built-in type of an object. */
  kind(value: object): string;
  promiseState(value: unknown): unknown;
};

const isObject = (value: unknown): value is object => Object(value) === value;
const kind = (name: string) => (value: unknown) => isObject(value) && native.kind(value) === name;
const tagged = (...tags: string[]) => (value: unknown) => isObject(value) && tags.includes((value as any)[Symbol.toStringTag]);
const never = () => false;

/** A built-in method throws for any object but its own kind. */
function accepted(method: Function) {
  return (value: unknown) => {
    try {
      return isObject(value) && (method.call(value), true);
    } catch {
      return false;
    }
  };
}

const typedArrayName = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)!.get!;
const typedArrays = "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64".split(" ");
const isTypedArray = (value: unknown) => ArrayBuffer.isView(value) && typedArrayName.call(value) !== undefined;

const boxes = {
  isNumberObject: kind("Number"),
  isStringObject: kind("String"),
  isBooleanObject: kind("Boolean"),
  isBigIntObject: (value: unknown) => value instanceof BigInt && accepted(BigInt.prototype.valueOf)(value),
  isSymbolObject: (value: unknown) => value instanceof Symbol && accepted(Symbol.prototype.valueOf)(value),
};

export const types = {
  ...boxes,
  ...Object.fromEntries(typedArrays.map((name) => [`is${name}Array`, (value: unknown) => ArrayBuffer.isView(value) && typedArrayName.call(value) === `${name}Array`])),
  isTypedArray,
  isBoxedPrimitive: (value: unknown) => Object.values(boxes).some((is) => is(value)),
  isArrayBufferView: ArrayBuffer.isView,
  isDataView: (value: unknown) => ArrayBuffer.isView(value) && !isTypedArray(value),
  isArrayBuffer: kind("ArrayBuffer"),
  isAnyArrayBuffer: kind("ArrayBuffer"),
  isArgumentsObject: kind("Arguments"),
  isDate: kind("Date"),
  isRegExp: (value: unknown) => kind("RegExp")(value) || (value instanceof RegExp && !kind("Proxy")(value)),
  isNativeError: kind("Error"),
  // Some built-in classes are repaired with one.
  isProxy: (value: unknown) => kind("Proxy")(value) && !([Date, Function, Number, RegExp] as unknown[]).includes(value),
  isMap: (value: unknown) => value instanceof Map && accepted(Map.prototype.has)(value),
  isSet: (value: unknown) => value instanceof Set && accepted(Set.prototype.has)(value),
  isWeakMap: accepted(WeakMap.prototype.has),
  isWeakSet: accepted(WeakSet.prototype.has),
  isPromise: (value: unknown) => native.promiseState(value) !== undefined,
  isAsyncFunction: tagged("AsyncFunction", "AsyncGeneratorFunction"),
  isGeneratorFunction: tagged("GeneratorFunction", "AsyncGeneratorFunction"),
  isGeneratorObject: tagged("Generator", "AsyncGenerator"),
  isMapIterator: tagged("Map Iterator"),
  isSetIterator: tagged("Set Iterator"),
  isModuleNamespaceObject: tagged("Module"),
  isCryptoKey: tagged("CryptoKey"),
  isKeyObject: tagged("KeyObject"),
  isExternal: never,
  isSharedArrayBuffer: never,
};
