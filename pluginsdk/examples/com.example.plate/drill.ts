import type { Move, Operation, Point } from "@cadcamfun/plugin-sdk"

interface Params {
  depth: number
  feed?: number
  rpm?: number
}

/** Visits the nearest hole next, starting from the origin. */
function route(holes: Point[]): Point[] {
  const left = [...holes]
  const ordered: Point[] = []
  while (left.length > 0) {
    const { x, y } = ordered.at(-1) ?? { x: 0, y: 0 }
    const distances = left.map((hole) => Math.hypot(hole.x - x, hole.y - y))
    ordered.push(...left.splice(distances.indexOf(distances.reduce((a, b) => Math.min(a, b))), 1))
  }
  return ordered
}

/** Drills each circle that has the tool's diameter, pecking where the hole is over three diameters deep. */
export const drill: Operation<Params, { id: string; diameter: number }, { top?: number } | undefined> = {
  schema: {
    type: "object",
    properties: {
      depth: { type: "number", exclusiveMinimum: 0, description: "From the top of the stock to the drill's tip, mm" },
      feed: { type: "number", exclusiveMinimum: 0, default: 100, description: "mm/min" },
      rpm: { type: "number", exclusiveMinimum: 0, default: 1500 },
    },
    required: ["depth"],
  },

  generate({ depth, feed = 100, rpm = 1500 }, geometry, tool, stock) {
    if (![depth, feed, rpm].every((value) => Number.isFinite(value) && value > 0)) throw new RangeError("depth, feed and rpm must be numbers above 0")
    if (!tool?.id || !(tool.diameter > 0)) throw new RangeError("the tool needs an id and a diameter")
    const holes = geometry.flatMap((entity) => (entity._tag === "Circle" && Math.abs(2 * entity.radius - tool.diameter) < 0.01 ? [entity.center] : []))
    if (holes.length === 0) throw new Error(`no circle has the tool's diameter of ${tool.diameter} mm`)

    const top = stock?.top ?? 0
    const pecking = depth > 3 * tool.diameter ? { cycle: "peck", peckDepth: tool.diameter } : { cycle: "drill" }
    const ordered = route(holes)
    const above = ({ x, y }: Point): Move => ({ _tag: "Rapid", to: { x, y, z: top + 10 } })
    const cycles = ordered.map(({ x, y }): Move => ({ _tag: "Cycle", ...pecking, to: { x, y, z: top - depth }, feed, retractHeight: top + 2 }))
    return { id: `drill-${tool.id}`, name: `Drill ${tool.diameter} mm`, toolId: tool.id, spindleRpm: rpm, coolant: "flood", moves: [above(ordered[0]), ...cycles] }
  },
}
