import * as published from "web-streams-polyfill";
import { expose } from "./lib/interface";
import { part } from "./lib/parts";

export * from "web-streams-polyfill";

// The package is minified.
for (const [name, type] of Object.entries(published)) Object.defineProperty(type, "name", { value: name });

function emit<T extends { length: number }>(controller: published.TransformStreamDefaultController<T>, chunk: T) {
  if (chunk.length > 0) controller.enqueue(chunk);
}

export class TextEncoderStream {
  #stream: published.TransformStream<unknown, Uint8Array>;

  constructor() {
    const encoder = new (part("encoding").TextEncoder)();
    // A chunk may end between the halves of a surrogate pair.
    let half = "";
    this.#stream = new published.TransformStream({
      transform(chunk, controller) {
        const text = `${half}${chunk}`;
        half = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.slice(-1) : "";
        emit(controller, encoder.encode(half ? text.slice(0, -1) : text));
      },
      flush: (controller) => emit(controller, encoder.encode(half)),
    });
  }

  get encoding() { return "utf-8"; }
  get readable() { return this.#stream.readable; }
  get writable() { return this.#stream.writable; }
}

export class TextDecoderStream {
  #decoder: InstanceType<typeof import("./encoding").TextDecoder>;
  #stream: published.TransformStream<unknown, string>;

  constructor(label?: string, options?: TextDecoderOptions) {
    this.#decoder = new (part("encoding").TextDecoder)(label, options);
    this.#stream = new published.TransformStream({
      transform: (chunk, controller) => emit(controller, this.#decoder.decode(chunk, { stream: true })),
      flush: (controller) => emit(controller, this.#decoder.decode()),
    });
  }

  get encoding() { return this.#decoder.encoding; }
  get fatal() { return this.#decoder.fatal; }
  get ignoreBOM() { return this.#decoder.ignoreBOM; }
  get readable() { return this.#stream.readable; }
  get writable() { return this.#stream.writable; }
}

expose({ TextEncoderStream, TextDecoderStream });
