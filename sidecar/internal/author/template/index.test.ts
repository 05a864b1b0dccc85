import { assert, callTool, test } from "@cadcamfun/plugin-sdk/test"

test("finds the drill for M8", async () => {
  assert.deepEqual(await callTool("tap_drill", { diameter: 8, pitch: 1.25 }), { drill: 6.78 })
})

test("refuses a size that is not a number", async () => {
  const result = await callTool("tap_drill", { diameter: "M8", pitch: 1.25 })
  assert.equal(result._tag, "InvalidToolArguments")
})
