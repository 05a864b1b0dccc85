// The npm package "readable-stream", which is Node's own code but for its links to web streams.
import published from "readable-stream/lib/stream.js";
import { script } from "./lib/host";

for (const name of ["Readable", "Writable", "Duplex"] as const) {
  Object.assign(published[name], {
    fromWeb: (from: never, options?: object) => script("webstreams").fromWeb[name](from, options),
    toWeb: (from: never) => script("webstreams").toWeb[name](from),
  });
}

const { promises } = published;
export { published as stream, promises as "stream/promises" };
