export type Position = [x: number, y: number, z: number]
/** The indexes of a plane's two axes, in the order in which G3 turns, then of its normal. */
export type Plane = [number, number, number]

const turn = 2 * Math.PI

/** The centre, in the plane, of an arc in R format. A negative R takes the long way round. */
export function centreOf(from: Position, to: Position, [u, v]: Plane, r: number, clockwise: boolean): [number, number] {
  const [du, dv] = [to[u] - from[u], to[v] - from[v]]
  const chord = Math.hypot(du, dv)
  if (chord === 0 || chord > 2 * Math.abs(r) + 0.01) return [NaN, NaN]
  const left = (Math.sqrt(Math.max(r * r - (chord * chord) / 4, 0)) / chord) * Math.sign(r) * (clockwise ? -1 : 1)
  return [from[u] + du / 2 - dv * left, from[v] + dv / 2 + du * left]
}

/** The length of an arc or helix, and the points where it bulges furthest along an axis. */
export function measureArc(from: Position, to: Position, [u, v, normal]: Plane, [cu, cv]: [number, number], clockwise: boolean) {
  const radius = Math.hypot(from[u] - cu, from[v] - cv)
  const start = Math.atan2(from[v] - cv, from[u] - cu)
  const sweepTo = (angle: number) => ((((clockwise ? -1 : 1) * (angle - start)) % turn) + turn) % turn
  const closed = Math.hypot(to[u] - from[u], to[v] - from[v]) < 1e-6
  const sweep = closed ? turn : sweepTo(Math.atan2(to[v] - cv, to[u] - cu))
  const bulges = [0, 1, 2, 3].map((quarter) => (quarter * turn) / 4).filter((angle) => sweepTo(angle) < sweep).map((angle) => {
    const point: Position = [...to]
    point[u] = cu + radius * Math.cos(angle)
    point[v] = cv + radius * Math.sin(angle)
    return point
  })
  const endsOnCircle = Math.abs(Math.hypot(to[u] - cu, to[v] - cv) - radius) < 0.05
  return { length: endsOnCircle ? Math.hypot(radius * sweep, to[normal] - from[normal] || 0) : NaN, bulges }
}
