import { storage } from "@cadcamfun/plugin-sdk/tool"

export const aiTools = {
  // It computes between its get and its set, for long enough that the pool starts more workers.
  add() {
    const count = Number(storage.get("count") ?? 0) + 1
    for (const until = Date.now() + 40; Date.now() < until; );
    storage.set("count", String(count))
    return count
  },
  total: () => Number(storage.get("count")),
  never() {
    console.log("waiting")
    return new Promise(() => {})
  },
}

export const commands = {
  add(_, ctx) {
    const count = Number(ctx.storage.get("count") ?? 0) + 1
    for (const until = Date.now() + 40; Date.now() < until; );
    ctx.storage.set("count", String(count))
    return count
  },
}
