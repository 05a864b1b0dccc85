import { capabilities, effectiveCapabilities } from "./capabilities.js";
/** Lists every problem of a manifest. */
export class ManifestError extends Error {
    problems;
    name = "ManifestError";
    _tag = "ManifestError";
    constructor(problems) {
        super(problems.map(({ field, message }) => `${field || "plugin.json"}: ${message}`).join("; "));
        this.problems = problems;
    }
}
const must = (be, holds) => (value, field, problems) => {
    if (!holds(value))
        problems.push({ field, message: value === undefined ? "is required" : `must be ${be}` });
    return value;
};
const text = (be, holds) => must(be, (value) => typeof value === "string" && holds(value));
const oneOf = (allowed) => text(allowed.map((one) => `"${one}"`).join(" or "), (one) => allowed.includes(one));
const optional = (rule) => (value, field, problems) => (value === undefined ? undefined : rule(value, field, problems));
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const object = (rules) => (value, field, problems) => {
    if (!isObject(value))
        return must("an object", isObject)(value, field, problems);
    const members = Object.entries(rules).map(([key, rule]) => [key, rule(value[key], field ? `${field}.${key}` : key, problems)]);
    return Object.fromEntries(members.filter(([, kept]) => kept !== undefined));
};
const list = (rule) => (value, field, problems) => Array.isArray(value) ? value.map((item, i) => rule(item, `${field}[${i}]`, problems)) : must("an array", Array.isArray)(value, field, problems);
function contributions(idRule, rules) {
    const taken = new Set();
    const id = (value, field, problems) => {
        const before = problems.length;
        idRule(value, field, problems);
        if (problems.length === before && taken.has(value))
            problems.push({ field, message: `"${value}" is already the id of another item` });
        taken.add(value);
        return value;
    };
    return optional(list(object({ id, ...rules })));
}
const entry = (value, field, problems) => {
    const steps = typeof value === "string" ? value.split(/[\\/]/) : [];
    const clean = steps.filter((step) => step !== "" && step !== ".").join("/");
    const inside = steps[0] !== "" && steps.at(-1) !== "" && !steps.includes("..") && !/^$|^[a-z]:|\0/i.test(clean);
    text("the path of a file inside the plugin's folder", () => inside)(value, field, problems);
    return clean;
};
const flag = () => optional(must("true or false", (value) => typeof value === "boolean"));
const named = (rule) => (value, field, problems) => {
    if (value === undefined)
        return undefined;
    if (!isObject(value) || Object.keys(value).length > 32)
        return must("an object of at most 32 names", () => false)(value, field, problems);
    const nameRule = text('named with a letter, then up to 39 letters, digits and "_"', (name) => /^[A-Za-z]\w{0,39}$/.test(name));
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [nameRule(name, `${field}.${name}`, problems), rule(item, `${field}.${name}`, problems)]));
};
const access = (value, field, problems) => {
    const why = text("a reason of at most 500 characters", (reason) => reason.trim() !== "" && reason.length <= 500);
    const origin = text('an origin, such as "https://erp.example.com"', (given) => /^https?:\/\/([^\s/\\?#@:*[\]]+|\[[0-9a-f:.]+\])(:[1-9]\d{0,4})?\/?$/i.test(given));
    const method = text('an HTTP method in capitals, such as "POST"', (given) => /^[A-Z]{1,20}$/.test(given));
    const hosts = isObject(value) && isObject(value.hosts) ? Object.keys(value.hosts) : [];
    return object({
        hosts: named(object({ why, origin: optional(origin), readMethods: optional(list(method)) })),
        secrets: named(object({ why, host: text("a name in access.hosts", (name) => hosts.includes(name)) })),
        folders: named(object({ why, write: flag() })),
        storage: optional(object({ why })),
    })(value, field, problems);
};
function manifestRule() {
    const filled = text("a string that is not empty", (value) => value !== "");
    const anyText = optional(text("a string", () => true));
    const exported = () => contributions(filled, { title: filled, entry: filled });
    const contributes = object({
        aiTools: contributions(text('a lower-case letter, then up to 39 of a-z, 0-9 and "_"', (id) => /^[a-z][a-z0-9_]{0,39}$/.test(id)), {
            description: text("a string of 10 to 2,000 characters", ({ length }) => length >= 10 && length <= 2000),
            kind: oneOf(["read", "write"]),
            parameters: (value) => value,
            output: (value) => value,
            entry: filled,
        }),
        commands: contributions(filled, { title: filled, keybinding: anyText }),
        panels: exported(),
        postProcessors: exported(),
        operations: exported(),
    });
    return object({
        id: text('reverse DNS of at most 128 characters, such as "com.example.gear"', (id) => id.length <= 128 && /^[a-z0-9][a-z0-9-]*(\.[a-z0-9][a-z0-9-]*)+$/.test(id)),
        name: filled,
        version: text("major.minor.patch, with an optional -prerelease", (version) => /^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$/.test(version)),
        apiVersion: oneOf(["1"]),
        entry,
        platform: optional(oneOf(["web", "node"])),
        capabilities: list(oneOf(capabilities)),
        signature: anyText,
        dev: flag(),
        stateless: flag(),
        access: optional(access),
        contributes: (value = {}, field, problems) => contributes(value, field, problems),
    });
}
/** Checks a plugin.json, as text or already parsed, and drops unknown keys. Throws ManifestError. */
export function parseManifest(json) {
    if (typeof json === "string") {
        try {
            json = JSON.parse(json.replace(/^\uFEFF/, ""));
        }
        catch (error) {
            throw new ManifestError([{ field: "", message: `not valid JSON: ${error.message}` }]);
        }
    }
    const problems = [];
    const manifest = manifestRule()(json, "", problems);
    if (problems.length > 0)
        throw new ManifestError(problems);
    return manifest;
}
/** `id@version` */
export function manifestKey(manifest) {
    return `${manifest.id}@${manifest.version}`;
}
/** What the manifest asks for, with what that implies, sorted. */
export function requestedCapabilities(manifest) {
    return effectiveCapabilities(manifest.capabilities);
}
export function isDevPlugin(manifest) {
    return manifest.dev === true;
}
/** Whether the manifest has a `signature`. The field alone proves nothing. */
export function isSigned(manifest) {
    return Boolean(manifest.signature);
}
/** A minimal valid manifest, for tests. */
export function testManifest(overrides = {}) {
    return parseManifest({ id: "com.example.test-plugin", name: "Test plugin", version: "1.0.0", apiVersion: "1", entry: "index.js", capabilities: [], ...overrides });
}
