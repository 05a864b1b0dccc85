/** Returns its argument, typed. Panels, post-processors and operations are further keys. */
export function definePlugin(module) {
    return module;
}
/** Runs a post-processor as the host does: on a copy of the program, and it must return text. */
export function runPostProcessor(post, program, options) {
    const text = post(JSON.parse(JSON.stringify(program)), options ?? {});
    if (typeof text !== "string")
        throw new TypeError(`a post-processor must return a string, not ${typeof text}`);
    return text;
}
