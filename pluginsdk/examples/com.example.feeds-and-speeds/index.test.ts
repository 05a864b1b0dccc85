import { assert, callTool, test } from "@cadcamfun/plugin-sdk/test"

const steel = { material: "mild_steel", diameter: 10, flutes: 4 }

test("a slot in steel", async () => {
  assert.deepEqual(await callTool("milling", { ...steel, depthOfCut: 5 }), {
    rpm: 3501, feedMmPerMin: 700, feedPerToothMm: 0.05, cuttingSpeedMPerMin: 110, limitedBySpindle: false, removalCm3PerMin: 35.01, cuttingPowerKw: 1.28,
  })
})

test("a tenth of the diameter thins the chip to three fifths", async () => {
  assert.equal((await callTool("milling", { ...steel, widthOfCut: 1, chipLoad: 0.06 })).feedPerToothMm, 0.1)
})

test("a slow spindle lowers the feed, and keeps the chip", async () => {
  const cut = await callTool("milling", { material: "aluminium", diameter: 6, flutes: 3, maxRpm: 10000 })
  assert.deepEqual([cut.rpm, cut.feedMmPerMin, cut.limitedBySpindle], [10000, 1440, true])
})

test("a cut wider than the cutter is refused", async () => {
  assert.match((await callTool("milling", { ...steel, widthOfCut: 12 })).error, /cannot take a cut 12 mm wide/)
})
