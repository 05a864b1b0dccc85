import { assert, callTool, test } from "@cadcamfun/plugin-sdk/test"

test("minutes add up until the edge is changed", async () => {
  await callTool("record_use", { tool: "T4", minutes: 30, lifeMinutes: 60 })
  assert.deepEqual(await callTool("record_use", { tool: "t4", minutes: 20 }), {
    tool: "T4", usedMinutes: 50, remainingMinutes: 10, wornPercent: 83, advice: "have a spare ready",
  })
  assert.equal((await callTool("record_use", { tool: "T4", minutes: 6, freshEdge: true })).wornPercent, 10)
})

test("the most worn cutter comes first", async () => {
  await callTool("record_use", { tool: "T9", minutes: 50, lifeMinutes: 45 })
  assert.deepEqual((await callTool("status")).cutters[0], { tool: "T9", usedMinutes: 50, remainingMinutes: 0, wornPercent: 111, advice: "replace" })
})

test("a new cutter needs its life", async () => {
  assert.match((await callTool("record_use", { tool: "T1", minutes: 1 })).error, /give its lifeMinutes/)
})
