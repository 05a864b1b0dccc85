import { assert, callTool, test } from "@cadcamfun/plugin-sdk/test"

test("six holes are one radius apart", async () => {
  const { chord, holes } = await callTool("bolt_circle", { count: 6, diameter: 80 })
  assert.equal(chord, 40)
  assert.deepEqual(holes.slice(0, 2), [{ angle: 0, x: 40, y: 0 }, { angle: 60, x: 20, y: 34.641 }])
})

test("the pattern turns and moves", async () => {
  const { holes } = await callTool("bolt_circle", { count: 4, diameter: 100, startAngle: -45, centerX: 10, centerY: 20 })
  assert.deepEqual(holes[0], { angle: 315, x: 45.3553, y: -15.3553 })
})

test("half a hole is refused", async () => {
  assert.equal((await callTool("bolt_circle", { count: 2.5, diameter: 80 }))._tag, "InvalidToolArguments")
})
