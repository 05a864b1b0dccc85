/** The prefix of every key that a plugin stores. */
export function storageNamespace(pluginId) {
    return `plugin:${pluginId}:`;
}
/** Puts a key in the plugin's namespace. A leading "/" or a ".." is a RangeError. */
export function storageKey(pluginId, key) {
    if (key.startsWith("/") || key.includes("..")) {
        throw Object.assign(new RangeError(`storage key "${key}" may not escape the plugin namespace`), { _tag: "InvalidStorageKey" });
    }
    return storageNamespace(pluginId) + key;
}
/** storageKey for a plugin's id, its context or its manifest. */
export function keyOf(owner, key) {
    return storageKey(typeof owner === "string" ? owner : "pluginId" in owner ? owner.pluginId : owner.id, key);
}
