// The synchronous half of fs. The host answers from its list of the files that the plugin was loaded with.
import { asBuffer, Buffer, encoded, toBytes } from "./bytes";
import { errno, fsConstants } from "./constants";
import { checkInteger, coded, wrongType } from "./errors";
import { HOME, load } from "./host";

type Kind = "file" | "folder" | "link";

interface Entry {
  /** With links resolved, and for a link itself, where it leads. */
  name: string;
  kind: Kind;
  size?: number;
}

interface Answers {
  stat: Entry;
  lstat: Entry;
  list: Entry[];
  read: ArrayBuffer;
}

declare const native: {
  /** Takes a name inside the folder, and throws an error whose message starts with its code. */
  ask<Verb extends keyof Answers>(verb: Verb, name: string): Answers[Verb];
};

export type Path = string | Uint8Array | URL;
export type Options = { [option: string]: any } | string | null | undefined;

export const optionsOf = (options: Options) => (typeof options === "string" ? { encoding: options } : (options ?? {}));

export function systemError(code: keyof typeof errno, reason: string, syscall: string, path?: unknown) {
  const error = coded(Error, code, `${code}: ${reason}, ${syscall}${path === undefined ? "" : ` '${path}'`}`);
  return Object.assign(error, { errno: -errno[code], syscall }, path === undefined ? {} : { path: `${path}` });
}

export function readOnly(syscall: string, path: unknown) {
  return systemError("EROFS", "read-only file system (a plugin cannot change its folder; use storage, or a granted folder)", syscall, path);
}

function textOf(path: Path) {
  if (path instanceof Uint8Array) return asBuffer(path).toString();
  if (typeof path === "object" && path?.href) return load("url").fileURLToPath(path);
  if (typeof path !== "string") throw wrongType("path", "of type string or an instance of Buffer or URL", path);
  return path;
}

const inHome = (name: string) => (name === "." ? HOME : name === ".." ? "/" : `${HOME}/${name}`);

function ask<Verb extends keyof Answers>(verb: Verb, syscall: string, path: Path): Answers[Verb] {
  const text = textOf(path);
  if (text === "") throw systemError("ENOENT", "no such file or directory", syscall, text);
  const absolute = load("path").resolve(text);
  if (absolute === "/") {
    if (verb === "read") throw systemError("EISDIR", "illegal operation on a directory", syscall, text);
    return (verb === "list" ? [{ name: HOME.slice(1), kind: "folder" }] : { name: "..", kind: "folder" }) as Answers[Verb];
  }
  if (!`${absolute}/`.startsWith(`${HOME}/`)) throw systemError("ENOENT", `no such file or directory (a plugin sees only its own folder, as ${HOME})`, syscall, text);
  try {
    return native.ask(verb, (absolute.slice(HOME.length + 1) || ".") + (text.endsWith("/") ? "/" : ""));
  } catch (error) {
    const [, code = "EIO", reason = (error as Error).message] = /^(E[A-Z]+): (.*)/.exec((error as Error).message) ?? [];
    throw systemError(code as "EIO", reason, syscall, text);
  }
}

class Kinded {
  #kind: Kind;

  constructor(kind: Kind) {
    this.#kind = kind;
  }

  isFile() { return this.#kind === "file"; }
  isDirectory() { return this.#kind === "folder"; }
  isSymbolicLink() { return this.#kind === "link"; }
  isBlockDevice() { return false; }
  isCharacterDevice() { return false; }
  isFIFO() { return false; }
  isSocket() { return false; }
}

export class Dirent extends Kinded {
  constructor(readonly name: string, kind: Kind, readonly parentPath: string) {
    super(kind);
  }

  get path() { return this.parentPath; }
}

const modes = { file: fsConstants.S_IFREG | 0o444, folder: fsConstants.S_IFDIR | 0o555, link: fsConstants.S_IFLNK | 0o777 };
const inodes = new Map<string, number>();

/** Packages store no times, owners or permissions, so every file has the same. */
export class Stats extends Kinded {
  constructor({ name, kind, size = 0 }: Entry, bigint?: boolean) {
    super(kind);
    const ino = inodes.get(kind + name) ?? inodes.set(kind + name, inodes.size + 1).size;
    const numbers = { dev: 1, mode: modes[kind], nlink: 1, uid: 0, gid: 0, rdev: 0, blksize: 4096, ino, size, blocks: Math.ceil(size / 512), atimeMs: 0, mtimeMs: 0, ctimeMs: 0, birthtimeMs: 0 };
    for (const [key, value] of Object.entries(numbers)) Reflect.set(this, key, bigint ? BigInt(value) : value);
    for (const key of ["atime", "mtime", "ctime", "birthtime"]) Reflect.set(this, key, new Date(0));
  }
}

function statistics(verb: "stat" | "lstat") {
  return (path: Path, options?: { bigint?: boolean; throwIfNoEntry?: boolean }) => {
    try {
      return new Stats(ask(verb, verb, path), options?.bigint);
    } catch (error) {
      if (options?.throwIfNoEntry !== false || !["ENOENT", "ENOTDIR"].includes((error as { code: string }).code)) throw error;
    }
  };
}

interface OpenFile {
  path: Path;
  entry: Entry;
  position: number;
  content?: ArrayBuffer;
}

const openFiles = new Map<unknown, OpenFile>();
let lastDescriptor = 2;

function opened(descriptor: number, syscall: string) {
  const file = openFiles.get(descriptor);
  if (!file) throw systemError("EBADF", "bad file descriptor", syscall);
  return file;
}

function contentOf(file: OpenFile) {
  return (file.content ??= ask("read", "read", file.path));
}

function checkFlags(flags: unknown, path: Path) {
  const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fsConstants;
  if (typeof flags === "number" ? flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC) : /[wa+]/.test(`${flags ?? ""}`)) throw readOnly("open", path);
}

export const calls = {
  stat: statistics("stat"),
  lstat: statistics("lstat"),
  fstat: (descriptor: number, options?: { bigint?: boolean }) => new Stats(opened(descriptor, "fstat").entry, options?.bigint),
  realpath: (path: Path) => inHome(ask("stat", "realpath", path).name),

  readlink(path: Path) {
    const { kind, name } = ask("lstat", "readlink", path);
    if (kind !== "link") throw systemError("EINVAL", "invalid argument", "readlink", path);
    return inHome(name);
  },

  access(path: Path, mode = 0) {
    const { kind } = ask("stat", "access", path);
    if (mode & fsConstants.W_OK) throw readOnly("access", path);
    if (mode & fsConstants.X_OK && kind === "file") throw systemError("EACCES", "permission denied", "access", path);
  },

  readFile(path: Path | number, options?: Options) {
    const { encoding, flag } = optionsOf(options);
    if (typeof path !== "number") return checkFlags(flag, path), encoded(ask("read", "open", path), encoding);
    const file = opened(path, "read");
    const rest = contentOf(file).slice(file.position);
    file.position += rest.byteLength;
    return encoded(rest, encoding);
  },

  readdir(path: Path, options?: Options) {
    const { withFileTypes, recursive, encoding } = optionsOf(options);
    const { join } = load("path");
    const found = [];
    const folders = [""];
    for (const folder of folders) {
      const parent = folder ? join(textOf(path), folder) : textOf(path);
      for (const { name, kind } of ask("list", "scandir", parent)) {
        const relative = folder ? `${folder}/${name}` : name;
        found.push(withFileTypes ? new Dirent(name, kind, parent) : encoding === "buffer" ? Buffer.from(relative) : relative);
        if (recursive && kind === "folder") folders.push(relative);
      }
    }
    return found;
  },

  open(path: Path, flags?: unknown) {
    checkFlags(flags, path);
    openFiles.set(lastDescriptor + 1, { path, entry: ask("stat", "open", path), position: 0 });
    return ++lastDescriptor;
  },

  close(descriptor: number) {
    opened(descriptor, "close");
    openFiles.delete(descriptor);
  },

  read(descriptor: number, target: ArrayBufferView, offset?: any, length?: number | null, position?: number | bigint | null) {
    if (typeof offset === "object" && offset !== null) ({ offset, length, position } = offset);
    const bytes = toBytes("buffer", target);
    const start = checkInteger("offset", offset ?? 0, 0, bytes.length);
    const wanted = checkInteger("length", length ?? bytes.length - start, 0, bytes.length - start);
    const file = opened(descriptor, "read");
    const moves = position == null || position < 0;
    const from = moves ? file.position : Number(position);
    const part = new Uint8Array(contentOf(file)).subarray(from, from + wanted);
    bytes.set(part, start);
    if (moves) file.position += part.length;
    return part.length;
  },

  /** Only the standard output and error take writes. */
  write(descriptor: number, data: unknown, offset?: unknown, length?: unknown) {
    if (descriptor !== 1 && descriptor !== 2) throw systemError("EBADF", "bad file descriptor", "write");
    const from = typeof data !== "string" && typeof offset === "number" ? offset : 0;
    const bytes = toBytes("buffer", data).subarray(from, typeof length === "number" ? from + length : undefined);
    load("process")[descriptor === 1 ? "stdout" : "stderr"].write(bytes);
    return bytes.length;
  },
};
