import type { Arc, Entity, Point } from "@cadcamfun/core"

const turn = 2 * Math.PI

/** An arc's ends, and the quarter points that it passes. */
function arcExtremes({ center, radius, startAngle, endAngle, clockwise }: Arc): Point[] {
  const sweepTo = (angle: number) => ((((clockwise ? -1 : 1) * (angle - startAngle)) % turn) + turn) % turn
  const quarters = [0, 1, 2, 3].map((quarter) => (quarter * turn) / 4).filter((angle) => sweepTo(angle) <= (sweepTo(endAngle) || turn))
  return [startAngle, endAngle, ...quarters].map((angle) => ({ x: center.x + radius * Math.cos(angle), y: center.y + radius * Math.sin(angle) }))
}

function extremes(entity: Entity): Point[] {
  switch (entity._tag) {
    case "Line": return [entity.start, entity.end]
    case "Rectangle": return [entity.corner1, entity.corner2]
    case "Polyline": return entity.points
    case "Circle": return [-entity.radius, entity.radius].map((r) => ({ x: entity.center.x + r, y: entity.center.y + r }))
    case "Arc": return arcExtremes(entity)
    case "Text": case "Dimension": case "Hatch": return []
    default: throw new Error(`cannot measure the ${entity._tag} "${entity.id}": hide it first`)
  }
}

/** The box around the geometry. Annotations are not geometry. */
export function bounds(entities: Entity[]): { min: Point; max: Point } {
  const points = entities.flatMap(extremes)
  if (points.length === 0) throw new Error("the drawing has no geometry to frame")
  const corner = (pick: typeof Math.min) => points.reduce((a, b) => ({ x: pick(a.x, b.x), y: pick(a.y, b.y) }))
  return { min: corner(Math.min), max: corner(Math.max) }
}
