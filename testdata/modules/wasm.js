import compiled from "./wasm.wasm"

const start = (back = () => {}) => new WebAssembly.Instance(compiled, { host: { back } }).exports
const wasm = start(() => wasm.back())

export const aiTools = {
  ping: () => "pong",

  spin() { console.log("spinning"); wasm.spin() },
  spinInTimer() { setTimeout(wasm.spin, 1); return "started" },
  longCalls() { for (;;) wasm.work(2_000_000_000n) },

  hog: () => wasm.hog(16),
  hogAtOnce: () => wasm.hog(16384),
  hogTable: () => wasm.hogTable(),
  hugeMemory: () => new Uint8Array(new WebAssembly.Memory({ initial: 16384 }).buffer).fill(1).length,
  recursion: () => wasm.recurse(),
  recursionThroughJavaScript: () => wasm.back(),

  garbage: () => Array.from({ length: 150 }, () => new Uint8Array(2 ** 20).fill(1)).length,
  grow({ megabytes }) {
    new Uint8Array(wasm.memory.buffer)[5] = 7
    for (let i = 0; i < megabytes * 16; i++) wasm.fill(1)
    const bytes = new Uint8Array(wasm.memory.buffer)
    for (let at = 65536; at < bytes.length; at += 4095) if (bytes[at] !== 1) return `lost byte ${at}`
    if (bytes[5] !== 7 || bytes[4096] !== 0) return "changed the first page"
    return wasm.memory.buffer.byteLength >> 20
  },
  churn() {
    for (let i = 0; i < 30; i++) {
      const own = start(() => own)
      own.fill(i % 3 ? 160 : 900)
    }
    return "done"
  },
}
