// The npm package "@frida/path", which is Node's own code without its checks of arguments.
import published from "@frida/path";
import { refusing, wrongType } from "./lib/errors";
import { named } from "./lib/host";

/** How many arguments of each function are paths. Callers such as map() pass more. */
const PATHS = { join: Infinity, resolve: Infinity, relative: 2, normalize: 1, isAbsolute: 1, dirname: 1, basename: 1, extname: 1, parse: 1 };

for (const flavour of [published.posix, published.win32]) {
  for (const [name, count] of Object.entries(PATHS)) {
    const unchecked = Reflect.get(flavour, name);
    Reflect.set(flavour, name, named(name, (...args: unknown[]) => {
      for (let i = 0; i < (count === Infinity ? args.length : count); i++) {
        if (typeof args[i] !== "string") throw wrongType("path", "of type string", args[i]);
      }
      return unchecked(...args);
    }));
  }
  const { format } = flavour;
  Object.assign(flavour, refusing("path", "matchesGlob", "use a package such as picomatch"), {
    // Node has since come to add a missing dot.
    format: (parts: { ext?: string }) => format(parts.ext && parts.ext[0] !== "." ? { ...parts, ext: `.${parts.ext}` } : parts),
  });
}

const { posix, win32 } = published;
export { posix as path, posix as "path/posix", win32 as "path/win32" };
