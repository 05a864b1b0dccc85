import { currentCall } from "./call.js";
import { toJsonSchema } from "./jsonschema.js";
/** Makes a member of `aiTools`, whose key is its id. "sidecar plugin sync" declares it in plugin.json. */
export function defineTool(definition) {
    const { description, kind, input, output } = definition;
    if (typeof definition.run !== "function")
        throw new TypeError("defineTool needs a function named run");
    // The host has applied the JSON Schema. A library's transforms and refinements are not in that, so the library has its turn too.
    const tool = (args) => {
        const call = callOrNone();
        return then(validate(input, args), ({ value, issues }) => issues ? invalidArguments(issues) : output?.["~standard"] ? then(definition.run(value, call), (result) => conform(output, result)) : definition.run(value, call));
    };
    const declare = () => {
        const unknown = Object.keys(definition).find((key) => /^(parameters|inputSchema|outputSchema|schema)$/.test(key));
        if (unknown)
            throw new TypeError(`defineTool takes its schemas as input and output, not as ${unknown}`);
        const parameters = input ? toJsonSchema(input, "input") : { type: "object", properties: {} };
        return JSON.stringify({ description, kind, parameters, output: output && toJsonSchema(output, "output") });
    };
    return Object.defineProperty(tool, "__sidecarDeclare", { value: declare });
}
/** Outside the sidecar, as under another test runner, nothing cancels a call or listens to it. */
function callOrNone() {
    try {
        return currentCall();
    }
    catch {
        return { signal: new AbortController().signal, progress() { } };
    }
}
/** Stays synchronous where it can, which keeps a throw's stack whole. */
function then(value, next) {
    return typeof value?.then === "function" ? value.then(next) : next(value);
}
const validate = (schema, value) => schema?.["~standard"]?.validate?.(value) ?? { value };
function describe(issues) {
    return issues.map(({ path = [], message }) => {
        const keys = Array.from(path, (step) => (typeof step === "object" ? step.key : step));
        const place = keys.map((key, i) => (typeof key === "number" ? `[${key}]` : (i ? "." : "") + String(key))).join("");
        return place ? `${place}: ${message}` : message;
    });
}
const maxProblems = 12;
/** This is the host's own answer to arguments that break the JSON Schema. */
function invalidArguments(issues) {
    const problems = describe(issues.slice(0, maxProblems));
    return { ok: false, _tag: "InvalidToolArguments", error: `invalid arguments: ${problems.join("; ")}`, problems, omittedProblems: issues.length - problems.length };
}
/** A schema describes what a model sees of text(), image() and file(). So the library gets that, and they are put back afterwards. */
function conform(output, result) {
    if (result?.ok === false)
        return result;
    const contents = [];
    return then(validate(output, withoutContent(result, [], contents)), ({ value, issues }) => {
        if (issues)
            throw new TypeError(`the result breaks the tool's output schema: ${describe(issues.slice(0, maxProblems)).join("; ")}`);
        const root = [value];
        for (const [path, content] of contents) {
            const keys = [0, ...path];
            const last = keys.pop();
            const holder = keys.reduce((outer, key) => outer?.[key], root);
            if (holder?.[last] === undefined)
                throw new TypeError(`the tool's output schema leaves out ${path.join(".")}, so that would be lost`);
            holder[last] = content;
        }
        return root[0];
    });
}
/** The host refuses a result that is deeper, or circular. */
const maxDepth = 256;
/** Copies only the objects that lead to content. */
function withoutContent(value, path, found) {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value))
        return value;
    if (path.length > maxDepth)
        throw new RangeError(`the result is circular, or has more than ${maxDepth} levels`);
    const { _content, name = String(path.at(-1) ?? "image"), mimeType, text, data } = value;
    if (_content === "text" ? typeof text === "string" : (_content === "image" || _content === "file") && mimeType) {
        found.push([[...path], value]);
        return _content === "text" ? text : { _content, name, mimeType, size: text?.length ?? Math.floor(data?.length * 0.75) };
    }
    let copy = value;
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
        const before = found.length;
        path.push(key);
        const member = withoutContent(value[key], path, found);
        path.pop();
        if (found.length === before)
            continue;
        if (copy === value)
            copy = Array.isArray(value) ? [...value] : { ...value };
        copy[key] = member;
    }
    return copy;
}
