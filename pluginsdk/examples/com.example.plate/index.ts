import { cad } from "@cadcamfun/core"
import { type Json, type PluginContext, requireCapability } from "@cadcamfun/plugin-sdk"
import { bounds } from "./bounds.ts"

export { drill } from "./drill.ts"
export { linuxcnc } from "./linuxcnc.ts"

const frameId = "plate-frame"
let context: PluginContext

export function activate(ctx: PluginContext) {
  context = ctx
  ctx.ui?.registerPanel({ id: "holes", title: "Hole table", entry: "holeTable" })
}

export const commands = {
  /** Draws a frame around the drawing, or moves the one it drew before. The margin is remembered. */
  frame(args?: { margin?: number }) {
    const drawing = requireCapability(context, "drawing:write", context.drawing)
    const margin = args?.margin ?? Number(context.storage?.get("margin") ?? 10)
    if (!Number.isFinite(margin) || margin < 0) throw new RangeError("margin must be a number of millimetres, 0 or more")

    const { entities, layers } = drawing.read()
    const { min, max } = bounds(entities.filter(({ id, visible }) => visible && id !== frameId))
    const corners = { corner1: { x: min.x - margin, y: min.y - margin }, corner2: { x: max.x + margin, y: max.y + margin } }
    const entity = { ...cad.baseEntity(frameId), layerId: layers[0].id, _tag: "Rectangle" as const, ...corners }
    const exists = entities.some(({ id }) => id === frameId)
    const revision = drawing.patch!(exists ? { _tag: "UpdateEntity", id: frameId, entity } : { _tag: "AddEntity", entity })
    context.storage?.set("margin", String(margin))
    return { revision, width: max.x - min.x + 2 * margin, height: max.y - min.y + 2 * margin }
  },
}

/** How many holes there are of each diameter. */
export function holeTable(): Json {
  const counts = new Map<number, number>()
  for (const entity of requireCapability(context, "drawing:read", context.drawing).read().entities) {
    if (entity._tag !== "Circle") continue
    const diameter = Number((2 * entity.radius).toFixed(3))
    counts.set(diameter, (counts.get(diameter) ?? 0) + 1)
  }
  return { type: "table", columns: ["Diameter", "Holes"], rows: [...counts].sort(([a], [b]) => a - b) }
}
