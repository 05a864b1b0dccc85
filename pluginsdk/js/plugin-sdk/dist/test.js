import { askHost, declare } from "./runner.js";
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
