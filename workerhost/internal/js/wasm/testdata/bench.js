import calling, { through } from "./calls.wasm";
import * as imports from "./imports.js";
import { add } from "./numbers.wasm";
import references from "./references.wasm";

const { same } = new WebAssembly.Instance(references, { env: { map() {} } }).exports;

export function call(n) { for (let i = 0; i < n; i++) add(i, 1); }
export function callAndImport(n) { for (let i = 0; i < n; i++) through(i); }
export function externref(n) { for (let i = 0; i < n; i++) same(imports); }
export function instantiate(n) { for (let i = 0; i < n; i++) new WebAssembly.Instance(calling, { "./imports.js": imports }); }
