import EventEmitter, { errorMonitor, getEventListeners, on, once } from "node:events";
import timers from "node:timers";
import { setImmediate as immediate, setInterval as every, setTimeout as after } from "node:timers/promises";
import { inherits } from "node:util";
import { outcome, t } from "./helpers.js";

export const aiTools = {
  emitter() {
    function Old() { EventEmitter.call(this); }
    inherits(Old, EventEmitter);
    return [new Old(), new (class extends EventEmitter {})()].map((e) => {
      const heard = [];
      const second = (v) => heard.push(`second ${v}`);
      e.on("a", second).prependOnceListener("a", (v) => heard.push(`first ${v}`)).on(errorMonitor, () => heard.push("monitor"));
      return [e.emit("a", 1), e.emit("a", 2), e.emit("b"), e.listenerCount("a", second), getEventListeners(e, "a").length,
        t(() => e.emit("error", new RangeError())), t(() => e.emit("error", "text")), heard, e instanceof EventEmitter, e.getMaxListeners()];
    });
  },
  names: () => [EventEmitter.name, EventEmitter.EventEmitter === EventEmitter, new EventEmitter().constructor === EventEmitter, EventEmitter.defaultMaxListeners],
  async rejections() {
    const e = new EventEmitter({ captureRejections: true }).on("a", async () => { throw new Error("late"); });
    e.emit("a");
    return (await once(e, "error"))[0].message;
  },
  async once() {
    const e = new EventEmitter(), target = new EventTarget(), stop = new AbortController();
    const waits = [once(e, "a"), once(e, "b"), once(target, "c").then(([event]) => event.type), once(target, "d", { signal: stop.signal })].map(outcome);
    e.emit("a", 1, 2), e.emit("error", new TypeError()), target.dispatchEvent(new Event("c")), stop.abort();
    return [await Promise.all(waits), e.eventNames()];
  },
  async on() {
    const e = new EventEmitter(), heard = [];
    const events = on(e, "a", { close: ["end"] });
    e.emit("a", 1);
    setTimeout(() => (e.emit("a", 2), e.emit("end")));
    for await (const event of events) heard.push(event);
    const failing = outcome(on(e, "a").next());
    e.emit("error", new RangeError());
    return [heard, await failing, e.eventNames()];
  },
  async timers() {
    const ticks = [];
    for await (const tick of every(1, "t")) if (ticks.push(tick) === 3) break;
    return [timers.setTimeout === setTimeout, await after(1, "a"), await immediate("b"), ticks, await outcome(after(1e5, 0, { signal: AbortSignal.timeout(1) }))];
  },
};
