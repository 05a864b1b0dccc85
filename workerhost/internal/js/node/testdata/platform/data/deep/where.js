import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

const __dirname = dirname(fileURLToPath(import.meta.url));
export default { own: __dirname, filename: import.meta.filename, url: import.meta.url, sibling: import.meta.resolve("./sizes.json") };
