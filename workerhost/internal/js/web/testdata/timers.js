import { sleep, t, tag } from "./helpers.js";

export const aiTools = {
  equal_timers_keep_their_order: async () => { const l = []; for (let i = 0; i < 50; i++) setTimeout(() => l.push(i), 0); await sleep(0); return l.join(); },
  jobs_run_between_timers: async () => { const l = []; setTimeout(() => { l.push("a"); queueMicrotask(() => l.push("job")); }); setTimeout(() => l.push("b")); await sleep(1); return l; },
  microtask_order: async () => { const l = []; Promise.resolve().then(() => l.push(1)); queueMicrotask(() => { l.push(2); queueMicrotask(() => l.push(4)); }); Promise.resolve().then(() => l.push(3)); l.push(0); await sleep(0); return l; },
  arguments: () => Promise.all([new Promise((r) => setTimeout((...a) => r(a), 0, 1, 2)), new Promise((r) => setImmediate((...a) => r(a), 3))]),
  odd_delays: () => Promise.all([-1, NaN, "2", null, 2 ** 31, 1.5].map((ms) => new Promise((r) => setTimeout(r, ms, true)))),
  interval: () => new Promise((r) => { let n = 0; const h = setInterval(() => { if (++n === 3) { clearInterval(h); setTimeout(() => r(n), 5); } }, 1); }),
  clearing: async () => { const l = [], f = () => l.push("ran"); clearTimeout(setTimeout(f)); clearTimeout(+setTimeout(f)); clearInterval(setTimeout(f)); clearTimeout(String(setInterval(f))); clearImmediate(setImmediate(f)); setTimeout(f).close(); for (const x of [undefined, null, {}, -1]) clearTimeout(x); await sleep(2); return l; },
  handle: () => { const h = setTimeout(() => {}), r = [h.constructor.name, h.hasRef(), h.unref() === h, h.hasRef(), h.ref().hasRef(), Number.isInteger(+h), JSON.stringify(h)]; clearTimeout(h); return r; },
  refresh_after_firing: () => new Promise((r) => { let n = 0; const h = setTimeout(() => (++n === 2 ? r(n) : setImmediate(() => h.refresh()))); }),
  this_is_the_handle: () => new Promise((r) => { const h = setTimeout(function () { r(this === h); }); }),
  bad_callbacks: () => [setTimeout, setInterval, setImmediate, queueMicrotask].map((f) => t(() => f("code"))),
  waits: async () => { const start = performance.now(); await sleep(20); return performance.now() - start >= 19; },
  aliases: () => [self === globalThis, global === globalThis, typeof window],
  performance_clock: () => [Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 60000, tag(performance), Object.keys(performance.toJSON()).includes("timeOrigin")],
  performance_marks: () => {
    performance.mark("a", { startTime: 2 }); performance.mark("b", { startTime: 7, detail: 1 });
    const brief = (e) => [e.name, e.entryType, e.startTime, e.duration, e.detail];
    const r = [brief(performance.measure("m", "a", "b")), brief(performance.measure("n", { start: 1, duration: 3 })), performance.getEntriesByType("mark").map(brief), t(() => performance.measure("x", "none"))];
    performance.clearMarks("a"); performance.clearMeasures();
    return [r, performance.getEntries().map(brief), performance.getEntriesByName("b", "mark").length];
  },
};
