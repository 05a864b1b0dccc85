import { readFileSync } from "node:fs"
import { folders, hosts, secrets, storage } from "@cadcamfun/plugin-sdk/tool"
import { edition } from "./lib/edition.js"

// (module (func (export "spin") (loop (br 0))))
const endless = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 7, 8, 1, 4, 115, 112, 105, 110, 0, 0, 10, 9, 1, 7, 0, 3, 64, 12, 0, 11, 11)
const worker = Math.random()

const looks = {
  edition: () => edition,
  note: () => readFileSync(new URL("./lib/note.txt", import.meta.url), "utf8"),
  stock: async () => (await fetch(`${hosts.erp}/stock.txt?key=${secrets.key}`)).text(),
  file: ({ path }) => folders.parts.text(path),
  worker() {
    for (const end = Date.now() + 1000; Date.now() < end; );
    return worker
  },
  hog() {
    for (const kept = []; ; ) kept.push(new Array(1e5).fill(kept.length))
  },
  wasmHog() {
    for (const memory = new WebAssembly.Memory({ initial: 1 }); ; ) memory.grow(160), new Uint8Array(memory.buffer).fill(1)
  },
  async spin() {
    const { instance } = await WebAssembly.instantiate(endless)
    console.log("spinning")
    await new Promise((go) => setTimeout(go, 50))
    instance.exports.spin()
  },
}

export const aiTools = {
  look: (input) => looks[input.at](input),
  async save({ path }) {
    await folders.parts.write(path, "draft")
    await folders.parts.write(path, "G0 X0")
    await folders.parts.write("scrap.nc", "")
    await folders.parts.remove("scrap.nc")
    storage.set("saved", String(Number(storage.get("saved") ?? 0) + 1))
    return `${storage.get("saved")} saved, in ${await folders.parts.list()}`
  },
}
