// Where Node's streams meet the web's.
import type { Duplex, Readable, Writable } from "node:stream";
import type { ReadableStream, ReadableWritablePair, WritableStream } from "node:stream/web";
import { Buffer, toBytes } from "./lib/bytes";
import { load, web, type Callback } from "./lib/host";

function sourceOptions(source: ReadableStream) {
  const reader = source.getReader();
  return {
    read(this: Readable) {
      reader.read().then(({ value, done }) => this.push(done ? null : value), (error) => this.destroy(error));
    },
    close: (error: unknown) => reader.cancel(error),
  };
}

function sinkOptions(sink: WritableStream) {
  const writer = sink.getWriter();
  return {
    write: (chunk: unknown, _: string, done: Callback) => void writer.write(chunk).then(() => done(null), done),
    final: (done: Callback) => void writer.close().then(() => done(null), done),
    close: (error: unknown) => writer.abort(error),
  };
}

function closing(...ends: { close(error: unknown): Promise<unknown> }[]) {
  return { destroy: (error: unknown, done: Callback) => void Promise.allSettled(ends.map((end) => end.close(error))).then(() => done(error)) };
}

export const fromWeb = {
  Readable(stream: ReadableStream, options?: object) {
    const source = sourceOptions(stream);
    return new (load("stream").Readable)({ ...options, ...source, ...closing(source) });
  },
  Writable(stream: WritableStream, options?: object) {
    const sink = sinkOptions(stream);
    return new (load("stream").Writable)({ ...options, ...sink, ...closing(sink) });
  },
  Duplex(pair: ReadableWritablePair, options?: object) {
    const source = sourceOptions(pair.readable);
    const sink = sinkOptions(pair.writable);
    return new (load("stream").Duplex)({ ...options, ...source, ...sink, ...closing(source, sink) });
  },
};

export const toWeb = {
  Readable(stream: Readable): ReadableStream {
    let cancelled = false;
    return new (web("streams").ReadableStream)({
      start(controller) {
        stream.pause().on("data", (chunk) => {
          controller.enqueue(Buffer.isBuffer(chunk) && !stream.readableObjectMode ? new Uint8Array(chunk) : chunk);
          if (controller.desiredSize! <= 0) stream.pause();
        });
        load("stream").finished(stream, { writable: false }, (error) => cancelled || (error ? controller.error(error) : controller.close()));
      },
      pull: () => void stream.resume(),
      cancel(reason) {
        cancelled = true;
        stream.destroy(reason);
      },
    });
  },
  Writable(stream: Writable): WritableStream {
    const finished = load("stream").promises.finished(stream, { readable: false });
    return new (web("streams").WritableStream)({
      start: (controller) => void finished.catch((error) => controller.error(error)),
      write: (chunk) => (stream.write(chunk) ? undefined : Promise.race([load("events").once(stream, "drain"), finished]).then(() => {})),
      close: () => (stream.end(), finished),
      abort: (reason) => void stream.destroy(reason),
    });
  },
  Duplex: (stream: Duplex): ReadableWritablePair => ({ readable: toWeb.Readable(stream), writable: toWeb.Writable(stream) }),
};

async function buffer(stream: AsyncIterable<unknown>) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(toBytes("chunk", chunk));
  return Buffer.concat(chunks);
}

const text = async (stream: AsyncIterable<unknown>) => new (web("encoding").TextDecoder)().decode(await buffer(stream));
const bytes = async (stream: AsyncIterable<unknown>) => new Uint8Array(await buffer(stream));

const consumers = {
  buffer, text, bytes,
  arrayBuffer: async (stream: AsyncIterable<unknown>) => (await bytes(stream)).buffer,
  blob: async (stream: AsyncIterable<unknown>) => new (web("blob").Blob)([await bytes(stream)]),
  json: async (stream: AsyncIterable<unknown>) => JSON.parse(await text(stream)),
};

const classes = { ...web("streams") };
export { consumers as "stream/consumers", classes as "stream/web" };
