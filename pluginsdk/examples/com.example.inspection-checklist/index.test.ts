import { assert, callTool, test } from "@cadcamfun/plugin-sdk/test"

const inspect = (...dimensions: object[]) => callTool("checklist", { part: "Flange", dimensions })

test("a size on a bound takes the finer general tolerance", async () => {
  const { items, result } = await inspect({ name: "A", nominal: 30 }, { name: "B", nominal: 30.5 })
  assert.deepEqual(items.map((item: any) => [item.min, item.max, item.instrument]), [[29.8, 30.2, "caliper"], [30.2, 30.8, "caliper"]])
  assert.equal(result, "open")
})

test("a 25 H7 bore needs a bore gauge, and its limit is inside", async () => {
  const bore = { name: "Bore", nominal: 25, feature: "bore", upper: 0.021, lower: 0 }
  const { items, result } = await inspect({ ...bore, measured: 25.021 }, { ...bore, measured: 24.999 })
  assert.deepEqual([items[0].instrument, items[0].result, items[1].result, result], ["bore gauge", "pass", "fail", "fail"])
})

test("limits are never guessed", async () => {
  assert.match((await inspect({ name: "Step", nominal: 0.3 })).error, /does not cover 0.3 mm/)
  assert.equal((await inspect({ name: "Step", nominal: 5, upper: 0.1 }))._tag, "InvalidToolArguments")
})
