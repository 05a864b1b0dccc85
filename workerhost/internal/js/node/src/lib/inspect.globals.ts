// What "node-inspect-extracted" finds in place of these globals. As it loads, it lists the members
// of Atomics and of async generators' prototypes, which goja lacks, and later uses none of them.
const real = native.global;
declare const native: { global: typeof globalThis };

const global = Object.create(real, { Atomics: { value: {} } });
const { getPrototypeOf, getOwnPropertyDescriptor } = real.Reflect;

// goja's own refuses a Proxy, and RegExp is one.
function hasInstance(this: Function, value: object) {
  return Object.prototype.isPrototypeOf.call(this.prototype, value);
}

const reflect = Object.create(real.Reflect, Object.getOwnPropertyDescriptors({
  getPrototypeOf: (value?: object) => getPrototypeOf(value ?? Object.create(Object.create({}))),
  getOwnPropertyDescriptor: (holder: object, key: PropertyKey) => (key === Symbol.hasInstance ? { value: hasInstance } : getOwnPropertyDescriptor(holder, key)),
}));

// It tells the built-in classes from a plugin's by their names.
for (const name of Object.getOwnPropertyNames(real)) if (!Object.hasOwn(global, name)) Object.defineProperty(global, name, { get: () => Reflect.get(real, name) });

export { global as globalThis, reflect as Reflect };
