import { defineTool } from "@cadcamfun/plugin-sdk/tool"

// plugin.json says "stateless", so a variable of this module is only a cache: the host may run
// several copies, and stops idle ones. For data that must last, ask for "access": {"storage": …}.

// "sidecar plugin dev" copies these tools into plugin.json on each save, and "sidecar plugin sync" does so once.
export const aiTools = {
  tap_drill: defineTool({
    description: "Gives the drill diameter, in millimetres, for tapping a metric thread.",
    kind: "read",
    // A JSON Schema, or z.object({ … }) after "npm install zod". Either gives run its types.
    input: {
      type: "object",
      properties: {
        diameter: { type: "number", exclusiveMinimum: 0, description: "Nominal diameter: 8 for M8" },
        pitch: { type: "number", exclusiveMinimum: 0, description: "Millimetres" },
        engagement: { type: "number", minimum: 50, maximum: 100, default: 75, description: "Percent of a full thread" },
      },
      required: ["diameter", "pitch"],
      additionalProperties: false,
    },
    run({ diameter, pitch, engagement }) {
      const drill = diameter - 1.299 * pitch * (engagement / 100)
      if (drill <= 0) throw new RangeError(`a pitch of ${pitch} mm is too coarse for M${diameter}`)
      return { drill: Number(drill.toFixed(2)) }
    },
  }),
}
