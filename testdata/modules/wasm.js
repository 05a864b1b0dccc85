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

  grow({ megabytes }) {
    for (let i = 0; i < megabytes * 16; i++) wasm.fill(1)
    return wasm.memory.buffer.byteLength >> 20
  },
  churn() {
    for (let i = 0; i < 60; i++) {
      const own = start(() => own)
      own.fill(160)
    }
    return "done"
  },
}
