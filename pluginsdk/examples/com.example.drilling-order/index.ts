import bytes from "./order.wasm" with { type: "bytes" }

interface Point {
  x: number
  y: number
}

/** The exports of kernel/order.ts. */
interface Kernel {
  memory: WebAssembly.Memory
  coordinatesAddress(): number
  pathAddress(): number
  plan(count: number): void
}

const { instance } = await WebAssembly.instantiate(bytes)
const kernel = instance.exports as unknown as Kernel

/** The length of a path through points, to four decimals. */
function travel(points: Point[]) {
  let length = 0
  for (let i = 1; i < points.length; i++) length += Math.hypot(points[i].x - points[i - 1].x, points[i].y - points[i - 1].y)
  return Math.round(length * 1e4) / 1e4
}

function drillingOrder({ holes, startX, startY }: { holes: Point[]; startX: number; startY: number }) {
  const points = [{ x: startX, y: startY }, ...holes]

  // The data crosses once each way, and all the looping happens in one call.
  const coordinates = new Float64Array(kernel.memory.buffer, kernel.coordinatesAddress(), 2 * points.length)
  coordinates.set(points.flatMap(({ x, y }) => [x, y]))
  kernel.plan(points.length)
  const path = [...new Int32Array(kernel.memory.buffer, kernel.pathAddress(), points.length)]

  const travelAsGiven = travel(points), planned = travel(path.map((i) => points[i]))
  const order = planned < travelAsGiven ? path.slice(1).map((i) => i - 1) : holes.map((_, i) => i)
  return { order, travel: Math.min(planned, travelAsGiven), travelAsGiven }
}

export const aiTools = { drillingOrder }
