// Deep equality, by the rules in Node's documentation of assert. The published ports take
// objects for equal that differ only in a private field, such as two URLs, or in an error's cause.
import { types } from "./lib/types";

declare const native: { kind(value: object): string; sameBytes(a: Uint8Array, b: Uint8Array): boolean };

const tagOf = (value: object) => Object.prototype.toString.call(value);
const isEnumerable = (object: object, key: PropertyKey) => Object.prototype.propertyIsEnumerable.call(object, key);
const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const bytesOf = (value: ArrayBufferView | ArrayBuffer) =>
  ArrayBuffer.isView(value) ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : new Uint8Array(value);

class Comparison {
  /** The pairs that are being compared. One that comes up again is part of a cycle. */
  #open = new Map<object, object[]>();

  constructor(readonly strict: boolean) {}

  equal(a: any, b: any): boolean {
    if (Object.is(a, b)) return true;
    if (!isObject(a) || !isObject(b)) return !this.strict && !isObject(a) && !isObject(b) && a == b;
    if (tagOf(a) !== tagOf(b) || (this.strict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b))) return false;
    const partners = this.#open.get(a) ?? [];
    if (partners.includes(b)) return true;
    this.#open.set(a, [...partners, b]);
    const equal = this.#contents(a, b) && this.#properties(a, b);
    this.#open.set(a, partners);
    return equal;
  }

  #contents(a: any, b: any) {
    if (Array.isArray(a)) return a.length === b.length;
    if (!this.strict && /^\[object Float/.test(tagOf(a))) return a.length === b.length && a.every((item: number, i: number) => item === b[i]);
    if (ArrayBuffer.isView(a) || types.isArrayBuffer(a)) return native.sameBytes(bytesOf(a), bytesOf(b));
    if (types.isDate(a) || types.isBoxedPrimitive(a)) return native.kind(a) === native.kind(b) && Object.is(a.valueOf(), b.valueOf());
    if (types.isRegExp(a)) return String(a) === String(b) && a.lastIndex === b.lastIndex;
    if (a instanceof Error) {
      return Object.hasOwn(a, "cause") === Object.hasOwn(b, "cause") && ["name", "message", "cause", "errors"].every((key) => this.equal((a as any)[key], b[key]));
    }
    if (types.isSet(a)) return types.isSet(b) && this.#unordered(a, b, (item) => b.has(item) && a.has(item));
    if (types.isMap(a)) return types.isMap(b) && this.#unordered(a, b, ([key]) => b.has(key) && a.has(key) && this.equal(a.get(key), b.get(key)));
    if (/^\[object URL(SearchParams)?\]$/.test(tagOf(a))) return String(a) === String(b);
    return !/^\[object (Promise|WeakMap|WeakSet)\]$/.test(tagOf(a));
  }

  /** Only the items that are not in both as they are need a search for their like. */
  #unordered(a: Set<any>, b: Set<any>, inBoth: (item: any) => boolean) {
    if (a.size !== b.size) return false;
    const left = [...a].filter((item) => !inBoth(item));
    if (left.length === 0) return true;
    const right = [...b].filter((item) => !inBoth(item)).reverse();
    return left.every((item) => {
      const at = right.findLastIndex((other) => this.equal(item, other));
      return at >= 0 && right.splice(at, 1);
    });
  }

  #keys(object: object) {
    const names = ArrayBuffer.isView(object) ? [] : Object.keys(object);
    return this.strict ? [...names, ...Object.getOwnPropertySymbols(object).filter((key) => isEnumerable(object, key))] : names;
  }

  #properties(a: any, b: any) {
    const keys = this.#keys(a);
    return keys.length === this.#keys(b).length && keys.every((key) => isEnumerable(b, key) && this.equal(a[key], b[key]));
  }
}

export const isDeepEqual = (a: unknown, b: unknown, strict: boolean) => new Comparison(strict).equal(a, b);
