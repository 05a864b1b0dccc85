/** The prefix of every key that a plugin stores. */
export function storageNamespace(pluginId: string): string {
  return `plugin:${pluginId}:`
}

/** Puts a key in the plugin's namespace. A leading "/" or a ".." is a RangeError. */
export function storageKey(pluginId: string, key: string): string {
  if (key.startsWith("/") || key.includes("..")) {
    throw Object.assign(new RangeError(`storage key "${key}" may not escape the plugin namespace`), { _tag: "InvalidStorageKey" })
  }
  return storageNamespace(pluginId) + key
}

/** storageKey for a plugin's id, its context or its manifest. */
export function keyOf(owner: string | { readonly pluginId: string } | { readonly id: string }, key: string): string {
  return storageKey(typeof owner === "string" ? owner : "pluginId" in owner ? owner.pluginId : owner.id, key)
}
