import { assert, callTool, folders, test } from "@cadcamfun/plugin-sdk/test"

async function summarize(...blocks: string[]) {
  await folders.programs.write("mill/part.nc", ["%", "T3 M6 (end mill)", "S8000 M3", "G0 X0 Y0 Z0", ...blocks].join("\r\n"))
  return callTool("summarize", { path: "mill/part.nc" })
}

test("lines, rapids and dwells add up", async () => {
  assert.deepEqual(await summarize("G1 X30 Y40 F100", "G4 P30", "g0 z50 ; clear", "G91 G28 Z0", "M30", "G1 X999"), {
    complete: true, tools: [3], maxRpm: 8000, holes: 0, cutExtentsMm: { x: [0, 30], y: [0, 40], z: [0, 0] }, cutMm: 50, rapidMm: 50, minutes: 1.01, warnings: [],
  })
})

test("inches and increments", async () => {
  const { cutMm, minutes } = await summarize("G20 G91 G1 X1 F2", "X1")
  assert.deepEqual([cutMm, minutes], [50.8, 1])
})

test("an arc's bulge is in the extents", async () => {
  const half = await summarize("G2 X20 I10 F100")
  assert.deepEqual([half.cutMm, half.cutExtentsMm.y], [31.416, [0, 10]])
  assert.equal((await summarize("G3 I10 F100")).cutMm, 62.832)
  assert.equal((await summarize("G2 X10 Y10 R10 F100")).cutMm, 15.708)
  assert.equal((await summarize("G2 X10 Y10 R-10 F100")).cutMm, 47.124)
  assert.deepEqual((await summarize("G18 G2 X20 I10 F100")).cutExtentsMm.z, [-10, 0])
})

test("a peck cycle repeats at each position", async () => {
  const { holes, cutMm, rapidMm } = await summarize("G0 Z10", "G99 G83 X0 Y0 Z-10 R2 Q4 F100", "X20", "G80")
  assert.deepEqual([holes, cutMm, rapidMm], [2, 24, 10 + 8 + 20 + 2 * (24 + 12)])
})

test("what it cannot follow is named", async () => {
  const { complete, warnings } = await summarize("M5", "G1 X5", "G1 X#1", "M98 P100")
  assert.equal(complete, false)
  assert.deepEqual(warnings.map((warning: string) => warning.split(":")[0]), ["line 6", "line 6", "line 7", "line 8"])
})

test("the folder is listed, and not left", async () => {
  await folders.programs.write("a.nc", "M30")
  const { entries } = await callTool("list")
  assert.deepEqual(entries.map(({ name, bytes, kind }: Record<string, unknown>) => [name, bytes ?? kind]), [["a.nc", 3], ["mill", "folder"]])
  assert.equal((await callTool("summarize", { path: "../a.nc" })).ok, false)
})
