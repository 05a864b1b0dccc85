// The hot loops, in AssemblyScript. After a change, build them in the plugin's folder:
//   npx -p assemblyscript@0.28.20 asc kernel/order.ts -O3 --runtime stub --uncheckedBehavior always --use abort= -o order.wasm

/** The start, and the 5,000 holes that the manifest allows. */
const MAX_POINTS = 5001
/** A gain below this is rounding error, and two moves could undo each other forever. */
const LEAST_GAIN = 1e-7

const coordinates = new StaticArray<f64>(2 * MAX_POINTS)
const path = new StaticArray<i32>(MAX_POINTS)

/** Where JavaScript writes the points, as x, y, x, y. */
export function coordinatesAddress(): usize {
  return changetype<usize>(coordinates)
}

/** Where JavaScript reads the result of plan: the points' numbers, in order. */
export function pathAddress(): usize {
  return changetype<usize>(path)
}

/** Finds a short path that starts at point 0 and visits all the others. */
export function plan(count: i32): void {
  visitNearest(count)
  while (uncross(count)) {}
}

/** The distance between two places on the path. */
@inline function distance(from: i32, to: i32): f64 {
  const dx = coordinates[2 * path[from]] - coordinates[2 * path[to]]
  const dy = coordinates[2 * path[from] + 1] - coordinates[2 * path[to] + 1]
  return Math.sqrt(dx * dx + dy * dy)
}

@inline function swap(a: i32, b: i32): void {
  const point = path[a]
  path[a] = path[b]
  path[b] = point
}

/** Always goes on to the nearest point that is left. */
function visitNearest(count: i32): void {
  for (let i = 0; i < count; i++) path[i] = i
  for (let i = 1; i < count; i++) {
    let nearest = i, least = Infinity
    for (let j = i; j < count; j++) {
      const gap = distance(i - 1, j)
      if (gap < least) {
        nearest = j
        least = gap
      }
    }
    swap(i, nearest)
  }
}

/** One pass of 2-opt: reverses each stretch that makes the path shorter, and reports whether any did. */
function uncross(count: i32): bool {
  let improved = false
  for (let first = 1; first < count - 1; first++) {
    for (let last = first + 1; last < count; last++) {
      let gain = distance(first - 1, first) - distance(first - 1, last)
      if (last + 1 < count) gain += distance(last, last + 1) - distance(first, last + 1)
      if (gain > LEAST_GAIN) {
        for (let a = first, b = last; a < b; a++, b--) swap(a, b)
        improved = true
      }
    }
  }
  return improved
}
