// Reads a stream line by line. All that needs a terminal throws.
import { EventEmitter, on } from "node:events";
import type { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { refusing } from "./lib/errors";

const NO_TERMINAL = "a plugin has no terminal";

class Interface extends EventEmitter {
  input: Readable;
  closed = false;

  constructor(source: Readable | { input: Readable }) {
    super();
    const input = (this.input = "input" in source ? source.input : source);
    const decoder = new StringDecoder();
    let partial = "";
    let afterReturn = false;
    const read = (chunk: string | Buffer) => {
      const text = decoder.write(chunk);
      if (text === "") return;
      const lines = (afterReturn && text[0] === "\n" ? text.slice(1) : text).split(/\r\n|\n|\r/);
      afterReturn = text.endsWith("\r");
      lines[0] = partial + lines[0];
      partial = lines.pop()!;
      for (const line of lines) this.emit("line", line);
    };
    const end = () => {
      if ((partial += decoder.end())) this.emit("line", partial);
      this.close();
    };
    const fail = (error: unknown) => this.emit("error", error);
    input.on("data", read).on("end", end).on("error", fail).resume();
    this.once("close", () => input.off("data", read).off("end", end).off("error", fail));
  }

  pause() {
    this.input.pause();
    return this;
  }

  resume() {
    this.input.resume();
    return this;
  }

  close() {
    if (this.closed) return;
    this.closed = true;
    this.pause().emit("close");
  }

  [Symbol.asyncIterator]() {
    const lines = on(this, "line", { close: ["close"] });
    return (async function* () {
      for await (const [line] of lines) yield line;
    })();
  }
}
Object.assign(Interface.prototype, refusing("readline", "question prompt setPrompt write", NO_TERMINAL));

const promises = { Interface, createInterface: (source: Readable) => new Interface(source) };

export const readline = { ...promises, promises, ...refusing("readline", "clearLine clearScreenDown cursorTo moveCursor emitKeypressEvents", NO_TERMINAL) };
export { promises as "readline/promises" };
