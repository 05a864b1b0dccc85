const cyclic = () => { const a = []; a.push(a); return a }

export const aiTools = {
  ping: () => "pong",

  endlessLoop() { for (;;); },
  async endlessMicrotasks() { for (;;) await null },
  async loopAfterAwait() { await new Promise((resolve) => setTimeout(resolve, 1)); for (;;); },
  endlessBuiltin() { const a = []; a[2 ** 32 - 2] = 1; for (;;) a.indexOf(2) },
  consoleFlood() { for (;;) console.log("x".repeat(1000)) },
  endlessGetter: () => ({ get value() { for (;;); } }),
  endlessMessage() { throw { get message() { for (;;); } } },
  loopInTimer() { setTimeout(() => { for (;;); }, 1); return "started" },

  hugeBuffer: () => new Uint8Array(2 ** 30).fill(1).length,
  growingBuffers() { for (const kept = []; ;) kept.push(new Uint8Array(2 ** 20).fill(1)) },
  leakInTimer() { const kept = []; setInterval(() => kept.push(new Uint8Array(2 ** 23).fill(1)), 1); return "started" },
  churn() {
    const live = Array.from({ length: 100 }, () => new Uint8Array(2 ** 20).fill(1))
    for (let i = 0; i < 400; i++) live[i % 100] = new Uint8Array(2 ** 20).fill(2)
    return live.length
  },

  recursion() { const f = (n) => f(n + 1) + 1; return f(0) },
  async recursionAfterAwait() { await new Promise((resolve) => setTimeout(resolve, 1)); return aiTools.recursion() },
  cyclicFlat: () => cyclic().flat(Infinity),

  throwsNull() { throw null },
  async throwsAfterAwait() { await null; throw new Error("no stock") },
  throwsInTimer: () => new Promise(() => setTimeout(() => { throw new Error("in a timer") }, 1)),
  cyclicResult: cyclic,
  undefinedResult() {},
  bigintResult: () => ({ n: 1n }),
  hugeResult: () => new Array(400).fill("x".repeat(2 ** 20)),
}
