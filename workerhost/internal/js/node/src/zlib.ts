import type { Transform, TransformOptions } from "node:stream";
import { Buffer, toBytes } from "./lib/bytes";
import { checkInteger, coded, refusing, unavailable } from "./lib/errors";
import { lazily, load, named, withCallback, type Callback } from "./lib/host";

interface Codec {
  /** Works until the input is used up or the output is full. A failure has its code and message. */
  step(flush: number, input: Uint8Array, output: Uint8Array): [read: number, written: number, code?: keyof typeof codes, message?: string];
  close(): void;
}

declare const native: {
  compressor(format: string, level: number, dictionary: Uint8Array): Codec;
  brotliCompressor(quality: number, window: number): Codec;
  decompressor(format: string, dictionary: Uint8Array): Codec;
  crc32(data: Uint8Array, before: number): number;
};

interface Options extends TransformOptions {
  flush?: any;
  finishFlush?: number;
  chunkSize?: number;
  level?: number;
  strategy?: number;
  windowBits?: number;
  dictionary?: unknown;
  params?: Record<number, number>;
  maxOutputLength?: number;
  info?: boolean;
}

const codes = { Z_OK: 0, Z_STREAM_END: 1, Z_NEED_DICT: 2, Z_ERRNO: -1, Z_STREAM_ERROR: -2, Z_DATA_ERROR: -3, Z_MEM_ERROR: -4, Z_BUF_ERROR: -5, Z_VERSION_ERROR: -6 };

const constants = {
  ...codes,
  Z_NO_FLUSH: 0, Z_PARTIAL_FLUSH: 1, Z_SYNC_FLUSH: 2, Z_FULL_FLUSH: 3, Z_FINISH: 4, Z_BLOCK: 5,
  Z_NO_COMPRESSION: 0, Z_BEST_SPEED: 1, Z_BEST_COMPRESSION: 9, Z_DEFAULT_COMPRESSION: -1,
  Z_DEFAULT_STRATEGY: 0, Z_FILTERED: 1, Z_HUFFMAN_ONLY: 2, Z_RLE: 3, Z_FIXED: 4,
  Z_MIN_WINDOWBITS: 8, Z_MAX_WINDOWBITS: 15, Z_DEFAULT_WINDOWBITS: 15,
  Z_MIN_CHUNK: 64, Z_MAX_CHUNK: Infinity, Z_DEFAULT_CHUNK: 16384,
  Z_MIN_MEMLEVEL: 1, Z_MAX_MEMLEVEL: 9, Z_DEFAULT_MEMLEVEL: 8,
  Z_MIN_LEVEL: -1, Z_MAX_LEVEL: 9, Z_DEFAULT_LEVEL: -1,
  DEFLATE: 1, INFLATE: 2, GZIP: 3, GUNZIP: 4, DEFLATERAW: 5, INFLATERAW: 6, UNZIP: 7, BROTLI_DECODE: 8, BROTLI_ENCODE: 9,
  BROTLI_OPERATION_PROCESS: 0, BROTLI_OPERATION_FLUSH: 1, BROTLI_OPERATION_FINISH: 2,
  BROTLI_PARAM_MODE: 0, BROTLI_PARAM_QUALITY: 1, BROTLI_PARAM_LGWIN: 2, BROTLI_PARAM_LGBLOCK: 3, BROTLI_PARAM_SIZE_HINT: 5,
  BROTLI_MODE_GENERIC: 0, BROTLI_MODE_TEXT: 1, BROTLI_MODE_FONT: 2, BROTLI_DEFAULT_MODE: 0,
  BROTLI_MIN_QUALITY: 0, BROTLI_MAX_QUALITY: 11, BROTLI_DEFAULT_QUALITY: 11, BROTLI_MIN_WINDOW_BITS: 10, BROTLI_MAX_WINDOW_BITS: 24, BROTLI_DEFAULT_WINDOW: 22,
};
const { Z_NO_FLUSH, Z_FULL_FLUSH, Z_FINISH } = constants;

const kinds = {
  Deflate: ["zlib", true], Inflate: ["zlib", false], DeflateRaw: ["raw", true], InflateRaw: ["raw", false],
  Gzip: ["gzip", true], Gunzip: ["gzip", false], Unzip: ["either", false], BrotliCompress: ["brotli", true], BrotliDecompress: ["brotli", false],
} as const;
type Kind = keyof typeof kinds;

const NOTHING = new Uint8Array(0);
/** Go's level that looks for no repeats. */
const HUFFMAN_ONLY = -2;

const finishOf = (kind: Kind) => (kinds[kind][0] === "brotli" ? constants.BROTLI_OPERATION_FINISH : Z_FINISH);

function openBrotli(compresses: boolean, { params = {}, dictionary }: Options): Codec {
  if (dictionary) throw unavailable("A dictionary for Brotli", "use deflate");
  const { [constants.BROTLI_PARAM_QUALITY]: quality = 11, [constants.BROTLI_PARAM_LGWIN]: window = 22 } = params;
  const { step, close } = compresses
    ? native.brotliCompressor(checkInteger("quality", quality, 0, 11), checkInteger("lgwin", window, 10, 24))
    : native.decompressor("brotli", NOTHING);
  return { close, step: (flush, input, output) => step(flush === constants.BROTLI_OPERATION_FINISH ? Z_FINISH : flush, input, output) };
}

function open(kind: Kind, options: Options) {
  const [format, compresses] = kinds[kind];
  const dictionary = options.dictionary === undefined ? NOTHING : toBytes("options.dictionary", options.dictionary);
  if (format === "brotli") return openBrotli(compresses, options);
  if (!compresses) return native.decompressor(format, dictionary);
  const level = checkInteger("options.level", options.level ?? -1, -1, 9);
  const windowBits = checkInteger("options.windowBits", options.windowBits ?? 15, 8, 15);
  // Go's window is always the largest. A header says so, but raw data has none, and must fit what its reader was told.
  const noRepeats = options.strategy === constants.Z_HUFFMAN_ONLY || (format === "raw" && windowBits < 15);
  return native.compressor(format, noRepeats && level !== 0 ? HUFFMAN_ONLY : level, dictionary);
}

const failure = (code: keyof typeof codes, message: string) => Object.assign(new Error(message), { errno: codes[code], code });

/** Yields the output for some input, and returns how much of that it read. Each piece is at most the size that room() says. */
function* run(codec: Codec, input: Uint8Array, flush: number, mayBeCut: boolean, room: () => number) {
  for (let taken = 0; ; ) {
    const output = Buffer.alloc(room());
    const [read, written, code, message] = codec.step(flush, input.subarray(taken), output);
    taken += read;
    // A copy lets go of the room that is left over.
    if (written > 0) yield written === output.length ? output : Buffer.from(output.subarray(0, written));
    if (code && !(mayBeCut && code === "Z_BUF_ERROR")) throw failure(code, message!);
    if (written < output.length) return taken;
  }
}

/** How to end a stream. To get what there is of cut data, a caller names another flush than Z_FINISH. */
function ending(kind: Kind, flush = finishOf(kind)): [flush: number, mayBeCut: boolean] {
  return [kinds[kind][1] ? flush : Z_FINISH, flush !== finishOf(kind)];
}

function collect(pieces: Generator<Uint8Array, number>, limit = Infinity) {
  const chunks = [];
  for (let size = 0; ; ) {
    const { value, done } = pieces.next();
    if (done) return { buffer: chunks.length === 1 ? chunks[0] : Buffer.concat(chunks, size), engine: { bytesWritten: value } };
    if ((size += value.length) > limit) throw coded(RangeError, "ERR_BUFFER_TOO_LARGE", `Cannot create a Buffer larger than ${limit} bytes`);
    chunks.push(value);
  }
}

function growingRoom() {
  let room = 1 << 10;
  return () => (room = Math.min(room * 4, 1 << 20));
}

function convert(kind: Kind, data: unknown, options?: Options | null) {
  const input = toBytes("buffer", data);
  const codec = open(kind, options ?? {});
  try {
    const result = collect(run(codec, input, ...ending(kind, options?.finishFlush), growingRoom()), options?.maxOutputLength);
    return options?.info ? result : result.buffer;
  } finally {
    codec.close();
  }
}

const kindOf = Symbol("kind");
const codecOf = Symbol("codec");
const resume = Symbol("resume");

/** The names with an underscore are Node's own. Packages such as pngjs and minizlib drive a stream through them, to have it synchronous. */
interface Zlib extends Transform {
  [kindOf]: Kind;
  [codecOf]: Codec;
  [resume]?: () => void;
  bytesWritten: number;
  _handle: object | null;
  _writeState: Uint32Array;
  _hadError: boolean;
  _chunkSize: number;
  _defaultFlushFlag: number;
  _finishFlushFlag: number;
}

/** An empty chunk that carries a flush through the stream's queue. */
const flushes = new WeakMap<object, number>();

/** Pushes output only as fast as it is read, because a small chunk can hold a great deal. */
function pump(stream: Zlib, pieces: Generator<Uint8Array, number>, done: (error?: unknown, read?: number) => void): void {
  for (;;) {
    let step;
    try {
      step = pieces.next();
    } catch (error) {
      return done(error);
    }
    if (step.done) return done(null, step.value);
    const wanted = stream.push(step.value);
    if (stream.destroyed) return done();
    if (!wanted && step.value.length === stream._chunkSize) return void (stream[resume] = () => pump(stream, pieces, done));
  }
}

function methodsOver(base: Transform): ThisType<Zlib> {
  return {
    _transform(chunk: Uint8Array, _: string, done: Callback) {
      pump(this, run(this[codecOf], chunk, flushes.get(chunk) ?? this._defaultFlushFlag, false, () => this._chunkSize), (error, read = 0) => {
        this.bytesWritten += read;
        if (!error && read < chunk.length) this.push(null); // the data has ended, and the rest is not part of it
        load("process").nextTick(done, error);
      });
    },
    _flush(done: Callback) {
      pump(this, run(this[codecOf], NOTHING, ...ending(this[kindOf], this._finishFlushFlag), () => this._chunkSize), (error) => done(error));
    },
    _read(size: number) {
      const paused = this[resume];
      this[resume] = undefined;
      if (paused) paused();
      else base._read.call(this, size);
    },
    _destroy(error: unknown, done: Callback) {
      this[codecOf].close();
      this._handle = null;
      done(error);
    },
    _processChunk(chunk: Uint8Array, flush: number) {
      return collect(run(this[codecOf], chunk, flush, false, growingRoom())).buffer;
    },
    flush(kind?: number | Callback, done?: Callback) {
      if (typeof kind === "function") [kind, done] = [undefined, kind];
      if (this.writableEnded) return void (done && (this.writableFinished ? load("process").nextTick(done) : this.once("end", done)));
      const marker = Buffer.alloc(0);
      flushes.set(marker, kind ?? Z_FULL_FLUSH);
      this.write(marker, done);
    },
    close(done?: Callback) {
      if (done) load("stream").finished(this, done);
      this.destroy();
    },
    ...refusing("zlib", "params reset", "make a new stream"),
  };
}

function handleOf(stream: Zlib) {
  return {
    close: () => stream[codecOf].close(),
    writeSync(flush: number, input: Uint8Array, from: number, length: number, output: Uint8Array, to: number, room: number) {
      const [read, written, code, message] = stream[codecOf].step(flush, input.subarray(from, from + length), output.subarray(to, to + room));
      stream._writeState.set([room - written, length - read]);
      if (!code) return;
      stream._hadError = true;
      stream.emit("error", failure(code, message!));
    },
  };
}

// Packages call these on their own objects, so they cannot be classes.
function streamClass(kind: Kind) {
  const { Transform } = load("stream");
  function Stream(this: Zlib, options?: Options): Zlib | void {
    if (!(this instanceof Stream)) return Reflect.construct(Stream, [options]);
    const { flush = Z_NO_FLUSH, finishFlush = finishOf(kind), chunkSize = constants.Z_DEFAULT_CHUNK, ...rest } = options ?? {};
    checkInteger("options.chunkSize", chunkSize, constants.Z_MIN_CHUNK);
    (Transform as Function).call(this, { ...rest, encoding: null, objectMode: false, writableObjectMode: false });
    Object.assign(this, {
      [kindOf]: kind, [codecOf]: open(kind, rest), bytesWritten: 0, _handle: handleOf(this), _writeState: new Uint32Array(2), _hadError: false,
      _chunkSize: chunkSize, _outBuffer: Buffer.alloc(chunkSize), _outOffset: 0, _defaultFlushFlag: flush, _finishFlushFlag: finishFlush,
    });
  }
  Object.setPrototypeOf(Object.assign(Stream.prototype, methodsOver(Transform.prototype)), Transform.prototype);
  return Object.setPrototypeOf(named(kind, Stream), Transform);
}

export const zlib: Record<string, any> = {
  ...constants,
  constants,
  codes: { ...codes, ...Object.fromEntries(Object.entries(codes).map(([name, code]) => [code, name])) },
  crc32: (data: unknown, before = 0) => native.crc32(toBytes("data", data), checkInteger("value", before, 0, 2 ** 32 - 1)),
};

for (const kind of Object.keys(kinds) as Kind[]) {
  const verb = kind[0].toLowerCase() + kind.slice(1);
  zlib[`${verb}Sync`] = (data: unknown, options?: Options) => convert(kind, data, options);
  zlib[verb] = withCallback((data, options) => convert(kind, data, options));
  zlib[`create${kind}`] = (options?: Options) => new zlib[kind](options);
  lazily(zlib, { [kind]: () => streamClass(kind) });
}
