// What has no equal on Bun, so it is checked from Go.
import compiled, { through, pair } from "./calls.wasm";
import { starts } from "./imports.js";
import * as unlinked from "./memory.wasm";
import bytes from "./references.wasm" with { type: "bytes" };

const references = new WebAssembly.Module(bytes);
const start = (map = () => {}) => new WebAssembly.Instance(references, { env: { map } }).exports;
const kept = start(), watched = {};
const watch = (name, value) => ((watched[name] = new WeakRef(value)), value);

function makeCycle() {
  const cycle = start(() => cycle);
  cycle.put(0, watch("instance", cycle));
}

export const aiTools = {
  async imports() {
    const late = await import("./numbers.wasm");
    return [through(2), starts, `${pair()[0]}`, compiled instanceof WebAssembly.Module, Object.keys(unlinked), unlinked.default instanceof WebAssembly.Module, late.add(1, 2)];
  },
  overheard() {
    const { set } = WeakMap.prototype, seen = [];
    WeakMap.prototype.set = function (key, value) { seen.push(value); return set.call(this, key, value); };
    const made = [new WebAssembly.Module(bytes), new WebAssembly.Memory({ initial: 0 }), start()];
    WeakMap.prototype.set = set;
    return [seen.length > 10, seen.filter((value) => value !== made[2]).flatMap(Object.getOwnPropertyNames)];
  },
  drop() {
    kept.same(watch("passed", {}));
    kept.put(0, watch("stored", {}));
    kept.put(1, watch("replaced", {}));
    kept.put(1, {});
    makeCycle();
    const lender = new WebAssembly.Instance(compiled, { "./imports.js": { started() {}, back: watch("lent", (n) => n + 1), pair() {} } });
    kept.install(lender.exports.through);
    return null;
  },
  alive: () => [Object.keys(watched).filter((name) => watched[name].deref()), kept.installed(20)],
};
