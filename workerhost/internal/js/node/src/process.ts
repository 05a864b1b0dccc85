// A process that tells nothing of the host, and is the same on every one.
import { EventEmitter } from "node:events";
import { checkFunction, coded, NO_PROCESSES, refusing, unavailable } from "./lib/errors";
import { HOME, lazily, load, web } from "./lib/host";

declare const native: {
  log(level: string, message: string): void;
  /** How many promise reactions have run. */
  reactions(): number;
  /** It differs in each task of the event loop. */
  task(): number;
  /** In bytes. */
  memory(): [used: number, limit: number];
  isBuiltin(name: string): boolean;
};

const { hooks, reportError } = web("timers");

let ticks: [callback: Function, args: unknown[]][] = [];
/** The task in which runTicksWhenIdle waits. A stack overflow drops all promise jobs, so one from an earlier task may be gone. */
let waitingIn: number | undefined;

function runTicks() {
  while (ticks.length > 0) {
    const due = ticks;
    ticks = [];
    for (let i = 0; i < due.length; i++) {
      try {
        due[i][0](...due[i][1]);
      } catch (thrown) {
        reportError(thrown);
      }
    }
  }
}

// Ticks run straight after a timer's callback, and otherwise once no promise job is left. Streams count on that order.
hooks.afterCallback = runTicks;

async function runTicksWhenIdle() {
  const task = (waitingIn = native.task());
  // The job that adopts a promise is no reaction, and leads to one within two rounds.
  for (let roundsAlone = 0; roundsAlone < 3 && ticks.length > 0; ) {
    const before = native.reactions();
    await undefined;
    if (waitingIn !== task) return;
    roundsAlone = native.reactions() === before + 1 ? roundsAlone + 1 : 0;
  }
  runTicks();
  if (waitingIn === task) waitingIn = undefined;
}

function nextTick(callback: unknown, ...args: unknown[]) {
  checkFunction("callback", callback);
  ticks.push([callback, args]);
  if (waitingIn !== native.task()) void runTicksWhenIdle();
}

const now = () => web("performance").performance.now();

function hrtime([seconds, nanoseconds] = [0, 0]) {
  const elapsed = Math.round(now() * 1e6) - seconds * 1e9 - nanoseconds;
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}

/** Each write is an entry of the plugin's log. */
function output(fd: number, level: string) {
  function write(data: string | Uint8Array, ...rest: unknown[]) {
    const text = typeof data === "string" ? data : web("buffer").Buffer.from(data).toString();
    if (text) native.log(level, text.replace(/\r?\n$/, ""));
    const done = rest.at(-1);
    if (typeof done === "function") nextTick(done);
    return true;
  }
  return Object.assign(new EventEmitter(), { fd, write, writable: true, isTTY: false, end: (data?: string) => void (data && write(data)) });
}

function memoryUsage() {
  const [used] = native.memory();
  return { rss: used, heapTotal: used, heapUsed: used, external: 0, arrayBuffers: 0 };
}

const NODE_VERSION = "22.12.0";

export const process = lazily(Object.assign(new EventEmitter(), {
  title: "node",
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION },
  release: { name: "node" },
  platform: "linux",
  arch: "x64",
  pid: 1,
  ppid: 0,
  env: {},
  argv: ["node", HOME],
  argv0: "node",
  execArgv: [],
  execPath: "node",
  exitCode: undefined,
  browser: false,
  features: {},
  config: { variables: {} },
  nextTick,
  cwd: () => HOME,
  umask: () => 0o22,
  uptime: () => now() / 1000,
  hrtime: Object.assign(hrtime, { bigint: () => BigInt(Math.round(now() * 1e6)) }),
  memoryUsage: Object.assign(memoryUsage, { rss: () => memoryUsage().rss }),
  getBuiltinModule: (name: string) => (native.isBuiltin(name) ? load(name as "fs") : undefined),
  emitWarning(warning: string | Error, type?: string | { type?: string }) {
    native.log("warn", typeof warning === "string" ? `${(typeof type === "string" ? type : type?.type) ?? "Warning"}: ${warning}` : String(warning));
  },
  exit(code = 0) {
    throw unavailable(`process.exit(${code})`, "return from the tool, or throw an error");
  },
  chdir() {
    throw coded(Error, "ERR_WORKER_UNSUPPORTED_OPERATION", `process.chdir is not available to plugins: the working directory is always ${HOME}`);
  },
  ...refusing("process", "abort kill", NO_PROCESSES),
  ...refusing("process", "binding dlopen", "a plugin runs no native code, so use a package's JavaScript or WebAssembly build"),
  ...refusing("process", "cpuUsage resourceUsage", "use performance.now()"),
}), {
  stdout: () => output(1, "info"),
  stderr: () => output(2, "error"),
  stdin: () => Object.assign(load("stream").Readable.from([]), { fd: 0, isTTY: false }),
});
Object.defineProperty(process, Symbol.toStringTag, { value: "process", configurable: true, writable: true });
