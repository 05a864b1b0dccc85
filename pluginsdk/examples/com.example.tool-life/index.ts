// The assistant's plugins have no storage, so the tally lasts as long as the worker.
const cutters = new Map<string, { used: number; life: number }>()

interface Use {
  tool: string
  minutes: number
  lifeMinutes?: number
  freshEdge: boolean
}

const round = (minutes: number) => Math.round(minutes * 100) / 100

function describe(tool: string, { used, life }: { used: number; life: number }) {
  const advice = used >= life ? "replace" : used >= 0.8 * life ? "have a spare ready" : "ok"
  return { tool, usedMinutes: used, remainingMinutes: round(Math.max(life - used, 0)), wornPercent: Math.round((100 * used) / life), advice }
}

export const aiTools = {
  recordUse({ tool, minutes, lifeMinutes, freshEdge }: Use) {
    const name = tool.trim().toUpperCase()
    const known = cutters.get(name)
    const life = lifeMinutes ?? known?.life
    if (life === undefined) throw new Error(`${name} is not in the tally: give its lifeMinutes`)
    const cutter = { used: round((known && !freshEdge ? known.used : 0) + minutes), life }
    cutters.set(name, cutter)
    return describe(name, cutter)
  },

  status: () => ({ cutters: [...cutters].map(([tool, cutter]) => describe(tool, cutter)).sort((a, b) => b.wornPercent - a.wornPercent) }),
}
