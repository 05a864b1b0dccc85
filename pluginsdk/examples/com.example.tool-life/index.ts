import { storage } from "@cadcamfun/plugin-sdk/tool"

interface Cutter {
  used: number
  life: number
}

// A key may not have ".." or start with "/", and a name may.
const keyOf = (tool: string) => encodeURIComponent(tool).replaceAll(".", "%2E")

const read = (key: string): Cutter | undefined => JSON.parse(storage.get(key) ?? "null") ?? undefined

interface Use {
  tool: string
  minutes: number
  lifeMinutes?: number
  freshEdge: boolean
}

const round = (minutes: number) => Math.round(minutes * 100) / 100

function describe(tool: string, { used, life }: Cutter) {
  const advice = used >= life ? "replace" : used >= 0.8 * life ? "have a spare ready" : "ok"
  return { tool, usedMinutes: used, remainingMinutes: round(Math.max(life - used, 0)), wornPercent: Math.round((100 * used) / life), advice }
}

// It is not stateless: with one worker, no call comes between another's read and its write.
export const aiTools = {
  recordUse({ tool, minutes, lifeMinutes, freshEdge }: Use) {
    const name = tool.trim().toUpperCase()
    const known = read(keyOf(name))
    const life = lifeMinutes ?? known?.life
    if (life === undefined) throw new Error(`${name} is not in the tally: give its lifeMinutes`)
    const cutter = { used: round((known && !freshEdge ? known.used : 0) + minutes), life }
    storage.set(keyOf(name), JSON.stringify(cutter))
    return describe(name, cutter)
  },

  status: () => ({ cutters: storage.keys().map((key) => describe(decodeURIComponent(key), read(key)!)).sort((a, b) => b.wornPercent - a.wornPercent) }),
}
