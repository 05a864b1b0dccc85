import { type Folder } from "./access.js";
export { hosts } from "./access.js";
export { answerFetch, type FetchAnswer } from "./answer.js";
export { assert, AssertionError } from "./assert.js";
/** Declares a test for `sidecar plugin test`. It fails if `run` throws or rejects. A file's tests run in order. */
export declare function test(name: string, run: () => unknown): void;
export declare namespace test {
    var skip: (name: string, _run?: () => unknown) => void;
}
/**
 * Calls one of the plugin's tools, by its id in plugin.json, as an assistant does: the arguments are
 * validated, the defaults filled in, and the function runs in a worker of its own under every limit.
 * Resolves to what the assistant gets, so a failure is `{ ok: false, error }`.
 */
export declare function callTool(id: string, args?: object): Promise<any>;
/** The plugin's folders: temporary, empty at the start of each file, and all writable for the test. */
export declare const folders: Readonly<Record<string, Folder>>;
