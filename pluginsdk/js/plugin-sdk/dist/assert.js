export class AssertionError extends Error {
    name = "AssertionError";
}
function show(value) {
    if (typeof value === "bigint")
        return `${value}n`;
    if (typeof value !== "string" && (typeof value !== "object" || value instanceof Error || value instanceof RegExp))
        return String(value);
    try {
        const text = JSON.stringify(value, (_, inner) => (inner instanceof Map || inner instanceof Set ? [...inner] : inner));
        return text.length > 200 ? `${text.slice(0, 200)}…` : text;
    }
    catch {
        return Object.prototype.toString.call(value);
    }
}
function fail(reason, message) {
    throw new AssertionError(message ? `${message}: ${reason}` : reason);
}
/** 0 equals -0, as it does once a result is JSON; NaN equals NaN. */
const same = (a, b) => a === b || Object.is(a, b);
function mismatch(actual, expected) {
    if (typeof actual === "string" && typeof expected === "string" && expected.includes("\n")) {
        const [got, want] = [actual.split("\n"), expected.split("\n")];
        const differing = want.findIndex((line, i) => line !== got[i]);
        const i = differing < 0 ? want.length : differing;
        return `line ${i + 1}: expected ${show(want[i])}, got ${show(got[i])}`;
    }
    return `expected ${show(expected)}, got ${show(actual)}`;
}
/** What an object holds that its keys do not show. */
function contents(value) {
    if (value instanceof Map || value instanceof Set)
        return [...value];
    if (value instanceof ArrayBuffer)
        return new Uint8Array(value);
    if (value instanceof DataView)
        return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    if (value instanceof Date)
        return value.getTime();
    if (Array.isArray(value) || ArrayBuffer.isView(value) || Object.hasOwn(value, "toString"))
        return undefined;
    return value.toString?.() ?? "[object Object]";
}
/** Describes the first place where two values differ. */
function difference(actual, expected, path, open) {
    if (same(actual, expected) || open.some(([a, b]) => a === actual && b === expected))
        return undefined;
    const here = () => (path ? `at ${path}: ` : "") + mismatch(actual, expected);
    const kind = (value) => (typeof value === "object" && value !== null ? Object.prototype.toString.call(value) : undefined);
    if (kind(actual) === undefined || kind(actual) !== kind(expected))
        return here();
    const inside = [...open, [actual, expected]];
    if (difference(contents(actual), contents(expected), path, inside))
        return here();
    for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
        const step = Array.isArray(expected) ? `${path}[${key}]` : path ? `${path}.${key}` : key;
        const found = difference(actual[key], expected[key], step, inside);
        if (found)
            return found;
    }
    return Array.isArray(actual) && actual.length !== expected.length ? here() : undefined;
}
function checkError(error, expected) {
    const matches = expected instanceof RegExp ? String(error?.message ?? error).search(expected) >= 0 : !expected || error instanceof expected;
    if (!matches)
        fail(`expected an error like ${expected instanceof RegExp ? expected : expected?.name}, got ${show(error)}`);
    return error;
}
export const assert = {
    ok(value, message) {
        if (!value)
            fail(`expected a truthy value, got ${show(value)}`, message);
    },
    equal(actual, expected, message) {
        if (same(actual, expected))
            return;
        fail(difference(actual, expected, "", []) ?? "these are two objects with the same contents: use assert.deepEqual", message);
    },
    notEqual(actual, expected, message) {
        if (same(actual, expected))
            fail(`expected anything but ${show(actual)}`, message);
    },
    deepEqual(actual, expected, message) {
        const found = difference(actual, expected, "", []);
        if (found)
            fail(found, message);
    },
    closeTo(actual, expected, tolerance = 1e-9, message) {
        if (typeof actual !== "number" || !(Math.abs(actual - expected) <= tolerance))
            fail(`expected ${expected} ± ${tolerance}, got ${show(actual)}`, message);
    },
    match(actual, pattern, message) {
        if (typeof actual !== "string" || actual.search(pattern) < 0)
            fail(`expected text like ${pattern}, got ${show(actual)}`, message);
    },
    throws(run, expected) {
        let result;
        try {
            result = run();
        }
        catch (error) {
            return checkError(error, expected);
        }
        fail(result instanceof Promise ? "the function returned a promise: use await assert.rejects" : `expected an error, got ${show(result)}`);
    },
    async rejects(run, expected) {
        let result;
        try {
            result = await (typeof run === "function" ? run() : run);
        }
        catch (error) {
            return checkError(error, expected);
        }
        fail(`expected a rejection, got ${show(result)}`);
    },
};
