/** The prefix of every key that a plugin stores. */
export declare function storageNamespace(pluginId: string): string;
/** Puts a key in the plugin's namespace. A leading "/" or a ".." is a RangeError. */
export declare function storageKey(pluginId: string, key: string): string;
/** storageKey for a plugin's id, its context or its manifest. */
export declare function keyOf(owner: string | {
    readonly pluginId: string;
} | {
    readonly id: string;
}, key: string): string;
