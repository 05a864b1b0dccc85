// The benchmark puts the drilling-order example's WebAssembly here, as base64.
const bytes = Uint8Array.from(atob("KERNEL"), (letter) => letter.charCodeAt(0))
const kernel = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports

export const aiTools = {
  run({ count }) {
    const coordinates = new Float64Array(kernel.memory.buffer, kernel.coordinatesAddress(), 2 * count)
    for (let i = 0, seed = 1; i < coordinates.length; i++) coordinates[i] = (seed = (seed * 16807) % 2147483647) % 1000
    kernel.plan(count)
    return { ok: true, last: new Int32Array(kernel.memory.buffer, kernel.pathAddress(), count)[count - 1] }
  },
}
