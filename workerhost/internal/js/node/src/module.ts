// The worker's side of compile/node.go. All code was found when the plugin was compiled,
// so require can give Node's modules, JSON files, and the modules that the compiler offered it.
import { coded, refusing, wrongType } from "./lib/errors";
import { HOME, lazily, load } from "./lib/host";

declare const native: { isBuiltin(name: string): boolean; builtins(): string[] };

const dirname = (file: string) => file.slice(0, file.lastIndexOf("/")) || "/";
const isPath = (specifier: string) => /^(\/|\.\.?(\/|$))/.test(specifier);

/** The file that a specifier leads to, by the folder that asks and the specifier. */
const located = new Map<string, string>();
const loaders = new Map<string, () => unknown>();

export function offer(folder: string, specifier: string, file: string, loader?: () => unknown) {
  located.set(`${folder}\0${specifier}`, file);
  if (loader) loaders.set(file, loader);
}

function notFound(specifier: string, why: string) {
  return coded(Error, "MODULE_NOT_FOUND", `Cannot find module '${specifier}': ${why}`);
}

const AT_LOAD = "imports are found when the plugin loads, so install it in the plugin's folder and write its name as a string literal";

/** The folder is unknown for the require that all modules share. */
function resolve(folder: string | undefined, specifier: string) {
  if (typeof specifier !== "string") throw wrongType("id", "of type string", specifier);
  const known = native.isBuiltin(specifier) ? specifier : located.get(`${folder}\0${specifier}`);
  if (known) return known;
  if (!isPath(specifier) || (folder === undefined && specifier[0] !== "/")) throw notFound(specifier, AT_LOAD);
  const base = load("path").resolve(folder ?? HOME, specifier);
  const found = ["", ".js", ".json", "/index.js", "/index.json"].find((ending) => load("fs").statSync(base + ending, { throwIfNoEntry: false })?.isFile());
  if (found === undefined) throw notFound(specifier, "there is no such file in the plugin's folder");
  return load("fs").realpathSync(base + found);
}

function loadJSON(file: string) {
  const value = JSON.parse(load("fs").readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
  loaders.set(file, () => value);
  return value;
}

function requireFrom(folder?: string) {
  function require(specifier: string) {
    const file = resolve(folder, specifier);
    if (native.isBuiltin(file)) return load(file as "fs");
    const loader = loaders.get(file);
    if (loader) return loader();
    if (file.endsWith(".json")) return loadJSON(file);
    // It has no code, so that a package does not take a file that is there for one that is missing.
    throw new Error(`Cannot load '${specifier}': imports are found when the plugin loads, so write its name as a string literal`);
  }
  return Object.assign(require, { resolve: (specifier: string) => resolve(folder, specifier), cache: {}, extensions: {}, main: undefined });
}

export const require = requireFrom();

function createRequire(from: string | URL) {
  const file = `${from}`.startsWith("file:") ? load("url").fileURLToPath(from) : from;
  if (typeof file !== "string" || file[0] !== "/") {
    throw coded(TypeError, "ERR_INVALID_ARG_VALUE", `The argument 'filename' must be a file URL or an absolute path. Received ${from}`);
  }
  return requireFrom(dirname(file));
}

const toURL = (file: string) => `file://${encodeURI(file).replace(/[?#]/g, encodeURIComponent)}`;
const metas = new Map<string, object>();

/** A file is empty if the specifier leads to none. */
type Answers = [specifier: string, file: string][];

/** Returns a module's import.meta, given the answers for its calls of import.meta.resolve and of require.resolve. */
export function meta(filename: string, answers: Answers, required: Answers) {
  if (!metas.has(filename)) {
    const url = toURL(filename);
    const folder = dirname(filename);
    for (const [specifier, file] of required) offer(folder, specifier, file);
    metas.set(filename, lazily({
      url, filename, dirname: folder, main: false,
      // Bun's names.
      path: filename, dir: folder, file: filename.slice(folder.length + 1),
      resolve(specifier: string) {
        if (native.isBuiltin(specifier)) return `node:${specifier.replace("node:", "")}`;
        if (isPath(specifier) || specifier.includes(":")) return new (load("url").URL)(specifier, url).href;
        const file = new Map(answers).get(specifier);
        if (!file) throw Object.assign(notFound(specifier, AT_LOAD), { code: "ERR_MODULE_NOT_FOUND" });
        return toURL(file);
      },
    }, { env: () => load("process").env, require: () => requireFrom(folder) }));
  }
  return metas.get(filename);
}

/** Makes the "module" of a CommonJS file, from esbuild's wrapper. With a parent, no file takes itself for the main program. */
export function record(wrapper: object) {
  const filename = `${HOME}/${Object.keys(wrapper)[0]}`;
  return { id: filename, path: dirname(filename), exports: {}, filename, children: [], paths: [], parent: root, require };
}
const root = { id: ".", path: HOME, filename: HOME, exports: {}, children: [], paths: [], parent: null, require };

const { Module, ...hooks } = refusing("module", "Module register registerHooks runMain _load _resolveFilename", "imports are found when the plugin loads");

export const module = Object.assign(Module, hooks, {
  Module, createRequire,
  isBuiltin: native.isBuiltin,
  builtinModules: native.builtins(),
  findSourceMap() {},
  syncBuiltinESMExports() {},
});
