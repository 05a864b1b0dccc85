import { definePlugin } from "@cadcamfun/plugin-sdk"

// plugin.json says "stateless", so a variable of this module is only a cache: the host may run
// several copies, and stops idle ones. For data that must last, ask for "access": {"storage": …}.

interface Thread {
  diameter: number
  pitch: number
  engagement: number
}

// The arguments have passed the schema in plugin.json, and its defaults are filled in.
function tapDrill({ diameter, pitch, engagement }: Thread) {
  const drill = diameter - 1.299 * pitch * (engagement / 100)
  if (drill <= 0) throw new RangeError(`a pitch of ${pitch} mm is too coarse for M${diameter}`)
  return { drill: Number(drill.toFixed(2)) }
}

export default definePlugin({ aiTools: { tapDrill } })
