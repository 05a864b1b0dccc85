// The published ports that have no types. Each follows the module of Node that it stands for.
declare module "@frida/path" {
  import path from "node:path";
  export default path;
}
declare module "readable-stream/lib/stream.js" {
  import stream from "node:stream";
  export default stream;
}
