import { folders as granted } from "./access.js";
import { askHost, declare, perform } from "./runner.js";
export { hosts } from "./access.js";
export { answerFetch } from "./answer.js";
export { assert, AssertionError } from "./assert.js";
/** Declares a test for `sidecar plugin test`. It fails if `run` throws or rejects. A file's tests run in order. */
export function test(name, run) {
    if (typeof run !== "function")
        throw new TypeError("test takes a name and a function");
    declare(name, run);
}
/** Declares a test that is listed and not run. */
test.skip = (name, _run) => declare(name);
/**
 * Calls one of the plugin's tools, by its id in plugin.json, as an assistant does: the arguments are
 * validated, the defaults filled in, and the function runs in a worker of its own under every limit.
 * Resolves to what the assistant gets, so a failure is `{ ok: false, error }`.
 */
export function callTool(id, args = {}) {
    return askHost(id, args);
}
/** The plugin's folders: temporary, empty at the start of each file, and all writable for the test. */
export const folders = /* @__PURE__ */ new Proxy({}, {
    get(_, name) {
        const folder = granted[name];
        const methods = ["read", "text", "list", "stat", "write", "remove"];
        return folder && Object.fromEntries(methods.map((method) => [method, (...given) => perform(() => Reflect.apply(folder[method], folder, given))]));
    },
});
