import { currentCall } from "@cadcamfun/plugin-sdk/tool"

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
const spinFor = (ms) => { for (const end = Date.now() + ms; Date.now() < end;); }
const id = Math.random()
const held = []
let calls = 0, heard = "nothing", gate, openGate, atTopLevel
try { currentCall() } catch (error) { atTopLevel = error.message }

export const aiTools = {
  count: () => ++calls,
  worker: () => id,
  heard: () => heard,
  atTopLevel: () => atTopLevel,
  work({ ms }) { spinFor(ms); return ++calls },
  endless() {
    console.log("spinning")
    for (;;);
  },
  untilAborted() {
    const { signal } = currentCall(), either = AbortSignal.any([signal])
    console.log("spinning")
    while (!either.aborted);
    return heard = signal.reason.name
  },
  startWebAssembly: () => !!new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))),
  listen: () => new Promise((resolve) => {
    currentCall().signal.onabort = ({ target }) => resolve(heard = target.reason.name)
    console.log("listening")
  }),
  async wait({ ms }) {
    console.log("waiting")
    await sleep(ms)
    return ++calls
  },
  async afterGate({ ms }) {
    await (gate ??= new Promise((resolve) => { openGate = resolve }))
    spinFor(ms)
    return ++calls
  },
  open() { openGate(); return null },
  async steps({ count }) {
    await sleep(1)
    for (let i = 1; i <= count; i++) currentCall().progress(i, count, `step ${i}`)
    return count
  },
  badProgress: () => currentCall().progress("half"),
  async talk() {
    await sleep(1)
    console.log("during")
    setTimeout(() => console.log("after"), 1)
    return null
  },
  fail: () => ({}).diameter.toFixed(2),
  length: ({ items }) => items.length,
  async lengthLater(given) { await sleep(50); return given.items.length },
  hold: ({ mb }) => held.push(new Uint8Array(mb << 20).fill(1)),
}
