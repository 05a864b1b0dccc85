import { assert, callTool, test } from "@cadcamfun/plugin-sdk/test"

test("a row is drilled from the near end", async () => {
  const holes = [30, 10, 40, 20].map((x) => ({ x, y: 0 }))
  assert.deepEqual(await callTool("drilling_order", { holes }), { order: [1, 3, 0, 2], travel: 40, travelAsGiven: 100 })
  assert.deepEqual((await callTool("drilling_order", { holes, startX: 50 })).order, [2, 0, 3, 1])
})

test("the nearest hole is not always first", async () => {
  const holes = [1, 4, 20, -2].map((x) => ({ x, y: 0 }))
  assert.deepEqual(await callTool("drilling_order", { holes }), { order: [3, 0, 1, 2], travel: 24, travelAsGiven: 42 })
})

test("a shuffled grid is drilled once, close to the shortest path", async () => {
  const holes = Array.from({ length: 900 }, (_, i) => (i * 397) % 900).map((n) => ({ x: n % 30, y: Math.floor(n / 30) }))
  const { order, travel } = await callTool("drilling_order", { holes })
  assert.equal(new Set(order).size, 900)
  assert.ok(travel >= 899 && travel < 899 * 1.1)
})
