/** Returns the worker's own functions of a name. */
export function natives(name) {
    if (typeof __sidecar !== "function")
        throw new Error('This part of @cadcamfun/plugin-sdk/tool works only in the sidecar: test it with "sidecar plugin test"');
    return __sidecar(name);
}
