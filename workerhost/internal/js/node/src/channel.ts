// MessageChannel, which packages for Node take for granted. Both ends are in the plugin's one thread.
import { refusing } from "./lib/errors";
import { named, web } from "./lib/host";

const { Event, EventTarget } = web("events");

export class MessageEvent extends Event {
  readonly data: unknown;
  readonly origin = "";
  readonly lastEventId = "";
  readonly source = null;
  readonly ports = [];

  constructor(type: string, init?: { data?: unknown }) {
    super(type);
    this.data = init && "data" in init ? init.data : null;
  }
}

type Listener = (value: any) => void;

let entangle: (a: MessagePort, b: MessagePort) => void;

export class MessagePort extends EventTarget {
  #other: MessagePort | undefined;
  #started = false;
  #waiting: Event[] = [];
  #onmessage: Listener | null = null;
  /** Node's on() takes listeners of the data, and these stand for them. */
  #wrappers = new WeakMap<Listener, Listener>();

  static {
    entangle = (a, b) => void ([a.#other, b.#other] = [b, a]);
  }

  constructor() {
    super();
    super.addEventListener("message", (event) => this.#onmessage?.(event));
  }

  #receive(event: Event) {
    if (this.#started || event.type === "close") web("timers").setImmediate(() => this.dispatchEvent(event));
    else this.#waiting.push(event);
  }

  postMessage(message: unknown, transfer?: any) {
    const data = web("clone").structuredClone(message, Array.isArray(transfer) ? { transfer } : transfer);
    if (this.#other) this.#other.#receive(new MessageEvent("message", { data }));
  }

  start() {
    this.#started = true;
    for (const event of this.#waiting.splice(0)) this.#receive(event);
  }

  close() {
    for (const port of this.#other ? [this, this.#other] : []) {
      port.#other = undefined;
      port.#receive(new Event("close"));
    }
  }

  get onmessage() {
    return this.#onmessage;
  }

  set onmessage(listener) {
    this.#onmessage = listener;
    this.start();
  }

  addEventListener(type: string, listener: Listener, options?: object) {
    super.addEventListener(type, listener, options);
    if (type === "message") this.start();
  }

  on(type: string, listener: Listener, options?: object) {
    if (!this.#wrappers.has(listener)) this.#wrappers.set(listener, (event) => listener.call(this, event.data));
    this.addEventListener(type, this.#wrappers.get(listener)!, options);
    return this;
  }

  once(type: string, listener: Listener) {
    return this.on(type, listener, { once: true });
  }

  off(type: string, listener: Listener) {
    this.removeEventListener(type, this.#wrappers.get(listener) ?? listener);
    return this;
  }

  removeListener(type: string, listener: Listener) {
    return this.off(type, listener);
  }

  // A worker outlives its ports.
  ref() {}
  unref() {}
}

export class MessageChannel {
  readonly port1 = new MessagePort();
  readonly port2 = new MessagePort();

  constructor() {
    entangle(this.port1, this.port2);
  }
}

for (const [name, type] of Object.entries({ MessageEvent, MessagePort, MessageChannel })) named(name, type);

export const worker_threads = {
  isMainThread: true, parentPort: null, workerData: null, threadId: 0, MessageChannel, MessagePort,
  ...refusing("worker_threads", "Worker BroadcastChannel receiveMessageOnPort getEnvironmentData setEnvironmentData", "a plugin has one thread"),
};
