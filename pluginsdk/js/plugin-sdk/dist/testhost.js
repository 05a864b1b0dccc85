import { emptyDrawing } from "./cad.js";
import { effectiveCapabilities, missingCapabilities } from "./capabilities.js";
import { manifestKey, testManifest } from "./manifest.js";
import { Document } from "./patch.js";
import { storageKey, storageNamespace } from "./storage.js";
/** Values reach and leave the real host as JSON, so the two sides never share one. */
const copy = (value) => (value === undefined ? value : JSON.parse(JSON.stringify(value)));
function memoryStorage(pluginId, stored) {
    return {
        get: (key) => stored.get(storageKey(pluginId, key)),
        set(key, value) {
            if (typeof value !== "string")
                throw new TypeError("a stored value must be a string: use JSON.stringify");
            stored.set(storageKey(pluginId, key), value);
        },
        delete: (key) => void stored.delete(storageKey(pluginId, key)),
        keys: () => [...stored.keys()].map((key) => key.slice(storageNamespace(pluginId).length)).sort(),
    };
}
function findProgram(programs = {}, toolpathId) {
    const byId = Object.entries(programs).find(([id]) => id === toolpathId && !Array.isArray(programs));
    return byId?.[1] ?? Object.values(programs).find((program) => program.toolpaths.some(({ id }) => id === toolpathId));
}
function register(all, one) {
    const index = all.findIndex(({ id }) => id === one.id);
    all[index < 0 ? all.length : index] = copy(one);
}
/** A host in memory, with the real one's rules for capabilities, keys and patches, and none of its limits. */
export function createTestHost(options = {}) {
    const { manifest = testManifest({ capabilities: [...(options.granted ?? [])] }), granted = manifest.capabilities } = options;
    const unasked = missingCapabilities(granted, manifest.capabilities);
    if (unasked.length > 0)
        throw new RangeError(`cannot grant ${unasked.join(", ")}: the manifest of ${manifest.id} does not ask for it`);
    const capabilities = effectiveCapabilities(granted);
    const document = new Document(copy(options.drawing) ?? emptyDrawing("drawing", "Untitled"));
    const toolpaths = copy([...(options.toolpaths ?? [])]);
    const stored = new Map();
    const handlers = new Map();
    const ui = { commands: [], panels: [] };
    const logs = [];
    let commands = {};
    const read = () => copy(document.read());
    const logger = (level) => (...values) => void logs.push({ level, values });
    const given = (capability, members) => (capabilities.includes(capability) ? members : {});
    const uiSurface = {
        registerCommand(command, handler) {
            register(ui.commands, command);
            if (handler)
                handlers.set(command.id, handler);
        },
        registerPanel: (panel) => register(ui.panels, panel),
    };
    const context = {
        pluginId: manifest.id,
        capabilities,
        config: copy(options.config ?? {}),
        log: { debug: logger("debug"), info: logger("info"), warn: logger("warn"), error: logger("error") },
        ...given("drawing:read", { drawing: { read, ...given("drawing:write", { patch: (patch) => document.apply(copy(patch)) }) } }),
        ...given("toolpath:read", {
            toolpath: { list: () => copy(toolpaths), program: (id) => copy(findProgram(options.programs, id)) },
        }),
        ...given("storage", { storage: memoryStorage(manifest.id, stored) }),
        ...given("ui:panel", { ui: uiSurface }),
    };
    function run(id, args) {
        const handler = handlers.get(id);
        if (!handler && !Object.hasOwn(commands, id))
            throw new Error(`Plugin ${manifest.id} has no command "${id}"`);
        const result = handler ? handler(copy(args)) : commands[id](copy(args), context);
        return typeof result?.then === "function" ? Promise.resolve(result).then(copy) : copy(result);
    }
    return {
        manifest, capabilities, toolpaths, context, ui, logs,
        key: manifestKey(manifest),
        drawing: read,
        storage: Object.fromEntries(stored),
        on: (id, handler) => void handlers.set(id, handler),
        async activate(plugin) {
            const ownerOf = (name) => (plugin[name] ? plugin : (plugin.default ?? plugin));
            commands = ownerOf("commands").commands ?? {};
            const cleanup = await ownerOf("activate").activate?.(context);
            let stopped = false;
            return async () => {
                if (stopped)
                    return;
                stopped = true;
                try {
                    if (typeof cleanup === "function")
                        await cleanup();
                }
                finally {
                    await ownerOf("deactivate").deactivate?.();
                }
            };
        },
        invoke(id, args = {}) {
            try {
                return run(id, args);
            }
            catch (error) {
                if (options.manifest)
                    return Promise.reject(error);
                throw error;
            }
        },
    };
}
