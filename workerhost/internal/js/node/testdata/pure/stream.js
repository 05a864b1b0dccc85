import { EventEmitter } from "node:events";
import Stream, { Duplex, PassThrough, Readable, Transform, Writable } from "node:stream";
import { json, text } from "node:stream/consumers";
import { finished, pipeline } from "node:stream/promises";
import { ReadableStream as Imported } from "node:stream/web";
import { outcome } from "./helpers.js";

const upper = () => new Transform({ transform: (chunk, _, done) => done(null, chunk.toString().toUpperCase()) });

export const aiTools = {
  shape: () => [new Stream() instanceof EventEmitter, new PassThrough() instanceof Duplex, new Duplex() instanceof Writable, Stream.Stream === Stream, Imported === ReadableStream],
  async pipeline() {
    const got = [];
    await pipeline(Readable.from(["a", "ä"]), upper(), async function* (source) { for await (const chunk of source) yield `${chunk}`.replace(/./g, "<$&>"); },
      new Writable({ highWaterMark: 1, write: (chunk, _, done) => (got.push(`${chunk}`), setImmediate(done)) }));
    return got.join("");
  },
  async order() {
    const heard = [], stream = new PassThrough();
    for (const name of ["data", "end", "finish", "close"]) stream.on(name, () => heard.push(name));
    stream.end("a");
    await finished(stream);
    return heard;
  },
  async lateListener() {
    const stream = new PassThrough().destroy(new RangeError());
    for (let i = 0; i < 10; i++) await Promise.resolve();
    return new Promise((resolve) => stream.on("error", (error) => resolve(error.name)));
  },
  failure: () => outcome(pipeline(Readable.from(["a"]), new Writable({ write: (_, __, done) => done(new RangeError()) }))),
  operators: () => Readable.from([1, 2, 3]).map((n) => n * 2).filter((n) => n > 2).toArray(),
  encoding: () => Readable.from([Buffer.from([0xc3]), Buffer.from([0xa4])], { objectMode: false }).setEncoding("utf8").toArray(),
  async web() {
    const got = [];
    await new Blob(["a"]).stream().pipeTo(Writable.toWeb(new Writable({ write: (chunk, _, done) => (got.push(`${chunk}`), done()) })));
    await pipeline(Readable.from(["b"]), Writable.fromWeb(new WritableStream({ write: (chunk) => void got.push(`${Buffer.from(chunk)}`) })));
    return [got, await text(Readable.fromWeb(new Blob(["c"]).stream())), await json(Readable.toWeb(Readable.from([Buffer.from("[1"), Buffer.from("]")]))),
      await text(new Blob(["d"]).stream().pipeThrough(Duplex.toWeb(upper())))];
  },
};
