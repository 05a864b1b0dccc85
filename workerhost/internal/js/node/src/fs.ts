// A read-only fs over the plugin's own folder.
import type { Readable } from "node:stream";
import { Buffer } from "./lib/bytes";
import { fsConstants } from "./lib/constants";
import { refusing } from "./lib/errors";
import { calls, Dirent, optionsOf, readOnly, Stats, type Options, type Path } from "./lib/files";
import { lazily, load, named, web, withCallback, type Callback } from "./lib/host";

const WRITES = `appendFile chmod chown copyFile cp fchmod fchown fdatasync fsync ftruncate futimes lchown link lutimes mkdir mkdtemp rename rm rmdir
  symlink truncate unlink utimes writeFile writev`;

class Dir {
  #entries: Dirent[];

  constructor(readonly path: Path, options?: Options) {
    this.#entries = (calls.readdir(path, { ...optionsOf(options), withFileTypes: true }) as Dirent[]).reverse();
  }

  readSync() {
    return this.#entries.pop() ?? null;
  }

  read(callback?: Callback) {
    return callback ? withCallback(() => this.readSync())(callback) : Promise.resolve(this.readSync());
  }

  closeSync() {}

  close(callback?: Callback) {
    return callback ? withCallback(() => {})(callback) : Promise.resolve();
  }

  async *[Symbol.asyncIterator]() {
    for (let entry; (entry = this.readSync()); ) yield entry;
  }
}

/** Takes a Buffer, or an object that may hold one, as the asynchronous reads do. */
function read(descriptor: number, target?: any, ...range: [any?, number?, number?]) {
  const buffer = ArrayBuffer.isView(target) ? target : (target?.buffer ?? Buffer.alloc(16384));
  return { bytesRead: buffer === target ? calls.read(descriptor, buffer, ...range) : calls.read(descriptor, buffer, target), buffer };
}

function fileHandle(fd: number) {
  let closed = false;
  const close = async () => void (closed || ((closed = true), calls.close(fd)));
  const createReadStream = (options?: Options) => fs.createReadStream(undefined, { ...optionsOf(options), fd, autoClose: false });
  return {
    fd, close, createReadStream, [Symbol.asyncDispose]: close,
    read: async (...args: [any?]) => read(fd, ...args),
    readFile: async (options?: Options) => calls.readFile(fd, options),
    readLines: (options?: Options) => load("readline").createInterface({ input: createReadStream(options) }),
    stat: async (options?: {}) => calls.fstat(fd, options),
  };
}

interface FileStream extends Readable {
  fd: number | null;
  bytesRead: number;
}

// Packages call this on their own objects, so it cannot be a class.
function readStreamClass() {
  const { Readable } = load("stream");
  function ReadStream(this: FileStream, path: Path, options?: Options) {
    let { fd = null, flags, start, end = Infinity, autoClose = true, highWaterMark = 65536, encoding, signal } = optionsOf(options);
    Object.assign(this, { path, fd: fd?.fd ?? fd, bytesRead: 0 });
    (Readable as Function).call(this, {
      highWaterMark, encoding, signal,
      construct: withCallback(() => {
        if (this.fd !== null) return;
        this.emit("open", (this.fd = calls.open(path, flags)));
        this.emit("ready");
      }),
      read: (size: number) => {
        const offset = (start ?? 0) + this.bytesRead;
        const chunk = Buffer.alloc(Math.max(Math.min(size, end + 1 - offset), 0));
        const length = calls.read(this.fd!, chunk, 0, chunk.length, start === undefined ? null : offset);
        this.bytesRead += length;
        this.push(length ? chunk.subarray(0, length) : null);
      },
      destroy: (error: unknown, done: Callback) => {
        if (autoClose && this.fd !== null) calls.close(this.fd);
        this.fd = null;
        done(error);
      },
    });
  }
  ReadStream.prototype.close = function (this: FileStream, done?: Callback) {
    if (done) load("stream").finished(this, done);
    this.destroy();
  };
  Object.setPrototypeOf(ReadStream.prototype, Readable.prototype);
  return named("ReadStream", ReadStream);
}

function existsSync(path: Path) {
  try {
    return calls.access(path), true;
  } catch {
    return false;
  }
}

function WriteStream(path: Path): never {
  throw readOnly("open", path);
}

const promises: Record<string, unknown> = { constants: fsConstants, ...refusing("fs", "watch glob", "use readdir with { recursive: true }") };

export const fs: Record<string, any> = lazily({
  constants: fsConstants, F_OK: 0, R_OK: 4, W_OK: 2, X_OK: 1,
  promises, Dir, Dirent, Stats, WriteStream, existsSync,
  exists: (path: Path, callback: (exists: boolean) => void) => void web("timers").setImmediate(() => callback(existsSync(path))),
  createReadStream: (path: Path, options?: Options) => new fs.ReadStream(path, options),
  createWriteStream: WriteStream,
  openAsBlob: async (path: Path, options?: {}) => new (web("blob").Blob)([calls.readFile(path)], options),
  ...refusing("fs", "watch watchFile unwatchFile", "the files of a version never change"),
  ...refusing("fs", "glob globSync", "use readdir with { recursive: true }"),
}, { ReadStream: readStreamClass });

const refusals = WRITES.split(/\s+/).map((name) => [name, (path: Path) => { throw readOnly(name, path); }] as const);
const opendir = (path: Path, options?: Options) => new Dir(path, options);

for (const [name, call] of [...Object.entries({ ...calls, opendir }), ...refusals] as [string, (...args: unknown[]) => unknown][]) {
  fs[`${name}Sync`] = call;
  fs[name] = withCallback(call);
  promises[name] = async (...args: unknown[]) => call(...args);
}

const promisified = Symbol.for("nodejs.util.promisify.custom");
const readLater = withCallback(read);

fs.read = (...args: unknown[]) => {
  const callback = args.pop() as Callback;
  readLater(...args, (error: unknown, result?: ReturnType<typeof read>) => callback(error, result?.bytesRead ?? 0, result?.buffer));
};
fs.read[promisified] = async (...args: [number]) => read(...args);
fs.exists[promisified] = async (path: Path) => existsSync(path);
fs.close = (descriptor: number, callback: Callback = () => {}) => withCallback(calls.close)(descriptor, callback);
fs.realpath.native = fs.realpath;
fs.realpathSync.native = fs.realpathSync;
promises.open = async (path: Path, flags?: unknown) => fileHandle(calls.open(path, flags));

export { promises as "fs/promises" };
