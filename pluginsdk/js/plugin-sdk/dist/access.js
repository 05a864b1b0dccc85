import { natives } from "./natives.js";
/** A refusal by the host, or a failure in a folder. A network failure is a TypeError, as it is for any `fetch`. */
export class AccessError extends Error {
    code;
    name = "AccessError";
    _tag = "AccessDenied";
    /** @param code Such as NOT_GRANTED, READ_ONLY, OVER_LIMIT or ENOENT. */
    constructor(message, code = "NOT_GRANTED") {
        super(message);
        this.code = code;
    }
    // The host throws these without this class, which a bundle may not have.
    static [Symbol.hasInstance](value) {
        return this === AccessError ? value instanceof Error && value.name === "AccessError" : Function.prototype[Symbol.hasInstance].call(this, value);
    }
}
/** Outside the sidecar, it is the use that fails and not the import. */
function granted(name) {
    try {
        return natives("access")[name];
    }
    catch (error) {
        return new Proxy({}, { get() { throw error; } });
    }
}
/** The origin of each host in the manifest's `access.hosts`, with no final slash. */
export const hosts = /* @__PURE__ */ granted("hosts");
/** A placeholder for each of `access.secrets`. The host puts the value in its place, in the headers and the query of requests to that secret's host. */
export const secrets = /* @__PURE__ */ granted("secrets");
/** Each of `access.folders`. */
export const folders = /* @__PURE__ */ granted("folders");
/** Needs `access.storage`. It is the same store as `ctx.storage`. */
export const storage = /* @__PURE__ */ granted("storage");
