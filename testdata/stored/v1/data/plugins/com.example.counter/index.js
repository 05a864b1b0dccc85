export const commands = {
  store(values, { storage }) {
    for (const [key, value] of Object.entries(values ?? {})) storage.set(key, value)
    return storage.keys().sort().map((key) => `${key}=${storage.get(key)}`).join(" ")
  },
}
