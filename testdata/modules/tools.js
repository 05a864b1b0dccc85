const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
let calls = 0
const started = []
const gates = []

export const aiTools = {
  echo: async (args) => args,
  count: () => ++calls,
  arity() { return arguments.length },
  sleep: async ({ ms, value = null }) => { await sleep(ms); return value },
  wait: () => new Promise((resolve) => gates.push(resolve)),
  open: () => gates.splice(0).map((resolve) => resolve("opened")).length,
  waiting: () => gates.length,
  mark: ({ name }) => started.push(name),
  marks: () => started,
  busy: ({ ms }) => { console.log("busy"); for (const end = Date.now() + ms; Date.now() < end;); return "done" },
  spin() { console.log("spinning"); for (;;); },
  hang: () => new Promise(() => {}),
  fail() { throw new RangeError("no stock") },
  bytes: ({ size }) => new Uint8Array(size),
  big: ({ size }) => "x".repeat(size),
  size: ({ text }) => text.length,
  deep: ({ levels }) => Array.from({ length: levels }).reduce((inner) => [inner], 0),
  thenable: () => ({ then: (resolve) => resolve(7) }),
  zone: () => new Date(Date.UTC(2026, 6, 1)).getTimezoneOffset(),
  log: ({ lines }) => { for (let i = 0; i < lines; i++) console.info(`line ${i}`); return lines },
  async strayRejection() { Promise.reject(new Error("late")); await sleep(1); return 2 },
  async manyRejections() {
    const rejected = Array.from({ length: 5 }, (_, i) => Promise.reject(`reason ${i}`))
    await Promise.allSettled([rejected[1], rejected[3]])
    return 0
  },
  overflowWhenOpened: () => aiTools.wait().then(function f() { f() }),
  garbage() { let n = 0; for (let i = 0; i < 5e5; i++) n += [i, { i }].length; return n },
  throwLater() { setTimeout(() => { throw new Error("afterwards") }, 1); return 3 },
}

export default { aiTools: { ofDefault: () => "default", count: () => "hidden" } }
