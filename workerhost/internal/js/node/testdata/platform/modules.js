import { createRequire, isBuiltin } from "node:module";
import net from "node:net";
import os from "node:os";
import process, { nextTick } from "node:process";
import { isMainThread } from "node:worker_threads";
import { next } from "./data/counter.cjs";
import esm from "./data/deep/where.js";
import cjs from "./data/where.cjs";

const require = createRequire(import.meta.url), load = createRequire(import.meta.url);
const placed = (value) => JSON.parse(JSON.stringify(value).replaceAll(import.meta.dirname, "HOME"));
const code = (f) => { try { return f(); } catch (e) { return e.code; } };
const order = (start) => new Promise((resolve) => {
  const heard = [];
  start(() => {
    setImmediate(() => resolve(heard));
    nextTick(() => (heard.push("tick"), Promise.resolve().then(() => heard.push("job of tick")), nextTick(() => heard.push("inner tick"))));
    Promise.resolve().then(() => heard.push("job")).then(() => Promise.resolve()).then(() => heard.push("later job"));
  });
});

export const aiTools = {
  places: () => placed([cjs, esm, __dirname, require.resolve("./data/counter.cjs"), import.meta.resolve("fs")]),
  sharedInstance: () => [next(), require("./data/counter.cjs").next(), load("./data/counter.cjs").next()],
  computed: async () => ["os", "node:os"].map((name) => [require(name) === os, cjs.computed(name) === os]).concat((await import(["o", "s"].join(""))).EOL),
  json: () => [require("./data/deep/sizes.json"), require(["./data", "deep", "sizes"].join("/")), cjs.computed(`${__dirname}/data/deep/sizes.json`)],
  missing: () => [code(() => require("not-installed")), code(() => require.resolve("./none")), code(() => cjs.computed("not-installed"))],
  process: () => [process === globalThis.process, Object.prototype.toString.call(process), typeof process.versions.node, typeof process.cwd(), process.env.NODE_ENV, typeof process.hrtime.bigint(),
    process.hrtime(process.hrtime())[0], process.on("exit", () => {}) === process, process.getBuiltinModule("os") === os, process.getBuiltinModule("none")],
  ticksInJob: () => order((run) => Promise.resolve().then(run)),
  ticksInTimer: () => order(setTimeout),
  others: () => [isBuiltin("fs"), isBuiltin("test"), isBuiltin("node:test"), isMainThread, ["::1", "1.2.3.4", "1.2.3", "01.2.3.4"].map(net.isIP), require("http").STATUS_CODES[404], require("tty").isatty(99)],
  withoutExtension: () => ["counter.cjs", "deep/sizes"].map((name) => Object.keys(cjs.near(name))),
  callSites() {
    const holder = {}, before = Error.prepareStackTrace;
    Error.prepareStackTrace = (_, sites) => sites;
    Error.captureStackTrace(holder);
    const [site] = holder.stack;
    Error.prepareStackTrace = before;
    const [{ scriptName, functionName }] = require("util").getCallSites();
    return placed([site.getFileName(), site.getFunctionName(), site.getLineNumber() > 1, scriptName, functionName]);
  },
  async ports() {
    const { port1, port2 } = new MessageChannel(), sent = { at: new Date(0) }, heard = [];
    port1.postMessage(sent);
    port2.on("message", (data) => (heard.push(data, data === sent), port2.postMessage("back")));
    const event = await new Promise((resolve) => (port1.onmessage = resolve));
    port1.close();
    return [heard, event.data, event instanceof MessageEvent, port1 instanceof require("worker_threads").MessagePort];
  },
  channels() {
    const { channel, tracingChannel } = require("diagnostics_channel"), heard = [];
    channel("a").subscribe((message, name) => heard.push(message, name));
    channel("a").publish(1);
    return [heard, channel("b").hasSubscribers, tracingChannel("c").traceSync((n) => n + 1, {}, null, 1)];
  },
};
